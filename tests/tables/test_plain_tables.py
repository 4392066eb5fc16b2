"""A plain table is taken at its word, and any table comes out alike from every container."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.containers import EVERY, STATED

from rowmill import tabulate
from rowmill.recipes.inputs import NamedBytes

NAMES = ["Name", "Amount", "Note", "Place", "Due date", "Code"]
AWKWARD = [
    *("Ann Lee", "oak", "Zürich", "東京", "Smith, John", 'the "Heron"', "a | b", "x;y", "Rent (500.00)", "Ref: 12"),
    *("(500.00)", "12.50-", "-7", "+44 20", "007", "1.459", "1,459", "14B", "3.10", "50%", "$5", "1e5", "2031-03-04"),
    *("N/A", "#N/A", "-", "*", "...", '"', "ditto", "None", "TRUE", "=A1", "<b>", "a&b", "1. One", "* two", "[3]"),
    *("Total", "TOTAL FITNESS", "Subtotal", "Page 2", "Source: own", "Read more", "same - same", "http://a.test/x"),
]


@st.composite
def plain_tables(draw):
    """A last row that says "Total" does not add up."""
    width = draw(st.integers(1, 5))
    cell = st.sampled_from([*AWKWARD, *[None] * 8])
    rows = draw(st.lists(st.lists(cell, min_size=width, max_size=width).filter(any), min_size=1, max_size=7))
    rows += draw(st.lists(st.sampled_from(rows), max_size=2))
    if any("total" in (cell or "").lower() for cell in rows[-1]):
        rows[-1] = ["91" if cell and any(map(str.isdigit, cell)) else cell for cell in rows[-1]]
    return [draw(st.permutations(NAMES))[:width], *rows]


def table_of(name, rows, **options):
    return tabulate(NamedBytes(EVERY[name](rows), name), **options)


@pytest.mark.parametrize("name", STATED)
@settings(max_examples=150)
@given(plain_tables())
def test_a_plain_table_comes_back_cell_for_cell(name, rows):
    table = table_of(name, rows)
    assert [table.columns, *table.rows] == rows
    assert table.notes == [check.message for check in table.checks if not check.passed]


SALES = [
    ["Shop", "Item", "Sold"],
    ["Leeds", "Copper kettle", "12"],
    ["York", None, "30"],
    ["Total Fitness", "Tin caddy", "7"],
    ["Hull", "Brass strainer", "118"],
]


@pytest.mark.parametrize("name", EVERY)
def test_a_last_total_goes_only_if_it_adds_up(name):
    table = table_of(name, [*SALES, ["Total", None, "167"]])
    assert [table.columns, *table.rows] == SALES
    assert "total" in {piece.reason for piece in table.set_aside}
    assert table_of(name, [*SALES, ["Total", "Wool cosy", "15"]]).rows[-1] == ["Total", "Wool cosy", "15"]


REPORT = [
    ["Boat", "Harbour", "Trips"],
    ["NORTH COAST", None, None],
    ["Heron", "Port Averill", "42"],
    ["Tern", "Tilby", "8"],
    ["Skua", "Dunmere", "17"],
    ["Total", None, "67"],
    ["SOUTH COAST", None, None],
    ["Puffin", "Old Quay", "120"],
    ["Curlew", "Westmere", "9"],
    ["Gannet", "Brill", "31"],
    ["Total", None, "160"],
]


@pytest.mark.parametrize("name", EVERY)
def test_a_report_comes_out_alike_from_every_container(name):
    table = table_of(name, REPORT)
    assert table.columns[1:] == REPORT[0]
    assert table.rows == [["NORTH COAST", *row] for row in REPORT[2:5]] + [["SOUTH COAST", *r] for r in REPORT[7:10]]


@pytest.mark.parametrize("name", EVERY)
def test_as_is_leaves_headings_and_totals_in_place(name):
    table = table_of(name, REPORT, as_is=True)
    assert [table.columns, *table.rows] == REPORT


@pytest.mark.parametrize("name", EVERY)
def test_long_gives_a_row_for_each_filled_value(name):
    table = table_of(name, [["Crop", "Spring", "Autumn"], ["rye", "4", "12"], ["oats", None, "7"]], long=True)
    assert table.rows == [["rye", "Spring", "4"], ["rye", "Autumn", "12"], ["oats", "Autumn", "7"]]
    assert table.columns[::2] == ["Crop", "value"]


def test_long_keeps_the_levels_of_a_column_that_is_a_group_by_itself():
    html = (
        "<table><tr><th rowspan=2>Crop<th colspan=2>North<th>South<tr><th>Spring<th>Autumn<th>Spring"
        "<tr><td>rye<td>4<td>12<td>9<tr><td>oats<td>5<td>7<td>2</table>"
    )
    rows = tabulate(NamedBytes(html.encode(), "a.html"), long=True).rows
    assert rows[1:3] == [["rye", "North", "Autumn", "12"], ["rye", "South", "Spring", "9"]]


def test_the_tags_around_a_markdown_table_are_no_loss():
    text = b"<div align=center>\n\n" + EVERY["a.md"](SALES) + b"\n\n</div>\n"
    assert tabulate(NamedBytes(text, "a.md")).notes == []


def test_a_row_of_one_unit_joins_the_header():
    table = table_of("a.csv", [SALES[0], [None, None, "kg"], *SALES[1:]])
    assert [table.columns, *table.rows] == [["Shop", "Item", "Sold kg"], *SALES[1:]]


def test_a_csv_under_a_long_preamble():
    preamble = "".join(f"Remark number {n} of the bank\n" for n in range(22))
    table = tabulate(NamedBytes(preamble.encode() + b"\n" + EVERY["a.csv"](SALES), "a.csv"))
    assert [table.columns, *table.rows] == SALES


def test_tabs_that_pad_a_csv_under_a_preamble_part_nothing():
    preamble = "".join(f"Remark number {n}\n" for n in range(22))
    lines = [",".join(SALES[0]), *("\t,".join(cell or "" for cell in row) for row in SALES[1:])]
    table = tabulate(NamedBytes((preamble + "\n".join(lines)).encode(), "a.csv"))
    assert [table.columns, *table.rows] == SALES


@st.composite
def amounts(draw):
    """A column of amounts in one convention, with what they say. The first proves which mark is the decimal one."""
    cents = [123_456_789, *draw(st.lists(st.integers(-(10**9), 10**9), min_size=2, max_size=6))]
    marks = str.maketrans(",.", draw(st.sampled_from([",.", ".,", "'.", " ,"])))
    negative = draw(st.sampled_from(["-{}", "−{}", "({})", "{}-"]))
    money = draw(st.sampled_from(["{}", "${}", "€{}"]))
    texts = [money.format(f"{abs(amount) / 100:,.2f}".translate(marks)) for amount in cents]
    signed = [negative.format(text) if amount < 0 else text for text, amount in zip(texts, cents, strict=True)]
    return signed, [amount / 100 for amount in cents]


@pytest.mark.parametrize("name", EVERY)
@settings(max_examples=25)
@given(amounts())
def test_with_types_every_amount_is_what_its_text_says(name, column):
    texts, values = column
    texts = [text.replace("−", "-") for text in texts] if name == "a.pdf" else texts  # Its font has no such sign.
    items = ["Rent", "Wages", "Refund", "Fuel", "Ferry", "Books", "Tea"]
    table = table_of(name, [["Item", "Amount"], *map(list, zip(items, texts, strict=False))])
    assert [row["Amount"] for row in table.to_dicts(types=True)] == values


def test_bold_type_sets_a_total_apart():
    def rows_with(last):
        body = "".join(f"<tr><td>{shop}<td>{item}<td>{sold}" for shop, item, sold in SALES[1:])
        return tabulate(NamedBytes(f"<table><tr><th>Shop<th>Item<th>Sold{body}{last}".encode(), "a.html")).rows

    assert len(rows_with("<tr><td>Total<td>All items<td>900")) == 5
    assert len(rows_with("<tr><td><b>Total</b><td><b>All items</b><td><b>900</b>")) == 4
