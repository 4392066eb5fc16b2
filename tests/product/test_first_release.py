"""What the first release documented, called as it was written then. Its stored files are in `tests/frozen`."""

import csv
import io
import json
import shutil
from pathlib import Path

import httpx
import pandas
import pytest
from support import EXAMPLES, FROZEN
from support.manual import run_examples
from support.pages import MORE_TOOLS, page, shop
from support.serving import served

import rowmill
from rowmill import errors, limits

PEOPLE = ["Ada Lovelace, London (1815)", "Alan Turing (1912)", "Grace Hopper, New York (1906)"]
ROWS = [["Ada Lovelace", "London", "1815"], ["Alan Turing", None, "1912"], ["Grace Hopper", "New York", "1906"]]
PRODUCTS = ["Copper kettle", "Stoneware teapot", "Tin tea caddy", "Brass strainer", "Wool tea cosy"]
MORE_PRODUCTS = ["Porcelain cups", "Walnut tray", "Bamboo whisk"]

# The only output that differs from the first manual's. Under Scrapy these selectors gave markup, and not the value.
CORRECTED = {
    "'name': 'h2', 'price': 'span.price', 'was': 'del.old-price'": (
        "'name': 'h2 a::text', 'price': 'span.price::text', 'was': 'del.old-price::text'"
    ),
    """'[data-role="owner"]'}""": """'[data-role="owner"]::text'}""",
}


@pytest.fixture(autouse=True)
def examples(here):
    shutil.copytree(EXAMPLES, "examples")


def column(result, name):
    assert result.exit_code == 0, result.stderr
    return [row[name] for row in csv.DictReader(io.StringIO(result.stdout))]


@pytest.mark.parametrize("name", ["readme", "lists", "pages", "wrappers", "harvest", "evidence"])
def test_the_first_manuals_examples_give_the_output_shown(name, run):
    text = (FROZEN / "v1.manual" / f"{name}.txt").read_text("utf-8")
    for wrong, right in CORRECTED.items():
        text = text.replace(wrong, right)
    run_examples(text, name, run)


def test_split_takes_each_form_of_list():
    assert rowmill.split("\n".join(PEOPLE)).rows == ROWS
    assert rowmill.split(pandas.Series([*PEOPLE, None, "---"])).rows == [*ROWS, [None] * 3, [None] * 3]
    assert rowmill.split(PEOPLE, columns=1).rows == [[line] for line in PEOPLE]
    assert rowmill.split("Ada\n1815\n\nAlan\n1912", multiline=True).rows == [["Ada", "1815"], ["Alan", "1912"]]
    assert rowmill.split(["oak, 1815", "elm, 1912"], method="listextract").rows == [["oak", "1815"], ["elm", "1912"]]
    with pytest.warns(match="example"):
        rowmill.split(PEOPLE, examples=[["Kurt Gödel", "Brno", "1906"]])


def test_a_table_keeps_its_strings_and_converts_only_without_loss():
    table = rowmill.split(["007;1;=a", "008;2;b"], columns=["code", "count", "text"])
    assert table.to_dicts(types=True)[0] == {"code": "007", "count": 1, "text": "=a"}
    assert table.to_pandas()["count"].tolist() == table.to_arrow()["count"].to_pylist() == ["1", "2"]
    assert table.to_bytes().splitlines() == [b"code,count,text", b"007,1,=a", b"008,2,b"]
    assert table.to_bytes(spreadsheet=True).splitlines()[:2] == [b"\xef\xbb\xbfcode,count,text", b"007,1,'=a"]
    table.write("t.jsonl")
    assert list(map(json.loads, Path("t.jsonl").read_text().splitlines())) == table.to_dicts()


def test_the_split_command_reads_a_header_an_encoding_and_a_corrected_result(run):
    Path("list.txt").write_bytes("name;year\nZoë;1815\nAlan;1912\n".encode("cp1252"))
    assert column(run("split list.txt --encoding cp1252"), "name") == ["Zoë", "Alan"]
    assert column(run("split list.txt --encoding cp1252 --no-header --columns a,b"), "a") == ["name", "Zoë", "Alan"]
    Path("corrected.csv").write_text("first,last,city,year\nAda,Lovelace,London,1815\n")
    assert column(run("split --examples corrected.csv", "\n".join(PEOPLE)), "last") == ["Lovelace", "Turing", "Hopper"]


def test_read_follows_next_links_with_the_users_header_and_obeys_robots(run, site):
    for name in ("page-1.html", "page-2.html"):
        site.add(f"/{name}", (EXAMPLES / "shop" / name).read_bytes())
    site.add("/robots.txt", status=404)
    site.add("/robots.txt", "User-agent: *\nDisallow: /page-2", headers={"Content-Type": "text/plain"})
    command = f"read {site.url}/page-1.html --follow 3 --delay 0 -H 'Cookie: a=1'"
    result = run(command)
    assert result.stdout.splitlines()[0] == "title,brand,old_price,price,link"
    assert column(result, "title") == PRODUCTS + MORE_PRODUCTS
    assert [headers["Cookie"] for path, headers, _ in site.requests if "page" in path] == ["a=1", "a=1"]
    assert column(run(command), "title") == PRODUCTS


def test_read_and_lists_save_wrappers_and_check_exits_with_1_on_a_misfit(run):
    run("read examples/shop/page-1.html --save table.json")
    extracted = run("extract table.json examples/shop/page-2.html")
    assert column(extracted, "title") == MORE_PRODUCTS
    assert set(column(extracted, "source")) == {"examples/shop/page-2.html"}
    run("lists examples/shop/page-1.html --seed Oakes --seed Halden --save list.json")
    assert column(run("extract list.json examples/shop/page-2.html"), "text") == ["Oakes", "Halden", "Oakes"]
    assert [run(f"check table.json examples/shop/{name}.html").exit_code for name in ("page-2", "cosy")] == [0, 1]


def test_a_harvest_has_the_papers_filters_and_the_same_columns():
    def items(count):
        return "<ul>" + "".join(f"<li>tree {n}; café {n}</li>" for n in range(count)) + "</ul>"

    Path("pages").mkdir()
    Path("pages/a.html").write_text("<meta charset=utf-8>" + items(4) + items(5) + items(51), "utf-8")
    account = rowmill.harvest("pages", "out", workers=1)
    made = pandas.read_parquet("out")
    assert (account.pages["read"], account.lists["kept"], sum(account.lists.values())) == (1, 1, 3)
    assert list(made.columns) == list(pandas.read_parquet(FROZEN / "v1.harvest").columns)
    assert made["kind"].tolist() == ["list"]
    assert list(map(list, made["rows"][0])) == [[f"tree {n}", f"café {n}"] for n in range(5)]


def test_the_http_api_gives_the_same_replies():
    first, second = ((EXAMPLES / "shop" / f"page-{n}.html").read_text("utf-8") for n in (1, 2))
    with served() as (_, url), httpx.Client(base_url=f"{url}/api", timeout=120, trust_env=False) as api:
        reply = api.post("/split?format=csv", json={"text": "Ada (1815)\nAlan (1912)"})
        assert reply.text.splitlines()[1:] == ["Ada,1815", "Alan,1912"]
        assert api.post("/split", json={"text": "\n".join(PEOPLE)}).json()["rows"] == ROWS
        assert [row[0] for row in api.post("/read", json={"html": first}).json()["tables"][0]["rows"]] == PRODUCTS
        assert api.post("/lists", json={"html": second, "seeds": ["Oakes"]}).json()["lists"][0]["items"][0] == "Oakes"
        lesson = {"html": first, "examples": [{"name": "Copper kettle"}]}
        wrapper = api.post("/learn", json={"pages": [lesson]}).json()["wrapper"]
        rows = api.post("/extract", json={"html": second, "wrapper": wrapper}).json()["rows"]
        assert rows == [[name] for name in MORE_PRODUCTS]
        assert api.post("/split", json={"text": "a", "columns": 0}).status_code == 422


def test_stored_files_open_whole():
    wrapper = rowmill.Wrapper.load(FROZEN / "v1.wrapper.json")
    assert wrapper.extract(page(shop(MORE_TOOLS))).rows == list(map(list, MORE_TOOLS))
    assert rowmill.split(PEOPLE, corpus=rowmill.Corpus.load(FROZEN / "v1.corpus")).rows == ROWS
    assert rowmill.ListIndex.build(FROZEN / "v1.harvest").expand(["café 0"], top=1) == ["café 1"]
    index = rowmill.ListIndex.load(shutil.copy(FROZEN / "v1.index", "own.index"))
    index.add("examples/music")
    assert index.expand(["Oak", "Elm"]) == ["Ash"]
    assert index.expand(["Miles Davis", "Bill Evans"], top=1) == ["Chet Baker"]


def test_errors_keep_their_classes(site):
    with pytest.raises(errors.InputError):
        rowmill.read("missing.html")
    with pytest.raises(errors.ExampleError):
        rowmill.learn([("examples/shop/kettle.html", [{"name": "Zither"}])])
    with pytest.raises(errors.FormatError):
        rowmill.Wrapper.load("examples/films.txt")
    with pytest.raises(errors.LimitError):
        rowmill.split(["a" * (limits.LINE_CHARACTERS + 1)])
    with pytest.raises(errors.FetchError):
        rowmill.Page.load(site.add("/gone", status=404))
    with pytest.raises(errors.OutputError):
        rowmill.split(["a;b"]).write("examples/films.txt/t.csv")
