"""The fields of a draft as a tree of cuts, and which record each example shows."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from heapq import nlargest

from rowmill.finish.draft import Draft, DraftField
from rowmill.text.tokens import fold, letters, words

Example = Sequence[str | None]

_COMPARED_CHARACTERS = 200
_RECORDS_COMPARED = 5


def lineage(field: DraftField) -> Iterator[DraftField]:
    """The field, what it was cut out of, and so on."""
    own: DraftField | None = field
    while own is not None and len(own.cells) == len(field.cells):
        yield own
        own = own.whole


def root_of(field: DraftField) -> DraftField:
    return list(lineage(field))[-1]


def roots_of(draft: Draft) -> list[DraftField]:
    return list({id(root): root for root in map(root_of, draft.fields)}.values())


def key_of(text: str | None) -> str:
    """What two spellings of a value share: its letters and digits, or if it has none, its marks."""
    return letters(text or "") or fold(text or "")


def key_at(field: DraftField, row: int) -> str:
    return key_of(cell.text) if (cell := field.cells[row]) else ""


def rows_shown(draft: Draft, examples: Sequence[Example]) -> list[int]:
    """For each example, the record that holds most of it. Of equals, the one with most of its values as whole cells."""
    roots = roots_of(draft)
    records = ["".join(key_at(root, row) for root in roots) for row in range(len(draft))]
    rows: list[int] = []
    for example in examples:
        keys = [key for key in map(key_of, example) if key]
        held = [sum(min(len(key), 12) + 2 for key in keys if key in record) for record in records]
        most = max(held)
        equals = [row for row, amount in enumerate(held) if amount == most][:50]
        cells = {row: {key_at(field, row) for field in draft.fields} for row in equals}
        rows.append(max(equals, key=lambda row: (sum(key in cells[row] for key in keys), row not in rows, -row)))
    return rows


def nearest_text(value: str, texts: Sequence[str]) -> str:
    wanted = set(words(fold(value)))
    stems = {word[:3] for word in wanted}

    def shared(text: str) -> int:
        own = set(words(fold(text)))
        return 2 * len(wanted & own) + len(stems & {word[:3] for word in own})

    def likeness(text: str) -> float:
        return SequenceMatcher(None, fold(value)[:_COMPARED_CHARACTERS], fold(text)[:_COMPARED_CHARACTERS]).ratio()

    return max(nlargest(_RECORDS_COMPARED, texts, key=shared), key=likeness, default="").strip()[:_COMPARED_CHARACTERS]
