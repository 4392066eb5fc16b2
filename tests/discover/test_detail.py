"""One record from a page about one thing."""

import json

import pytest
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


def fact_page(name, facts, after=""):
    rows = "".join(f"<tr><th>{caption}</th><td>{value}</td></tr>" for caption, value in facts.items())
    return Page(f"<title>{name} | Hearth</title>{MENU}<h1>{name}</h1><table>{rows}</table>{after}")


FACTS = {"Maker": "Halden", "Made in": "Portugal", "Released": "3 May 2021", "Height": "21 cm", "Code": "HK-204"}


def test_a_table_of_facts_is_one_record():
    (row,) = rowmill.tabulate(fact_page("Copper kettle", FACTS)).to_dicts()
    assert row.items() >= FACTS.items()


def test_the_first_fact_is_no_title_of_the_others():
    facts = {"Identificador": "VEN-2026-0042", "Clase de venta": "VOLUNTARIA", "Cuenta": "0000 11 2222"}
    facts |= {"Fecha de cierre": "22-03-2026 10:00", "Partidas": "Una sola", "Fianza": "4.400,00 €"}
    assert len(rowmill.read(fact_page("Venta", facts))[0]) == len(facts)


@pytest.mark.parametrize("rows", [0, 3, 12, 40])
def test_names_of_a_pages_facts_give_one_row_however_long_its_other_table_is(rows):
    lines = "".join(f"<tr><td>Shop {n}</td><td>Town {n % 7}</td><td>{n + 2}</td></tr>" for n in range(rows))
    stock = f"<h2>Stockists</h2><table><tr><th>Shop</th><th>Town</th><th>In stock</th></tr>{lines}</table>" * bool(rows)
    page = fact_page("Copper kettle", FACTS, stock)
    assert rowmill.tabulate(page, fields=["maker", "height", "code"]).rows == [["Halden", "21 cm", "HK-204"]]
    assert not rows or len(rowmill.tabulate(page, fields=["shop", "town"])) == rows


def test_the_exact_caption_wins_and_a_page_that_lacks_it_has_no_value():
    own = [
        {"Weight": "1.2 kg"},
        {"Shipping weight limit": "30 kg", "Weight": "0.9 kg"},
        {"Shipping weight limit": "25 kg"},
        {"Volume": "1.5 l"},
        {"Weight": "0.4 kg"},
    ]
    pages = [fact_page(f"Kettle {at}", {"Maker": "Halden", **facts, "Colour": "Red"}) for at, facts in enumerate(own)]
    assert finished(site_draft(pages, ["weight"])).rows == [["1.2 kg"], ["0.9 kg"], [None], [None], ["0.4 kg"]]
    assert finished(detail_draft(pages[1], ["weight"])).rows == [["0.9 kg"]]


def test_two_facts_may_have_the_same_value():
    page = fact_page("Portal", {"Developer": "Valve Ltd", "Publisher": "Valve Ltd", "Released": "10 Oct 2007"})
    assert finished(detail_draft(page, ["developer", "publisher"])).rows == [["Valve Ltd", "Valve Ltd"]]


def test_a_caption_is_found_at_the_end_of_a_long_page():
    results = "".join(f"<tr><td>{n}</td><td>Rider {n}</td><td>{n} s</td></tr>" for n in range(1_000))
    page = Page(f"<h1>Stage 19</h1><table>{results}</table><p><b>Departure:</b> Lourdes</p>")
    assert finished(detail_draft(page, ["departure"])).rows == [["Lourdes"]]


def test_a_blank_page_gives_an_empty_row():
    assert finished(site_draft([product(), Page("")], ["title"])).rows == [["Copper kettle"], [None]]
