"""Pagers that need a browser."""

import json
from urllib.parse import parse_qs

import pytest
from support import needs
from support.shops import COLUMNS, GOODS, LOGIN, card, framed, in_tens, listing, outcome
from support.site import Site

from rowmill import Page, tabulate

pytestmark = needs("chromium")

SOME = GOODS[:25]
CARDS = json.dumps(["".join(map(card, goods)) for goods in in_tens(SOME)])
SHOW = f"<script>let at = 0; const show = (n) => list.innerHTML = {CARDS}[at = Math.min(n, 2)]; show(0)</script>"


@pytest.fixture
def scrape(run):
    return lambda url, follow=9: run(f"{url} --render --follow {follow} --fields title,price --delay 0")


@pytest.mark.parametrize(
    "pager",
    [
        "<div>" + "".join(f"<button onclick=show({n})>{n + 1}</button>" for n in range(3)) + "</div>",
        "<div class=pagination><button onclick=show(at+1)>›</button></div>"
        "<div class=carousel><button onclick=\"fetch('/slide')\">Next</button></div>",
        "<select id=page onchange=show(this.selectedIndex)><option>1<option>2<option>3</select>",
        "".join(f"<button onclick=show({n})>{letter}</button>" for n, letter in enumerate("ABC")),
    ],
    ids=["numbers", "an arrow", "a select", "letters"],
)
def test_a_scripts_pager_is_pressed(site, scrape, pager):
    assert outcome(scrape(site.add("/", framed(f"<ul id=list></ul>{pager}{SHOW}")))) == (0, [COLUMNS, *SOME])
    assert "/slide" not in site.paths


def open_posting(site, form, last=None):
    def answer(request):
        sent = parse_qs(request.rfile.read(int(request.headers["Content-Length"] or 0)).decode())
        number = int(sent.get("page", ["1"])[0])
        page = listing(in_tens(SOME)[number - 1], form.format(number + 1) * (number < 3))
        request.reply(last if last and number == 3 else page)

    site.server.RequestHandlerClass.do_POST = site.server.RequestHandlerClass.do_GET
    return site.handle("/list", answer)


ONLY_PAGES = "<form method=post><input type=hidden name=page value={}><input type=submit value=Next></form>"


def test_a_form_that_only_pages_on_is_posted(site, scrape):
    assert outcome(scrape(open_posting(site, ONLY_PAGES))) == (0, [COLUMNS, *SOME])
    result = scrape(site.url + "/list", follow=1)
    assert outcome(result) == (0, [COLUMNS, *SOME[:20]])
    assert "as asked; there may be more" in result.stderr


def test_a_login_after_a_press_is_a_problem(site, scrape):
    result = scrape(open_posting(site, ONLY_PAGES, LOGIN))
    assert outcome(result) == (1, [COLUMNS, *SOME[:20]])
    assert "is a login page" in result.stderr


def test_a_form_that_may_do_more_is_not_posted_and_that_is_told(site, scrape):
    forms = (
        "<form method=post action=/checkout><input type=hidden name=page value=2><button>Next</button></form>"
        "<form method=post><input name=address><input type=hidden name=page value=2><button>Next page</button></form>"
        "<form method=post><input type=hidden name=confirm value=1><button>Weiter</button></form>"
    )
    result = scrape(open_posting(site, forms))
    assert outcome(result) == (1, [COLUMNS, *SOME[:10]])
    assert "there seem to be more" in result.stderr
    assert [path for path in site.paths if path != "/favicon.ico"] == ["/list"]


def test_a_load_more_that_the_server_refuses_is_a_problem(site, scrape):
    site.add("/more", "".join(map(card, SOME[10:20])))
    site.add("/more", status=429)
    script = "fetch('/more').then(r => r.text()).then(cards => document.querySelector('main ul').innerHTML += cards)"
    result = scrape(site.add("/", listing(SOME[:10], f'<button onclick="{script}">Load more</button>')))
    assert outcome(result) == (1, [COLUMNS, *SOME[:20]])
    assert f"HTTP 429 for {site.url}/more" in result.stderr


def test_a_local_page_may_load_its_data_from_another_local_port(site, scrape):
    with Site() as api:
        data = api.add("/data", "".join(map(card, SOME)), headers={"Access-Control-Allow-Origin": "*"})
        script = f"<script>fetch('{data}').then(r => r.text()).then(text => list.innerHTML = text)</script>"
        assert outcome(scrape(site.add("/", framed(f"<ul id=list></ul>{script}")), 0)) == (0, [COLUMNS, *SOME])


def test_links_start_from_where_a_script_went_also_when_the_pages_were_kept(site, tmp_path):
    site.add("/new/", listing(SOME[:10], "<a href=2>Next</a>").replace("/goods/", ""))
    site.add("/new/2", listing(SOME[10:]).replace("/goods/", ""))
    url = site.add("/old/", "<script>location.replace('/new/')</script>")
    for _ in range(2):
        table = tabulate(url, render=True, follow=3, fields=["title", "link"], delay=0, cache=tmp_path)
        assert table.rows == [[title, f"{site.url}/new/{title.lower().replace(' ', '-')}"] for title, _ in SOME]
    assert site.paths.count("/new/") == 1


def test_a_cookie_that_is_not_ascii_passes_through_the_browser(site):
    cookie = "city=Zürich".encode().decode("latin-1")
    url = site.add(
        "/", "<body><script>document.body.innerText = document.cookie</script>", headers={"Set-Cookie": cookie}
    )
    assert Page.load(url, render=True).text == "city=Zürich"
