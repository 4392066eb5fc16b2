"""Loaders and measures that the benchmarks share."""

import argparse
import base64
import json
import lzma
import re
import runpy
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import psutil

from rowmill import Page
from rowmill.recipes import NamedBytes
from rowmill.table import Cell
from rowmill.table.values import as_text
from rowmill.text.tokens import collapse, words

Case = dict[str, Any]
Rows = Sequence[Sequence[Cell]]
Result = TypeVar("Result")

WHOLE_SETS = ("whole-pdfs", "whole-sheets", "whole-texts", "whole-pages")
FIGURES = Path(__file__).resolve().parent.parent / "docs" / "figures"


def parser(description: str | None) -> argparse.ArgumentParser:
    """The arguments of every benchmark: `data` and `--first`."""
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("data", type=Path, help="the data folder, which holds dev/, train/ and pages/")
    arguments.add_argument("--first", type=int, metavar="N", help="use only the first N cases of each set")
    return arguments


def iter_jsonl(path: Path) -> Iterator[Case]:
    """The objects of a `.jsonl.xz` file."""
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def dev_cases(data: Path, name: str, first: int | None = None) -> list[Case]:
    """A labelled set, such as `web-lists`."""
    return list(islice(iter_jsonl(data / "dev" / f"{name}.jsonl.xz"), first))


def whole_files(folder: Path, sets: Sequence[str] = WHOLE_SETS) -> Iterator[tuple[Case, NamedBytes]]:
    """Each labelled whole file of a folder such as `dev`, with its content."""
    for name in sets:
        for case in iter_jsonl(folder / f"{name}.jsonl.xz"):
            data = base64.b64decode(case["base64"]) if "base64" in case else (case.get("text") or case["html"]).encode()
            yield {**case, "set": name}, NamedBytes(data, "file" + case.get("suffix", ".html"), case.get("url"))


def referee(data: Path) -> dict[str, Any]:
    """The measures of `score.py`, which stands beside the data folder."""
    return runpy.run_path(str(data.parent / "measures.py"))


def train_tables(data: Path) -> Iterator[Case]:
    for path in sorted((data / "train" / "tables").glob("*.jsonl.xz")):
        yield from iter_jsonl(path)


def wikipedia_pages(data: Path, first: int | None = None) -> Iterator[Case]:
    return islice(iter_jsonl(data / "pages" / "wikipedia.jsonl.xz"), first)


def timed(job: Callable[..., Result], *args: Any, **options: Any) -> tuple[Result, float]:
    """A call's result and its CPU seconds, which other work on the machine disturbs least."""
    start = time.process_time()
    result = job(*args, **options)
    return result, time.process_time() - start


def key(cell: Cell) -> str:
    """A cell's letters and digits, by which cells are compared."""
    return "".join(words(as_text(cell)))


def f1(right: int, predicted: int, gold: int) -> float:
    return 2 * right / (predicted + gold) if predicted + gold else 1.0


def bag_f1(predicted: Iterable[Hashable], gold: Iterable[Hashable]) -> float:
    """F1 of two collections in which order does not count and repeats do."""
    ours, theirs = Counter(predicted), Counter(gold)
    return f1((ours & theirs).total(), ours.total(), theirs.total())


def split_f(predicted: Rows, gold: Rows) -> float:
    """The ListExtract paper's F-measure over non-empty cells, with columns paired one to one."""
    ours = [[key(cell) for cell in row] for row in predicted]
    theirs = [[key(cell) for cell in row] for row in gold]
    agreement = Counter(
        (our_column, their_column)
        for our_row, their_row in zip(ours, theirs, strict=True)
        for our_column, our_cell in enumerate(our_row)
        for their_column, their_cell in enumerate(their_row)
        if our_cell and our_cell == their_cell
    )
    paired: dict[int, int] = {}
    for (our_column, their_column), _ in agreement.most_common():
        if our_column not in paired and their_column not in paired.values():
            paired[our_column] = their_column
    right = sum(agreement[pair] for pair in paired.items())
    return f1(right, _filled(ours), _filled(theirs))


def _filled(rows: Sequence[Sequence[str]]) -> int:
    return sum(bool(cell) for row in rows for cell in row)


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Figures as the docs show them, floats to three places."""
    lines = [header, ["---"] * len(header)]
    lines += [[f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def page_of(case: Case) -> Page:
    return Page.from_html(case["html"], url=case.get("url") or None)


def values_of(cell: Cell) -> set[str]:
    return {collapse(value) for value in ([cell] if isinstance(cell, str) else cell or ())}


def measured(command: Sequence[str]) -> tuple[float, float]:
    """A program's wall seconds, and the peak megabytes of the largest of its processes."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, *(one.memory_info().rss for one in [process, *process.children(recursive=True)]))
        time.sleep(0.05)
    if process.returncode:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - start, peak / 1e6


def rowmill_command(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "rowmill", *map(str, arguments)]


@contextmanager
def serving() -> Iterator[tuple[psutil.Popen, str]]:
    """The app's process, and its address."""
    with psutil.Popen(rowmill_command("serve", "--port", 0), stderr=subprocess.PIPE, text=True) as server:
        try:
            yield server, re.search(r"http://[\d.:]+", server.stderr.readline())[0]
        finally:
            server.terminate()


def show(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}\n\n{markdown_table(header, rows)}", flush=True)
