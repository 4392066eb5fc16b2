"""The tables of the ICDAR 2013 competition (Göbel, Hassan, Oro and Orsi), as tabula-java's tests hold them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import pypdfium2

from rowmill.text.tokens import letters

HELD_OUT_ONE_IN = 3
FOUND_IN_TEXT = 0.8

Rows = Sequence[Sequence[str | None]]


class Report(NamedTuple):
    path: Path
    tables: list[list[list[str]]]  # The filled cells of each row, without header and totals.
    is_held_out: bool


def reports(folder: Path) -> Iterator[Report]:
    """A few labels in that copy are of another document than their PDF, and are left out."""
    for labels in sorted(folder.rglob("*-str.xml")):
        path = labels.with_name(labels.name.replace("-str.xml", ".pdf"))
        if path.exists():
            text = letters("".join(page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(path)))
            tables = [_records(table) for table in ElementTree.parse(labels).iter("table")]
            found = [letters(cell) in text for rows in tables for row in rows for cell in row]
            if found and sum(found) > FOUND_IN_TEXT * len(found):
                yield Report(path, tables, int(path.name[3:6]) % HELD_OUT_ONE_IN == 0)


def neighbours_f1(rows: Rows, gold: Rows) -> float:
    """F1 over the pairs of filled cells that stand side by side in a row."""
    ours, theirs = (
        Counter(pair for row in table for pair in pairwise(filter(None, (letters(cell or "") for cell in row))))
        for table in (rows, gold)
    )
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total() or 1)


def _records(table: ElementTree.Element) -> list[list[str]]:
    """The labels do not say which rows are the header: it is taken to end at the first full row of numbers."""
    cells = {
        tuple(
            int(cell.get(f"start-{side}", 0)) + int(region.get(f"{side}-increment", 0)) for side in ("row", "col")
        ): text
        for region in table.iter("region")
        for cell in region.iter("cell")
        if letters(text := cell.findtext("content") or "")
    }
    by_row: dict[int, list[str]] = {}
    for (row, _), text in sorted(cells.items()):
        by_row.setdefault(row, []).append(text)
    rows = list(by_row.values())
    widest = max(map(len, rows), default=0)
    numeric = (
        at
        for at, row in enumerate(rows)
        if at and len(row) >= 0.8 * widest and 2 * sum(any(map(str.isdigit, cell)) for cell in row[1:]) >= len(row)
    )
    return [row for row in rows[next(numeric, 1) :] if not re.match("total", row[0], re.I)]
