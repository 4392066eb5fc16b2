"""Scans: accuracy and CPU time beside img2table on the same engine, and memory as the pages grow.

img2table needs a build of OpenCV that clashes with the headless one, so it runs in an environment of its own:
`pip install img2table rapidocr onnxruntime`. Both tools get one thread, and neither's start is counted.
"""

import base64
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean

import cv2

import rowmill
from benchmarks.common import Case, dev_cases, measured, parser, referee, rowmill_command, show, timed

TESTS = Path(__file__).resolve().parent.parent / "tests"

PEER = """
import json, os, sys, time
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import cv2
from img2table.document import PDF, Image
from img2table.ocr import RapidOCR

cv2.setNumThreads(1)
threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
engine, jobs = RapidOCR({**threads, "Global.log_level": "error"}), json.load(sys.stdin)
for path, page in jobs[:1] + jobs:
    start = time.process_time()
    if path.endswith(".pdf"):
        pdf = PDF(path, pages=page and [int(page) - 1], detect_rotation=True, pdf_text_extraction=bool(page))
        tables = sum(pdf.extract_tables(engine, borderless_tables=True).values(), [])
    else:
        tables = Image(path, detect_rotation=True).extract_tables(engine, borderless_tables=True)
    grids = [[[cell.value for cell in row] for row in table.content.values()] for table in tables]
    print(json.dumps([grids, time.process_time() - start]), flush=True)
"""


def best_f(score: Callable[..., dict[str, float]], grids: list[list[list[str | None]]], case: Case) -> float:
    """The peer gets its best table, with or without its first row."""
    bodies = [rows for grid in grids for rows in (grid, grid[1:]) if rows]
    return max((score(rows, [""] * len(rows[0]), case, False)["F"] for rows in bodies), default=0)


def compared(data: Path, cases: list[Case], folder: Path, python: Path | None) -> Iterator[list[object]]:
    score = referee(data)["score_finished"]
    paths = [folder / (case["id"] + case["suffix"]) for case in cases]
    for path, case in zip(paths, cases, strict=True):
        path.write_bytes(base64.b64decode(case["base64"]))
    rowmill.tabulate(paths[0])
    os.environ["ROWMILL_CACHE"] = str(folder / "timed")
    for name in ("rowmill", "rowmill, a second time"):
        runs = [
            timed(rowmill.tabulate, path, **case.get("options", {})) for path, case in zip(paths, cases, strict=True)
        ]
        scores = [
            score(table.rows, table.columns, case, False)["F"] for (table, _), case in zip(runs, cases, strict=True)
        ]
        yield [name, fmean(scores), round(sum(seconds for _, seconds in runs))]
    if python:
        jobs = [(str(path), case.get("options", {}).get("pages")) for path, case in zip(paths, cases, strict=True)]
        done = subprocess.run(
            [python, "-c", PEER], input=json.dumps(jobs), stdout=subprocess.PIPE, text=True, check=True
        )
        results = list(map(json.loads, done.stdout.splitlines()[1:]))
        scores = [best_f(score, grids, case) for (grids, _), case in zip(results, cases, strict=True)]
        yield ["img2table", fmean(scores), round(sum(seconds for _, seconds in results))]


def growth(folder: Path) -> Iterator[list[object]]:
    sys.path.insert(0, str(TESTS))
    from support.scans import ledger, scanned_pdf

    for pages in (4, 16, 48):
        path = folder / f"{pages}.pdf"
        path.write_bytes(scanned_pdf(ledger(page) for page in range(pages)))
        seconds, megabytes = measured(rowmill_command(path))
        yield [pages, round(seconds), round(megabytes)]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--peer", type=Path, metavar="PYTHON", help="the interpreter that has img2table")
    options = arguments.parse_args()
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ROWMILL_CACHE"] = folder
        cases = dev_cases(options.data, "whole-scans", options.first)
        show("Scans", ["Tool", "F", "CPU seconds"], compared(options.data, cases, Path(folder), options.peer))
        show("A long scan", ["Pages", "Seconds", "Peak MB"], growth(Path(folder)))


if __name__ == "__main__":
    main()
