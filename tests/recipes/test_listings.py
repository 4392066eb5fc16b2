"""Each link of a first table leads to a listing, which is followed in turn."""

import pytest
from support.shops import (
    BOT_CHECK,
    GOODS,
    LOGIN,
    card,
    framed,
    in_tens,
    listing,
    next_link,
    open_details,
    open_shop,
    outcome,
    put,
    weight_of,
)
from support.site import Site

from rowmill import tabulate
from rowmill.errors import NoTableError

ROOMS = {"Attic": [], "Porch": GOODS[:1], "Kitchen": GOODS[:25], "Pantry": GOODS[25:37], "Garden": GOODS[37:]}
ASKED = "--listings --follow 9 --fields title,price --delay 0"


def open_rooms(site, rooms=ROOMS, index=None):
    for name, goods in rooms.items():
        before = f"<p>{len(goods)} results</p>"
        open_shop(site, in_tens(goods) or [[]], before=before, path=f"/{name}?page={{}}", heading=name)
    rows = "".join(f"<tr><td><a href='{site.url}/{name}?page=1'>{name}</a><td>{len(name)}" for name in rooms)
    return put(index or site, "/", framed(f"<table><tr><th>Room<th>Floor{rows}</table>", "Rooms"))


def whole(site, rooms=ROOMS):
    rows = ([name, str(len(name)), f"{site.url}/{name}?page=1", *good] for name in rooms for good in rooms[name])
    return [["Room", "Floor", "link", "title", "price"], *rows]


@pytest.mark.parametrize("at_once", [25, 2])
def test_each_listing_is_followed_and_the_first_tables_columns_are_kept(site, run, monkeypatch, at_once):
    monkeypatch.setattr("rowmill.discover.following._PAGES_AT_ONCE", at_once)
    result = run(f"{open_rooms(site)} {ASKED}")
    assert outcome(result) == (0, whole(site))
    assert "/Attic?page=1 holds no rows" in result.stderr
    assert "unfinished run" not in result.stderr
    assert len(site.paths) == len(set(site.paths))


def test_its_recipe_reads_new_listings_with_their_details(site, run):
    open_details(site, GOODS)

    def weighed(rooms):
        header, *rows = whole(site, rooms)
        return [[*header, "weight"], *([*row, weight_of(row[3:])] for row in rows)]

    assert outcome(run(f"{open_rooms(site)} {ASKED} --details weight --save rooms.json")) == (0, weighed(ROOMS))
    later = {"Cellar": GOODS[5:17], "Shed": GOODS[:3], "Hall": GOODS[40:]}
    assert outcome(run(f"{open_rooms(site, later)} --recipe rooms.json")) == (0, weighed(later))


@pytest.mark.parametrize(
    ("path", "page", "status", "left"),
    [
        ("/Kitchen?page=1", LOGIN, 200, []),
        ("/Kitchen?page=1", "", 404, []),
        ("/Kitchen?page=2", BOT_CHECK, 200, GOODS[:10]),
        ("/Kitchen?page=2", listing(GOODS[10:20]), 200, GOODS[:20]),
    ],
    ids=["login", "missing", "bot check", "short of its count"],
)
def test_a_listing_that_fails_is_named_and_costs_only_itself(site, run, path, page, status, left):
    url = open_rooms(site)
    put(site, path, page, status)
    result = run(f"{url} {ASKED}")
    assert outcome(result) == (1, whole(site, {**ROOMS, "Kitchen": left}))
    assert "/Kitchen?page=" in result.stderr


def test_without_following_it_says_which_listings_have_more(site, run):
    result = run(f"{open_rooms(site)} --listings --fields title,price --delay 0")
    assert outcome(result) == (0, whole(site, {name: goods[:10] for name, goods in ROOMS.items()}))
    assert "2 listings have more pages" in result.stderr


def test_a_plain_list_of_links_on_two_pages_and_an_example_in_a_late_listing(site):
    rooms = {f"Room{letter}": GOODS[5 * at : 5 * at + 5] for at, letter in enumerate("abcdefgh")}
    open_rooms(site, rooms)
    for number, names in enumerate([[*rooms][:4], [*rooms][4:]], 1):
        links = "".join(f"<li><a href='/{name}?page=1'>{name}</a>" for name in names)
        site.add(f"/list?page={number}", f"<h1>Rooms</h1><ul>{links}</ul>{next_link(number, 2)}")
    example = {"what": GOODS[38][0], "cost": GOODS[38][1]}
    table = tabulate(f"{site.url}/list?page=1", listings=True, follow=3, examples=[example], delay=0)
    assert (table.rows, table.problems) == ([[row[0], *row[2:]] for row in whole(site, rooms)[1:]], [])
    assert len(tabulate(f"{site.url}/list?page=1", listings=True, delay=0)) == 20


def test_a_file_of_addresses_names_its_column_and_may_lead_to_other_files(site, run, here):
    for town, rain in (("oslo", 763), ("bergen", 2250)):
        site.add(f"/{town}.csv", f"year,rain\n2019,{rain}\n2020,{rain + 9}\n", headers={"Content-Type": "text/csv"})
    rows = [[town, f"{site.url}/about/{town}", f"{site.url}/{town}.csv"] for town in ("oslo", "bergen")]
    (here / "towns.csv").write_text("\n".join(map(",".join, [["rain", "about", "data"], *rows])))
    years = [["2019", "763"], ["2020", "772"], ["2019", "2250"], ["2020", "2259"]]
    expected = [
        ["listing_rain", "about", "data", "year", "rain"],
        *(rows[at // 2] + year for at, year in enumerate(years)),
    ]
    assert outcome(run("towns.csv --listings data --delay 0")) == (0, expected)
    with pytest.raises(NoTableError, match="no column 'url' to follow; it has rain, about, data"):
        tabulate("towns.csv", listings="url")


def test_headers_stay_with_the_first_tables_site_and_robots_txt_is_obeyed(site):
    with Site() as other:
        other.add("/robots.txt", "User-agent: *\nDisallow: /Garden")
        table = tabulate(open_rooms(other, index=site), listings=True, delay=0, headers={"X-Key": "k"})
    assert {headers.get("X-Key") for _, headers, _ in other.requests} == {None}
    assert "/Garden?page=1" not in other.paths
    assert table.problems == [f"the site's robots.txt does not allow fetching {other.url}/Garden?page=1"]


def test_saved_listings_in_folders_lead_to_their_own_details_and_no_further(here):
    (here / "site").mkdir()
    (here / "private.html").write_text(listing(GOODS[9:]), "utf-8")
    for name, goods in (("a", GOODS[:4]), ("b", GOODS[4:7])):
        (here / "site" / name).mkdir()
        cards = [card(good).replace("<a href=", f"<a href={at}.html ") for at, good in enumerate(goods)]
        (here / "site" / name / "index.html").write_text(framed(f"<ul>{''.join(cards)}</ul>"), "utf-8")
        for at, good in enumerate(goods):
            (here / "site" / name / f"{at}.html").write_text(framed(f"<p>Weight: {weight_of(good)}", good[0]), "utf-8")
    (here / "site" / "all.csv").write_text("room,file\nA,a/index.html\nB,b/index.html\nC,../private.html\n")
    table = tabulate("site/all.csv", listings="file", fields=["title"], details=["weight"])
    assert [row[2:] for row in table.rows] == [[good[0], weight_of(good)] for good in GOODS[:7]]
    assert "neither a web address nor a file beside" in table.problems[0]
