"""JSON, JSON Lines and XML as sources, and an API's pages."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from rowmill import tabulate
from rowmill.errors import InputError, LimitError
from rowmill.recipes import NamedBytes

JSON = {"Content-Type": "application/json"}
ORDERS = """{"meta": {"tags": ["a", "b", "c"]}, "data": {"orders": [
    {"id": 7, "price": {"amount": 1.50, "currency": "EUR"}, "paid": true, "lines": [{"sku": "A"}, {"sku": "B"}]},
    {"id": 12345678901234567890, "price": null, "note": "Total", "lines": [{"sku": "C"}]}]}}"""


def table_of(text, name, **options):
    return tabulate(NamedBytes(text.encode(), name), **options)


def test_the_main_list_is_found_and_its_values_stay_as_written():
    table = table_of(ORDERS, "a.json")
    assert table.columns == ["id", "price.amount", "price.currency", "paid", "lines.sku", "note"]
    assert table.rows == [
        ["7", "1.50", "EUR", "true", "A, B", None],
        ["12345678901234567890", None, None, None, "C", "Total"],
    ]
    assert table.origins[0][1].path == "data.orders.0.price.amount"
    assert table.recipe.layout == {"records": "data.orders"}
    assert [other.rows for other in table.others] == [[["a"], ["b"], ["c"]]]


def test_a_path_through_a_list_keeps_its_items_values():
    table = table_of(ORDERS, "a.json", layout={"records": "data.orders.lines"}, fields=["orders.id", "sku"])
    assert table.rows == [["7", "A"], ["7", "B"], ["12345678901234567890", "C"]]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jsonl", '{"wood": "oak", "count": 1}\n\n{"count": 2, "wood": "elm"}\n{"wood": "ash", "count": 3}\n'),
        ("a.log", '{"wood": "oak", "count": 1}\n{"wood": "elm", "count": 2}\n{"wood": "ash", "count": 3}'),
        ("a.json", '{"wood": ["oak", "elm", "ash"], "count": [1, 2, 3]}'),
        ("a.json", '{"columns": ["wood", "count"], "data": [["oak", 1], ["elm", 2], ["ash", 3]]}'),
        ("a.json", '[["wood", "count"], ["oak", 1], ["elm", 2], ["ash", 3]]'),
        (
            "a.xml",
            '<s xmlns="urn:x"><i wood="oak"><count>1</count></i>'
            '<i wood="elm"><count>2</count></i><i wood="ash" count="3"/></s>',
        ),
    ],
)
def test_the_same_table_in_other_shapes(name, text):
    assert table_of(text, name).to_dicts() == [
        {"wood": wood, "count": n} for wood, n in (("oak", "1"), ("elm", "2"), ("ash", "3"))
    ]


def test_a_feed_of_one_entry_is_one_record():
    feed = (
        "<?xml version='1.0'?><rss><channel><item><title>A <b>big</b> day</title><link>/a</link></item></channel></rss>"
    )
    assert tabulate(text=feed).to_dicts() == [{"title": "A big day", "link": "/a"}]


@pytest.mark.parametrize(
    ("name", "text", "options", "said"),
    [
        ("a.json", '[{"a": 1},\n{"a": ', {}, "is not whole JSON: expecting value at line 2"),
        ("a.xml", "<a><b></a>", {}, "is not whole XML"),
        ("a.json", "{}", {}, "holds no value"),
        ("a.json", ORDERS, {"layout": {"records": "orders"}}, "no record at 'orders'; its lists are data.orders"),
        ("a.json", ORDERS, {"layout": {"cuts": [3]}}, "cuts does not apply to JSON or XML"),
    ],
)
def test_bad_data_gets_a_clear_error(name, text, options, said):
    with pytest.raises(InputError, match=said):
        table_of(text, name, **options)


def test_xml_loads_no_outside_entity(tmp_path, site):
    secret = tmp_path / "secret.txt"
    secret.write_text("hidden")
    for address in (secret.as_uri(), site.add("/entity", "hidden")):
        with pytest.raises(InputError, match="entities"):
            table_of(f'<!DOCTYPE a [<!ENTITY e SYSTEM "{address}">]><a><b>&e;</b><b>x</b></a>', "a.xml")
    assert site.paths == []


def test_size_has_a_limit(monkeypatch):
    monkeypatch.setattr("rowmill.limits.DATA_BYTES", 100)
    for name, text in (("a.json", ORDERS), ("a.xml", f"<a>{'<b/>' * 50}</a>")):
        with pytest.raises(LimitError, match="larger than the limit"):
            table_of(text, name)


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.skipif(sys.platform != "linux", reason="The cap on memory is Linux's.")
def test_deep_and_swelling_data_is_refused_under_a_cap_on_memory(tmp_path):
    texts = {
        "deep.json": "[" * 200_000 + "]" * 200_000,
        "nested.json": '{"a":' * 150 + "1" + "}" * 150,
        "deep.xml": "<a>" * 200_000 + "</a>" * 200_000,
        "laughs.xml": f'<!DOCTYPE a [<!ENTITY e0 "haha">{LAUGHS}]><a>&e9;</a>',
        "wide.jsonl": "".join(f'{{"k{at}": 1}}\n' for at in range(100_000)),
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    script = (
        "import resource, sys, rowmill; resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))\n"
        "for name in sys.argv[1:]:\n"
        "    try: rowmill.tabulate(name)\n"
        "    except rowmill.RowmillError as error: print(type(error).__name__)"
    )
    said = subprocess.run(
        [sys.executable, "-c", script, *texts], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert said.stdout.split() == ["LimitError", "LimitError", "LimitError", "InputError", "LimitError"]


def api(site, pages, count=5, **last):
    for at, ids in enumerate(pages, 1):
        body = {"count": count, "results": [{"id": n} for n in ids], "next": f"/api?page={at + 1}"}
        site.add(
            f"/api?page={at}", json.dumps(body | ({"next": None, **last} if at == len(pages) else {})), headers=JSON
        )
    return f"'{site.url}/api?page=1' --follow 9 --delay 0"


def test_an_apis_own_next_is_followed_and_a_record_on_two_pages_is_one_row(run, site):
    result = run(api(site, [[1, 2], [2, 3, 4], [5]]))
    assert (result.stdout.split(), result.exit_code) == (["id", "1", "2", "3", "4", "5"], 0)
    assert "left out 1 row that an earlier page had too" in result.stderr


@pytest.mark.parametrize(
    ("last", "said"),
    [
        ({}, "says that it has 5 records, but only 4 could be read"),
        ({"next_cursor": "abc"}, "there seem to be more pages"),
        ({"next": "/login"}, "/login"),
        ({"next": "/gone"}, "/gone"),
        ({"next": "/api?page=1"}, "leads back to"),
    ],
)
def test_an_api_that_ends_early_is_a_problem(run, site, last, said):
    site.add("/login", "<form>Sign in <input type=password></form>")
    result = run(api(site, [[1, 2], [3, 4]], **last))
    assert (result.stdout.split(), result.exit_code) == (["id", "1", "2", "3", "4"], 1)
    assert said in result.stderr


def test_a_sitemap_leads_to_its_listings(run, site):
    def listing(*names):
        return "<ul>" + "".join(f"<li><b>{name}</b> <i>£{len(name)}.00</i></li>" for name in names) + "</ul>"

    pages = [site.add("/a", listing("Oak", "Pine", "Larch")), site.add("/b", listing("Elm", "Teak", "Beech"))]
    Path("map.xml").write_text("<urlset>" + "".join(f"<url><loc>{page}</loc></url>" for page in pages) + "</urlset>")
    result = run("map.xml --listings --delay 0")
    assert result.exit_code == 0
    assert [line.split(",")[:2] for line in result.stdout.splitlines()[1:]] == [
        [page, name]
        for page, names in zip(pages, ("Oak Pine Larch", "Elm Teak Beech"), strict=True)
        for name in names.split()
    ]
