"""PDF tables: accuracy and speed beside camelot and pdfplumber, and growth with the number of pages."""

import base64
import logging
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import fmean

import camelot
import pdfplumber

import rowmill
from benchmarks.common import dev_cases, measured, parser, rowmill_command, show, timed
from benchmarks.icdar import Rows, neighbours_f1, reports
from rowmill.errors import NoTableError

TESTS = Path(__file__).resolve().parent.parent / "tests"


def by_rowmill(path: Path) -> list[Rows]:
    try:
        table = rowmill.tabulate(path)
    except NoTableError:
        return []
    return [found.rows for found in (table, *table.others)]


def by_camelot(path: Path, flavor: str) -> list[Rows]:
    return [table.data for table in camelot.read_pdf(str(path), pages="all", flavor=flavor)]


def by_pdfplumber(path: Path, strategy: str) -> list[Rows]:
    settings = {"vertical_strategy": strategy, "horizontal_strategy": strategy}
    with pdfplumber.open(path) as pdf:
        return [table for page in pdf.pages for table in page.extract_tables(settings)]


MODES: dict[str, list[Callable[[Path], list[Rows]]]] = {
    "rowmill": [by_rowmill],
    "camelot": [partial(by_camelot, flavor=flavor) for flavor in ("lattice", "stream")],
    "pdfplumber": [partial(by_pdfplumber, strategy=strategy) for strategy in ("lines", "text")],
}


def compared(cases: list[tuple[Path, list[Rows]]]) -> Iterator[list[object]]:
    """Each wanted table takes a tool's best one. A peer gets its better mode for each file, and that mode's time."""
    for name, modes in MODES.items():
        figures, seconds = [], 0.0
        modes[0](cases[0][0])
        for path, wanted in cases:
            runs = [timed(mode, path) for mode in modes]
            results = [
                ([max((neighbours_f1(rows, gold) for rows in found), default=0.0) for gold in wanted], spent)
                for found, spent in runs
            ]
            best, spent = max(results, key=lambda result: (sum(result[0]), -result[1]))
            figures, seconds = figures + best, seconds + spent
        yield [name, len(figures), fmean(figures), seconds]


def growth(folder: Path) -> Iterator[list[object]]:
    sys.path.insert(0, str(TESTS))
    from support.office import statement

    for pages in (20, 200):
        content, records = statement(pages)
        (path := folder / f"{pages}.pdf").write_bytes(content)
        table, seconds = timed(rowmill.tabulate, path)
        _, megabytes = measured(rowmill_command(path, "-o", folder / "out.csv"))
        yield [pages, len(table), table.rows == records, seconds, round(megabytes)]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--icdar", type=Path, help="a checkout of tabula-java, for its held-out ICDAR 2013 reports")
    options = arguments.parse_args()
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    header = ["Tool", "Tables", "F1 of neighbouring cells", "CPU seconds"]
    with tempfile.TemporaryDirectory() as name:
        cases = []
        for case in dev_cases(options.data, "office-files", options.first):
            if case["suffix"] == ".pdf":
                (path := Path(name, f"{case['id']}.pdf")).write_bytes(base64.b64decode(case["base64"]))
                cases.append((path, [case["rows"]]))
        show("The dev PDFs", header, compared(cases))
        show("A bank statement", ["Pages", "Rows", "All right", "CPU seconds", "Peak MB"], growth(Path(name)))
        if options.icdar:
            held_out = [(report.path, report.tables) for report in reports(options.icdar) if report.is_held_out]
            show("ICDAR 2013, held out", header, compared(held_out[: options.first]))


if __name__ == "__main__":
    main()
