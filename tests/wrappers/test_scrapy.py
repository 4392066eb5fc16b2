import json
import re
import subprocess
import sys
from contextlib import nullcontext

import parsel
import pytest
from scrapy.http import HtmlResponse, Response
from support import ROOT
from support.pages import MORE_TOOLS, TOOLS, detail, page, shop

from rowmill import RowmillError, learn

URL = "https://shop.example/list"
HAMMER = {"name": "Claw hammer", "price": "$14.00"}
PRICES = [[tool[0], tool[2]] for tool in MORE_TOOLS]


def rows(tools, around="<table>{}</table>"):
    return around.format("".join(f"<tr><td>\n <a href='/{t[1]}'>{t[0]}</a></td><td>{t[2]}</td></tr>" for t in tools))


LAYOUTS = {
    "cards": (shop, HAMMER | {"maker": "Brenner", "old": "$18.00", "image": "/claw-hammer.jpg"}),
    "rows": (rows, HAMMER | {"link": "/Brenner"}),
    "header": (lambda tools: rows(tools, "<table><tr><th>Tool</th><th>Cost</th></tr>{}</table>"), HAMMER),
    "plain header": (lambda tools: rows(tools, "<table><tr><td>Name</td><td>Price</td></tr>{}</table>"), HAMMER),
    "head and foot": (
        lambda tools: rows(
            tools,
            "<table><thead><tr><td>Tool</td><td>Cost</td></tr></thead><tbody>{}</tbody>"
            "<tfoot><tr><td>All</td><td>$1.00</td></tr></tfoot></table>",
        ),
        HAMMER,
    ),
    "lists": (
        lambda tools: "".join(f"<div class=t><h2>{t[0]}</h2><p><i>{t[1]}</i> <i>{t[2]}</i></p></div>" for t in tools),
        {"name": "Claw hammer", "tags": ["Brenner", "$14.00"]},
    ),
    "detail": (lambda tools: detail(tools[0][0], Price=tools[0][2]), HAMMER),
}
ONLY_IN_XPATH = {
    "part of a text": (lambda tools: "".join(f"<li>{t[0]} | Price: {t[2]} (net)</li>" for t in tools), HAMMER),
    "terms": (lambda tools: "<dl>" + "".join(f"<dt>{t[0]}</dt><dd>{t[2]}</dd>" for t in tools) + "</dl>", HAMMER),
}


def under_parsel(wrapper, html, language):
    selectors = wrapper.selectors(language)
    response = HtmlResponse(URL, body=html, encoding="utf-8")
    records = getattr(response, language)(selectors[""]) if wrapper.records else [response]

    def cell(record, field):
        found = getattr(record, language)(selectors[field.name])
        value = found.getall() if field.many else found.get()
        return response.urljoin(value) if field.name in ("link", "image") else value or None

    return [[cell(record, field) for field in wrapper.fields] for record in records]


@pytest.mark.parametrize(
    ("layout", "language"),
    [(name, language) for name in LAYOUTS for language in ("css", "xpath")]
    + [(name, "xpath") for name in ONLY_IN_XPATH],
)
def test_exported_selectors_give_the_same_table_under_parsel(layout, language):
    html, example = (LAYOUTS | ONLY_IN_XPATH)[layout]
    with pytest.warns(UserWarning, match="header") if layout == "plain header" else nullcontext():
        wrapper = learn([(page(html(TOOLS)), [example])])
    wanted = wrapper.extract(page(html(MORE_TOOLS))).rows
    assert [row[0] for row in wanted] == [tool[0] for tool in MORE_TOOLS][: 1 if layout == "detail" else None]
    assert under_parsel(wrapper, html(MORE_TOOLS), language) == wanted


def test_what_css_cannot_say_is_none_rather_than_wrong():
    html, example = ONLY_IN_XPATH["part of a text"]
    assert learn([(page(html(TOOLS)), [example])]).selectors("css")["price"] is None


def test_a_response_keeps_its_address_and_encoding():
    wrapper = learn([(HtmlResponse(URL, body=shop(), encoding="utf-8"), [HAMMER | {"link": "/claw-hammer"}])])
    response = HtmlResponse(URL, body=shop([("Tea", "", "€2.00", None)] * 2).encode("cp1252"), encoding="cp1252")
    for source in (response, response.selector, parsel.Selector(response.text, base_url=URL)):
        assert wrapper.extract(source).rows[0] == ["Tea", "€2.00", "https://shop.example/tea"]


def test_a_selector_gives_the_records_that_it_has_selected():
    wrapper = learn([(page(rows(TOOLS)), [HAMMER])])
    selected = parsel.Selector(rows(MORE_TOOLS)).css("tr")
    assert (wrapper.extract(selected[1]).rows, wrapper.extract(selected[1:]).rows) == (PRICES[1:2], PRICES[1:])


def test_what_is_no_markup_is_refused():
    wrapper = learn([(page(rows(TOOLS)), [HAMMER])])
    with pytest.raises(RowmillError, match="not a page of text"):
        wrapper.extract(Response(URL, body=b"\x89PNG"))
    with pytest.raises(RowmillError, match="::text"):
        wrapper.extract(parsel.Selector(rows(TOOLS)).css("a::text"))


def test_the_manuals_spider(site, here):
    (spider,) = re.findall(r"```python\n(.*?scrapy\.Spider.*?)```", (ROOT / "docs/wrappers.md").read_text(), re.S)
    (here / "spider.py").write_text(spider)
    learn([(page(shop()), [HAMMER])]).save("shop.json")
    start = site.add("/1", shop(after="<a rel=next href=/2>Next</a>"))
    site.add("/2", shop(MORE_TOOLS))
    arguments = f"runspider spider.py -a url={start} -o items.json -s TELNETCONSOLE_ENABLED=0".split()
    subprocess.run([sys.executable, "-m", "scrapy", *arguments], check=True, capture_output=True)
    items = json.loads((here / "items.json").read_text())
    assert items == [{"name": tool[0], "price": tool[2]} for tool in TOOLS + MORE_TOOLS]
