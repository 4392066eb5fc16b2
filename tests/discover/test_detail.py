"""One record from a page about one thing."""

import json

from support import EXAMPLES

import rowmill
from rowmill import Page
from rowmill.finish.finishing import finished
from rowmill.layouts.pages.facts import detail_draft, site_draft
from rowmill.layouts.pages.facts.answers import Offer, agreed
from rowmill.layouts.pages.facts.spots import ValueSpot
from rowmill.text.excerpts import Excerpt

MENU = "<nav><a href=/>Home</a> <a href=/p>Price list</a> <a href=/w>Weight guide</a></nav>"
RELATED = "<section class=related><h2>You may also like</h2><ul>{}</ul></section>".format(
    "".join(f"<li><a href=/{n}>Stone bowl no. {n}</a> <span class=price>£{n}.00</span></li>" for n in range(3, 8))
)


def product(name="Copper kettle", price="£24.90", weight="1.2 kg"):
    return Page(
        f"<title>{name} | Hearth</title>{MENU}<main><h1>{name}</h1><p class=price>{price}</p>"
        f"<table><tr><th>Gewicht</th><td>{weight}</td></tr><tr><th>Made in</th><td>Portugal</td></tr></table>"
        "<p><b>Colours:</b> <a href=/r>Red</a>, <a href=/b>Blue</a><br><b>Warranty:</b> 2 years</p>"
        f"<p>{'It is made by hand in a small workshop, and lasts for many years on any kind of stove. ' * 3}</p>"
        f"</main>{RELATED}",
        f"https://hearth.example/products/{name.lower().replace(' ', '-')}",
    )


def test_fields_need_no_example_and_do_not_come_from_the_related_list():
    table = rowmill.tabulate(product(), fields=["title", "price", "weight", "colors", "isbn", "link"])
    assert table.rows == [["Copper kettle", "£24.90", "1.2 kg", "Red, Blue", None, product().url]]
    assert "'isbn'" in table.notes[0]
    assert "Warranty" in table.notes[0]


def test_each_value_has_its_element():
    page = product()
    origin = finished(detail_draft(page, ["weight"])).origins[0][0]
    assert page.dom.css_first(origin.path).text() == "1.2 kg"


def test_with_no_names_the_row_has_the_pages_own_captions():
    (row,) = rowmill.tabulate(product()).to_dicts()
    assert (
        row.items() >= {"title": "Copper kettle", "price": "£24.90", "Gewicht": "1.2 kg", "Warranty": "2 years"}.items()
    )


def test_embedded_data_gives_what_the_page_does_not_show():
    stated = {"@type": "Book", "name": "The Salt Road", "isbn": "9780000000002", "author": [{"name": "Ann Lee"}]}
    page = Page(f"<script type=application/ld+json>{json.dumps(stated)}</script><h1>The Salt Road</h1><p>A novel.</p>")
    assert rowmill.tabulate(page, fields=["isbn", "author"]).rows == [["9780000000002", "Ann Lee"]]
    assert rowmill.tabulate(page).to_dicts()[0]["isbn"] == "9780000000002"


def test_a_listing_stays_a_listing():
    for fields in (None, ["title", "price"], ["title", "isbn"]):
        assert len(rowmill.tabulate(EXAMPLES / "shop" / "page-1.html", fields=fields)) > 1


def test_over_a_site_only_what_differs_is_kept():
    pages = [product(), product("Walnut tray", "£41.00", "0.6 kg"), product("Linen apron", "£18.50", "0.2 kg")]
    table = finished(site_draft(pages))
    assert table.columns == ["title", "price", "Gewicht"]
    assert table.rows[2] == ["Linen apron", "£18.50", "0.2 kg"]


def test_the_other_pages_correct_a_close_call():
    def page(text, in_box, in_banner):
        found = [(in_box, "box", text), (in_banner, "banner", f"not {text}")]
        return [
            Offer(ValueSpot("run", Excerpt.of(own, 0)), promise, key)
            for promise, key, own in sorted(found, reverse=True)
        ]

    judged = agreed([page("a", 0.8, 0.1), page("b", 0.7, 0.1), page("c", 0.3, 0.5)])
    assert [own[0].spot.cell.text for own in judged] == ["a", "b", "c"]


def test_a_blank_page_gives_an_empty_row():
    assert finished(site_draft([product(), Page("")], ["title"])).rows == [["Copper kettle"], [None]]
