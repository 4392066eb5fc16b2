"""Joins the labels, which hold no source text, to the pages that they describe."""

import hashlib
import json
import lzma
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from training.quick import IS_QUICK
from training.real_lists.flattening import html_list, markdown_list, parse, tidy

LABELS = Path(__file__).with_name("labels.jsonl")

Spans = list[list[list[int] | None]]


@dataclass(frozen=True)
class RealList:
    """A labelled list. `spans` holds, for each line and column, `[start, end]` or None.

    Only unseen lists have `bare_spans`, which leave connectives and captions out, and `other_names` for each column.
    """

    id: str
    url: str
    language: str
    title: str
    heading: str
    lines: list[str]
    spans: Spans
    names: list[str]
    bare_spans: Spans | None = None
    other_names: list[list[str]] | None = None

    def rows(self, *, bare: bool = False) -> list[list[str]]:
        """The text of the cells, with "" for an empty one."""
        spans = self.bare_spans if bare and self.bare_spans else self.spans
        return [
            [line[span[0] : span[1]] if span else "" for span in row]
            for line, row in zip(self.lines, spans, strict=True)
        ]


def load(data: Path, part: Literal["train", "unseen"] = "train", labels: Path = LABELS) -> list[RealList]:
    """The lists of one part, rebuilt from `data/pages`. Raises ValueError if a page is not the one labelled."""
    files: dict[str, dict[int, list[dict[str, Any]]]] = defaultdict(lambda: defaultdict(list))
    for label in _read(labels):
        if label["part"] == part:
            files[label["file"]][label["page"]].append(label)
    lists: list[RealList] = []
    for file, wanted in files.items():
        with lzma.open(data / "pages" / f"{file}.jsonl.xz") as pages:
            for number, page in enumerate(pages):
                if number in wanted:
                    lists += _rebuild(json.loads(page), wanted.pop(number))
        if wanted and not IS_QUICK:  # A trial has only the first pages.
            raise ValueError(f"{file} has no page {min(wanted)}")
    return lists


def unseen_sites(labels: Path = LABELS) -> set[str]:
    """What other training must leave out: hosts without "www.", Wikipedia addresses and Markdown paths."""
    return {label["site"] for label in _read(labels) if label["part"] == "unseen"}


def fingerprint(lines: list[str]) -> str:
    """A short hash that shows whether the offsets still point into the same text."""
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:8]


def _read(labels: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in labels.read_text(encoding="utf-8").splitlines()]


def _rebuild(page: dict[str, Any], labels: list[dict[str, Any]]) -> Iterator[RealList]:
    tree = parse(page["html"]) if "html" in page else None
    if tree is None:
        url, title = f"{page['source']}/{page['path']}", page["path"]
    else:
        title_tag = tree.css_first("title")
        url, title = page.get("url") or "", page.get("title") or tidy(title_tag.text() if title_tag else "")
    for label in labels:
        name = f"{label['file']}:{label['page']}:{label['list']}:{label['lines'][0]}"
        tag, number = label["list"].split(":")
        try:
            heading, found = (
                markdown_list(page["text"], int(number)) if tree is None else html_list(tree, tag, int(number))
            )
            lines = [found[index] for index in label["lines"]]
        except IndexError:
            raise ValueError(f"{name} is not on its page") from None
        if fingerprint(lines) != label["hash"]:
            raise ValueError(f"{name} is not the text that was labelled")
        yield RealList(
            id=name,
            url=url,
            language=label["language"],
            title=title,
            heading=heading,
            lines=lines,
            spans=label["spans"],
            names=label["names"],
            bare_spans=label.get("bare_spans"),
            other_names=label.get("other_names"),
        )
