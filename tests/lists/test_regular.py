import csv
import io

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from rowmill import split

ROWS = [["oak", "tall and slow", "12"], ["silver birch", None, "7"], ["elm", "rare now", "130"]]


@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|", " | ", " ; ", ", ", "::", "~", "^", "||", " => "])
def test_any_consistent_delimiter_with_empty_fields(delimiter):
    assert split([delimiter.join(cell or "" for cell in row) for row in ROWS]).rows == ROWS


@pytest.mark.parametrize("delimiter", [",", ", ", ";", " ; ", "\t"])
def test_quotes_protect_the_delimiter_and_doubled_ones_are_undone(delimiter):
    lines = [["1", f'"a{delimiter}b"', "x"], ["2", '"say ""hi"""', "y"], ["3", "plain", "z"]]
    assert [row[1] for row in split(map(delimiter.join, lines)).rows] == [f"a{delimiter}b".strip(), 'say "hi"', "plain"]


@given(
    st.lists(
        st.lists(st.from_regex(r'[a-z][a-z ,;"]{0,8}[a-z]', fullmatch=True), min_size=3, max_size=3),
        min_size=3,
        max_size=6,
    )
)
@example([["aa", "bb", "c;d"]] * 3)
def test_what_csv_writes_comes_back(rows):
    written = io.StringIO()
    csv.writer(written, quoting=csv.QUOTE_ALL).writerows(rows)
    assert split(written.getvalue()).rows == rows


def test_a_markdown_table_loses_its_frame():
    assert split("| a | b c |\n|---|---|\n| d |  |\n| e | f |").rows == [
        ["a", "b c"],
        [None, None],
        ["d", None],
        ["e", "f"],
    ]


def test_fixed_width_keeps_blanks_and_short_lines_in_place():
    lines = ["oak           tall and slow   12", "silver birch                   7", "elm           rare now"]
    assert split(lines).rows == [ROWS[0], ROWS[1], ["elm", "rare now", None]]


def test_program_output_with_one_space_between_columns():
    lines = [
        "    1 ?        00:00:03 init",
        "  412 tty1     00:01:10 bash",
        "13377 pts/0    00:00:00 top",
        "   20 ?        00:00:09 cron",
    ]
    assert split(lines).rows[1:3] == [["412", "tty1", "00:01:10", "bash"], ["13377", "pts/0", "00:00:00", "top"]]


def test_runs_of_spaces_that_do_not_line_up():
    assert split(["New York  NY  8 million", "Salt Lake City   UT  0.2 million", "Reno  NV    few"]).rows[1] == [
        "Salt Lake City",
        "UT",
        "0.2 million",
    ]


def test_a_spaced_dash_spares_hyphens():
    lines = ["Mary-Kate Ash - Half-Light", "The Owls - Take 2030-01-09", "Jo Park - So-So", "Ivy - Dawn"]
    assert split(lines).rows == [line.split(" - ") for line in lines]


def test_pairs_go_under_their_keys():
    table = split(["name: Ada, born: 1815, city: London", "name: Alan, city: Wilmslow", "name: Grace, born: 1906"])
    assert table.columns == ["name", "born", "city"]
    assert table.rows[1:] == [["name: Alan", None, "city: Wilmslow"], ["name: Grace", "born: 1906", None]]


def test_logfmt_keeps_quoted_values_whole():
    assert split(['level=info msg="a b=c" ms=3', "level=warn ms=40"]).rows == [
        ["level=info", 'msg="a b=c"', "ms=3"],
        ["level=warn", None, "ms=40"],
    ]


@pytest.mark.parametrize(
    ("line", "cells"),
    [
        (
            '192.0.2.7 - - [03/Mar/2031:10:00:01 +0000] "GET /a b HTTP/1.1" 200 512',
            ["192.0.2.7", "03/Mar/2031:10:00:01 +0000", "GET /a b HTTP/1.1", "200", "512"],
        ),
        ("Mar  3 10:00:01 oak sshd[71]: closed, by peer", ["Mar  3 10:00:01", "oak", "sshd", "71", "closed, by peer"]),
        (
            "2031-03-03 10:00:01,250 WARN [db] slow query: 3 s",
            ["2031-03-03 10:00:01,250", "WARN", "db", "slow query: 3 s"],
        ),
        ("2031-03-03 10:00:01 - app.web - INFO - started", ["2031-03-03 10:00:01", "app.web", "INFO", "started"]),
    ],
)
def test_log_lines(line, cells):
    assert split([line, line]).rows == [cells, cells]


def test_commas_inside_numbers_are_not_delimiters():
    assert split(["1,200,000", "3,450,100", "7,000,250"]).rows == [["1,200,000"], ["3,450,100"], ["7,000,250"]]


def test_a_line_that_breaks_the_rule_is_doubtful():
    table = split(["a,b,c"] * 6 + ["d,e"])
    assert table.rows[-1] == ["d", "e", None]
    assert table.row_scores[-1] < 0.5 < table.row_scores[0]
