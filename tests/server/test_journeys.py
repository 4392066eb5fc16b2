import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from support import needs
from support.pages import MORE_TOOLS, page, shop

from rowmill import Wrapper

pytestmark = needs("chromium")
expect.set_options(timeout=30_000)

PEOPLE = "Ada Lovelace (1815)\nAlan Turing (1912)\nGrace Hopper (1906)\nKurt Gödel (1906)"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def tab(browser, app_url):
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        tab, errors = context.new_page(), []
        tab.on("pageerror", lambda error: errors.append(error))
        tab.goto(app_url)
        yield tab
    assert errors == []


def row(tab, number):
    return tab.locator(f'td[data-at^="{number},"]')


def downloaded(tab, name):
    with tab.expect_download() as download:
        tab.get_by_role("button", name=name, exact=True).click()
    return Path(download.value.path())


def copied(tab, name):
    tab.evaluate("navigator.clipboard.writeText('')")
    tab.get_by_role("button", name=name).click()
    while not (text := tab.evaluate("navigator.clipboard.readText()")):
        tab.wait_for_timeout(20)
    return text


def open_file(tab, name, html):
    tab.set_input_files("#file", {"name": name, "mimeType": "text/html", "buffer": html.encode()})


def test_paste_correct_and_download(tab, run, here):
    tab.get_by_label("List").fill(PEOPLE)
    expect(row(tab, 1)).to_have_text(["Alan Turing", "1912"])
    row(tab, 1).last.hover()
    expect(tab.locator("#glow mark")).to_have_text("1912")

    row(tab, 1).first.focus()
    for key in ("ArrowUp", "Enter"):
        tab.keyboard.press(key)
    tab.get_by_label("Split after Ada").press("Enter")
    tab.get_by_role("button", name="Apply to all rows").press("Enter")
    expect(row(tab, 2)).to_have_text(["Grace", "Hopper", "1906"])

    tab.get_by_label("Name of column 1").fill("it's given")
    tab.keyboard.press("Tab")
    (here / "list.txt").write_text(PEOPLE)
    shown = downloaded(tab, "CSV").read_text("utf-8-sig")
    assert shown.startswith("it's given,column_2,year\nAda,Lovelace,1815\n")
    assert run(copied(tab, "Command").removeprefix("rowmill")).stdout == shown
    variables = {}
    exec(copied(tab, "Python"), variables)
    assert variables["table"].to_bytes().decode() == shown

    tab.get_by_label("Hide year").click()
    expect(row(tab, 0)).to_have_text(["Ada", "Lovelace"])
    for _ in range(3):
        tab.get_by_role("button", name="Undo").click()
    expect(row(tab, 2)).to_have_text(["Grace Hopper", "1906"])


def test_page_to_table_with_nothing_run_or_loaded(tab, site):
    trap = f"<img src='{site.url}/seen' onerror='top.ran = 1'><script>top.ran = 1</script>"
    tab.get_by_label("Address of a page").fill(
        site.add("/", shop([("&lt;b&gt;Awl", "Oakes", "$2", None), *MORE_TOOLS], trap))
    )
    tab.keyboard.press("Enter")
    expect(row(tab, 0).first).to_have_text("<b>Awl")
    preview = tab.frame_locator("#preview")
    row(tab, 1).first.hover()
    expect(preview.locator(".glow")).to_have_text("Bench vice")
    tab.locator("#candidates button").nth(1).click()
    expect(preview.locator(".match").first).to_have_text("Home")
    assert (site.paths, tab.evaluate("window.ran")) == (["/"], None)


def test_click_learn_and_apply_to_another_page(tab):
    open_file(tab, "first.html", shop())
    preview = tab.frame_locator("#preview")
    for value, name in (("Hand drill", "tool"), ("$32.50", "price")):
        preview.get_by_text(value).click()
        tab.locator("#name").fill(name)
        tab.keyboard.press("Enter")
        expect(tab.get_by_label(f"Remove {name}")).to_be_visible()
    expect(preview.locator(".match")).to_have_count(10)
    open_file(tab, "second.html", shop(MORE_TOOLS))
    expect(row(tab, 0)).to_have_text(["Bench vice", "$61.00"])
    assert Wrapper.load(downloaded(tab, "Download wrapper")).extract(page(shop())).rows[0] == ["Claw hammer", "$14.00"]


def test_ten_thousand_rows_in_a_narrow_dark_window(tab):
    tab.set_viewport_size({"width": 400, "height": 800})
    tab.emulate_media(color_scheme="dark")
    open_file(tab, "long.txt", "".join(f"row {n};x;{n}\n" for n in range(9_999)) + "short;y")
    expect(tab.get_by_role("status")).to_contain_text("10,000 rows")
    assert tab.locator("#table tr").count() < 200
    assert tab.evaluate("document.documentElement.scrollWidth") <= 400
    tab.evaluate("scroller.scrollTop = 1e9")
    expect(row(tab, 9_998).first).to_have_text("row 9998")
    tab.get_by_label("Doubtful first").check()
    tab.evaluate("scroller.scrollTop = 0")
    expect(tab.locator("tr.doubtful [data-at='0,0']")).to_have_text("short")


def test_the_api_documentation_draws_from_the_schema(tab, app_url):
    tab.goto(app_url + "/docs")
    expect(tab.get_by_role("heading", name="POST /api/learn")).to_be_visible()
