"""A run through a listing's pages is complete, or says that it is not."""

import json

import pytest
from support.shops import (
    BOT_CHECK,
    COLUMNS,
    GOODS,
    LOGIN,
    PAYWALL,
    card,
    framed,
    in_tens,
    listing,
    next_link,
    open_details,
    open_shop,
    outcome,
    path_of,
    put,
    story_of,
    weight_of,
)

from rowmill import learn, tabulate
from rowmill.errors import InputError, LimitError
from rowmill.sources.ranges import expanded

WHOLE = (0, [COLUMNS, *GOODS])


@pytest.fixture
def scrape(run):
    return lambda url, options="--follow 20": run(f"'{url}' {options} --fields title,price --delay 0")


@pytest.fixture(autouse=True)
def no_backoff(monkeypatch):
    monkeypatch.setattr("rowmill.sources.fetch._FIRST_BACKOFF_SECONDS", 0)


@pytest.mark.parametrize(
    ("page", "said"),
    [
        (LOGIN, "is a login page"),
        (BOT_CHECK, "is a bot check"),
        (framed("<div class=g-recaptcha></div>"), "is a bot check"),
        (framed("<p>Come back later.</p>", "Service unavailable"), "is an error page"),
        (PAYWALL, "is not a page of the listing"),
        (framed("<p>Bitte zahlen.</p><ul><li>Hilfe<li>Preise<li>Kontakt</ul>", "Halt"), "is not a page of the listing"),
        ("", "is not a page of the listing"),
    ],
    ids=range(7),
)
def test_a_page_that_is_not_of_the_listings_kind_is_named(site, scrape, page, said):
    url = open_shop(site)
    third = put(site, "/list?page=3", page)
    result = scrape(url)
    assert outcome(result) == (1, [COLUMNS, *GOODS[:20]])
    assert f"{third} {said}" in result.stderr
    assert site.paths.count("/list?page=3") == 1


@pytest.mark.parametrize("record", ["<li>{0}, {1}", "<li><a href=/goods/{1}>{0}</a>", "<div><h3>{0}</h3><p>{1}</div>"])
def test_a_notice_in_the_records_own_plain_markup_gives_no_rows(site, run, record):
    for number, goods in enumerate(in_tens(), 1):
        records = "".join(record.format(*good) for good in goods)
        site.add(f"/list?page={number}", framed(f"<ul>{records}</ul>{next_link(number, 5)}"))
    whole = outcome(run(f"{site.url}/list?page=1 --follow 9 --delay 0"))
    assert (whole[0], [row[0] for row in whole[1][1:]]) == (0, [title for title, _ in GOODS])
    notice = (
        "<div><h3>Hold on</h3><p>We need to make sure of you.</div><li><a href=/help>Help</a><li><a href=/t>Terms</a>"
    )
    put(site, "/list?page=3", framed(f"<ul>{notice}</ul>", "One more step"))
    status, (_, *rows) = outcome(run(f"{site.url}/list?page=1 --follow 9 --delay 0"))
    assert (status, rows) == (1, whole[1][1:21])


def test_a_last_page_of_goods_with_no_price_is_the_listings(site, scrape):
    url = open_shop(site)
    cards = "".join(card(good).replace(f"price>{good[1]}", "stock>Sold out") for good in GOODS[40:43])
    put(site, "/list?page=5", framed(f"<ul>{cards}</ul>"))
    assert outcome(scrape(url)) == (0, [COLUMNS, *GOODS[:40], *([title, ""] for title, _ in GOODS[40:43])])


@pytest.mark.parametrize(("claim", "status"), [("45 results", 0), ("", 1)])
def test_a_link_past_the_last_page_is_no_problem_if_the_count_is_met(site, scrape, claim, status):
    url = open_shop(site, pager=lambda number, last: next_link(number, 99), before=f"<p>{claim}</p>")
    assert outcome(scrape(url)) == (status, WHOLE[1])


def test_read_and_a_wrapper_name_it_too(site, run, scrape):
    url = open_shop(site)
    learn([(url, [dict(zip(COLUMNS, good, strict=True)) for good in GOODS[:2]])]).save("shop.json")
    put(site, "/list?page=3", status=302, headers={"Location": site.add("/login", LOGIN)})
    by_wrapper, read = scrape(url, "--follow 9 --recipe shop.json"), run(f"read {url} --follow 9 --delay 0")
    assert outcome(by_wrapper) == (1, [COLUMNS, *GOODS[:20]])
    assert (read.exit_code, [row[:2] for row in outcome(read)[1][1:]]) == (0, GOODS[:20])
    assert all(f"page=3 leads to {site.url}/login, which is a login page" in one.stderr for one in (by_wrapper, read))


@pytest.mark.parametrize("after", ["", "<p>No more results.</p>", "<ul><li class=product>No products found</ul>"])
def test_an_empty_page_past_the_last_is_the_end(site, scrape, after):
    url = open_shop(site, pager=lambda number, last: next_link(number, 99))
    site.add("/list?page=6", listing([], after))
    assert outcome(scrape(url)) == WHOLE


def test_a_login_box_on_every_page_and_a_record_with_an_odd_name_are_no_block(site, scrape):
    goods = [*GOODS[:10], ["Just a moment", "£1.00"]]
    url = open_shop(site, in_tens(goods), before="<form><h3>Log in</h3><input type=password></form>")
    assert outcome(scrape(url)) == (0, [COLUMNS, *goods])


def test_a_block_is_not_kept_in_the_cache(site, scrape):
    url = open_shop(site)
    put(site, "/list?page=3", BOT_CHECK)
    assert scrape(url, "--follow 9 --cache pages").exit_code == 1
    open_shop(site)
    assert outcome(scrape(url, "--follow 9 --cache pages")) == WHOLE
    assert site.paths.count("/list?page=2") == 1


@pytest.mark.parametrize("claim", ["45 results", "Showing 1–10 of 45", "<b>45</b> teapots found"])
def test_a_count_that_falls_short_of_the_sites_own_is_a_problem(site, scrape, claim):
    result = scrape(open_shop(site, in_tens()[:3], before=f"<p>{claim}</p>"))
    assert outcome(result) == (1, [COLUMNS, *GOODS[:30]])
    assert "says that it has 45 records, but only 30 could be read" in result.stderr
    assert outcome(scrape(open_shop(site, before=f"<p>{claim}</p>"))) == WHOLE


def test_the_count_does_not_hold_for_a_run_that_was_asked_to_be_shorter(site, scrape):
    url = open_shop(site, before="<p>45 results</p>")
    result = scrape(url, "--follow 1")
    assert outcome(result) == (0, [COLUMNS, *GOODS[:20]])
    assert "as asked; there are more" in result.stderr
    assert outcome(scrape(f"{site.url}/list?page=4")) == (0, [COLUMNS, *GOODS[30:]])
    assert outcome(scrape(url, "")) == (0, [COLUMNS, *GOODS[:10]])


def spans(number, last):
    return [(n, f"{10 * n - 9}–{min(45, 10 * n)}", n == number) for n in range(1, last + 1)]


def options(number, last, value):
    return "".join(f"<option value='{value.format(n)}' {'selected' * own}>{n}" for n, _, own in spans(number, last))


PAGERS = {
    "numbers, and » for the last": lambda number, last: (
        " ".join(f"<b>{n}</b>" if own else f"<a href='?page={n}'>{n}</a>" for n, _, own in spans(number, last))
        + f" <a href='?page={last}'>»</a>"
    ),
    "a select of addresses": lambda number, last: (
        f"<select onchange='location=this.value'>{options(number, last, '/list?page={}')}</select>"
    ),
    "a select with a script": lambda number, last: (
        f"<select id=pager onchange=\"location.href='?page='+this.value\">{options(number, last, '{}')}</select>"
    ),
    "a select in a form": lambda number, last: (
        "<form action=/cart><select name=qty><option>1<option>2<option>3</select></form>"
        f"<form><select name=page>{options(number, last, '{}')}</select><button>Go</button></form>"
    ),
    "a button in a form": lambda number, last: (
        f"<form action=/list><button name=page value={number + 1} {'disabled' * (number == last)}>Next</button></form>"
    ),
}


@pytest.mark.parametrize("name", PAGERS)
def test_each_kind_of_pager_is_followed(site, scrape, name):
    assert outcome(scrape(open_shop(site, pager=PAGERS[name]))) == WHOLE
    assert not any("cart" in path for path in site.paths)
    assert outcome(scrape(f"{site.url}/list?page=3")) == (0, [COLUMNS, *GOODS[20:]])


@pytest.mark.parametrize("kind", ["ranges", "unmarked ranges", "offsets", "one link"])
def test_a_pager_by_offset_is_followed(site, scrape, kind):
    for number, goods in enumerate(in_tens(), 1):
        links = [
            span
            if own and kind == "ranges"
            else f"<a href='?offset={10 * n - 10}&n=10'>{10 * n - 10 if kind == 'offsets' else span}</a>"
            for n, span, own in spans(number, 5)
        ]
        onward = f"<a href='?offset={10 * number}&n=10'>Ten further goods</a>" * (number < 5)
        page = listing(goods, onward if kind == "one link" else " | ".join(links))
        site.add(f"/list?offset={10 * number - 10}&n=10", page)
        site.add("/list", page) if number == 1 else None
    assert outcome(scrape(f"{site.url}/list")) == WHOLE


def open_index(site, marked=True, each=5, before=""):
    letters = "ABCDEFGHIJ"
    for letter in letters:
        index = " ".join(
            f"<b>{one}</b>" if marked and one == letter else f"<a href=/az/{one}>{one}</a>" for one in letters
        )
        goods = [good for good in GOODS if good[0][0] == letter]
        onward = f"<a href=/az/{letter}/2>Next</a>" * (len(goods) > each)
        site.add(f"/az/{letter}", listing(goods[:each], onward, f"{before}<p>{index}</p>", f"Goods: {letter}"))
        site.add(f"/az/{letter}/2", listing(goods[each:], "", f"{before}<p>{index}</p>", f"Goods: {letter}"))
    site.replies["/az/"] = site.replies["/az/A"]
    return f"{site.url}/az/"


@pytest.mark.parametrize(
    ("start", "index"),
    [
        ("A", {}),
        ("", {"marked": False, "before": "<p>45 results</p>"}),
        ("A", {"marked": False, "each": 3, "before": "<p>5 results</p>"}),
    ],
)
def test_an_index_is_followed_by_letter_and_each_letter_by_page(site, scrape, start, index):
    assert outcome(scrape(open_index(site, **index) + start)) == WHOLE


def test_a_letter_that_is_blocked_costs_only_itself(site, scrape):
    url = open_index(site) + "A"
    blocked = put(site, "/az/C", LOGIN)
    result = scrape(url)
    assert outcome(result) == (1, [COLUMNS, *GOODS[:10], *GOODS[15:]])
    assert f"{blocked} is a login page" in result.stderr
    result = scrape(url, "--follow 1")
    assert outcome(result) == (0, [COLUMNS, *GOODS[:10]])
    assert "there are more" in result.stderr


@pytest.mark.parametrize(
    ("pager", "said"),
    [
        ("<form method=post><button name=page value=2>Next</button></form>", "a 'Next' button"),
        ("<a href=\"javascript:go('Page$2')\">Next ›</a>", "a 'Next ›' button"),
        ("<button>Load more</button>", "a 'Load more' button"),
        ("<div><button>1</button><button>2</button><button>3</button></div>", "numbered buttons"),
        (f"<form method=post><select name=page>{options(1, 5, '{}')}</select></form>", "its pager goes on to 5"),
        ("<p>Page 1 of 5</p>", "it is page 1 of 5"),
        ("<a href=http://elsewhere.invalid/2>Next</a>", "leads to another site"),
    ],
    ids=range(7),
)
def test_pages_that_cannot_be_reached_are_a_problem(site, scrape, pager, said):
    result = scrape(site.add("/", listing(GOODS[:10], pager)))
    assert outcome(result) == (1, [COLUMNS, *GOODS[:10]])
    assert "there seem to be more" in result.stderr
    assert said in result.stderr
    assert site.paths == ["/"]


@pytest.mark.parametrize(
    "after",
    [
        "<div class=carousel><button>Next</button></div>",
        "<p>Page 1 of 1</p><button disabled>Next</button>",
        "<p>10 results</p><a href=#>Next</a>",
        "<p>Size <a href=?size=l>L</a> <a href=?size=m>M</a> <a href=?size=s>S</a></p>",
        "<p>Brands <a href=/brands/a>A</a> <a href=/brands/b>B</a> <a href=/brands/c>C</a></p>",
        "<form>Show <select name=per_page><option>10<option>20</select></form>",
        "<p><a href=/topic-7>A thread</a> <a href=/topic-7/1>1</a> <a href=/topic-7/2>2</a></p>",
    ],
    ids=range(7),
)
def test_what_only_looks_like_a_pager_is_left_alone(site, scrape, after):
    assert outcome(scrape(site.add("/list", listing(GOODS[:10], after)))) == (0, [COLUMNS, *GOODS[:10]])
    assert site.paths == ["/list"]


def test_a_site_that_gives_its_first_page_again_has_not_given_all(site, scrape):
    url = open_shop(site, pager=PAGERS["a select in a form"])
    site.replies["/list?page=2"] = site.replies["/list?page=1"]
    result = scrape(url)
    assert outcome(result) == (1, [COLUMNS, *GOODS[:10]])
    assert "its pager goes on to 5" in result.stderr


@pytest.mark.parametrize("span", ["{1..5}", "{1..99}", "{0..7}"])
@pytest.mark.parametrize("past_the_end", [None, listing([]), listing(GOODS[40:])], ids=["404", "empty", "the last"])
def test_a_range_gives_one_listing(site, scrape, span, past_the_end):
    open_shop(site, pager=lambda *_: "<button>Next</button>", before="<p>45 results</p>")
    site.replies["/list?page=0"] = site.replies["/list?page=1"]
    for number in range(6, 99) if past_the_end else ():
        site.add(f"/list?page={number}", past_the_end)
    assert outcome(scrape(f"{site.url}/list?page={span}", "")) == WHOLE
    assert len(set(site.paths)) == len(site.paths) < 20


@pytest.mark.parametrize(("page", "status"), [(LOGIN, 200), ("", 404)], ids=["login", "404"])
@pytest.mark.parametrize("hole", [1, 3])
def test_a_hole_in_a_range_is_named_and_the_rest_is_read(site, scrape, page, status, hole):
    open_shop(site)
    missing = put(site, f"/list?page={hole}", page, status)
    result = scrape(f"{site.url}/list?page={{1..6}}", "")
    assert outcome(result) == (1, [COLUMNS, *GOODS[: 10 * hole - 10], *GOODS[10 * hole :]])
    assert missing in result.stderr


def test_a_range_says_when_it_ends_early_and_may_be_followed_on(site, scrape):
    open_shop(site, before="<p>45 results</p>")
    result = scrape(f"{site.url}/list?page={{1..2}}", "")
    assert outcome(result) == (0, [COLUMNS, *GOODS[:20]])
    assert "there are more" in result.stderr
    assert outcome(scrape(f"{site.url}/list?page={{1..2}}")) == WHOLE
    del site.replies["/list?page=5"]
    assert outcome(scrape(f"{site.url}/list?page={{1..9}}", "")) == (1, [COLUMNS, *GOODS[:40]])


def test_a_followed_range_whose_fullest_page_is_not_its_first_keeps_the_sites_order(site, scrape):
    open_shop(site, [GOODS[:5], *in_tens(GOODS[5:])], PAGERS["a select in a form"], "<p>45 results</p>")
    assert outcome(scrape(f"{site.url}/list?page={{1..3}}")) == WHOLE


def test_a_range_of_pages_about_one_thing_each_gives_a_row_for_each(site, run):
    open_details(site, GOODS[:9])
    for number, good in enumerate(GOODS[:9]):
        site.replies[f"/item/{number}"] = site.replies[path_of(good)]
    rows = [[good[0], weight_of(good), f"{site.url}/item/{number}"] for number, good in enumerate(GOODS[:9])]
    result = run(f"{site.url}/item/{{0..4}} --fields title,weight --delay 0 --save item.json")
    assert outcome(result) == (0, [["title", "weight", "source"], *rows[:5]])
    put(site, "/item/7", LOGIN)
    result = run(f"{site.url}/item/{{4..8}} --recipe item.json")
    assert outcome(result) == (1, [["title", "weight", "source"], *rows[4:7], rows[8]])
    assert "/item/7 is a login page" in result.stderr


def test_a_range_of_files_is_stacked(site, run):
    for year in (2019, 2020):
        site.add(
            f"/{year}.csv", f"town,rain\nOslo,{year - 1200}\nBergen,{year}\n", headers={"Content-Type": "text/csv"}
        )
    rows = [
        [town, str(year - less), f"{site.url}/{year}.csv"]
        for year in (2019, 2020)
        for town, less in (("Oslo", 1200), ("Bergen", 0))
    ]
    assert outcome(run(f"{site.url}/{{2019..2020}}.csv --delay 0")) == (0, [["town", "rain", "source"], *rows])


def test_ranges_are_written_as_in_a_shell_and_bounded():
    assert expanded("http://a.test/{08..10}") == ["http://a.test/08", "http://a.test/09", "http://a.test/10"]
    assert [url[14:] for url in expanded("http://a.test/{b..a}?o={0..25..20}")] == [
        "b?o=0",
        "b?o=20",
        "a?o=0",
        "a?o=20",
    ]
    with pytest.raises(LimitError, match="more than 10,000 addresses"):
        expanded("http://a.test/{1..999999999999999999}")
    with pytest.raises(InputError, match="not in its site"):
        expanded("http://{a..c}.test/")


@pytest.mark.parametrize("at_once", [25, 2])
def test_a_record_on_two_pages_is_one_row(site, scrape, run, monkeypatch, at_once):
    monkeypatch.setattr("rowmill.discover.following._PAGES_AT_ONCE", at_once)
    url = open_shop(site, [GOODS[start : start + 10] for start in range(0, 36, 7)], before="<p>45 results</p>")
    result = scrape(url)
    assert outcome(result) == WHOLE
    assert "left out 15 rows that an earlier page had too" in result.stderr
    assert [row[:2] for row in outcome(run(f"read {url} --follow 9 --delay 0"))[1][1:]] == GOODS


def test_a_record_is_known_again_under_another_number_and_tracking_mark(site, scrape):
    for number, goods in enumerate([GOODS[:10], GOODS[9:19]], 1):
        cards = (
            card(good).replace("<h2>", f"<i>{at}.</i><h2>").replace(path_of(good), f"{path_of(good)}?ref=page{number}")
            for at, good in enumerate(goods, 10 * number - 9)
        )
        site.add(f"/list?page={number}", framed(f"<ul>{''.join(cards)}</ul>{next_link(number, 2)}"))
    assert outcome(scrape(f"{site.url}/list?page=1")) == (0, [COLUMNS, *GOODS[:19]])


def test_records_that_differ_only_in_a_column_that_was_not_asked_for_are_all_kept(site):
    url = open_shop(site, in_tens([[title, "£5.00"] for title, _ in GOODS[:15]]))
    assert tabulate(url, follow=9, fields=["price"], delay=0).rows == [["£5.00"]] * 15


@pytest.mark.parametrize(
    ("first", "claim", "is_kept"),
    [(GOODS[:4], "", False), (GOODS[:4], "8 results", True), (GOODS[:4] + GOODS[:1], "", True)],
)
def test_equal_rows_with_no_link_are_two_records_if_the_site_shows_that(site, scrape, first, claim, is_kept):
    for number, goods in enumerate([first, GOODS[3:7]], 1):
        rows = "".join(f"<tr><td>{title}<td>{price}" for title, price in goods)
        site.add(
            f"/list?page={number}",
            framed(f"<p>{claim}</p><table><tr><th>Title<th>Price{rows}</table>{next_link(number, 2)}"),
        )
    assert outcome(scrape(f"{site.url}/list?page=1")) == (0, [COLUMNS, *first, *GOODS[4 - is_kept : 7]])


def detailed(goods, blank=()):
    rows = [[*good, *(["", ""] if good in blank else [weight_of(good), story_of(good)])] for good in goods]
    return [[*COLUMNS, "weight", "description"], *rows]


@pytest.mark.parametrize("page", [LOGIN, BOT_CHECK, PAYWALL], ids=["login", "bot check", "other"])
@pytest.mark.parametrize("blocked", [GOODS[3:4], GOODS[2:10], GOODS[:10]], ids=["one", "most", "all"])
def test_detail_pages_unlike_their_fellows_are_named_and_give_nothing(site, scrape, page, blocked):
    url = open_shop(site, [GOODS[:10]])
    open_details(site, GOODS[:10])
    addresses = [put(site, path_of(good), page) for good in blocked]
    result = scrape(url, "--details weight,description")
    assert outcome(result) == (1, detailed(GOODS[:10], blocked))
    assert [line.split()[0] for line in result.stderr.splitlines() if "no details" in line] == addresses


def test_a_detail_page_that_only_lacks_a_fact_is_no_problem(site, scrape):
    url = open_shop(site, [GOODS[:6]])
    open_details(site, GOODS[:6])
    put(site, path_of(GOODS[2]), framed(f"<p class=description>{story_of(GOODS[2])}</p>", GOODS[2][0]))
    rows = [["title", "price", "description"], *([*good, story_of(good)] for good in GOODS[:6])]
    assert outcome(scrape(url, "--details description")) == (0, rows)


def test_a_site_that_blocks_every_detail_page_is_left_alone(site, scrape):
    for good in GOODS:
        site.add(path_of(good), BOT_CHECK)
    result = scrape(open_shop(site), "--follow 9 --details weight,description")
    assert outcome(result) == (1, detailed(GOODS, GOODS))
    assert "as the site blocks each" in result.stderr
    assert sum("/goods/" in path for path in site.paths) < 25


@pytest.mark.parametrize(
    "part",
    [
        "<section id={anchor}><h2>{title}</h2>{facts}</section>",
        "<h2 id={anchor}>{title}</h2>{facts}",
        "<a name={anchor}></a><h2>{title}</h2>{facts}",
        "<div class=entry><h2><a id={anchor}>{title}</a></h2>{facts}</div>",
    ],
    ids=range(4),
)
@pytest.mark.parametrize("where", ["/all", ""], ids=["another page", "its own"])
def test_records_that_link_to_anchors_of_one_page_get_their_own_parts(site, scrape, part, where):
    facts = "<p class=description>{}</p><dl><dt>Weight<dd>{}</dl>".format
    parts = "".join(
        part.format(anchor=path_of(good)[7:], title=good[0], facts=facts(story_of(good), weight_of(good)))
        for good in GOODS[:8]
        if good != GOODS[5]
    )
    site.add("/all", framed(parts))
    url = site.add("/list", listing(GOODS[1:7], "" if where else parts).replace("/goods/", f"{where}#"))
    result = scrape(url, "--match £4.50 --details weight,description")
    assert outcome(result) == (1, detailed(GOODS[1:7], GOODS[5:6]))
    assert "has no part #bamboo-kettle" in result.stderr
    assert site.paths.count(where or "/list") == 1


@pytest.mark.parametrize(("retries", "rows"), [(0, 10), (3, 10), (4, 45)])
def test_retries_can_be_set(site, scrape, retries, rows):
    url = open_shop(site)
    site.replies["/list?page=2"][:0] = [(503, {}, b"", 0)] * 4
    assert outcome(scrape(url, f"--follow 9 --retries {retries}")) == (rows < 45, [COLUMNS, *GOODS[:rows]])
    assert site.paths.count("/list?page=2") == retries + 1


def test_a_cookie_that_is_not_ascii_goes_with_every_page(site, scrape):
    url = open_shop(site)
    site.replies["/list?page=1"][0][1]["Set-Cookie"] = cookie = "city=Zürich".encode().decode("latin-1")
    assert outcome(scrape(url)) == WHOLE
    assert {headers["Cookie"] for _, headers, _ in site.requests[1:]} == {cookie}


def test_a_nightly_recipe_through_new_prices_a_new_record_and_an_expired_login(site, run, here):
    def night(goods, options="--recipe shop.json", requests=999):
        """The site, whose login lasts for so many requests."""
        open_shop(site, in_tens(goods), before=f"<p>{len(goods)} results</p>")
        open_details(site, goods)
        site.requests.clear()

        def answer(request):
            is_in = request.headers["Cookie"] == "session=1" and len(site.requests) <= requests
            request.reply(*([site.replies[request.path][0][2]] if is_in else ["", 302, {"Location": "/login"}]))

        site.handlers = dict.fromkeys(site.replies.keys() - {"/login"}, answer)
        return run(f"{site.url}/list?page=1 {options} -H 'Cookie: session=1'")

    site.add("/login", LOGIN)
    first = night(GOODS, "--follow 20 --fields title,price --details weight,description --delay 0 --save shop.json")
    assert outcome(first) == (0, detailed(GOODS))
    assert "session" not in json.dumps(json.loads((here / "shop.json").read_text("utf-8")))

    dearer = [[title, price.replace(".50", ".99")] for title, price in GOODS]
    assert outcome(night(dearer)) == (0, detailed(dearer))
    more = [["Jade bowl", "£7.00"], *dearer]
    assert outcome(night(more)) == (0, detailed(more))

    among_details = night(more, requests=1 + 5 + 40)
    assert outcome(among_details) == (1, detailed(more, more[40:]))
    assert among_details.stderr.count("which is a login page") == 6
    among_pages = night(more, requests=1 + 2)
    assert outcome(among_pages) == (1, detailed(more[:20], more))
    assert f"page=3 leads to {site.url}/login, which is a login page" in among_pages.stderr
    (here / "shop.csv").write_text("yesterday")
    from_the_start = night(more, "--recipe shop.json -o shop.csv", requests=0)
    assert (from_the_start.exit_code, (here / "shop.csv").read_text()) == (1, "yesterday")
    assert "which is a login page; it may want a fresh Cookie header" in from_the_start.stderr
    assert outcome(night(more)) == (0, detailed(more))
