"""Names for the columns of real listing pages, model-labelled. A column is known by hashes of some of its values."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from zlib import crc32

from rowmill.errors import RowmillError
from rowmill.finish.draft import Draft, Role
from rowmill.finish.finishing import tidied
from rowmill.layouts.pages.tables.page_drafts import page_drafts
from rowmill.page import Page
from rowmill.text.captions import caption_of
from rowmill.text.tokens import letters
from training.meaning.labelled import LabelledDraft, detached
from training.meaning.sources import stored

LABELS = Path(__file__).with_name("listing_labels.jsonl")
_LEAST_SHARE = 0.5
_CONNECTIVE = re.compile(r"(?:by|on|von|par|por)\s", re.I)


def marks_of(texts: Iterable[str]) -> list[str]:
    """Short hashes of the values, the same with or without a caption."""
    bare = (text[caption.end :] if (caption := caption_of(text)) else text for text in texts)
    keys = (letters(text[match.end() :] if (match := _CONNECTIVE.match(text)) else text)[:40] for text in bare)
    return list(dict.fromkeys(f"{crc32(key.encode()) & 0xFFFFF:x}" for key in keys if key))


def labels() -> dict[int, list[tuple[str, list[str]]]]:
    """For the number of each page in `pages/web-*`, its columns' names and marks."""
    entries = map(json.loads, LABELS.read_text("utf-8").splitlines())
    return {entry["page"]: [(name, marks.split()) for name, marks in entry["columns"]] for entry in entries}


def named(draft: Draft, columns: list[tuple[str, list[str]]]) -> list[str]:
    """Each field's label: that of the column whose marks it has most of."""
    marks = [set(marks_of(field.texts[:12])) for field in draft.fields]
    shares = [
        (len(own.intersection(theirs)) / len(theirs), -abs(at / len(marks) - n / len(columns)), at, n)
        for at, own in enumerate(marks)
        for n, (_, theirs) in enumerate(columns)
    ]
    names = [{Role.LINK: "link", Role.IMAGE: "image"}.get(field.role, "") for field in draft.fields]
    used = set()
    for share, _, at, n in sorted(shares, reverse=True):
        if share >= _LEAST_SHARE and not names[at] and n not in used:
            names[at] = columns[n][0]
            used.add(n)
    return names


def labelled_listings(data: Path) -> Iterator[tuple[int, LabelledDraft]]:
    known = labels()
    for number, page in enumerate(stored(data, "pages/web-*")):
        if number in known:
            try:
                draft = detached(tidied(page_drafts(Page(page["html"], page["url"]))[0]))
            except RowmillError:
                continue
            if len(set(names := named(draft, known[number])) - {"", "link", "image"}) > 1:
                yield number, LabelledDraft(draft, names)
