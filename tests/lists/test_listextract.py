"""The paper's algorithms on inputs small enough to work out by hand."""

import pytest

from rowmill import Corpus, split
from rowmill.lists.layout import cells_of
from rowmill.lists.listextract import Settings, split_lines
from rowmill.lists.listextract.alignment import align_short_record, column_count, create_table, update_summary
from rowmill.lists.listextract.consistency import Consistency, syntax_consistency, syntax_of
from rowmill.lists.listextract.fields import Field, Line
from rowmill.lists.listextract.language_model import LineModel
from rowmill.lists.listextract.quality import field_qualities
from rowmill.lists.listextract.refinement import refine, streaks
from rowmill.lists.listextract.splitting import split_for_best_total, split_line

CORPUS = Corpus.build([[["Red Fox", "Oslo"], ["Grey Owl", "Lima"]]] * 3)
# Four words. Any candidate that is not named scores 0.1.
NAMED = {(1, 3): 0.9, (0, 2): 0.8, (2, 4): 0.7, (0, 1): 0.45, (3, 4): 0.4}
QUALITIES = {Field(0, a, b): NAMED.get((a, b), 0.1) for a in range(4) for b in range(a + 1, 5)}


def ranges(fields):
    return [field and (field.start, field.stop) for field in fields]


def test_algorithm_1_takes_the_best_and_then_what_does_not_overlap():
    assert ranges(split_line(QUALITIES)) == [(0, 1), (1, 3), (3, 4)]


def test_algorithm_2_passes_over_a_field_that_would_break_the_bound():
    assert ranges(split_line(QUALITIES, 2)) == [(0, 2), (2, 4)]
    assert ranges(split_line(QUALITIES, 1)) == [(0, 4)]


def test_the_best_sum_and_the_best_mean_differ():
    # Sums are 1.75 against 1.5, and means 0.58 against 0.75.
    assert ranges(split_for_best_total(QUALITIES, average=False)) == [(0, 1), (1, 3), (3, 4)]
    assert ranges(split_for_best_total(QUALITIES, average=True)) == [(0, 2), (2, 4)]


def test_the_column_count_is_the_commonest():
    assert column_count(["ab", "abc", "ab", "a"]) == 2


def test_algorithm_3_keeps_order_rather_than_each_fields_favourite():
    # x likes column 2 best, but then y has nowhere to go. Columns (0, 1) give 1.3, (1, 2) 0.7, (0, 2) 0.9.
    match = {"x": [0.5, 0.3, 0.9], "y": [0.1, 0.8, 0.4]}
    assert align_short_record("xy", [[0], [1], [2]], lambda field, summary: match[field][summary[0]]) == [
        "x",
        "y",
        None,
    ]


def test_a_summary_drops_its_least_coherent_field():
    summary = [10, 50, 11]
    update_summary(summary, 12, 3, lambda one, other: -abs(one - other))
    assert summary == [10, 11, 12]


def test_equations_2_and_3():
    model = LineModel(after_one=[0.5, 0.2, 0.3], after_two=[0.8, 0.1])
    assert model.cohesiveness(0, 3) == pytest.approx((0.5 + 0.8) / 2)
    assert model.incohesiveness(1, 3) == pytest.approx(2 / (0.5 + 0.3))


def test_equation_1_scales_by_length_and_by_the_best_in_the_list():
    [found] = field_qualities([Line("Red Fox Oslo 1999")], CORPUS, Settings(language_model=0))
    positive = {(field.start, field.stop): quality for field, quality in found.items() if quality}
    assert positive == {(0, 2): 0.5, (2, 3): 0.25, (3, 4): 0.5}


def test_syntax_consistency_is_the_mean_over_five_features():
    # Lengths 2 and 4; lower case 1/2 and 3/4; upper case 1/2 and 1/4; no digits and no punctuation.
    assert syntax_consistency(syntax_of("Ab"), syntax_of("Abcd")) == pytest.approx((1 / 2 + 2 / 3 + 1 / 2 + 1 + 1) / 5)


@pytest.mark.parametrize(
    ("part", "same_column", "other_column"), [("corpus", 1, 0), ("delimiter", 0.5, 0), ("type", 1, 1)]
)
def test_each_part_of_equation_6(part, same_column, other_column):
    weights = {f"{name}_consistency": float(name == part) for name in ("type", "corpus", "syntax", "delimiter")}
    consistency = Consistency([Line("Red Fox, Oslo"), Line("Grey Owl (Lima)")], CORPUS, Settings(**weights))
    fox, owl, lima = Field(0, 0, 2), Field(1, 0, 2), Field(1, 2, 3)
    consistency.prepare([fox, owl, lima])
    assert (consistency.of_fields(fox, owl), consistency.of_fields(fox, lima)) == (same_column, other_column)


def test_tags_are_delimiters():
    assert Line("Red Fox", [(0, 3)]).delimiter(1) == ">"


def test_algorithm_4_resplits_long_records_and_pads_short_ones():
    lines = [Line("Oslo 1999"), Line("2004"), Line("Red Fox 1987")]
    settings = Settings(language_model=0)
    records = [[Field(0, 0, 1), Field(0, 1, 2)], [Field(1, 0, 1)], [Field(2, at, at + 1) for at in range(3)]]
    qualities = field_qualities(lines, CORPUS, settings)
    table, _ = create_table(records, 2, qualities, Consistency(lines, CORPUS, settings), settings, {})
    assert list(map(ranges, table)) == [[(0, 1), (1, 2)], [None, (0, 1)], [(0, 2), (2, 3)]]


def test_a_streak_is_two_or_more_inconsistent_cells_that_are_not_all_null():
    table = [["a", "b", "c"], ["d", None, None], ["e", "f", None]]
    scores = [[0.1, 0.9, 0.2], [0.9, 0, 0], [0.9, 0.3, 0]]
    assert list(streaks(table, scores, 2 / 3)) == [(2, 1, 3)]


def test_refinement_mends_a_streak_with_list_support():
    lines = [Line("Zub Qua (Xer)"), Line("Vok Ilm (Yat)"), Line("Wex Orb (Jup)")]
    table = [[Field(at, 0, cut), Field(at, cut, 3)] for at, cut in enumerate((2, 2, 1))]
    settings = Settings(inconsistent_share=1 / 3, language_model=0)
    consistency = Consistency(lines, CORPUS, settings)
    consistency.prepare([field for record in table for field in record])
    summaries = [[table[0][column], table[1][column]] for column in (0, 1)]
    refine(table, summaries, field_qualities(lines, CORPUS, settings), consistency, settings, ())
    assert ranges(table[2]) == [(0, 2), (2, 3)]


def test_a_list_that_only_refinement_gets_right():
    rows = [
        ["Riverside Park", "Portland", "Oregon", "1911"],
        ["Union Depot", "St. Paul", "Minnesota", "1923"],
        ["Old Mint", "San Francisco", "California", "1874"],
        ["Custom House", "Salem", "Massachusetts", "1819"],
    ]
    lines = ["{} – {}, {} ({})".format(*row) for row in rows]
    unrefined, refined = (split_lines(lines, settings=one).rows for one in (Settings(refinements=0), Settings()))
    assert cells_of(lines[3], refined[3]) == rows[3] != cells_of(lines[3], unrefined[3])


def test_the_table_score_is_the_mean_quality_with_nulls_as_zero():
    only_types = Settings(language_model=0, corpus_support=0)
    assert split_lines(["1999 $5", "2004 $7", "1987"], settings=only_types).row_scores == [1, 1, 0.5]


def test_a_whole_list():
    lines = ["Canada, Ottawa (1867)", "New Zealand, Wellington (1907)", "Kenya (1963)", "South Africa, Pretoria (1910)"]
    assert split(lines, method="listextract").rows[1:3] == [
        ["New Zealand", "Wellington", "1907"],
        ["Kenya", None, "1963"],
    ]
