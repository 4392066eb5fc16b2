"""`split` beside its peers: accuracy and time on real lists, and time and memory on long ones."""

import io
import re
import warnings
from pathlib import Path
from random import Random
from statistics import fmean, median
from tempfile import TemporaryDirectory

import pandas

import rowmill
from benchmarks.common import dev_cases, measured, parser, rowmill_command, show, split_f, timed

SETS = ("web-lists", "single-column", "public-lists", "wiki-tables", "web-tables")
LONG = 100_000
NAMES = "Ada Lovelace|Alan Mathison Turing|Grace Hopper|John von Neumann|Emmy Noether|Kurt Gödel".split("|")
PLACES = "London, England|New York, United States|Brno, Czechia|Rio de Janeiro, Brazil".split("|")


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
        _, peer = timed(with_pandas, pandas.read_csv, source.read_text("utf-8").split("\n"), sep=None, engine="python")
        found = pandas.read_csv(result, dtype=str, keep_default_na=False).values.tolist()
        accuracy = split_f(found[::100], [list(map(str, row)) for row in rows[::100]])
        yield [name, accuracy, f"{seconds:.1f}", f"{seconds / peer:.0f}", f"{megabytes:.0f}"]


if __name__ == "__main__":
    args = parser(__doc__).parse_args()
    warnings.simplefilter("ignore")
    show("F, and median ms on web-lists", ["", *SETS, "ms"], real_lists(args.data, args.first))
    with TemporaryDirectory() as folder:
        header = ["lines", "F", "seconds", "times read_csv(sep=None)", "MB"]
        show(f"The command on {LONG:,} lines of six fields", header, long_lists(Path(folder)))
    example = Path(__file__).parent.parent / "examples" / "films.txt"
    print(f"\nA short list: {median(measured(rowmill_command('split', example))[0] for _ in range(5)):.2f} s")
