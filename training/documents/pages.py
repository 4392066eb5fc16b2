"""The pages to learn from, flattened once and kept in the work folder."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from benchmarks.common import Case, iter_jsonl, wikipedia_pages
from rowmill import Page, RowmillError
from training.documents.flattening import FlatLine, flattened
from training.held_out import DEV_ARTICLES

_MOST_LINES = 2_500
_WIKIPEDIA_PAGES = 900


@dataclass
class FlatPage:
    url: str
    lines: list[FlatLine]
    from_wikipedia: bool


def web_pages(data: Path) -> Iterator[Case]:
    return chain.from_iterable(map(iter_jsonl, sorted((data / "pages").glob("web-*.jsonl.xz"))))


def flat_pages(data: Path, work: Path) -> list[FlatPage]:
    kept = work / "flat.pickle"
    if not kept.exists():
        articles = (case for case in wikipedia_pages(data, _WIKIPEDIA_PAGES) if case["title"] not in DEV_ARTICLES)
        pages = []
        for case in chain(islice(web_pages(data), 0, None, 2), articles):
            try:
                lines = flattened(Page.from_html(case["html"]))
            except RowmillError:
                continue
            pages.append(FlatPage(case["url"], lines[:_MOST_LINES], "host" not in case))
        kept.write_bytes(pickle.dumps(pages))
    return pickle.loads(kept.read_bytes())
