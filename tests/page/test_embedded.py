import json
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rowmill import Page
from rowmill.page.embedded import item_lists, main_items

TEAS = [{"name": "Green tea", "price": 3}, {"name": "Black tea", "price": 4}, {"name": "White tea", "price": 5}]


def main_item(of):
    return next(iter(main_items(of)), None)


def page(html):
    return Page.from_html(html, "https://shop.example/teas/")


def json_ld(data, kind="application/ld+json", around="{}"):
    return f"<script type='{kind}'>{around.format(json.dumps(data))}</script>"


def texts(item):
    return {"_".join(keys): [value.text for value in values] for keys, values in item.flat().items()}


def listed(html):
    return [{key: values[0] for key, values in texts(item).items()} for item in item_lists(page(html))[0].items]


def test_references_are_followed_into_the_graph_and_across_scripts():
    entries = [{"@type": "ListItem", "position": n, "item": {"@id": f"#p{n}"}} for n in (1, 2)]
    first = {"@graph": [{"@type": "ItemList", "itemListElement": entries}, {"@id": "#p1", "name": "Oak"}]}
    second = {"@id": "https://shop.example/teas/#p2", "name": {"@value": "Elm", "@language": "en"}, "url": "../elm"}
    assert listed(json_ld(first) + json_ld(second)) == [
        {"position": "1", "name": "Oak"},
        {"position": "2", "name": "Elm", "url": "https://shop.example/elm"},
    ]


@pytest.mark.parametrize("around", ["{}", "//<![CDATA[\n{}\n//]]>", "/*<![CDATA[*/{}/*]]>*/", "<!--{}-->", "{};"])
def test_a_charset_and_old_guards_do_not_hide_the_data(around):
    html = json_ld({"@type": "Book", "name": "Emma"}, "Application/LD+JSON; charset=utf-8", around)
    assert main_item(page(html)).name == "Emma"


def test_several_authors_however_each_is_written():
    book = {"@type": "Book", "author": {"@list": [{"@type": "Person", "name": "Ann"}, "Bo", {"@id": "_:c"}]}}
    item = main_item(page(json_ld([book, {"@id": "_:c", "@type": "Person", "name": "Cy &amp; Co"}])))
    assert texts(item) == {"author_name": ["Ann", "Bo", "Cy & Co"]}
    assert item.at("author", "name")[0].origin.path == "html > head > script:nth-child(1)"


def test_terms_aliases_nests_and_numbers_as_written():
    html = """<script type=application/ld+json>{"@context": {"called": "schema:name", "kind": "@type"},
        "kind": "http://schema.org/Product", "called": "Oak", "@nest": {"schema:price": 1.10}}</script>"""
    item = main_item(page(html))
    assert (item.types, texts(item)) == (("Product",), {"name": ["Oak"], "price": ["1.10"]})


def test_products_that_share_an_id_stay_apart():
    products = [{"@id": "#product", "@type": "Product", **tea} for tea in TEAS]
    assert [row["name"] for row in listed(json_ld(products))] == [tea["name"] for tea in TEAS]


def test_the_main_item_is_not_the_site_its_owner_or_a_suggestion():
    frame = [{"@type": "WebSite", "name": "Shop"}, {"@type": "Organization", "name": "Shop", "logo": "/a", "x": "y"}]
    others = [{"@type": "Product", **tea} for tea in TEAS]
    assert main_item(page(json_ld(frame + others))) is None
    assert main_item(page(json_ld(frame + others) + "<h1>Black tea</h1>")).name == "Black tea"
    assert main_item(page(json_ld([*frame, {"@type": "Event", "name": "Tasting"}]))).name == "Tasting"


def test_microdata_with_nested_items_attributes_and_itemref():
    html = """<div itemscope itemtype=https://schema.org/Product itemref=more><a itemprop=name href=/x>Oak</a>
        <img itemprop=image src=oak.jpg><p itemprop=offers itemscope><b itemprop=price content=4.50>£4½</b></div>
        <p id=more><time itemprop=releaseDate datetime=2031-01-02>then</time>"""
    item = main_item(page(html))
    assert texts(item) == {
        "name": ["Oak"],
        "image": ["https://shop.example/teas/oak.jpg"],
        "offers_price": ["4.50"],
        "releaseDate": ["2031-01-02"],
    }
    assert item.at("offers", "price")[0].origin.attribute == "content"


def test_meta_tags_come_last_and_open_graph_wins_among_them():
    html = """<meta name=viewport content=wide><meta name=twitter:title content=Short><meta name=author content=Ann>
        <meta property=og:title content=Oak><meta property=product:price:amount content=4>"""
    items = main_items(page(html + json_ld({"@type": "Product", "name": "Oak"})))
    assert [item.syntax for item in items] == ["json-ld", "meta"]
    assert texts(items[1]) == {"title": ["Oak"], "price_amount": ["4"], "author": ["Ann"]}


STATE = json.dumps({"flags": [{"id": n, "on": True} for n in range(9)], "teas": TEAS})
APOLLO = {f"Tea:{n}": tea for n, tea in enumerate(TEAS)} | {"ROOT": {"teas": [{"__ref": f"Tea:{n}"} for n in range(3)]}}
NUXT = [["Reactive", 1], {"teas": 2}, [3, 4, 5], *({"name": 6 + n, "price": 9 + n} for n in range(3))]
NUXT += [tea[key] for key in ("name", "price") for tea in TEAS]
STREAM = f'1:I[7]\n2:["$","div",null,{STATE}]\n'
STATES = {
    "next": f"<script id=__NEXT_DATA__ type=application/json>{STATE}</script>",
    "assigned": f"<script>var a = 1; window.__STATE__ = {STATE}; start()</script>",
    "parsed": f"<script>window['__STATE__'] = JSON.parse({json.dumps(STATE)})</script>",
    "inertia": f'<div data-page="{escape(STATE)}"></div>',
    "edges": json_ld({"edges": [{"cursor": "x", "node": tea} for tea in TEAS]}, "application/json"),
    "apollo": json_ld(APOLLO, "application/json"),
    "nuxt": f"<script id=__NUXT_DATA__ type=application/json>{json.dumps(NUXT)}</script>",
    "streamed": "".join(
        f"<script>self.__next_f.push({json.dumps([1, s])})</script>" for s in (STREAM[:50], STREAM[50:])
    ),
}


@pytest.mark.parametrize("framework", STATES)
def test_a_frameworks_state_gives_its_records_and_not_its_settings(framework):
    assert listed(STATES[framework]) == [{"name": tea["name"], "price": str(tea["price"])} for tea in TEAS]
    assert len(item_lists(page(STATES[framework]))) == 1


def test_the_main_item_of_a_state_is_the_one_that_the_heading_names():
    assert main_item(page(STATES["next"])) is None
    assert main_item(page(STATES["next"] + "<h1>White tea</h1>")).at("price")[0].text == "5"


def test_items_that_all_refer_to_each_other_are_read_in_bounded_work():
    knows = [{"@id": f"#{n}"} for n in range(60)]
    people = [{**person, "@type": "Person", "knows": knows, "name": f"No {n}"} for n, person in enumerate(knows)]
    rows = item_lists(page(json_ld(people)))[0].rows
    assert rows[7]["name",][0].text == "No 7"
    assert sum(map(len, rows[7].values())) < 3_000


KEYS = st.sampled_from("@id @type @graph @value @list @context @nest name item itemListElement url __ref".split())
JSON = st.recursive(
    st.sampled_from([None, True, 0, 1, "", "#a", "/b", "Ref", "ItemList", "Oak \ud800"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=4),
)


@given(JSON, st.sampled_from(["application/ld+json", "application/json", "application/json' id='__NUXT_DATA__"]))
def test_any_json_gives_only_text_that_can_be_written(data, kind):
    source = page(json_ld(data, kind))
    rows = [item.flat() for item in main_items(source)] + [row for found in item_lists(source) for row in found.rows]
    assert all(value.text.encode() for row in rows for values in row.values() for value in values)
