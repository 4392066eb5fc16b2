"""Markdown's tables, by bars or in HTML, as the cells that they state."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FAULTS

from rowmill import RowmillError, Table, limits, tabulate
from rowmill.sources.markdown import markdown_document

STOCK = [["Kettle", "Leeds"], ["Teapot", "York"], ["Caddy", "Hull"]]


def rows_in(text):
    return [[cell and cell.text for cell in line.cells] for line in markdown_document(text).lines if line.cells]


def test_a_deep_list_costs_nothing_after_it():
    table = tabulate(FAULTS / "deep.md")
    assert STOCK in [found.rows for found in [table, *table.others]]


def test_nesting_is_read_to_its_limit_and_refused_past_it():
    def nested(depth):
        return "".join(f"{'  ' * level}- item {level}\n" for level in range(depth)) + "\nend\n"

    lines = [line.text.strip() for line in markdown_document(nested(limits.MARKDOWN_DEPTH)).lines]
    assert lines[-3:] == [f"item {limits.MARKDOWN_DEPTH - 1}", "", "end"]
    with pytest.raises(RowmillError, match="deep, the limit"):
        markdown_document(nested(limits.MARKDOWN_DEPTH + 1))


@pytest.mark.parametrize(
    ("written", "cell"),
    [
        ("~~£9~~ £7", "£7"), ("a ~~b **c**~~ d", "a d"), ("£7 <del>£9</del>", "£7"), ("~~gone~~", None), ("~5", "~5"),
        ("a<br>b", "a b"), ("a <BR /> b<br>", "a b"), ("<ul><li>a</li><li>b</li></ul>", "a b"), ("a  b", "a  b"),
        (r"a \| b", "a | b"), (r"`a \| b`", "a | b"), (r"C:\dir\\x", r"C:\dir\x"), (r"\*5\*", "*5*"),
        ("R&amp;D &#8364;5 AT&T &x;", "R&D €5 AT&T &x;"), ("2*3*4", "2*3*4"), ("2**3**4", "2**3**4"), ("4.5*", "4.5*"),
        ("***", "***"), ("* a", "* a"), ("**a** *b*", "a b"), ("这是**重点**内容", "这是重点内容"), ("[ ] a", "[ ] a"),
        ("List<String>", "List<String>"), ("<NA>", "<NA>"), ("<brand>", "<brand>"), ("<b>a</b>", "a"), ("", None),
        ("<input type=checkbox checked> a", "☑ a"),
    ],
)  # fmt: skip
def test_a_cell_is_what_it_says(written, cell):
    assert rows_in(f"| a | b | c |\n|---|---|---|\n| x | {written} | y |\n")[1] == ["x", cell, "y"]


CELLS = st.lists(st.sampled_from([*"ab1 |\\*_~`&;#<>[]()!-:é", "&amp;", "<br>", "http://a.example"]), max_size=8).map(
    lambda parts: "".join(parts).strip() or None
)


@given(st.integers(1, 4).flatmap(lambda n: st.lists(st.lists(CELLS, min_size=n, max_size=n), min_size=1, max_size=8)))
def test_any_table_that_is_written_as_markdown_comes_back(rows):
    text = Table(rows, list("wxyz")[: len(rows[0])]).to_bytes("md").decode()
    assert rows_in(text)[1:] == rows


def test_an_html_table_is_a_table():
    table = tabulate(FAULTS / "html-table.md")
    assert (table.columns, table.rows) == (["Item", "Town"], [["Kettle & lid", "Leeds"], *STOCK[1:]])
    assert tuple(table.origins[1][1]) == (5, 23, 27)


def test_a_spanning_cell_is_one_excerpt_in_each_place():
    text = "<table><tr><td rowspan=2>a<td colspan=2>b\n<tr><td>b<td></table>"
    first, second = (line for line in markdown_document(text).lines if line.cells)
    assert rows_in(text) == [["a", "b", "b"], ["a", "b", None]]
    assert first.cells[0] is second.cells[0] and first.cells[1] is first.cells[2]
    assert first.text == "a\tb"


@pytest.mark.parametrize(
    "text",
    [
        "<table>\n<tr><td>a b</td><td>c</td></tr>\n\n    <tr><td>d</td><td>e</td></tr>\n\n</table>",
        "<table><tr><td>\n\n**a** b\n\n</td><td>c<tr><td>d<td>\n\n~~x~~ e\n\n</td></tr></table>",
        "> <table><tr><td>a\n> b<td>c\n> <tr><td>d<td>e</table>",
        "<table><tr><td>\n<table><tr><td>a<br>b<td><s>x</s> c<tr><td>d<!-- <table> --><td title='>'>e</table></table>",
        "<table><tr><td>a b<td>c</tr><tr><td>d<td>e</tr>",
    ],
)
def test_an_html_table_is_read_however_it_is_written(text):
    text += "\n\nAfter\n\n# End"
    assert rows_in(text) == [["a b", "c"], ["d", "e"]]
    assert [line.text for line in markdown_document(text).lines if line.text][2:] == ["After", "End"]


def test_an_html_table_keeps_its_links_and_the_text_around_it():
    text = "<div>Before<table><caption>Title</caption><td>x<td>see <a href='/?a&amp;b'>the <b>list</b></a></table>After"
    lines = [line for line in markdown_document(text).lines if line.text]
    assert [line.text for line in lines] == ["Before", "Title", "x\tsee the list", "After"]
    assert [(span, address.text) for span, address in lines[2].links] == [((6, 14), "/?a&b")]


def test_a_table_that_only_lays_out_lists_leaves_them_lists():
    lines = markdown_document("<table><tr><td>\n\n- a\n- b\n\n</td></tr></table>").lines
    assert [(line.text, line.item) for line in lines if line.text] == [("a", 1), ("b", 1)]
