"""`tabulate` on texts beside `pandas.read_fwf` and jc's `asciitable`, and how it grows with a text's length."""

import io
import sys
from pathlib import Path
from statistics import fmean, median
from subprocess import check_output
from tempfile import TemporaryDirectory

import jc
import pandas

import rowmill
from benchmarks.common import Case, dev_cases, parser, referee, show, timed
from benchmarks.split import NAMES, PLACES

_MEASURED = (
    "import resource, sys, time, rowmill; rows = len(rowmill.tabulate(sys.argv[1]));"
    "print(rows, time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000)"
)


def by_rowmill(case: Case) -> tuple[list, list]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "document" + case["suffix"])
        path.write_text(case["text"], "utf-8", newline="")
        table = rowmill.tabulate(path)
    return table.rows, table.columns


def by_read_fwf(case: Case) -> tuple[list, list]:
    frame = pandas.read_fwf(io.StringIO(case["text"]), dtype=str, keep_default_na=False).fillna("")
    return frame.to_numpy().tolist(), list(frame.columns)


def by_jc(case: Case) -> tuple[list, list]:
    rows = jc.parse("asciitable", case["text"], quiet=True)
    return [[row.get(name) for name in rows[0]] for row in rows], list(rows[0])


def accuracy(data: Path, first: int | None) -> None:
    score = referee(data)["score_finished"]
    rows = []
    for name in ("documents", "printouts"):
        cases = dev_cases(data, name, first)
        for tool, read in (("rowmill", by_rowmill), ("read_fwf", by_read_fwf), ("jc", by_jc)):
            figures, seconds = [], []
            for case in cases:
                try:
                    table, taken = timed(read, case)
                except Exception:  # A peer raises what it likes; a refusal scores 0.
                    figures.append(0.0)
                else:
                    figures.append(score(*table, case)["F"])
                    seconds.append(taken)
            rows.append([name, tool, fmean(figures), f"{1000 * median(seconds):.0f} ms"])
    show("Finished tables", ["Set", "Tool", "F", "Median"], rows)


def growth() -> None:
    rows = []
    for lines in (10_000, 100_000):
        with TemporaryDirectory() as folder:
            path = Path(folder, "records.txt")
            records = (f"{NAMES[n % 6]}\n{n % 400 + 1} Mill Road\n{PLACES[n % 4]}\n" for n in range(lines // 3))
            path.write_text("".join(records), "utf-8")
            found, seconds, megabytes = map(float, check_output([sys.executable, "-c", _MEASURED, path]).split())
            peer = timed(pandas.read_fwf, path)[1]
        rows.append([f"{lines:,}", f"{found:,.0f}", f"{seconds:.1f} s", f"{megabytes:.0f} MB", f"{seconds / peer:.0f}"])
    show("Records of three lines, start-up included", ["Lines", "Rows", "CPU", "Memory", "Times read_fwf"], rows)


if __name__ == "__main__":
    arguments = parser(__doc__).parse_args()
    accuracy(arguments.data, arguments.first)
    growth()
