"""The harvest's HTML report: the accounting, names, samples, and the paper's Figures 9 and 10 for this crawl."""

from collections import Counter
from collections.abc import Iterable, Mapping
from heapq import heappush, heappushpop
from html import escape
from pathlib import Path
from typing import Any

from rowmill.crawl.account import Account
from rowmill.files import replacing
from rowmill.lazy import lazy_regex
from rowmill.sources.harvests import tables_of_parts
from rowmill.table.text_formats import html_row

REPORT = "_report.html"

_SAMPLES = 8
_SAMPLE_ROWS = 6
_FAULTS_SHOWN = 200
_WIDEST = 10
_COMMONEST = 25
_MOST_COUNTED = 200_000  # Names or schemas, so that memory does not grow with the crawl.
_UNNAMED = lazy_regex(r"column_\d+")
_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Harvest report</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<style>body{font:15px/1.5 system-ui;max-width:60rem;margin:2rem auto;padding:0 1rem}
table{border-collapse:collapse;margin-bottom:1.5rem}
td,th{padding:.2rem .8rem;text-align:left;border-bottom:1px solid #8884}
caption{text-align:left;font-weight:600}meter{width:20rem}</style>"""


def _bars(heading: str, counts: Iterable[tuple[object, int]]) -> str:
    rows = list(counts)
    most = max((count for _, count in rows), default=0) or 1
    cells = (
        f'<tr><th>{escape(str(name))}<td>{count:,}<td><meter max="{most}" value="{count}"></meter>'
        for name, count in rows
    )
    return f"<h2>{heading}</h2><table>{''.join(cells)}</table>"


def _sample(table: Mapping[str, Any]) -> str:
    caption = f"{table['heading'] or table['title'] or ''} ({table['url']}, score {table['score']:.2f})"
    rows = "".join(html_row(row, "td") for row in table["rows"][:_SAMPLE_ROWS])
    return f"<table><caption>{escape(caption)}</caption>{html_row(table['columns'], 'th')}{rows}</table>"


def _forget_rarest(counts: Counter[str]) -> None:
    if len(counts) > _MOST_COUNTED:
        for name, _ in counts.most_common()[_MOST_COUNTED // 2 :]:
            del counts[name]


def write_report(folder: Path, files: Iterable[str], account: Account) -> None:
    tenths: Counter[int] = Counter()
    widths: Counter[int] = Counter()
    names: Counter[str] = Counter()
    schemas: Counter[str] = Counter()
    samples: list[tuple[str, str]] = []
    for table in tables_of_parts(folder / file for file in files):
        tenths[int(table["score"] * 10)] += 1
        widths[min(len(table["columns"]), _WIDEST)] += 1
        names.update(name for name in table["columns"] if not _UNNAMED.fullmatch(name))
        schemas[", ".join(table["columns"])] += 1
        for counts in (names, schemas):
            _forget_rarest(counts)
        # The digests are as good as random, and the same on every run.
        if len(samples) < _SAMPLES or table["digest"] > samples[0][0]:
            (heappush if len(samples) < _SAMPLES else heappushpop)(samples, (table["digest"], _sample(table)))
    faults = "".join(html_row(fault, "td") for fault in account.faults[:_FAULTS_SHOWN])
    parts = [
        _HEAD,
        f"<h1>{account.tables:,} tables from {account.pages.total():,} pages</h1>",
        _bars("Pages", account.pages.most_common()),
        _bars("Lists", account.lists.most_common()),
        _bars("Tables by least score", ((at / 10, sum(n for t, n in tenths.items() if t >= at)) for at in range(10))),
        _bars("Tables by columns", ((f"{n}{' or more' * (n == _WIDEST)}", widths[n]) for n in range(1, _WIDEST + 1))),
        _bars("Commonest column names", names.most_common(_COMMONEST)),
        _bars("Commonest schemas", schemas.most_common(_COMMONEST)),
        f"<h2>Faults</h2><p>{len(account.faults):,} in all. The manifest, _harvest.json, names every one.",
        f"<table>{faults}</table>",
        "<h2>Sample tables</h2>",
        *(html for _, html in sorted(samples)),
    ]
    with replacing(folder / REPORT) as scratch:
        scratch.write_text("\n".join(parts), encoding="utf-8", errors="replace")
