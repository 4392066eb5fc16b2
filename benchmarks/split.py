"""`split` beside its peers: accuracy and time on real lists, and time and memory on long ones."""

import io
import json
import re
import subprocess
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from random import Random
from statistics import fmean, median
from tempfile import TemporaryDirectory

import pandas

import rowmill
from benchmarks.common import dev_cases, measured, parser, rowmill_command, show, split_f, timed
from rowmill.lists.api import split_list, split_lists

SETS = ("web-lists", "single-column", "public-lists", "wiki-tables", "web-tables")
LONG = 100_000
NAMES = "Ada Lovelace|Alan Mathison Turing|Grace Hopper|John von Neumann|Emmy Noether|Kurt Gödel".split("|")
PLACES = "London, England|New York, United States|Brno, Czechia|Rio de Janeiro, Brazil".split("|")
TIMING = """
import json, sys, time, rowmill
rowmill.split(["Ada Lovelace, London (1815)", "Alan Turing (1912)"])
def seconds(lines):
    start = time.process_time()
    rowmill.split(lines)
    return time.process_time() - start
print(list(map(seconds, json.load(sys.stdin))))
"""


def with_pandas(read, lines, **options):
    try:
        frame = read(io.StringIO("\n".join(lines)), header=None, dtype=str, keep_default_na=False, **options)
    except Exception:
        return [[line] for line in lines]
    return frame.fillna("").values.tolist() if len(frame) == len(lines) else [[line] for line in lines]


PEERS = {
    "rowmill": lambda lines: rowmill.split(lines).rows,
    "listextract": lambda lines: rowmill.split(lines, method="listextract").rows,
    "read_csv(sep=None)": lambda lines: with_pandas(pandas.read_csv, lines, sep=None, engine="python"),
    "read_fwf": lambda lines: with_pandas(pandas.read_fwf, lines),
    "at punctuation": lambda lines: [re.findall(r"\w.*?(?=[,;:]\s|\s[-–—]\s|[()|\t]|$)", line) for line in lines],
}


def real_lists(data, first):
    sets = [dev_cases(data, name, first) for name in SETS]
    for name, peer in PEERS.items():
        peer(NAMES)
        runs = [[(timed(peer, case["lines"]), case) for case in cases] for cases in sets]
        scores = [fmean(split_f(rows, case["rows"]) for (rows, _), case in run) for run in runs]
        yield [name, *scores, f"{1000 * median(seconds for (_, seconds), _ in runs[0]):.2f}"]


def against(python, data, rounds=3):
    """Median ms a web list here and under another Python, such as one with an older release, by turns."""
    lists = json.dumps([case["lines"] for case in dev_cases(data, "web-lists")])
    times = {sys.executable: [], python: []}
    for _ in range(rounds):
        for program, taken in times.items():
            done = subprocess.run([program, "-c", TIMING], input=lists, capture_output=True, text=True, check=True)
            taken.append(json.loads(done.stdout))
    ours, theirs = (1000 * median(map(min, *taken)) for taken in times.values())
    yield [f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.2f}"]


def batched(data):
    """The least of three tries, since the first also fills the caches."""
    lists = [case["lines"] for case in dev_cases(data, "web-lists")]
    jobs = (lambda: list(map(split_list, lists)), lambda: split_lists(lists))
    alone, together = map(min, *([timed(job)[1] for job in jobs] for _ in range(3)))
    yield [f"{1000 * seconds / len(lists):.2f}" for seconds in (alone, together)]


def runaway_text():
    """A regular expression's steps cannot be counted in a test. Its time shows them: 4 is linear, 16 quadratic."""
    for unit in ("“a,", '"a,', "1,", "a:", "(", " ", "a "):
        small, large = (timed(refusing, ["x" + unit * size + "y"] * 3)[1] for size in (8_000, 32_000))
        yield [f"`{unit}`", f"{large:.2f}", f"{large / small:.1f}"]


def refusing(lines):
    with suppress(rowmill.RowmillError):
        rowmill.split(lines)


def long_lists(folder):
    rng = Random(0)
    rows = [
        (n, rng.choice(NAMES), rng.randint(1800, 2000), *rng.choice(PLACES).split(", "), rng.randint(1, 9999))
        for n in range(1, LONG + 1)
    ]
    forms = {
        "regular": "{};{};{};{};{};{}",
        "as people write": "{}. {} ({}), {}, {} - {}",
        "spaces alone": "{} {} {} {} {} {}",
    }
    for name, form in forms.items():
        source, result = folder / "list.txt", folder / "table.csv"
        source.write_text("\n".join(form.format(*row) for row in rows), encoding="utf-8")
        seconds, megabytes = measured(rowmill_command("split", source, "-o", result))
        lines = source.read_text("utf-8").split("\n")
        _, peer = timed(with_pandas, pandas.read_csv, lines, sep=None, engine="python")
        _, own = timed(rowmill.split, lines)
        found = pandas.read_csv(result, dtype=str, keep_default_na=False).values.tolist()
        accuracy = split_f(found[::100], [list(map(str, row)) for row in rows[::100]])
        yield [name, accuracy, f"{own / peer:.1f}", f"{seconds:.1f}", f"{seconds / peer:.1f}", f"{megabytes:.0f}"]


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--against", metavar="PYTHON", help="a Python that has another release of rowmill")
    args = arguments.parse_args()
    warnings.simplefilter("ignore")
    show("F, and median ms on web-lists", ["", *SETS, "ms"], real_lists(args.data, args.first))
    if args.against:
        show("Median ms a web list", ["here", "there", "times as fast"], against(args.against, args.data))
    show("Mean ms a web list", ["one by one", "in one batch"], batched(args.data))
    show("Three lines of one thing", ["thing", "seconds", "times that of a quarter of it"], runaway_text())
    with TemporaryDirectory() as folder:
        header = ["lines", "F", "`split`, times read_csv(sep=None)", "the command, seconds", "times", "MB"]
        show(f"{LONG:,} lines of six fields", header, long_lists(Path(folder)))
    example = Path(__file__).parent.parent / "examples" / "films.txt"
    print(f"\nA short list: {median(measured(rowmill_command('split', example))[0] for _ in range(5)):.2f} s")
