"""Section 6.8 of the ListExtract paper on real web pages, and the share of the kept tables that are relations.

`harvest_labels.tsv` holds model-labelled verdicts by a table's page and place. A relation has rows that are like
things of the page's content, and at least two columns that each give one attribute of most of them. Menus, prose cut
into pieces, and a list's own numbering beside one text are not relations.
"""

import csv
from collections import Counter
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

import rowmill
from benchmarks.common import iter_jsonl, parser, show
from benchmarks.harvest import children_cpu_seconds, write_warc
from rowmill.sources.harvests import harvested_tables

LABELS = Path(__file__).with_name("harvest_labels.tsv")
SAMPLE = 100
WIDEST = 6


def web_pages(data, start, step):
    cases = chain.from_iterable(map(iter_jsonl, sorted((data / "pages").glob("web-*.jsonl.xz"))))
    for case in islice(cases, start, None, step):
        yield {**case, "url": case["url"] or f"https://{case['host']}/"}


def sample(tables):
    """At random, but the same places however their cells are cut."""
    return sorted(tables, key=lambda table: crc32(f"{table['url']} {table['place']}".encode()))[:SAMPLE]


def describe(name, account, tables, seconds):
    print(f"\n{name}: {dict(account.pages)} pages in {seconds:.0f} CPU seconds")
    show("Lists", ["Fate", "Count"], account.lists.most_common())
    least = [0, 0.45, 0.6, 0.8, 0.9]
    show("Tables by least score", list(map(str, least)), [[sum(t["score"] >= at for t in tables) for at in least]])
    widths = Counter(min(len(table["columns"]), WIDEST) for table in tables)
    show(
        f"Tables by columns, up to {WIDEST} or more", list(map(str, sorted(widths))), [map(widths.get, sorted(widths))]
    )
    with LABELS.open(encoding="utf-8", newline="") as lines:
        labels = {(kind, url, place): verdict == "yes" for kind, url, place, verdict in csv.reader(lines, "excel-tab")}
    verdicts = [labels.get((table["kind"], table["url"], table["place"])) for table in sample(tables)]
    print(
        f"\nOf {len(verdicts)} at random, {verdicts.count(True)} are relations and {verdicts.count(None)} unlabelled."
    )


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--start", type=int, default=2, help="the first page; the defaults were set on 0 and 1")
    arguments.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the harvests here, or use those there")
    arguments.add_argument("--step", type=int, default=6, help="take every so many pages")
    args = arguments.parse_args()
    with TemporaryDirectory() as scratch:
        (folder := args.keep or Path(scratch)).mkdir(exist_ok=True)
        if not (crawl := folder / "web.warc.gz").exists():
            write_warc(crawl, islice(web_pages(args.data, args.start, args.step), args.first))
        for name in ("default", "finished"):
            before = children_cpu_seconds()
            account = rowmill.harvest(crawl, folder / name, finished=name == "finished")
            describe(name, account, list(harvested_tables(folder / name)), children_cpu_seconds() - before)
