"""Pages of records as they look when copied, labelled by the table that their markup gives."""

import pickle
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from pathlib import Path

from rowmill import Page, RowmillError
from rowmill.discover import page_drafts
from rowmill.documents.roles.kinds import LineRole
from rowmill.finish.draft import Draft, Role
from rowmill.page import Node
from rowmill.sources.lines import SourceLine
from rowmill.text.excerpts import Excerpt
from training.documents.blocks import LabelledLine
from training.documents.flattening import flattened
from training.documents.labelling import Placed, label
from training.documents.natural import as_copied
from training.documents.pages import web_pages

_FEWEST_RECORDS = 5
_LEAST_SHARE = 0.22  # Of the page's text. A smaller table is likely to be a list of related pages.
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


def _labelled(page: Page) -> list[LabelledLine] | None:
    draft = page_drafts(page)[0]
    fields = [field for field in draft.fields if field.role in (Role.TEXT, Role.HEADING) and not field.spare]
    size = sum(len(text) for field in fields for text in set(field.texts))
    if len(draft) < _FEWEST_RECORDS or len(fields) < 2 or size < _LEAST_SHARE * len(page.text):
        return None
    flat = flattened(page)[:_MOST_LINES]
    starts = [line.start for line in flat]
    placed = defaultdict(list)
    for column, field in enumerate(fields):
        for row, cell in enumerate(field.cells):
            if cell and not (field.role == Role.HEADING and row and cell == field.cells[row - 1]):
                for offset in _offsets(cell, draft, page):
                    if offset < flat[-1].start + len(flat[-1].text):
                        at = bisect_right(starts, offset) - 1
                        placed[at].append(Placed(offset - starts[at], row, column))
    if any(len({piece.row for piece in pieces}) > 1 for pieces in placed.values()):
        return None
    lines = [LabelledLine(SourceLine(Excerpt(b.text, ())), b.gap, LineRole.ASIDE) for b in as_copied(flat)]
    label(lines, placed, [at for at, field in enumerate(fields) if field.role == Role.HEADING])
    _slot_junk(lines[min(placed, default=0) : max(placed, default=0)])
    return lines if sum(line.role == LineRole.START for line in lines) >= _FEWEST_RECORDS else None


def _offsets(cell: Excerpt, draft: Draft, page: Page) -> list[int]:
    """Where in the page's text each of the cell's words stands."""
    offsets = []
    for at, length, place, _ in cell.pieces:
        node = place if isinstance(place, Node) else place[0]
        first = node.start
        for word in cell.text[at : at + length].split():
            if (found := page.root.tree.text.find(word, first, node.end)) >= 0:
                offsets += range(found, found + len(word))
                first = found + len(word)
    return offsets


def _slot_junk(lines: list[LabelledLine]) -> None:
    """Buttons with the same words are of one slot."""
    texts = [re.sub(r"\d+", "0", line.line.text) for line in lines]
    numbers = {text: at for at, (text, count) in enumerate(Counter(texts).most_common(40)) if count > 2}
    for line, text in zip(lines, texts, strict=True):
        if line.role == LineRole.ASIDE and text in numbers:
            line.slot = _JUNK_SLOTS + numbers[text]
