"""Turn a label and its document into a case in the format of the dev sets."""

import hashlib
import re
from collections.abc import Sequence
from typing import Any

Span = Sequence[int]
COPIED_FIELDS = ("id", "suffix", "language", "kind", "header", "names", "joins", "optional", "heading_columns", "spans")
BROKEN_WORD = re.compile(r"-[ \t]*\n\s*")


def digest(text: str) -> str:
    """A short hash, which shows that offsets still point into the text they were made for."""
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def cell(text: str, spans: Sequence[Span]) -> str | None:
    """Pieces are joined with a space, unless only marks or a line-end hyphen lie between them."""
    parts = []
    for index, (start, end) in enumerate(spans):
        if index:
            gap = text[spans[index - 1][1] : start]
            touching = gap and (not re.search(r"\s", gap) or BROKEN_WORD.fullmatch(gap))
            parts.append("" if touching else " ")
        parts.append(text[start:end])
    return " ".join("".join(parts).split()) or None


def make_case(label: dict[str, Any], document: str) -> dict[str, Any] | None:
    """Cut the label's window of lines from `document` and read its rows. None if that is not the text labelled."""
    first, end = label["lines"]
    text = "\n".join(document.replace("\r\n", "\n").split("\n")[first:end])
    if digest(text) != label["hash"]:
        return None
    source = label["source"]
    return {
        **{field: label[field] for field in COPIED_FIELDS},
        "source": source.get("repository") or source.get("package") or source["url"],
        "labels": "model-labelled",
        "text": text,
        "rows": [[cell(text, spans) for spans in row] for row in label["spans"]],
    }
