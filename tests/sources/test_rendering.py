"""What a browser adds: cookies for scripts, shadow trees, "load more" and scrolling."""

import asyncio
import os
import sys
from base64 import b64encode
from types import SimpleNamespace

import pytest
from playwright.async_api import Error
from support import FAULTS, needs
from support.site import Site

from rowmill import Page, RowmillError, tabulate
from rowmill.sources import browser
from rowmill.sources.fetch import Fetcher
from rowmill.sources.pages import fetched_page

GOODS = [
    "Copper kettle", "Stone teapot", "Tin caddy", "Brass strainer", "Wool cosy", "Walnut tray", "Bamboo whisk",
    "Glass jug",
]  # fmt: skip
LIST = "<ul>" + "".join(f"<li>{good}, £{at}.00" for at, good in enumerate(GOODS, 3)) + "</ul>"
SECRETS = {"authorization": "Bearer secret", "x-key": "k"}
SHADOWS = """<x-card><b slot=name>Ada</b><i>not slotted</i></x-card><x-card></x-card><script>
customElements.define("x-card", class extends HTMLElement { connectedCallback() {
  this.attachShadow({mode: "closed"}).innerHTML = "<style>p{margin:0}</style><p>Name: <slot name=name>none</slot></p>";
}})</script>"""
REPLACING = """<ul></ul><button onclick="show(++at)">Next</button><script>
let at = 0;
const show = (page) => { document.querySelector("ul").innerHTML = GOODS.slice(4 * page, 4 * page + 4).map(
  (name, n) => `<li class=product><h2>${name}</h2><span class=price>£${4 * page + n + 3}.00</span></li>`).join("") };
show(0)</script>""".replace("GOODS", repr(GOODS))


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ROWMILL_CACHE", str(tmp_path))


@needs("chromium")
def test_scripts_get_the_typed_cookies_and_the_pages_own_and_shadow_trees_are_read(site):
    site.handle("/who", lambda request: request.reply(request.headers["Cookie"] + " " + request.headers["X-Key"]))
    script = "<p id=who></p><script>fetch('/who').then(r => r.text()).then(text => who.innerText = text)</script>"
    url = site.add("/", SHADOWS + script, headers={"Set-Cookie": "own=1; HttpOnly"})
    headers = {"Cookie": "typed=2", "X-Key": "k", "TE": "trailers"}
    *cards, cookies = Page.load(url, render=True, headers=headers).text.splitlines()
    assert cards == ["Name: Ada", "Name: none"]
    assert sorted(cookies.replace(";", "").split()) == ["k", "own=1", "typed=2"]


@needs("chromium")
@pytest.mark.parametrize("name", ["load-more.html", "scroll.html", "replacing"])
def test_following_gets_a_page_to_show_all_its_rows_once(site, name):
    html = (FAULTS / name).read_text("utf-8") if "." in name else REPLACING
    table = tabulate(site.add("/", html), render=True, follow=5, delay=0)
    assert [row[:2] for row in table.rows] == [[good, f"£{at}.00"] for at, good in enumerate(GOODS, 3)]


@needs("chromium")
def test_controls_show_what_scripts_have_set(site):
    cells = "<td><input id=a type=checkbox><td><input id=b value=old><td><select id=c><option>S<option>M</select>"
    url = site.add("/", f"<table>{cells}</table><script>a.checked = true; b.value = 'new'; c.value = 'M'</script>")
    assert Page.load(url, render=True).text.split() == ["☑", "new", "M"]


def sent(site, header):
    """By path, the value that a header had in the site's requests."""
    found = {path: {name.lower(): value for name, value in headers.items()} for path, headers, _ in site.requests}
    return {path: headers.get(header) for path, headers in found.items() if path != "/favicon.ico"}


@needs("chromium")
@pytest.mark.parametrize("load", [Page.load, tabulate])
def test_headers_stay_with_the_named_site_through_a_scripts_redirects(site, load):
    with Site() as other:
        site.add("/hop", status=302, headers={"Location": "/out"})
        site.add("/out", status=302, headers={"Location": other.add("/in", LIST + "<img src=/picture>")})
        load(site.add("/", "<script>location = '/hop'</script>"), render=True, headers=SECRETS)
    for name, value in SECRETS.items():
        assert sent(site, name) == {"/": value, "/hop": value, "/out": value}
        assert sent(other, name) == {"/in": None, "/picture": None}


@needs("chromium")
@pytest.mark.parametrize("load", [Page.load, tabulate])
def test_headers_do_not_pass_to_the_site_that_the_page_itself_redirects_to(site, load):
    with Site() as other:
        url = site.add("/", status=302, headers={"Location": other.add("/", LIST + "<script src=/data></script>")})
        load(url, render=True, headers={**SECRETS, "cookie": "session=1"})
    assert [sent(other, name) for name in (*SECRETS, "cookie")] == [{"/": None, "/data": None}] * 3


@needs("chromium")
def test_cookies_keep_their_flags_into_the_browser_and_back(site):
    fetcher = Fetcher(headers={"Cookie": "typed=1; XSRF-TOKEN=2"})
    for cookie in ("open=3", "closed=4; httponly", "safe=5; Secure; HttpOnly"):
        fetcher.page(site.add(f"/{cookie[0]}", "x", headers={"Set-Cookie": cookie}))
    url = site.add("/", "<body><script>document.body.innerText = document.cookie</script>")
    for _ in range(2):
        assert sorted(fetched_page(fetcher, url, True, None).text.split("; ")) == ["XSRF-TOKEN=2", "open=3"]
    secure = {cookie.name: cookie.secure for cookie in fetcher.identity.cookies}
    assert secure == {"open": False, "closed": False, "safe": True}


@needs("chromium")
@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the browser takes the system's proxy")
def test_a_proxys_password_goes_to_the_proxy_and_to_no_site(site, monkeypatch):
    def data(request):
        if request.headers["Proxy-Authorization"] == "Basic " + b64encode(b"ann:p@ss").decode():
            request.reply("document.write('by proxy')")
        else:
            request.reply("", 407, {"Proxy-Authenticate": 'Basic realm="proxy"'})

    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("http_proxy", site.url.replace("//", "//ann:p%40ss@"))
    site.handle("http://shop.test/data", data)
    site.add("http://shop.test/ask", status=401, headers={"WWW-Authenticate": 'Basic realm="shop"'})
    site.add("http://shop.test/", "<script src=/data></script><script src=/ask></script>")
    assert Page.load("http://shop.test/", render=True).text == "by proxy"
    assert sent(site, "authorization")["http://shop.test/ask"] is None


def test_only_a_page_on_this_machine_is_let_call_local_servers():
    sites = ["http://localhost:81", "http://127.0.0.1", "http://[::1]:81", "http://localhost.test", "http://192.0.2.1"]
    assert list(map(browser._is_local, sites)) == [True, True, True, False, False]


def launched(monkeypatch, launch):
    monkeypatch.delenv("ROWMILL_BROWSER", raising=False)
    monkeypatch.setattr(browser.shutil, "which", lambda name: None)
    return asyncio.run(browser._launched(SimpleNamespace(chromium=SimpleNamespace(launch=launch))))


def test_an_installed_edge_is_found_where_no_browser_is_on_the_path(monkeypatch):
    async def launch(channel, chromium_sandbox):
        if channel != "msedge":
            raise Error("not installed")
        return "Edge"

    assert launched(monkeypatch, launch) == "Edge"


def test_only_root_runs_the_browser_without_its_sandbox(monkeypatch):
    async def launch(channel, chromium_sandbox=False):
        if chromium_sandbox:
            raise Error("No usable sandbox!")
        return "unguarded"

    monkeypatch.setattr(os, "geteuid", lambda: 0, raising=False)
    assert launched(monkeypatch, launch) == "unguarded"
    monkeypatch.setattr(os, "geteuid", lambda: 1_000)
    with pytest.raises(RowmillError, match="cannot start its sandbox"):
        launched(monkeypatch, launch)


def test_windows_renders_in_the_loop_that_can_start_a_program(monkeypatch):
    class Proactor(asyncio.SelectorEventLoop):
        pass

    async def render(*_):
        return [browser.View(type(asyncio.get_running_loop()).__name__, "")]

    monkeypatch.setattr(browser, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(asyncio, "ProactorEventLoop", Proactor, raising=False)
    monkeypatch.setattr(browser, "_render", render)
    assert browser.render_page(Page("")).text == "Proactor"
