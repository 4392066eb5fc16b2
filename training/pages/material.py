"""The public pages, and the model-labelled regions and columns of some of them.

A label names its page by a digest of the HTML, and its records and cells by offsets in the page's visible text.
"""

import base64
import json
import lzma
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

from benchmarks.common import iter_jsonl
from rowmill import Page

HERE = Path(__file__).parent


def digest(html):
    return sha256(html.encode(errors="replace")).hexdigest()[:12]


def pages(data: Path) -> Iterator[dict]:
    for path in sorted([*data.glob("pages/web-*.jsonl.xz"), data / "pages/wikipedia.jsonl.xz"]):
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            for line in lines:
                case = json.loads(line)
                yield {**case, "id": digest(case["html"])}


def source_pages(sources: Path) -> Iterator[dict]:
    """The labelled pages that are in no collection, each from the file that its label points to."""
    for name, label in labels("regions").items():
        if source := label.get("source"):
            html = Page.from_html((sources / source["repository"] / source["path"]).read_bytes()).html
            if digest(html) != name:
                raise ValueError(f"the page is not the one that was labelled; see {source}")
            yield {"id": name, "html": html, "url": None, "host": source["repository"]}


def whole_pages(whole_files: Path) -> Iterator[dict]:
    """The pages whose whole table is labelled, and that are not kept unseen."""
    for case in iter_jsonl(whole_files / "train" / "whole-pages.jsonl.xz"):
        html = Page.from_html(base64.b64decode(case["base64"])).html
        yield {**case, "html": html, "url": None, "host": case["source"].partition(":")[0]}


def page_of(case):
    return Page.from_html(case["html"], url=case["url"] or None)


def labels(name):
    """By page."""
    return {label["page"]: label for label in map(json.loads, (HERE / f"{name}.jsonl").read_text().splitlines())}


def site_of(case):
    return case.get("host") or case["url"] or case["id"]


def spans(edges):
    return list(zip(edges[::2], edges[1::2], strict=True))
