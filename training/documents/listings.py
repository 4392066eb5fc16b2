"""Pages of records as they look when copied, labelled by the table that their markup gives."""

import pickle
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from random import Random

from rowmill import Page, RowmillError
from rowmill.finish.draft import Role
from rowmill.layouts.lines.roles.kinds import LineRole
from rowmill.layouts.pages.tables.page_drafts import page_drafts
from rowmill.page import Node
from rowmill.sources.lines import SourceLine
from rowmill.text.excerpts import Excerpt
from training.documents.blocks import LabelledLine
from training.documents.flattening import flattened
from training.documents.labelling import Placed, label
from training.documents.natural import as_copied
from training.documents.pages import web_pages

_FEWEST_RECORDS = 5
_LEAST_SHARE = 0.15  # Of the page's text. A smaller table is likely to be a list of related pages.
_LEAST_SCORE = 0.6
_MOST_LINES = 1_200
_JUNK_SLOTS = 500


def listings(data: Path, work: Path) -> list[tuple[str, list[LabelledLine]]]:
    """Each page's host, and its lines."""
    kept = work / "listings.pickle"
    if not kept.exists():
        found = []
        for case in web_pages(data):
            try:
                if case["kind"] != "article" and (lines := _labelled(Page.from_html(case["html"], url=case["url"]))):
                    found.append((case["host"], lines))
            except RowmillError:
                continue
        kept.write_bytes(pickle.dumps(found))
    return pickle.loads(kept.read_bytes())


def varied(lines: list[LabelledLine], other: list[LabelledLine], rng: Random) -> list[LabelledLine]:
    """Some of a page's records, perhaps without one of their lines or spaced otherwise, among another page's menus."""
    starts = [at for at, line in enumerate(lines) if line.role == LineRole.START]
    (begin, end), (top, bottom) = _body(lines), _body(other)
    most = max(_FEWEST_RECORDS, rng.randint(60, 300) * len(starts) // (end - starts[0]))
    first = rng.randint(0, max(0, len(starts) - most))
    body = lines[begin:end]
    if len(starts) > most:
        body = lines[starts[first] : starts[first + most - 1]] + lines[starts[-1] : end]
    if other is not lines:
        slots = sorted({line.slot for line in body} - {line.slot for line in body if line.role == LineRole.START})
        left_out = rng.choice(slots) if slots and rng.random() < 0.5 else None
        body = [line for line in body if line.slot != left_out]
    menus = rng.choice((30, 60, 200))
    whole = [*other[max(0, top - menus) : top], *body, *other[bottom : bottom + menus]]
    return [replace(line, gap=0) for line in whole] if rng.random() < 0.15 else whole


def _body(lines: list[LabelledLine]) -> tuple[int, int]:
    content = [at for at, line in enumerate(lines) if line.role != LineRole.ASIDE]
    return content[0], content[-1] + 1


def _labelled(page: Page) -> list[LabelledLine] | None:
    draft = page_drafts(page)[0]
    fields = [field for field in draft.fields if field.role in (Role.TEXT, Role.HEADING) and not field.spare]
    size = sum(len(text) for field in fields for text in set(field.texts))
    if (
        draft.score < _LEAST_SCORE
        or len(draft) < _FEWEST_RECORDS
        or len(fields) < 2
        or size < _LEAST_SHARE * len(page.text)
    ):
        return None
    flat = flattened(page)[:_MOST_LINES]
    starts = [line.start for line in flat]
    placed = defaultdict(list)
    for column, field in enumerate(fields):
        for row, cell in enumerate(field.cells):
            if cell and not (field.role == Role.HEADING and row and cell == field.cells[row - 1]):
                for offset in _offsets(cell):
                    if offset < flat[-1].start + len(flat[-1].text):
                        at = bisect_right(starts, offset) - 1
                        placed[at].append(Placed(offset - starts[at], row, column))
    if any(len({piece.row for piece in pieces}) > 1 for pieces in placed.values()):
        return None
    lines = [LabelledLine(SourceLine(Excerpt(b.text, ())), b.gap, LineRole.ASIDE) for b in as_copied(flat)]
    rows = [min(piece.row for piece in pieces) for _, pieces in sorted(placed.items())]
    if rows != sorted(rows):
        return None
    label(lines, placed, [at for at, field in enumerate(fields) if field.role == Role.HEADING])
    _slot_junk(lines[min(placed, default=0) : max(placed, default=0)])
    return lines if sum(line.role == LineRole.START for line in lines) >= _FEWEST_RECORDS else None


def _offsets(cell: Excerpt) -> list[int]:
    """Where in the page's text each of the cell's characters stands."""
    return [
        offset
        for _, length, place, start in cell.pieces
        if isinstance(place, Node)  # Otherwise it is an attribute's value.
        for offset in range(start, start + length)
    ]


def _slot_junk(lines: list[LabelledLine]) -> None:
    """Buttons with the same words are of one slot."""
    texts = [re.sub(r"\d+", "0", line.line.text) for line in lines]
    numbers = {text: at for at, (text, count) in enumerate(Counter(texts).most_common(40)) if count > 2}
    for line, text in zip(lines, texts, strict=True):
        if line.role == LineRole.ASIDE and text in numbers:
            line.slot = _JUNK_SLOTS + numbers[text]
