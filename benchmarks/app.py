"""The app in Chromium: how soon a correction is on the screen, and how a long table scrolls."""

import argparse
import re
import shutil
import subprocess
import time
from random import Random
from statistics import median, quantiles

import httpx
from playwright.sync_api import Page, sync_playwright

import rowmill
from benchmarks.common import rowmill_command, show
from benchmarks.split import NAMES, PLACES

CORRECTED_ROWS = 200
SCROLLED_ROWS = 50_000
PATIENCE = 300_000

# From the press of the dialog's button to the end of the first frame that has the new table.
TIME_CORRECTION = """async () => {
    const frame = () => new Promise(requestAnimationFrame);
    const start = performance.now();
    document.querySelector("dialog .primary").click();
    while (document.querySelector("dialog:not(:has(.problem:not(:empty))), #grid[aria-busy=true]")) await frame();
    await new Promise((done) => setTimeout(done));
    if (document.querySelector("dialog")) throw new Error(document.querySelector("dialog .problem").textContent);
    return performance.now() - start;
}"""

# The time between frames while a box scrolls, and in how many of them its middle showed no cell.
TIME_SCROLLING = """async ([selector, pixels, frames]) => {
    const box = document.querySelector(selector), { x, y, height } = box.getBoundingClientRect(), gaps = [];
    let last = await new Promise(requestAnimationFrame), blank = 0;
    box.scrollTop = 0;
    for (let frame = 0; frame < frames; frame++) {
        box.scrollTop += pixels;
        const now = await new Promise(requestAnimationFrame);
        blank += !document.elementFromPoint(x + 120, y + height / 2).matches("[data-at], textarea, p");
        gaps.push(now - last);
        last = now;
    }
    return [gaps, blank];
}"""
PLAIN_BOX = (
    """<div id=box style="height: 90vh; overflow: auto"><p style="height: 1600000px">Nothing to draw</p></div>"""
)


def lines(count: int) -> list[str]:
    choose = Random(0).choice
    people = (f"{choose(NAMES).split()[0]} {choose(NAMES).split()[-1]}" for _ in range(count))
    return [f"{person} ({choose(range(1800, 2000))}), {choose(PLACES)}" for person in people]


def open_file(tab: Page, name: str, text: str, rows: int) -> float:
    start = time.perf_counter()
    tab.set_input_files("#files", {"name": name, "mimeType": "text/plain", "buffer": text.encode()})
    tab.locator(".tab.current", has_text=name).wait_for()
    tab.locator("#working[hidden]").wait_for(state="attached")
    assert tab.locator("#size").inner_text().startswith(f"{rows:,} rows"), tab.locator(
        "#size, #error"
    ).all_inner_texts()
    return time.perf_counter() - start


def corrections(tab: Page, times: int) -> list[float]:
    """Each time another row's name is cut in two, so that no answer is one that the app has kept."""
    text = "\n".join(lines(CORRECTED_ROWS))
    open_file(tab, "people.txt", text, CORRECTED_ROWS)
    in_app, in_library = [], []
    rowmill.tabulate(text=text)
    for row in range(times):
        tab.locator(f'[data-at="{row},0"]').dblclick()
        tab.get_by_label("Change column 1").click()
        tab.get_by_role("menuitem").first.click()
        example = tab.locator("dialog input.value").evaluate_all("boxes => boxes.map(box => box.value)")
        in_app.append(tab.evaluate(TIME_CORRECTION))
        assert tab.locator(f'[data-at^="{row},"]').all_inner_texts() == example
        start = time.perf_counter()
        rowmill.tabulate(text=text, examples=[example])
        in_library.append(1000 * (time.perf_counter() - start))
        tab.get_by_label("Undo").click()
        tab.locator("#steps").wait_for(state="hidden")
    return [round(median(in_app)), round(max(in_app)), round(median(in_library))]


def scrolling(tab: Page, selector: str, pixels: int, frames: int) -> list[float]:
    gaps, blank = tab.evaluate(TIME_SCROLLING, [selector, pixels, frames])
    return [round(median(gaps), 1), round(quantiles(gaps, n=20)[-1], 1), round(max(gaps), 1), blank]


def measure(url: str, times: int, frames: int) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page()
        tab.set_default_timeout(PATIENCE)
        tab.set_content(PLAIN_BOX)
        rows = [["An empty box, for comparison", *scrolling(tab, "#box", 100, frames)]]
        tab.goto(url)
        tab.wait_for_selector("body:not([inert])")
        columns = ["In the app, median ms", "Slowest, ms", "In the library, median ms"]
        show(f"{times} corrections of {CORRECTED_ROWS} rows", columns, [corrections(tab, times)])
        table = (
            f"{n},{NAMES[n % 6]},{1800 + n % 200},{PLACES[n % 4].replace(', ', ',')}" for n in range(SCROLLED_ROWS)
        )
        seconds = open_file(tab, "long.csv", "\n".join(["number,name,year,city,country", *table]), SCROLLED_ROWS)
        rows += [
            ["The table, 100 px a frame", *scrolling(tab, "#scroller", 100, frames)],
            ["The table, 5,000 px a frame", *scrolling(tab, "#scroller", 5_000, frames)],
            ["The source, 100 px a frame", *scrolling(tab, "#text", 100, frames)],
        ]
        columns = ["Scrolling", "Median frame, ms", "95th percentile", "Slowest", "Blank frames"]
        show(f"{SCROLLED_ROWS:,} rows, shown after {seconds:.1f} s", columns, rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corrections", type=int, default=11, choices=range(1, 13), metavar="1..12")
    parser.add_argument("--frames", type=int, default=300)
    arguments = parser.parse_args()
    with subprocess.Popen(rowmill_command("serve", "--port", 0), stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://[\d.:]+", server.stderr.readline())[0]
            httpx.get(address, timeout=120, trust_env=False)
            measure(address, arguments.corrections, arguments.frames)
        finally:
            server.terminate()
