"""What a browser adds: cookies for scripts, shadow trees, "load more" and scrolling."""

import asyncio
from types import SimpleNamespace

import pytest
from support import FAULTS, needs

from rowmill import Page, tabulate
from rowmill.sources import browser

GOODS = [
    "Copper kettle", "Stone teapot", "Tin caddy", "Brass strainer", "Wool cosy", "Walnut tray", "Bamboo whisk",
    "Glass jug",
]  # fmt: skip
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
    *cards, cookies = Page.load(url, render=True, headers={"Cookie": "typed=2", "X-Key": "k"}).text.splitlines()
    assert cards == ["Name: Ada", "Name: none"]
    assert sorted(cookies.replace(";", "").split()) == ["k", "own=1", "typed=2"]


@needs("chromium")
@pytest.mark.parametrize("name", ["load-more.html", "scroll.html", "replacing"])
def test_following_gets_a_page_to_show_all_its_rows_once(site, name):
    html = (FAULTS / name).read_text("utf-8") if "." in name else REPLACING
    table = tabulate(site.add("/", html), render=True, follow=5, delay=0)
    assert [row[:2] for row in table.rows] == [[good, f"£{at}.00"] for at, good in enumerate(GOODS, 3)]


def test_an_installed_edge_is_found_where_no_browser_is_on_the_path(monkeypatch):
    from playwright.async_api import Error

    async def launch(channel):
        if channel != "msedge":
            raise Error("not installed")
        return "Edge"

    monkeypatch.delenv("ROWMILL_BROWSER", raising=False)
    monkeypatch.setattr(browser.shutil, "which", lambda name: None)
    assert asyncio.run(browser._launched(SimpleNamespace(chromium=SimpleNamespace(launch=launch)))) == "Edge"


def test_windows_renders_in_the_loop_that_can_start_a_program(monkeypatch):
    class Proactor(asyncio.SelectorEventLoop):
        pass

    async def render(*_):
        return [type(asyncio.get_running_loop()).__name__]

    monkeypatch.setattr(browser, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(asyncio, "ProactorEventLoop", Proactor, raising=False)
    monkeypatch.setattr(browser, "_render", render)
    assert browser.render_page(Page("")).text == "Proactor"
