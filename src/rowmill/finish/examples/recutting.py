"""A field cut again, where the examples show values inside its cells."""

from collections.abc import Mapping, Sequence
from itertools import islice, pairwise, product

from rowmill.errors import ExampleError
from rowmill.finish.draft import DraftField
from rowmill.finish.examples.sources import Shown
from rowmill.finish.splitting import split_field
from rowmill.text.finding import Haystack
from rowmill.text.tokens import WORD, Span

_MOST_PLACINGS = 500


def recut(field: DraftField, columns: Mapping[int, Shown]) -> tuple[dict[int, DraftField], list[DraftField]]:
    """A field for each of the columns, and those that hold the words that the examples leave out."""
    rows = dict.fromkeys(row for shown in columns.values() for row, _ in shown if field.cells[row])
    texts = {row: cell.text for row in rows if (cell := field.cells[row])}
    placed = {row: _placed(texts[row], {at: dict(shown)[row] for at, shown in columns.items()}) for row in rows}
    order = _order(list(placed.values()))
    pieces = [
        _pieces(texts[row], [spans.get(at) for at in order])
        for row, spans in placed.items()
        if spans and sorted(spans, key=spans.__getitem__) == [at for at in order if at in spans]
    ]
    used = [place for place in range(2 * len(order) + 1) if place % 2 or any(own[place] for own in pieces)]
    examples = [[own[place] for place in used] for own in pieces if any(WORD.search(text or "") for text in own)]
    try:
        parts = split_field(field, examples=examples) if examples and len(used) > 1 else [field]
    except ExampleError:
        parts = split_field(field, examples=examples[:1])
    found = {order[place // 2]: part for place, part in zip(used, parts, strict=False) if place % 2}
    return found, [part for place, part in zip(used, parts, strict=False) if not place % 2]


def _placed(text: str, values: Mapping[int, str | None]) -> dict[int, Span]:
    """Each value's span. They do not overlap, and keep their own order where they can."""
    haystack = Haystack(text)
    found = {at: spans[:6] for at, value in values.items() if value and (spans := haystack.find(value))}

    def cost(spans: Sequence[Span]) -> tuple[int, int, int]:
        ordered = sorted(spans)
        overlaps = sum(one[1] > other[0] for one, other in pairwise(ordered))
        inside = sum(text[start - 1 : start].isalnum() or text[end : end + 1].isalnum() for start, end in spans)
        return overlaps, inside, sum(one > other for one, other in pairwise(spans))

    best = min(islice(product(*found.values()), _MOST_PLACINGS), key=cost)
    placed: dict[int, Span] = {}
    for at, span in sorted(zip(found, best, strict=True), key=lambda pair: pair[1][0] - pair[1][1]):
        if all(span[1] <= other[0] or other[1] <= span[0] for other in placed.values()):
            placed[at] = span
    return placed


def _order(placings: Sequence[Mapping[int, Span]]) -> list[int]:
    """The columns in the order of the text, as the fullest examples have it."""
    order: list[int] = []
    for spans in sorted(placings, key=len, reverse=True):
        place = 0
        for at in sorted(spans, key=spans.__getitem__):
            if at not in order:
                order.insert(place, at)
            place = order.index(at) + 1
    return order


def _pieces(text: str, spans: Sequence[Span | None]) -> list[str | None]:
    """The words before each span and the span's text, in turn, and the words after the last."""
    pieces: list[str | None] = []
    floor = 0
    for span in [*spans, (len(text), len(text))]:
        between = list(WORD.finditer(text, floor, span[0])) if span else []
        pieces += [text[between[0].start() : between[-1].end()] if between else None, span and text[slice(*span)]]
        floor = span[1] if span else floor
    return pieces[:-1]
