"""The fields of a draft as a tree of cuts, and which record each example shows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from heapq import nlargest

from rowmill.finish.draft import Draft, DraftField, Role
from rowmill.lazy import lazy_regex
from rowmill.text.tokens import fold, letters, words

Example = Sequence[str | None]

_RUN = lazy_regex(r"\d+|[^\W\d]+")
_COMPARED_CHARACTERS = 200
_RECORDS_COMPARED = 5
_RECORDS_LOOKED_INTO = 80
_TELLING_LENGTH = 12  # A longer value says no more of which record it is in.
_IN_PART = 0.85  # What a value counts for if its words are in the record, but it is no cell.
_OF_A_HEADING = 0.3
_HELD, _AS_WELL = 0.5, 0.1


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


def rows_shown(draft: Draft, examples: Sequence[Example]) -> list[int | None]:
    """For each example, the record that holds most of it, or None if none holds much. No record is two examples'."""
    roots = roots_of(draft)
    records = [key_of(" ".join(filter(None, row))) for row in zip(*(root.values for root in roots), strict=True)]
    found: dict[tuple[str | None, ...], int | None] = {}
    likeliest = {tuple(example): _likeliest(draft, example, records) for example in examples}
    for example, rivals in sorted(likeliest.items(), key=lambda pair: -pair[1][0][0]):
        free = (
            row for share, row in rivals if share >= max(_HELD, rivals[0][0] - _AS_WELL) and row not in found.values()
        )
        found[example] = next(free, None)
    return [found[tuple(example)] for example in examples]


def _likeliest(draft: Draft, example: Example, records: Sequence[str]) -> list[tuple[float, int]]:
    """The records that may be the example's, best first, each with the share of it that it holds."""
    values = [value for value in example if value]
    weights = [min(len(key_of(value)), _TELLING_LENGTH) + 2.0 for value in values]
    keys = list(map(key_of, values))
    heads = [key[:_TELLING_LENGTH] for key in keys]
    held = [sum(weight for weight, head in zip(weights, heads, strict=True) if head in record) for record in records]
    roots = roots_of(draft)

    def share(row: int) -> float:
        """A heading tells like records apart, but is no sign that the record itself is there."""
        cells, above = (
            Counter(key_at(own, row) for own in draft.fields if (own.role is Role.HEADING) == kind)
            for kind in (False, True)
        )
        free = Counter(word for field in roots if (cell := field.cells[row]) for word in _RUN.findall(fold(cell.text)))
        total = whole = 0.0
        for value, key, weight in zip(values, keys, weights, strict=True):
            parts = Counter(_RUN.findall(fold(value)))
            partly = (parts & free).total() / (parts.total() or 1) or (key in records[row] and not key.isdecimal()) / 2
            weight *= _OF_A_HEADING if above[key] and not cells[key] else 1
            total, whole = total + weight * (1 if cells[key] > 0 or above[key] else _IN_PART * partly), whole + weight
            cells[key] -= 1
            free -= parts
        return total / whole

    rows = nlargest(_RECORDS_LOOKED_INTO, range(len(records)), key=held.__getitem__)
    return sorted(((share(row), row) for row in rows), key=lambda pair: (-pair[0], pair[1]))


def nearest_text(value: str, texts: Sequence[str]) -> str:
    wanted = set(words(fold(value)))
    stems = {word[:3] for word in wanted}

    def shared(text: str) -> int:
        own = set(words(fold(text)))
        return 2 * len(wanted & own) + len(stems & {word[:3] for word in own})

    def likeness(text: str) -> float:
        return SequenceMatcher(None, fold(value)[:_COMPARED_CHARACTERS], fold(text)[:_COMPARED_CHARACTERS]).ratio()

    return max(nlargest(_RECORDS_COMPARED, texts, key=shared), key=likeness, default="").strip()[:_COMPARED_CHARACTERS]
