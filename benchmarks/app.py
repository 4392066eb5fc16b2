"""The app in Chromium: how soon a correction is on the screen, and how a long table scrolls."""

import argparse
import shutil
import time
from itertools import product
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import httpx
import psutil
from playwright.sync_api import Page, sync_playwright

import rowmill
from benchmarks.common import serving, show
from benchmarks.split import NAMES, PLACES
from rowmill.recipes import NamedBytes

CORRECTED_ROWS = 200
SCROLLED_ROWS = 50_000
PATIENCE = 300_000

# From a press of the dialog's button, before which nothing was worked out, to the end of the first frame that has the
# corrected cell, and to that which has the server's table. For all rows, that includes a preview and a second press.
TIME_CORRECTION = """async ([row, text]) => {
    const has = (selector) => document.querySelector(selector), start = performance.now();
    const after = async (goesOn) => {
        while (goesOn()) await new Promise(requestAnimationFrame);
        await new Promise((done) => setTimeout(done));
        if (has("dialog .problem:not(:empty)")) throw new Error(has("dialog .problem").textContent);
        return performance.now() - start;
    };
    has("dialog .primary").click();
    await after(() => has("dialog [aria-busy]"));
    if (has("dialog[open] .warning[role=alert]")) has("dialog .primary").click();
    const isBusy = () => has("dialog:not(:has(.problem:not(:empty))), #grid[aria-busy=true]");
    return [await after(() => isBusy() && has(`[data-at="${row},0"]`).textContent !== text), await after(isBusy)];
}"""

# The time between frames while a box scrolls, and in how many of them its middle showed no cell.
TIME_SCROLLING = """async ([selector, pixels, frames]) => {
    const box = document.querySelector(selector), { x, y, height } = box.getBoundingClientRect(), gaps = [];
    let last = await new Promise(requestAnimationFrame), blank = 0;
    box.scrollTop = 0;
    for (let frame = 0; frame < frames; frame++) {
        box.scrollTop += pixels;
        const now = await new Promise(requestAnimationFrame);
        blank += !document.elementFromPoint(x + 120, y + height / 2).matches("[data-at], #long-text *, p");
        gaps.push(now - last);
        last = now;
    }
    return [gaps, blank];
}"""
HAS_ROWS = "rows => document.querySelector('#size').textContent.startsWith(rows)"
PLAIN_BOX = (
    """<div id=box style="height: 90vh; overflow: auto"><p style="height: 1600000px">Nothing to draw</p></div>"""
)


def lines(count: int) -> list[str]:
    choose = Random(0).choice
    people = (f"{choose(NAMES).split()[0]} {choose(NAMES).split()[-1]}" for _ in range(count))
    return [f"{person} ({choose(range(1800, 2000))}), {choose(PLACES)}" for person in people]


def cpu_seconds() -> float:
    """Of the server, its workers and the browser together, which a busy machine does not change."""
    return sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))


def open_file(tab: Page, name: str, text: str, rows: int) -> tuple[float, float]:
    """The seconds until its table is shown, and the CPU seconds."""
    with TemporaryDirectory() as folder:
        Path(folder, name).write_text(text, "utf-8")
        start, used = time.perf_counter(), cpu_seconds()
        tab.set_input_files("#files", Path(folder, name))
        tab.wait_for_function(HAS_ROWS, arg=f"{rows:,} rows", polling=20)
        return time.perf_counter() - start, cpu_seconds() - used


def corrections(tab: Page, times: int) -> list[list[object]]:
    """Each time another row is corrected, so that no answer is one that the app has kept."""
    text = "\n".join(lines(CORRECTED_ROWS))
    open_file(tab, "people.txt", text, CORRECTED_ROWS)
    column = rowmill.tabulate(text=text).columns[0]
    timings: dict[str, list[list[float]]] = {"One cell typed over": [], "A name cut in two, in all rows": []}
    for row, (way, own) in product(range(times), enumerate(timings.values())):
        if way:
            tab.get_by_role("button", name=f"Row {row + 1}", exact=True).click()
            tab.get_by_role("menuitem", name="Apply to rows like this").click()
            tab.get_by_label("Change column 1").click()
            tab.get_by_role("menuitem").first.click()
            example = tab.locator("dialog input.value").evaluate_all("boxes => boxes.map(box => box.value)")
            options = {"examples": [example]}
        else:
            tab.locator(f'[data-at="{row},0"]').dblclick()
            tab.locator("dialog input").fill("Ann")
            example, options = ["Ann"], {"edits": [{"edit": "set", "row": row, "column": column, "to": "Ann"}]}
        used = cpu_seconds()
        in_app = [*tab.evaluate(TIME_CORRECTION, [row, example[0]]), 1000 * (cpu_seconds() - used)]
        assert tab.locator(f'[data-at^="{row},"]').all_inner_texts()[: len(example)] == example
        start = time.process_time()
        rowmill.tabulate(text=text, **options)
        own.append([*in_app, 1000 * (time.process_time() - start)])
        tab.get_by_label("Undo").click()
        tab.locator("#steps").wait_for(state="hidden")
    return [[name, *(round(median(one)) for one in zip(*own, strict=True))] for name, own in timings.items()]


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
        columns = ["Correction", "On the screen, median ms", "Answered by the server", "CPU ms in all", "A fresh call"]
        show(f"{times} corrections of {CORRECTED_ROWS} rows", columns, corrections(tab, times))
        table = (
            f"{n},{NAMES[n % 6]},{1800 + n % 200},{PLACES[n % 4].replace(', ', ',')}" for n in range(SCROLLED_ROWS)
        )
        text = "\n".join(["number,name,year,city,country", *table])
        seconds, used = open_file(tab, "long.csv", text, SCROLLED_ROWS)
        start = time.process_time()
        rowmill.tabulate(NamedBytes(text.encode(), "long.csv"))
        timing = [round(one, 2) for one in (seconds, used, time.process_time() - start)]
        show(f"A CSV file of {SCROLLED_ROWS:,} rows", ["Shown after, s", "CPU s in all", "In the library"], [timing])
        rows += [
            ["The table, 100 px a frame", *scrolling(tab, "#scroller", 100, frames)],
            ["The table, 5,000 px a frame", *scrolling(tab, "#scroller", 5_000, frames)],
            ["The source, 100 px a frame", *scrolling(tab, "#long-text", 100, frames)],
        ]
        columns = ["Scrolling", "Median frame, ms", "95th percentile", "Slowest", "Blank frames"]
        show("Scrolling it", columns, rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corrections", type=int, default=11, choices=range(1, 13), metavar="1..12")
    parser.add_argument("--frames", type=int, default=300)
    arguments = parser.parse_args()
    with serving() as (_, address):
        httpx.get(address, timeout=120, trust_env=False)
        measure(address, arguments.corrections, arguments.frames)
