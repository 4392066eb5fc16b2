"""Examples always win."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rowmill import split

PEOPLE = [
    ["0001", "SMITH", "JOHN", "1980", "01", "01", "M"],
    ["0002", "VAN DYKE", "MARY", "1975", "12", "31", "F"],
    ["0013", "RICHARDSON", "LEE", "2001", "07", "04", "M"],
    ["0104", "O  NEIL", None, "1999", "02", "03", "F"],
    ["0105", "WU", "ANNIKA", "1999", "02", "03", "F"],
]
STOCK = ["oak  plank   12  dry", "elm  beam   130  wet", "silver birch  7  dry", "ash  pole    45  green wood"]


def follows(rows, lines, shown=1):
    return split(lines, examples=rows[:shown]).rows == rows


def test_fixed_fields_that_touch_or_hold_runs_of_spaces():
    lines = [f"{row[0]}{row[1]:10}{row[2] or '':6}{''.join(row[3:])}" for row in PEOPLE]
    assert follows(PEOPLE, lines, 2)


def test_a_line_that_contradicts_the_positions_keeps_its_words_and_is_doubtful():
    lines = [*STOCK, "sweet cherry  3  dry", "counted on Wednesday morning"]
    table = split(lines, examples=[["oak  plank", "12", "dry"], ["elm  beam", "130", "wet"]])
    assert table.rows[2:4] == [["silver birch", "7", "dry"], ["ash  pole", "45", "green wood"]]
    assert " ".join(filter(None, table.rows[-1])) == lines[-1]
    assert table.row_scores[-1] < 0.5 < min(table.row_scores[:-1])


def test_a_cut_inside_a_run_of_digits():
    rows = [["Ada Lovelace", "2021", "03", "15"], ["Cher", "2019", "11", "02"], ["Jo van Dam", "2020", "01", "01"]]
    assert follows(rows, [f"{name} {''.join(date)}" for name, *date in rows])


def test_a_cut_between_letters_and_digits():
    rows = [["AB", "123"], ["XYZ", "9"], ["Q", "4567"], ["LM", "20"]]
    assert follows(rows, list(map("".join, rows)))


@pytest.mark.parametrize("word", ["at", "by", "chez"])
def test_a_connective_as_a_cell_of_its_own(word):
    rows = [
        ["Senior Engineer", word, "Northwind", "London"],
        ["Head of Sales", word, "Acme Corp", "Leeds"],
        ["Chef", word, "The Ivy", "San Francisco"],
        ["Nurse", word, "St Thomas Hospital", "Bath"],
    ]
    assert follows(rows, ["{} {} {}, {}".format(*row) for row in rows])


def test_some_separators_cut_and_others_of_the_same_kind_do_not():
    rows = [["a-1", "x", "k_9.z"], ["bb-22", "yy", "m_10.w"], ["c-3", "q", "no_7.v"], ["dd-4", "r", "p_88.u"]]
    assert follows(rows, ["{}-{}_{}".format(*row) for row in rows])


def test_an_example_may_keep_the_quotes_of_a_delimited_file():
    assert follows([['"a b"', "1"], ['"c"', "2"], ['"d e"', "3"]], ['"a b";1', '"c";2', '"d e";3'])


@pytest.mark.parametrize("shown", [0, 2])
def test_a_value_of_marks_alone_is_kept(shown):
    rows = [
        ["drwx", "17", "224", "."],
        ["drwx", "4", "96", ".."],
        ["lrwx", "1", "7", "app"],
        ["drwx", "20", "3180", "logs"],
    ]
    assert split(map(" ".join, rows), examples=[rows[shown]]).rows == rows


def test_a_column_that_the_example_leaves_empty_is_still_filled():
    lines = ["A Map of Fog (2011)", "Low Country by Emeric Dallow (1987)", "The Salt Road by Mira Oduya (1998)"]
    assert split(lines, examples=[["A Map of Fog", None, "2011"]]).rows[1] == [
        "Low Country",
        "by Emeric Dallow",
        "1987",
    ]


PARTS = st.sampled_from([*"abZ17 ,;:-().\t<>é😍", "  ", " - ", "by ", "1999", "Ada "])


@given(
    cells=st.lists(st.sampled_from(["Ada", "by", "19", "x y", "07", "-", "😍", ""]), min_size=1, max_size=4),
    gap=st.sampled_from(["", " ", "   ", ", ", "-"]),
    ends=st.lists(st.tuples(st.integers(0, 12), st.lists(PARTS, max_size=6).map("".join)), max_size=7),
)
def test_whatever_the_example_no_letter_is_lost_and_no_cells_overlap(cells, gap, ends):
    first = gap.join(["Q", *cells])
    lines = [first, *(first[:at] + text + first[at + len(text) :] for at, text in ends)]
    table = split(lines, examples=[["Q", *cells]])
    for line, row, origins in zip(lines, table.rows, table.origins, strict=True):
        assert len(row) == len(cells) + 1
        assert re.sub(r"[\W_]", "", "".join(filter(None, row))) == re.sub(r"[\W_]", "", line)
        edges = [at for origin in origins if origin for at in origin[1:]]
        assert edges == sorted(edges)
        assert "" not in row
