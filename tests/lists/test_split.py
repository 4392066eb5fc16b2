import re
import unicodedata

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rowmill import Corpus, RowmillError, limits, split

BOOKS = [
    "The Salt Road by Mira Oduya (1998)",
    "Nine Winters, Ten Springs by Tobias Quill (2004)",
    "A Map of Fog (2011)",
    "Low Country by Emeric Dallow (1987)",
    "Harbour Lights by Ann K. Vesey (2020)",
]
PEOPLE = ["Ada Lovelace, London", "Alan Turing, Wilmslow", "Grace Hopper, New York", "Kurt Gödel, Princeton"]


def test_a_missing_field_leaves_its_column_empty():
    table = split(BOOKS)
    assert table.rows[1:3] == [["Nine Winters, Ten Springs", "by Tobias Quill", "2004"], ["A Map of Fog", None, "2011"]]
    assert table.columns == ["column_1", "column_2", "year"]


def test_origins_point_at_the_cells():
    table = split(["", *BOOKS])
    assert table.origins[1][2] == (1, 29, 33)
    assert table.origins[3][1] is None


def test_cells_joined_by_spaces_alone():
    lines = [
        "1 Lewis Hamilton United Kingdom 413",
        "2 Valtteri Bottas Finland 326",
        "3 Max Verstappen Netherlands 278",
        "4 Carlos Sainz Jr. Spain 96",
        "5 Pierre Gasly France 95",
    ]
    assert split(lines).rows[::3] == [
        ["1", "Lewis Hamilton", "United Kingdom", "413"],
        ["4", "Carlos Sainz Jr.", "Spain", "96"],
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ["Ada Lovelace", "Alan Turing", "Grace Brewster Hopper", "John von Neumann", "Emmy Noether"],
        [
            "Close the door, then lock it.",
            "The lamp in the hall is broken.",
            "Nobody has seen the cat since May.",
            "Please water the plants.",
        ],
        [
            "Miten Leipä Leivotaan",
            "Miksi Kissat Kehräävät",
            "Lapin Parhaat Pitkät Reitit",
            "Mitä Nähdä Turussa Kesällä",
        ],
    ],
)
def test_plain_names_and_sentences_stay_one_column(lines):
    assert split(lines).rows == [[line] for line in lines]


@pytest.mark.parametrize(
    "values",
    [
        ["(310) 555-0142", "(626) 555-0177", "(213) 555-0110", "(818) 555-0163"],
        ["March 3 1902", "June 10 1911", "May 3 1920", "August 15 1931"],
        ["OX1 4AA", "CB2 1RX", "SW1A 2DP", "M1 6XE"],
        ["K1M 1M4", "M5V 3L9", "V6G 3E2", "H2Y 1T1"],
    ],
)
def test_a_date_a_phone_number_or_a_postcode_stays_whole(values):
    names = ["Otto Brandt", "Ida Marsh", "Karl Voss", "Lena Holt"]
    rows = [[name, str(90016 + 37 * at), value] for at, (name, value) in enumerate(zip(names, values, strict=True))]
    assert split([" ".join(row) for row in rows]).rows == rows


def test_bullets_are_dropped_and_numbering_is_a_column():
    assert split([f"• {line}" for line in PEOPLE]).rows[0] == ["Ada Lovelace", "London"]
    assert split([f"{n}. {line}" for n, line in enumerate(PEOPLE, 1)]).rows[1] == ["2", "Alan Turing", "Wilmslow"]


def test_signs_and_dots_belong_to_their_values():
    lines = ["Acme Inc. (C++): -3.5%", "Borax Ltd. (C#): +12%", "Cobalt Corp. (Go): -0.4%", "Delta Co. (Rust): +7%"]
    assert split(lines).rows[:2] == [["Acme Inc.", "C++", "-3.5%"], ["Borax Ltd.", "C#", "+12%"]]


def test_fields_glued_at_a_digit_split_when_the_list_shows_it():
    lines = ["Norway5400000", "Sweden10500000", "Denmark5900000", "Finland5500000", "Iceland380000"]
    assert split(lines).rows[1] == ["Sweden", "10500000"]


def test_other_scripts_split_at_their_punctuation():
    assert split(["東京（日本）", "北京（中国）", "서울（한국）", "القاهرة（مصر）"]).rows[::3] == [
        ["東京", "日本"],
        ["القاهرة", "مصر"],
    ]


def test_decomposed_accents_and_hard_spaces_split_as_plain_ones_do():
    odd = [unicodedata.normalize("NFD", line).replace(" ", "\u00a0") for line in PEOPLE]
    plain = [[unicodedata.normalize("NFC", cell).replace("\u00a0", " ") for cell in row] for row in split(odd).rows]
    assert plain == split(PEOPLE).rows


def test_row_i_answers_line_i():
    table = split(pandas.Series([PEOPLE[0], None, float("nan"), " ", *PEOPLE[1:]]))
    assert table.rows[:5] == [["Ada Lovelace", "London"], *[[None, None]] * 3, ["Alan Turing", "Wilmslow"]]
    assert split("").rows == split([]).rows == []


def test_a_count_or_names_fix_the_columns():
    assert split(PEOPLE, columns=1).rows[0] == [PEOPLE[0]]
    assert split(PEOPLE, columns=["given", "family", "city"]).to_dicts()[2] == {
        "given": "Grace",
        "family": "Hopper",
        "city": "New York",
    }


def test_one_example_resplits_the_list_and_the_line_keeps_its_spelling():
    table = split(PEOPLE, examples=[["ada", "LOVELACE", "london"]])
    assert table.rows[::2] == [["Ada", "Lovelace", "London"], ["Grace", "Hopper", "New York"]]
    assert table.row_scores[0] == 1


def test_other_rows_keep_the_punctuation_that_an_example_keeps():
    assert split(BOOKS, examples=[["The Salt Road by Mira Oduya", "(1998)"]]).rows[3] == [
        "Low Country by Emeric Dallow",
        "(1987)",
    ]


def test_examples_from_another_list_still_guide_the_columns():
    with pytest.warns(UserWarning, match="no example matches"):
        table = split(PEOPLE, examples=[{"given": "Emmy", "family": "Noether", "city": "Erlangen"}])
    assert table.to_dicts()[1] == {"given": "Alan", "family": "Turing", "city": "Wilmslow"}


def test_an_example_that_nearly_matches_is_reported_with_its_line():
    with pytest.warns(UserWarning) as caught:
        split(PEOPLE, examples=[["Alan", "Turring", "Wilmslow"]])
    assert "nearly matches line 2, 'Alan Turing, Wilmslow'" in str(caught[0].message)


def test_blocks_of_lines_become_rows():
    table = split("Ada Lovelace\n12 Oak Lane\nLondon\n\n\nAlan Turing\n  3 Mill Road\nWilmslow\n", multiline=True)
    assert table.rows == [["Ada Lovelace", "12 Oak Lane", "London"], ["Alan Turing", "3 Mill Road", "Wilmslow"]]
    assert table.origins[1][1] == (6, 2, 13)


def test_a_long_list_keeps_its_columns_to_the_end():
    names = [line.split(", ") for line in PEOPLE]
    rows = [[names[n % 4][0], str(1900 + n % 97), names[n % 3][1] if n % 5 else None] for n in range(2_500)]
    assert split([f"{name} ({year})" + (f", {city}" if city else "") for name, year, city in rows]).rows == rows


def test_a_line_of_very_many_words_loses_none():
    line = "Ada (1815), " + "word " * 3_000 + "end"
    assert split([line, "Alan (1912), short", "Grace (1906), brief"]).rows[0][-1].endswith("word end")


def test_a_corpus_of_ones_own_tables_shows_where_cells_end():
    rows = [
        ["Zorvath Kel", "Umbrix Tal Vey"],
        ["Quillon", "Drax Omber"],
        ["Yeth Marn Solu", "Pryll"],
        ["Ostrava Nix", "Velk"],
    ]
    assert split(list(map(" ".join, rows)), method="listextract", corpus=Corpus.build([rows] * 3)).rows == rows


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "magic"}, "method must be"),
        ({"columns": 0}, "from 1 to"),
        ({"columns": "name"}, "a count or a list"),
        ({"examples": ["Ada", "London"]}, "not a row"),
        ({"examples": [["a", "b"], ["c"]]}, "example 2 has 1"),
        ({"examples": [["a", "b"]], "columns": 3}, "3 columns were asked"),
        ({"examples": [["Ada", "Lovelace London"], ["Ada Lovelace", "London"]]}, "two ways"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(RowmillError, match=message):
        split(PEOPLE, **options)


def test_a_line_past_the_limit_is_refused():
    with pytest.raises(RowmillError, match=r"line 2 has .* past the limit"):
        split(["a", "b" * (limits.LINE_CHARACTERS + 1)])


PIECES = st.sampled_from([*"abZ1 ,;:|-()[]\"'.\t$%=/é東\u0301", "  ", " - ", "by ", "1999", "Ada "])
LINES = st.lists(st.one_of(st.lists(PIECES, max_size=14).map("".join), st.text(max_size=12)), max_size=6)


@pytest.mark.parametrize("method", ["learned", "listextract"])
@given(lines=LINES, columns=st.sampled_from([None, None, 1, 3]))
def test_lossless_rectangular_and_deterministic(method, lines, columns):
    table = split(lines, method=method, columns=columns)
    assert table.rows == split(lines, method=method, columns=columns).rows
    assert 0 <= table.score <= 1
    for line, row, origins in zip(lines, table.rows, table.origins, strict=True):
        assert len(row) == len(table.columns) == (columns or len(row))
        assert re.sub(r"[\W_]", "", "".join(filter(None, row))) == re.sub(r"[\W_]", "", line)
        edges = [at for origin in origins if origin for at in origin[1:]]
        assert edges == sorted(edges)
        for cell, origin in zip(row, origins, strict=True):
            assert cell is None or line[origin.start : origin.end] in (cell, cell.replace('"', '""')) or '""' in line


def test_a_series_keeps_its_index():
    people = pandas.Series(PEOPLE, index=range(70, 70 + len(PEOPLE)))
    assert list(split(people).to_pandas().index) == list(people.index)
