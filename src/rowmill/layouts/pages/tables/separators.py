"""Cuts a column whose text holds several fields, where every record shows the same separator."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from rowmill.layouts.pages import Column
from rowmill.layouts.pages.columns.aligned import trimmed
from rowmill.layouts.pages.markup import Sense, has
from rowmill.layouts.pages.sample_statistics import commonest, share
from rowmill.lazy import lazy_regex
from rowmill.text.captions import MARK
from rowmill.text.excerpts import Excerpt
from rowmill.text.kinds import find, kind_of
from rowmill.text.shapes import shape_of

Cut = dict[int, list[Excerpt | None]]  # By row, one piece for each role.

_BAR = lazy_regex(r"\s?[|·•]\s|\s[|·•]\s?")
_DASH = lazy_regex(r"\s[-–—]{1,2}\s")
_JOINT = lazy_regex(r"\s[-–—]{1,2}\s|,\s|\s?[|·•]\s|\s?:\s")
_BRACKETS = lazy_regex(r"\s?[(\[]([^()\[\]]{1,60})[)\]]$")
_ENCLOSED = lazy_regex(r"\(([^()]+)\)?|\[([^\[\]]+)\]|([^()]+)\)")
_INNER_CAPTION = lazy_regex(rf"(?<!\S)(?![ap]m\b)[(\[]?[^\W\d_]{{2,20}}(?={MARK})")
_WORD_BEFORE_A_NUMBER = lazy_regex(r"(?<=, )[A-ZÀ-ÞА-Я][^\W\d_]{3,20}(?= \d)")
_FIRST_NUMBER = lazy_regex(r"(\d{1,4}(?=[.)] )|\d{5,})[.)]? (?=[^\W\da-z])")
_LAST_PRICE = lazy_regex(r"(?<=[^\W\d]|\))(\s[.… ]*)(?:[$€£]\s?\d[\d.,]*|\d[\d.,]*\s?[$€£])$")
_LEADS_TO_A_PRICE = lazy_regex(r"^\S+$|\s[a-zà-ÿ]{1,4}$")
_DATED = frozenset({"date", "datetime", "money"})
_TIME = r"\d\d?:\d\d(?: ?[ap]\.?m\.?)?"
_TIMES = lazy_regex(rf"{_TIME}(?: ?(?:[-–—]|to) ?{_TIME})?", re.I)

_FEWEST_CELLS = 3
_PATTERN_SHARE = 0.9  # Of a column's values, for brackets or a typed end to be its pattern.
_BRACKETS_REACH = 120  # Characters from the end.
_LONGEST_BARRED = 120
_BARRED_SHARE = 0.7
_MOST_BAR_COUNTS = 3
_MOST_PIECES = 10
_LONGEST_CAPTIONED = 240
_MOST_EARLIER_WORDS = 3  # Of a caption, before its last.
_LONGEST_TYPED_END = 40
_REST_READ = 120
_TOO_FEW_LETTERS = 10  # To be words of their own beside a date or a price.


def cut_columns(column: Column) -> list[Column]:
    """Cut a column into one for each field in it, or return it whole."""
    if column.is_furniture or not column.cells:
        return [column]
    column = _without_brackets(column)
    if column.repeated or len(column.cells) < _FEWEST_CELLS or column.is_constant:
        return [column]
    for cutter in (_at_bars, _at_captions, _at_a_typed_end, _at_a_first_number, _at_brackets):
        if cut := cutter(column):
            parts = _columns(column, cut)
            if cutter is _at_bars:
                return [part for one in parts for part in cut_columns(one)]
            if cutter is _at_captions:
                return [part for one in map(_without_brackets, parts) for part in _cut_once(one, _at_brackets(one))]
            return list(parts)
    return [column]


def _cut_once(column: Column, cut: Cut | None) -> list[Column]:
    return list(_columns(column, cut)) if cut else [column]


def _columns(column: Column, cut: Cut) -> Iterator[Column]:
    for at, pieces in enumerate(zip(*cut.values(), strict=True)):
        part = column.with_cells(
            {row: trimmed(piece.stripped()) for row, piece in zip(cut, pieces, strict=True) if piece}
        )
        part.whole, part.is_cell = column.whole or column, column.is_cell and at == 0
        if at:
            part.caption = part.header = None
        if part.cells:
            yield part


def _without_brackets(column: Column) -> Column:
    """Strip the brackets around all of a column's values, or the same bracketed words from the end of each."""
    if share(map(_ENCLOSED.fullmatch, column.texts)) >= _PATTERN_SHARE and not column.is_cell:
        found = {row: _ENCLOSED.fullmatch(cell.text) for row, cell in column.cells.items()}
        inner = {
            row: column.cells[row].part(*match.span(match.lastindex or 0)) for row, match in found.items() if match
        }
        return column.with_cells(column.cells | inner)
    ends = [match[0] if match else "" for match in map(_last_brackets, column.texts)]
    end, usual = commonest(ends)
    if (
        end
        and usual >= _PATTERN_SHARE
        and len(ends) >= _FEWEST_CELLS
        and not column.is_constant
        and not any(map(str.isdigit, end))
    ):
        cells = {row: cell.part(0, len(cell.text.removesuffix(end))) for row, cell in column.cells.items()}
        shorter = column.with_cells(cells)
        shorter.whole = column
        return shorter
    return column


def _last_brackets(text: str) -> re.Match[str] | None:
    return _BRACKETS.search(text, max(1, len(text) - _BRACKETS_REACH))


def _at_bars(column: Column) -> Cut | None:
    """Cut at bars and dots, as in "Ann · 3 May · 5 min". Pieces that vary much in number are a list, and stay whole."""
    counts = [len(_BAR.findall(text)) for text in column.texts if len(text) <= _LONGEST_BARRED]
    if (
        sum(map(bool, counts)) < _BARRED_SHARE * len(column.texts)
        or len(set(counts)) > _MOST_BAR_COUNTS
        or _is_title(column)
    ):
        return None
    pieces = {row: cell.between(bar.span() for bar in _BAR.finditer(cell.text)) for row, cell in column.cells.items()}
    width = max(counts) + 1
    if width > _MOST_PIECES:
        return None
    full = [own for own in pieces.values() if len(own) == width]
    shapes = [commonest(shape_of(piece.text) for piece in place)[0] for place in zip(*full, strict=True)]
    return {row: _placed(own, shapes, column.cells[row]) for row, own in pieces.items()}


def _is_title(column: Column) -> bool:
    return has(column.senses[0], Sense.TITLE) or any(
        node.tag == "a" for node in column.own_elements(column.rows[0])[:2]
    )


def _placed(pieces: list[Excerpt], shapes: list[str], cell: Excerpt) -> list[Excerpt | None]:
    """Put a cell's pieces in their columns: too few go by their shape, and too many share the last."""
    if len(pieces) > len(shapes):
        return [*pieces[: len(shapes) - 1], cell.part(cell.text.rfind(pieces[len(shapes) - 1].text))]
    placed: list[Excerpt | None] = []
    for at, piece in enumerate(pieces):
        free = shapes[len(placed) : len(shapes) - len(pieces) + at + 1]
        placed += [None] * (free.index(shape) if (shape := shape_of(piece.text)) in free else 0) + [piece]
    return placed + [None] * (len(shapes) - len(placed))


def _at_captions(column: Column) -> Cut | None:
    """Cut before each caption, as in "Replies: 7 Views: 36"."""
    if any(len(text) > _LONGEST_CAPTIONED for text in column.texts) or _is_title(column):
        return None
    counts = Counter(name for text in column.texts for name in {one[0]: 1 for one in _inner_captions(text, column)})
    names = [name for name, count in counts.items() if count > len(column.texts) / 2]
    if not names or len(names) > _MOST_PIECES:
        return None
    cut: Cut = {}
    for row, cell in column.cells.items():
        starts = {
            match[0]: _start_of(cell.text, match, column)
            for match in _inner_captions(cell.text, column)
            if match[0] in names
        }
        edges = sorted([0, *starts.values(), len(cell.text)])
        ends = dict(pairwise(edges))
        cut[row] = [
            cell.part(0, edges[1]),
            *(cell.part(starts[n], ends[starts[n]]) if n in starts else None for n in names),
        ]
    return cut if len(names) > 1 or share(pieces[0] and pieces[0].text for pieces in cut.values()) > 0.5 else None


def _inner_captions(text: str, column: Column) -> list[re.Match[str]]:
    """The words that may be captions: before a colon, or between a comma and a number, as "Size" in "New, Size 9"."""
    words = [] if column.caption or column.header else list(_WORD_BEFORE_A_NUMBER.finditer(text))
    dates = list(find("date", text)) if words else []
    undated = (word for word in words if not any(start <= word.start() < end for start, end in dates))
    return sorted([*_INNER_CAPTION.finditer(text), *undated], key=re.Match.start)


def _start_of(text: str, caption: re.Match[str], column: Column) -> int:
    """Find where a caption starts, taking in the earlier words that most cells have too."""
    start = caption.start()
    for _ in range(_MOST_EARLIER_WORDS):
        earlier = text.rfind(" ", 0, max(0, start - 1)) + 1
        words = text[earlier : caption.end()]
        is_word = text[earlier:start].strip(", ").lstrip("([").replace(".", "").replace("-", "").isalpha()
        if not is_word or share(words in other for other in column.texts) <= 0.5:
            break
        start = earlier
        if not words[0].isalpha():
            break
    return start


def _at_a_typed_end(column: Column) -> Cut | None:
    """Cut a date or price off one end, as in "Order denying the motion, 05-29-2026" or "3 May 2021 - Spring fair"."""
    if share(map(_dash_before_a_time, column.texts)) >= _PATTERN_SHARE:
        dashes = {row: _dash_before_a_time(cell.text) for row, cell in column.cells.items()}
        return {
            row: [*cell.between([at])] if (at := dashes[row]) else [cell, None] for row, cell in column.cells.items()
        }
    if not all(_JOINT.search(text) or _price_at_the_end(text) for text in column.texts[:2]) or kind_of(column.texts[0]):
        return None
    for side in (1, -1):
        if share(_typed_end(text, side) for text in column.texts) >= _PATTERN_SHARE:
            joints = {row: _typed_end(cell.text, side) for row, cell in column.cells.items()}
            return {
                row: list(cell.between([joint]))
                if (joint := joints[row])
                else [None, cell]
                if side > 0
                else [cell, None]
                for row, cell in column.cells.items()
            }
    return None


def _dash_before_a_time(text: str) -> tuple[int, int] | None:
    dash = _DASH.search(text, 0, _LONGEST_TYPED_END)
    is_joint = dash and kind_of(text[: dash.start()]) == "date" and kind_of(text[dash.end() :]) == "time"
    return dash.span() if dash and is_joint else None


def _typed_end(text: str, side: int) -> tuple[int, int] | None:
    """Find the separator between some words and the longest date or price at one end."""
    start = 0 if side > 0 else max(0, len(text) - _LONGEST_TYPED_END)
    joints = _JOINT.finditer(text, start, start + _LONGEST_TYPED_END)
    for joint in list(joints)[::-side]:
        value, rest = [text[: joint.start()], text[joint.end() :]][::side]
        if _is_typed(value) and not kind_of(rest) and not (joint[0] == ": " and side < 0):
            return joint.span() if sum(map(str.isalpha, rest[:_REST_READ])) > _TOO_FEW_LETTERS else None
    return _price_at_the_end(text) if side < 0 else None


def _is_typed(text: str) -> bool:
    return kind_of(text) in _DATED or bool(_TIMES.fullmatch(text))


def _price_at_the_end(text: str) -> tuple[int, int] | None:
    """Find the space or the leaders between a name and its price, as on a menu. "Prices from £5" is one phrase."""
    found = _LAST_PRICE.search(text, max(0, len(text) - _LONGEST_TYPED_END))
    name = text[: found.start()] if found else ""
    is_name = name[:1].isupper() and not _LEADS_TO_A_PRICE.search(name)
    return found.span(1) if found and is_name else None


def _at_a_first_number(column: Column) -> Cut | None:
    """Cut off each record's own number, as in "1. Alien" or "40712 Mill Creek"."""
    if column.caption or not all(map(_FIRST_NUMBER.match, column.texts)) or kind_of(column.texts[0]):
        return None
    found = {row: match for row, cell in column.cells.items() if (match := _FIRST_NUMBER.match(cell.text))}
    rests = {column.cells[row].text[match.end() :] for row, match in found.items()}
    if min(len({match[1] for match in found.values()}), len(rests)) < _PATTERN_SHARE * len(column.records):
        return None
    return {
        row: [cell.part(*found[row].span(1)), cell.part(found[row].end())] if row in found else [None, cell]
        for row, cell in column.cells.items()
    }


def _at_brackets(column: Column) -> Cut | None:
    """Cut off a value in brackets, as in "Alien (1979)", where nearly every cell ends with one that has a number."""
    found = map(_last_brackets, column.texts)
    is_named = column.is_cell or (column.caption and not column.whole)
    if is_named or share(match and any(map(str.isdigit, match[1])) for match in found) < _PATTERN_SHARE:
        return None
    ends = {row: _last_brackets(cell.text) for row, cell in column.cells.items()}
    return {
        row: [cell.part(0, end.start()), cell.part(*end.span(1))] if (end := ends[row]) else [cell, None]
        for row, cell in column.cells.items()
    }
