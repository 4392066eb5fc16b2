"""Pages that were once read wrongly, with their right values."""

import pickle
from pathlib import Path

import pytest
from support.pages import page, shop

from rowmill import Page, find_lists, read, tabulate
from rowmill.discover import read_pages
from rowmill.layouts.pages.tables.page_drafts import page_drafts, site_drafts

FAULTS = Path(__file__).parents[1] / "faults"


def fault(name):
    return Page.from_html((FAULTS / f"{name}.html").read_bytes())


def texts(draft):
    return [[cell and cell.text for cell in field.cells] for field in draft.fields if not field.spare]


@pytest.mark.parametrize(
    ("name", "row", "expected"),
    [
        ("sale", 0, ["Copper kettle", "£20.00", "£10.00", "/0"]),
        ("sale", 1, ["Stone teapot", None, "£4.00", "/1"]),
        ("in-stock", 3, ["Brass strainer", "£6.00", "In stock", "/3"]),
        ("in-stock", 4, ["Wool cosy", "£7.00", None, "/4"]),
        ("sold-out", 4, ["Wool cosy", "£7.00", "Sold out", "/4"]),
        ("badge", 1, [None, "Stone teapot", "£4.00", "/1"]),
        ("apply", 1, ["Stone teapot", "Town Linen towel", "/job/1"]),
        ("icon-link", 1, ["Stone teapot", "Court 1", "/view/1", "/1.pdf"]),
        ("two-links", 1, ["May 2, 2019", "/a1.pdf", "/m1.pdf"]),
        ("clipped", 1, ["Stone teapot of the north", "£4.00", "Three", "/1"]),
        ("sections", 3, ["Sport", "Brass strainer story of the day", "/Sport/0"]),
        ("captions", 1, ["Stone teapot", "7", "36", "/1"]),
        ("papers", 1, ["Slow Carp", "Cy Oduya", "FISH", "2020", "Carp take their time.", "p1.html", "1.jpg"]),
        ("state", 1, ["Stone teapot", "4", "/1"]),
    ],
)
def test_a_finished_row(name, row, expected):
    assert tabulate(fault(name)).rows[row] == expected


def test_read_has_the_corrections_and_keeps_the_text_as_it_stands():
    assert read(fault("sale"))[0].to_dicts()[0] == {
        "title": "Copper kettle",
        "old_price": "£20.00",
        "price": "£10.00",
        "link": "/0",
    }
    assert read(fault("sections"))[0].rows[3] == ["Brass strainer story of the day", "Sport", "/Sport/0"]
    assert read(fault("captions"))[0].rows[1] == ["Stone teapot", "Replies: 7", "Views: 36", "/1"]
    assert read(fault("clipped"))[0].rows[1][0] == "Stone teapot ..."


def test_a_price_keeps_its_column_on_a_later_page_that_has_the_first_sale():
    pages = [fault("sale-page-1"), fault("sale-page-2")]
    rows = [list(row) for row in zip(*texts(site_drafts(pages)), strict=True)]
    assert (len(rows), rows[0], rows[7]) == (
        12,
        ["Copper kettle", None, "£3.00", "/0"],
        ["Glass jug", "£27.00", "£17.00", "/7"],
    )
    assert read_pages(pages).rows == rows


def test_a_last_page_with_one_record_is_read():
    last = page(shop([("Bench vice", "Marlowe", "$61.00", None)]))
    assert read_pages([page(shop()), last]).rows[-1][:4] == ["Bench vice", "Marlowe", None, "$61.00"]


def test_preformatted_pages_are_joined_under_one_header():
    pages = [
        page(f"<pre>Tree   Height\n{a}        12\n{b}       130</pre>") for a, b in (("oak", "elm"), ("ash", "yew"))
    ]
    assert [row[0] for row in read_pages(pages).rows] == ["oak", "elm", "ash", "yew"]


def test_a_program_is_no_table():
    assert read(page("<div class=highlight><pre>a = 1\nb = 2\nc = 3\nd = 4</pre></div>")) == []


def test_a_table_is_read_as_a_browser_shows_it():
    table = read(
        page("""<table><thead><tr><th>Boat<th>Notes<th>Fare</thead><thead><tr><th>Name<th>If any<th>Pounds</thead>
        <tbody><tr><td>Heron<td><td>4<tr><td style="visibility:hidden">Heron<td><td>5<tr><td>Tern<td><td>3</table>""")
    )[0]
    assert table.columns == ["Boat Name", "Notes If any", "Fare Pounds"]
    assert table.rows == [["Heron", None, "4"], [None, None, "5"], ["Tern", None, "3"]]


def test_a_table_of_one_row_is_found():
    assert read(page("<table><tr><th>Boat<th>Fare<tr><td>Heron<td>4</table>"))[0].to_dicts() == [
        {"Boat": "Heron", "Fare": "4"}
    ]


def test_buttons_stay_in_the_draft_as_spare_fields():
    draft = page_drafts(page(shop()))[0]
    assert {field.texts[0] for field in draft.fields if field.spare} == {"Maker:", "Buy"}
    assert next(field.caption for field in draft.fields if "Okafor" in field.texts) == "Maker"


def test_raised_cents_do_not_become_more_dollars():
    html = "".join(f"<div class=p><h2>Lens {n}</h2><b class=price>$6{n}9<sup>00</sup></b></div>" for n in range(4))
    assert read(page(html))[0].rows[1] == ["Lens 1", "$619 00"]


def test_the_score_tells_records_from_a_menu():
    records, menu = read(page(shop()))
    assert records.score > 0.85 > 0.3 > menu.score


def test_a_found_list_pickles_with_its_links_and_wrapper():
    found = pickle.loads(pickle.dumps(find_lists(page(shop()))))[0]
    assert (found.items[0], found.links[0]) == ("Claw hammer", "https://shop.example/claw-hammer")
    assert found.wrapper.extract(page(shop())).rows[0][0] == "Claw hammer"
