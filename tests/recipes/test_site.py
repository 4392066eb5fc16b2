"""A listing, its next pages and its detail pages, in one call."""

import csv
import io
import json
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import pytest
from support import FAULTS
from support.pages import MENU
from support.site import Site

from rowmill import RowmillError, learn, tabulate

STUFFS = "Copper Walnut Linen Clay Steel Bamboo Glass Slate".split()
THINGS = "kettle tray towel mug spoon".split()


class Good(NamedTuple):
    title: str
    price: str
    was: str | None
    weight: str
    description: str

    @property
    def path(self):
        return "/goods/" + self.title.lower().replace(" ", "-")


def goods(rise=0):
    """Forty goods. Some on the third and fourth pages are on sale, and none before."""
    titles = [f"{stuff} {thing}" for thing in THINGS for stuff in STUFFS]
    return [
        Good(
            title,
            f"£{at + 3 + rise}.50",
            f"£{at + 60}.00" if at >= 20 and at % 3 == 0 else None,
            f"{120 + 15 * at} g",
            f"Our {title.lower()} is made by hand in batch {at + 1}, and it will last for years in any busy kitchen.",
        )
        for at, title in enumerate(titles)
    ]


def card(good, priced=True):
    amount = "<span class=amount>{}</span>".format
    price = f"<del>{amount(good.was)}</del> <ins>{amount(good.price)}</ins>" if good.was else amount(good.price)
    price = f"<span class=price>{price}</span>" if priced else "<span class=stock>Ask in store</span>"
    return f"<li class=product><h2><a href={good.path}>{good.title}</a></h2>{price}</li>"


def open_shop(site, stock, each=10, priced=True):
    site.replies.clear()
    for start in range(0, len(stock), each):
        number = start // each + 1
        onward = f"<a rel=next href=/page/{number + 1}>Next</a>" * (start + each < len(stock))
        cards = "".join(card(good, priced) for good in stock[start : start + each])
        site.add(f"/page/{number}", f"<meta charset=utf-8>{MENU}<main><h1>Kitchen</h1><ul>{cards}</ul>{onward}</main>")
    for good in stock:
        site.add(
            good.path,
            f"<meta charset=utf-8><title>{good.title}</title>{MENU}<main><h1>{good.title}</h1>"
            f"<p class=description>{good.description}</p>"
            f"<table><tr><th>Weight<td>{good.weight}<tr><th>Care<td>Wash by hand</table></main>",
        )
    return site.url + "/page/1"


def expected(stock):
    return [["title", "price", "weight", "description"], *([g.title, g.price, g.weight, g.description] for g in stock)]


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def test_a_shop_is_read_whole_after_a_kill_and_again_by_its_recipe(site, run, own_cache):
    stock = goods()
    command = f"{open_shop(site, stock)} --follow 20 --fields title,price --details weight,description --delay 0"
    command += " -o shop.csv --save shop.json"
    hanging = stock[25].path
    site.handle(hanging, lambda request: time.sleep(30))
    with subprocess.Popen([sys.executable, "-m", "rowmill", *command.split()]) as process:
        while hanging not in site.paths and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    assert not Path("shop.csv").exists()
    del site.handlers[hanging], site.requests[:]

    result = run(command)
    assert result.exit_code == 0, result.stderr
    assert rows_of(Path("shop.csv").read_text("utf-8")) == expected(stock)
    assert site.paths == ["/robots.txt", *(good.path for good in stock[25:])]
    assert "went on from an unfinished run" in result.stderr
    assert list(own_cache.rglob("*.reply")) == []

    result = run(f"{open_shop(site, goods(rise=2))} --recipe shop.json")
    assert (result.exit_code, rows_of(result.stdout)) == (0, expected(goods(rise=2)))

    result = run(f"{open_shop(site, stock[:10], priced=False)} --recipe shop.json")
    assert result.exit_code == 1
    assert "field 'price'" in result.stderr


@pytest.mark.parametrize("command", ["tabulate", "read"])
def test_a_column_means_the_same_on_a_later_page_with_sales(run, command):
    _, *rows = rows_of(run(f"{command} {FAULTS / 'sale-page-1.html'} --follow 3").stdout)
    columns = [list(column) for column in zip(*rows, strict=True)]
    assert [f"£{pounds}.00" for pounds in (3, 4, 5, 6, 7, 8, 9, 17, 11, 12, 20, 14)] in columns
    assert [*[""] * 7, "£27.00", "", "", "£30.00", ""] in columns


def test_pages_past_one_batch_keep_their_rows_and_columns(site, monkeypatch):
    monkeypatch.setattr("rowmill.discover.following._PAGES_AT_ONCE", 1)
    monkeypatch.setattr("rowmill.recipes.detail_pages._PAGES_AT_ONCE", 7)
    url = open_shop(site, goods()[:30])
    table = tabulate(url, follow=9, fields=["title", "price"], details=["weight", "description"], delay=0)
    assert [table.columns, *table.rows] == expected(goods()[:30])
    assert all(origin for row in table.origins for origin in row)


def test_details_by_one_example_need_it_no_more_once_saved(site):
    stock = goods()[:6]
    example = {"weight": stock[2].weight, "description": stock[2].description}
    table = tabulate(open_shop(site, stock), fields=["title", "price"], details=example, delay=0)
    assert [table.columns, *table.rows] == expected(stock)
    again = tabulate(open_shop(site, goods()[8:14]), recipe=table.recipe.to_dict())
    assert [again.columns, *again.rows] == expected(goods()[8:14])


def test_details_with_no_names_are_what_differs_and_is_not_in_the_listing(site):
    stock = goods()[:6]
    table = tabulate(open_shop(site, stock), fields=["title"], details=True, delay=0)
    columns = sorted(zip(*table.rows, strict=True))
    assert columns == sorted(zip(*((good.title, good.weight, good.description) for good in stock), strict=True))


def test_each_page_that_fails_is_named_and_the_rest_are_kept(site, run):
    stock = goods()[:10]
    url = open_shop(site, stock, each=5)
    site.replies["/page/2"] = [(302, {"Location": "http://[bad"}, b"", 0)]
    del site.replies[stock[1].path]
    site.add("/robots.txt", f"User-agent: *\nDisallow: {stock[3].path}")
    result = run(f"{url} --follow 3 --fields title --details weight --delay 0")
    weights = [stock[0].weight, "", stock[2].weight, "", stock[4].weight]
    assert rows_of(result.stdout)[1:] == [[good.title, weight] for good, weight in zip(stock, weights, strict=False)]
    assert result.exit_code == 1
    assert all(path in result.stderr for path in ("/page/2", stock[1].path, stock[3].path))
    assert stock[3].path not in site.paths


def test_the_delay_is_kept_and_progress_told(site):
    told = []
    url = open_shop(site, goods()[:8], each=4)
    tabulate(url, follow=1, details=["weight"], delay=0.05, progress=lambda *step: told.append(step))
    times = [at for _, _, at in site.requests]
    assert min(later - earlier for earlier, later in zip(times, times[1:], strict=False)) >= 0.05  # noqa: RUF007
    assert told == [("pages", 1, 2), ("pages", 2, 2), *(("details", done, 8) for done in range(9))]


def test_a_stop_keeps_the_rows_and_the_next_call_goes_on(site):
    stock = goods()[:6]
    url, options = open_shop(site, stock), {"fields": ["title"], "details": ["weight"], "delay": 0}
    stopped = tabulate(url, **options, stop=lambda: stock[2].path in site.paths)
    assert [row[1] for row in stopped.rows] == [*(good.weight for good in stock[:3]), None, None, None]
    assert "stopped after 3 of 6 detail pages" in " ".join(stopped.notes)
    assert [row[1] for row in tabulate(url, **options).rows] == [good.weight for good in stock]
    assert site.paths.count(stock[0].path) == 1


def test_a_cache_folder_keeps_pages_for_good(site, tmp_path):
    url = open_shop(site, goods()[:5])
    first = tabulate(url, cache=tmp_path)
    site.replies.clear()
    assert tabulate(url, cache=tmp_path).rows == first.rows
    for file in tmp_path.glob("*.reply"):
        file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises(RowmillError, match="HTTP 404"):
        tabulate(url, cache=tmp_path)


@pytest.mark.parametrize("command", ["tabulate", "read"])
def test_a_site_that_pages_by_session_gets_its_cookie_back(site, run, command):
    url = open_shop(site, goods()[:10], each=5)
    site.replies["/page/1"][0][1]["Set-Cookie"] = "search=kitchen; Path=/"
    second = site.replies["/page/2"][0][2]
    site.handle("/page/2", lambda request: request.reply(second, 200 if request.headers["Cookie"] else 403))
    assert len(rows_of(run(f"{command} {url} --follow 1 --delay 0").stdout)) == 11


def test_headers_stay_on_the_site_that_was_named(site):
    with Site() as other:
        stock = goods()[:4]
        open_shop(other, stock)
        listing = "".join(map(card, stock)).replace("href=", f"href={other.url}")
        url = site.add("/", f"<meta charset=utf-8><ul>{listing}</ul>")
        table = tabulate(url, fields=["title"], details=["weight"], delay=0, headers={"X-Key": "secret"})
    assert table.rows[3] == [stock[3].title, stock[3].weight]
    assert [headers.get("X-Key") for _, headers, _ in site.requests + other.requests] == ["secret", *[None] * 5]
    assert "secret" not in str(table.recipe.to_dict())


def test_a_local_page_leads_only_to_files_in_its_folder(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "private.html").write_text("".join(map(card, goods()[5:9])), "utf-8")
    first = tmp_path / "site" / "1.html"
    first.write_text("".join(map(card, goods()[:4])) + "<a rel=next href=../private.html>Next</a>", "utf-8")
    table = tabulate(first, follow=1)
    assert len(table) == 4
    assert "neither a web address nor a file beside" in table.problems[0]
    assert len(tabulate(first.read_bytes(), follow=1)) == 4


def test_a_wrapper_is_a_recipe_that_can_follow(site, tmp_path):
    stock = goods()[:12]
    url = open_shop(site, stock, each=6)
    learn([(url, [{"what": good.title, "cost": good.price} for good in stock[:2]])]).save(tmp_path / "shop.json")
    table = tabulate(url, recipe=tmp_path / "shop.json", follow=5, delay=0)
    assert table.to_dicts() == [{"what": good.title, "cost": good.price} for good in stock]


def test_a_last_page_of_one_record_is_read(site):
    stock = goods()[:11]
    assert tabulate(open_shop(site, stock, each=5), follow=9, fields=["title"], delay=0).rows == [
        [g.title] for g in stock
    ]


def test_an_example_may_be_on_a_later_page_and_its_recipe_reads_new_prices(site, monkeypatch):
    monkeypatch.setattr("rowmill.discover.following._PAGES_AT_ONCE", 2)
    example = {"what": goods()[21].title, "now": goods()[21].price, "before": goods()[21].was}
    table = tabulate(open_shop(site, goods()), follow=9, examples=[example], delay=0)
    assert table.rows == [[good.title, good.price, good.was] for good in goods()]
    again = tabulate(open_shop(site, goods(rise=1)), recipe=table.recipe)
    assert again.rows == [[good.title, good.price, good.was] for good in goods(rise=1)]


def test_read_joins_its_batches_of_pages(site, run, monkeypatch):
    command = f"read {open_shop(site, goods())} --follow 9 --delay 0 --format jsonl"
    at_once = [set(json.loads(line).items()) for line in run(command).stdout.splitlines()]
    monkeypatch.setattr("rowmill.discover.following._PAGES_AT_ONCE", 1)
    rows = [json.loads(line) for line in run(command).stdout.splitlines()]
    assert [set(row.values()) for row in rows] == [{value for _, value in row} for row in at_once]
    assert [good.price for good in goods()] in [[row[name] for row in rows] for name in rows[0]]
