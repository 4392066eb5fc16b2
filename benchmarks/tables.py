"""Tables in text: time and memory as they grow, beside pandas.read_fwf and jc's asciitable."""

import io
import random
import sys
import tempfile
from pathlib import Path

import jc
import pandas

import rowmill
from benchmarks.common import measured, rowmill_command, show, timed

WORDS = "oak elm ash yew fir birch alder rowan hazel willow".split()


def table_text(form: str, count: int) -> str:
    rng = random.Random(0)
    rows = [["Number", "Tree", "Planted", "Height", "Note"]] + [
        [
            str(at),
            rng.choice(WORDS),
            f"2031-03-{at % 28 + 1:02}",
            f"{rng.random() * 90:.1f}",
            " ".join(rng.sample(WORDS, 3)),
        ]
        for at in range(count)
    ]
    if form == "csv":
        return "\n".join(map(",".join, rows))
    return "\n".join((" | " if form == "boxed" else "  ").join(cell.ljust(10) for cell in row) for row in rows)


def main(largest: int) -> None:
    rowmill.tabulate(text=table_text("aligned", 20))
    figures = []
    for form in ("aligned", "boxed", "csv"):
        for count in (largest // 10, largest):
            text = table_text(form, count)
            table, seconds = timed(rowmill.tabulate, text=text)
            assert (len(table), len(table.columns)) == (count, 5)
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "a.txt").write_text(text)
                _, megabytes = measured(rowmill_command(Path(folder, "a.txt"), "-o", Path(folder, "out.csv")))
            peers = ["", ""]
            if form == "aligned":
                peers = [timed(pandas.read_fwf, io.StringIO(text))[1], timed(jc.parse, "asciitable", text)[1]]
            figures.append([form, f"{count:,}", seconds, round(megabytes), *peers])
    show("CPU seconds, and the command's peak MB", ["Form", "Lines", "rowmill", "MB", "read_fwf", "jc"], figures)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
