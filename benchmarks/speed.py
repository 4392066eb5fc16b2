"""Whole commands beside pandas doing the same job in the same run, and each feature beside a plain run.

    python -m benchmarks.speed [--million] [--folder N]

CPU seconds include a command's child processes, and are the least of three runs.
"""

import argparse
import compileall
import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import chdir
from pathlib import Path

import pandas

import rowmill
from benchmarks.common import measured, rowmill_command, show
from rowmill.threads import cores

TESTS = Path(__file__).resolve().parent.parent / "tests"
WORDS = "oak elm ash yew fir birch alder rowan hazel willow".split()
HEADER = ["Order", "Customer", "Date", "Quantity", "Price", "Region", "Note"]
LOG_PATTERN = r"(?P<time>\S+ \S+) (?P<level>[A-Z]+) +\[(?P<thread>[^]]+)\] (?P<message>.*)"
BY_PANDAS = {
    ".csv": "pandas.read_csv(path)",
    ".xlsx": "pandas.read_excel(path, engine='calamine')",
    ".html": "pandas.read_html(path)[0]",
    ".txt": "pandas.read_fwf(path)",
    ".log": f"pandas.Series(open(path).read().splitlines()).str.extract({LOG_PATTERN!r})",
}
FEATURES = [
    ["--fields", "Price,Order"], ["--types"], ["--long"], ["--drop", "5", "--set", "7:Note=x"],
    *(["-o", f"out.{suffix}"] for suffix in ("json", "md", "parquet", "xlsx")),
]  # fmt: skip


def orders(count: int) -> Iterator[list[str]]:
    chance = random.Random(1)
    yield HEADER
    for at in range(count):
        customer = f"{chance.choice(WORDS).title()}, {chance.choice(WORDS)} {chance.randrange(999)}"
        day, note = f"2031-{chance.randrange(1, 13):02}-{at % 28 + 1:02}", chance.sample(WORDS, chance.randrange(4))
        figures = [str(chance.randrange(1, 40)), f"{chance.random() * 900:.2f}"]
        yield [str(1_000 + at), customer, day, *figures, chance.choice(WORDS), " ".join(note)]


def log_lines(count: int) -> Iterator[str]:
    chance = random.Random(2)
    for at in range(count):
        words = [chance.choice([*WORDS, str(chance.randrange(10**5))]) for _ in range(chance.randrange(2, 12))]
        stamp = f"2031-03-{at // 86_400 + 1:02} {at // 3_600 % 24:02}:{at // 60 % 60:02}:{at % 60:02}"
        yield f"{stamp} {chance.choice(['INFO', 'WARN', 'ERROR'])} [pool-{at % 7}] {' '.join(words)}\n"


def written(path: Path, count: int) -> Path:
    """A made-up file of the kind that its suffix names."""
    rows = orders(count)
    if path.suffix == ".xlsx":
        frame = pandas.read_csv(written(path.with_suffix(".csv"), count), parse_dates=["Date"])
        frame.to_excel(path, index=False, engine="xlsxwriter")
        return path
    with path.open("w", newline="") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerows(rows)
        elif path.suffix == ".html":
            file.write(f"<table><tr><th>{'<th>'.join(next(rows))}\n")
            file.writelines(f"<tr><td>{'<td>'.join(row)}\n" for row in rows)
        elif path.suffix == ".txt":
            file.writelines("".join(cell.ljust(24) for cell in row).rstrip() + "\n" for row in rows)
        else:
            file.writelines(log_lines(count))
    return path


def cost(command: Sequence[str], runs: int = 3) -> tuple[float, float]:
    """CPU seconds and wall seconds."""
    costs = []
    for _ in range(runs):
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        if status:
            raise RuntimeError(f"{command} failed")
        costs.append((usage.ru_utime + usage.ru_stime, time.perf_counter() - began))
    return min(costs)


def beside_pandas(name: str, count: int, runs: int = 3) -> list[object]:
    path = written(Path(name), count)
    program = f"import pandas, sys; path = {name!r}; {BY_PANDAS[path.suffix]}.to_csv(sys.stdout, index=False)"
    seconds, peer = cost(rowmill_command(path), runs)[0], cost([sys.executable, "-c", program], runs)[0]
    return [
        path.suffix,
        f"{count:,}",
        seconds,
        peer,
        f"{seconds / peer:.2f}",
        round(measured(rowmill_command(path))[1]),
    ]


def beside_a_plain_run(name: str, features: Sequence[Sequence[str]]) -> Iterator[list[object]]:
    plain = cost(rowmill_command(name))[0]
    cost(rowmill_command(name, "--save", "recipe.json"), 1)
    for options in [*features, ["--recipe", "recipe.json"]]:
        seconds = cost(rowmill_command(name, *options), 1)[0]
        yield [name, " ".join(options[:2])[:30], seconds, f"{seconds / plain:.1f}"]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--million", action="store_true", help="also a CSV file of a million rows")
    arguments.add_argument("--folder", type=int, metavar="N", help="also a folder of so many PDFs")
    options = arguments.parse_args()
    compileall.compile_dir(Path(rowmill.__file__).parent, quiet=1)  # As an installed wheel is, and as pandas is.
    sys.path.insert(0, str(TESTS))
    from support.office import statement

    inputs = [("ten.csv", 10), ("long.csv", 100_000), ("book.xlsx", 50_000), ("page.html", 10_000)]
    inputs += [("server.log", 100_000), ("print.txt", 10_000), *[("million.csv", 10**6, 1)] * options.million]
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        header = ["Input", "Rows", "CPU seconds", "pandas", "Ratio", "MB"]
        show("Whole commands", header, (beside_pandas(*given) for given in inputs))
        Path("statement.pdf").write_bytes(statement(40)[0])
        example = ["--example", "|".join(list(orders(1))[1])]
        runs = [("long.csv", [*FEATURES, example]), ("statement.pdf", []), ("print.txt", [])]
        rows = (row for name, features in runs for row in beside_a_plain_run(name, features))
        show("Features", ["Input", "Options", "CPU seconds", "Times a plain run"], rows)
        if options.folder:
            Path("many").mkdir()
            for at in range(options.folder):
                Path("many", f"{at:04}.pdf").write_bytes(statement(1 + at % 3)[0])
            seconds = cost(rowmill_command("many"), 1)[1]
            show("A folder", ["PDFs", "Cores", "Wall seconds"], [[options.folder, cores(), seconds]])


if __name__ == "__main__":
    main()
