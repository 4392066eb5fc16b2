"""The top of a grid: the rows of its header, the names in them, and where its body starts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from rowmill.documents.tables.grid import CellGrid, Form, GridRow, own_cells
from rowmill.documents.tables.habits import is_numeric
from rowmill.documents.tables.header_model import ROWS_LOOKED_AT, header_chance
from rowmill.text.excerpts import Excerpt
from rowmill.text.kinds import kind_of
from rowmill.text.tokens import WORD, collapse

_MOST_ROWS_ABOVE = 25
_MOST_HEADER_ROWS = 6
_LONGEST_NAME = 60
_FEWEST_NUMBERS = 3  # That make a column one of numbers.
# What a rule under a row, bold type, or its being in a sheet or a PDF adds to the model's odds that it is the header.
_RULED_ODDS, _BOLD_ODDS, _TYPESET_ODDS = 200.0, 20.0, 6.0
_SURE = 0.9
_SURE_OF_ANOTHER = 0.97
_COLUMN_NUMBER = re.compile(r"[(\[]?(\d{1,2}|[A-Za-z])[)\]=]?")
_BROKEN_WORD = re.compile(r"(?<=[^\W\d_]{2})-\s+(?=[a-zà-ÿ])")


@dataclass
class Head:
    """`rows[first:stop]` are the header, and what is above them is a title. With no header, the two are equal."""

    first: int
    stop: int
    chance: float  # That there is a header.
    names: list[str | None] = field(default_factory=list)


def find_head(grid: CellGrid, header: bool | None = None) -> Head:
    """`header` overrules the guess whether there is one."""
    rows = grid.rows[: _MOST_ROWS_ABOVE + 3 * ROWS_LOOKED_AT]
    counts = [count for row in rows if (count := _span(row)) > 1] or [1]
    enough = max(min(2, grid.width), median(counts) * 0.6)
    full = [at for at, row in enumerate(rows) if _span(row) >= enough and len(row.filled) >= min(2, grid.width)]
    if not full or header is False or (grid.form is Form.CONTENTS and not header):
        return Head(0, 0, 0.0)
    main = full[0]
    chance = _chance(grid, rows, main)
    for later in full[1:4]:  # What looked like a row may be a note above the header, such as "Date: | 3 May".
        is_apart = rows[later].gap or rows[later].ruled or not rows[later - 1].cells
        is_wider = _span(rows[later]) > max(_span(rows[at]) for at in full if at < later)
        if is_wider and (is_apart or chance < 0.5) and (other := _chance(grid, rows, later)) > _SURE:
            main, chance = later, other
            break
    if between := _between_rules(grid, rows, main):
        return Head(*between, _SURE + (1 - _SURE) / 2, _names(rows[slice(*between)]))
    first, stop = main, main + 1
    while stop < len(rows) - 1 and stop - main < _MOST_HEADER_ROWS and _goes_on(grid, rows, main, stop):
        stop += 1
    while first and stop - first <= _MOST_HEADER_ROWS and _is_upper(grid, rows[first - 1], rows[first]):
        first -= 1
    if first < main and _holds_values(rows[main]):  # Each line of the header may name only some of the columns.
        alone = header_chance(_names(rows[first:main]), _below(rows, main - 1))
        stop, chance = (main, alone) if alone > max(chance, 0.5) else (stop, chance)
    names = _names(rows[first:stop])
    if stop - first > 1:
        has_groups = any(len(row.filled) < _span(row) for row in rows[first : stop - 1])
        has_groups = has_groups or (first < main and not rows[first].cells[0])
        whole = header_chance(names, _below(rows, stop - 1))
        chance = max(chance, _with_odds(whole, _BOLD_ODDS if has_groups else 1.0), _chance(grid, rows, stop - 1))
    if chance < 0.5 and not header:
        return Head(0, 0, chance)
    if stop < len(rows) - 1 and _numbers_columns(rows[stop]):
        stop += 1 + (stop + 3 < len(rows) and not any(rows[stop + 1].cells[:1]) and rows[stop + 2].ruled)
    return Head(first, stop, 1.0 if header else chance, names)


def _between_rules(grid: CellGrid, rows: Sequence[GridRow], main: int) -> tuple[int, int] | None:
    """The rows between the first two rules, if they are the header and what is above them is only a title."""
    rules = [at for at, row in enumerate(rows[: main + 2 * _MOST_HEADER_ROWS]) if row.ruled and at > main]
    if len(rules) < 2 or not 1 < rules[1] - rules[0] <= _MOST_HEADER_ROWS or not rows[rules[0] - 1].cells[:1]:
        return None
    own = rows[rules[0] : rules[1]]
    if not rows[rules[0] - 1].cells[0] or any(_holds_values(row) or not row.cells for row in own):
        return None
    below = _below(rows, rules[1] - 1)
    return (rules[0], rules[1]) if header_chance(_names(own), below) > _SURE and _holds_values(rows[rules[1]]) else None


def _holds_values(row: GridRow) -> bool:
    kinds = [kind_of(cell.text) for cell in own_cells(row)]
    return 3 * sum(kind not in (None, "year", "period") for kind in kinds) >= max(len(kinds), 1)


def renames_header(texts: Sequence[str | None], names: Sequence[str | None]) -> bool:
    """Whether a row repeats a header with another first name, which is then the heading of its section."""
    return bool(texts and texts[0]) and texts[1:] == names[1:] and texts[0] != names[0] and any(names[1:])


def looks_like_header(grid: CellGrid, at: int) -> bool:
    """Whether a row in the middle of a grid surely starts another table."""
    chance, above = _chance(grid, grid.rows, at), [row.texts for row in grid.rows[max(0, at - 8) : at][1:] if row.cells]
    is_unlike = not _holds_values(grid.rows[at]) and header_chance(grid.rows[at].texts, above) > 0.5
    return chance > (0.5 if is_unlike else _SURE_OF_ANOTHER)


def _span(row: GridRow) -> int:
    return sum(cell is not None for cell in row.cells)


def _below(rows: Sequence[GridRow], at: int) -> list[list[str | None]]:
    later = [row for row in rows[at + 1 : at + 1 + 3 * ROWS_LOOKED_AT] if row.cells and not _repeats(row, rows[at])]
    return [row.texts for row in [row for row in later if len(row.filled) > 1] or later]


def _repeats(row: GridRow, header: GridRow) -> bool:
    return row.texts == header.texts or (
        len(row.cells) > 2 and renames_header(row.texts, header.texts) and not any(map(str.isdigit, row.line.text))
    )


def _is_ruled_off(rows: Sequence[GridRow], at: int) -> bool:
    """Whether a rule follows the row, and not every row."""
    return at + 1 < len(rows) and rows[at + 1].ruled and not all(row.ruled for row in rows[at + 2 : at + 5] or rows[:0])


def _chance(grid: CellGrid, rows: Sequence[GridRow], at: int) -> float:
    below = _below(rows, at)
    is_typeset = grid.form is Form.STATED or rows[at].is_placed
    odds = _TYPESET_ODDS if is_typeset else 1.0
    if _is_ruled_off(rows, at) or (at + 2 == len(rows) and rows[at + 1].ruled):
        odds *= _RULED_ODDS
    elif _is_ruled_off(rows, at + 1) and at + 4 < len(rows):
        odds *= _BOLD_ODDS
    if rows[at].is_bold and not all(row.is_bold for row in rows[at + 1 : at + 6]):
        odds *= _BOLD_ODDS
    texts = rows[at].texts
    chance = header_chance(texts, below)
    if (numbers := _without_stand_ins(texts, below)) != below:
        chance = max(chance, header_chance(texts, numbers))
    return _with_odds(chance, odds)


def _without_stand_ins(names: Sequence[str | None], below: list[list[str | None]]) -> list[list[str | None]]:
    """One word that recurs among a column's numbers, as "unlimited" does, hides that its name is unlike them."""
    found = [list(texts) for texts in below]
    for at, name in enumerate(names):
        texts = [text for row in below if at < len(row) and (text := row[at])]
        words = [text for text in texts if not is_numeric(text)]
        is_stand_in = len(set(words)) == 1 < len(words) <= len(texts) - _FEWEST_NUMBERS
        if is_stand_in and name and name != words[0] and not any(map(str.isdigit, name)):
            for row in found:
                if row[at : at + 1] == words[:1]:
                    row[at] = None
    return found


def _with_odds(chance: float, odds: float) -> float:
    return chance * odds / (chance * odds + 1 - chance)


def _goes_on(grid: CellGrid, rows: Sequence[GridRow], main: int, at: int) -> bool:
    """Whether the row is a further one of the header."""
    row, above = rows[at], rows[at - 1]
    if (
        not row.cells
        or (row.gap and not row.is_placed)
        or _numbers_columns(row)
        or (row.filled == [0] and not grid.wraps)
    ):
        return False
    if any(cell and cell is upper for cell, upper in zip(row.cells, above.cells, strict=True)):
        return True
    if (row.ruled and _is_ruled_off(rows, at - 1)) or (not grid.wraps and _is_first_heading(rows, at)):
        return False
    is_above_rule = any(_is_ruled_off(rows, n) and n + 2 < len(rows) for n in range(at, main + _MOST_HEADER_ROWS - 1))
    if is_above_rule and all(kind_of(cell.text) in (None, "year", "period") for cell in own_cells(row)):
        return True
    if _holds_values(row):
        return False
    if any(above.cells[n] and above.cells[n] is above.cells[n - 1] for n in row.filled[1:]) and at == main + 1:
        return header_chance(row.texts, _below(rows, at)) > 1 - _SURE  # It parts what the row above merges.
    if row.filled == [0] or (len(row.filled) == 1 and _span(row) > 1):
        return False
    below = _below(rows, at)
    if row.is_bold and above.is_bold and not all(later.is_bold for later in rows[at + 1 : at + 6]):
        return header_chance(row.texts, below) > 1 - _SURE
    has_groups = len(above.filled) < grid.width
    has_gaps = not row.cells[0] and sum(bool(texts[0]) for texts in below) > len(below) / 2
    is_wordy = not any(any(map(str.isdigit, cell.text)) for cell in own_cells(row))
    over_numbers = sum(
        sum(any(map(str.isdigit, texts[column] or "")) for texts in below) > _SURE * len(below) for column in row.filled
    )
    needed = 0.5 if has_groups and has_gaps else _SURE
    if has_groups or has_gaps or (is_wordy and over_numbers > 1 and len(below) > 2):
        return header_chance(row.texts, below) > needed
    return False


def _is_first_heading(rows: Sequence[GridRow], at: int) -> bool:
    """Whether the row is one cell under a name, and words stand alone in that column further down too."""
    filled = rows[at].filled
    if len(filled) != 1 or not rows[at - 1].cells[filled[0]]:
        return False
    alike = (row for row in rows[at + 2 :] if row.filled == filled and not _repeats(row, rows[at]))
    return any(not _holds_values(row) for row in alike)


def _is_upper(grid: CellGrid, row: GridRow, under: GridRow) -> bool:
    """Whether a row above the header is part of it, as names for groups of columns are. A title is not."""
    if (
        not row.cells
        or (under.gap and not row.is_placed)
        or any(len(cell.text) > _LONGEST_NAME for cell in own_cells(row))
    ):
        return False
    if any(cell.text.endswith((":", ",")) for cell in own_cells(row)) or (row.misfit and not row.is_placed):
        return False
    if len(row.filled) > 1:
        return not (under.ruled and row.cells[0] and len(row.filled) < len(under.filled))
    return not row.cells[0] and _span(row) < grid.width - (grid.width > 3) and not under.ruled and grid.width > 2


def _numbers_columns(row: GridRow) -> bool:
    """Whether the row only counts the columns, as (1), (2), (3) does."""
    marks = [match[1] for cell in own_cells(row) if (match := _COLUMN_NUMBER.fullmatch(cell.text))]
    counted = [int(mark) if mark.isdigit() else ord(mark.lower()) - ord("a") + 1 for mark in marks]
    is_bracketed = all(cell.text[0] in "([" for cell in own_cells(row))
    in_order = counted == list(range(1, len(counted) + 1))
    return len(marks) == len(row.filled) >= len(row.cells) - 1 and len(marks) > (2 if is_bracketed else 4) and in_order


def _names(rows: Sequence[GridRow]) -> list[str | None]:
    levels = [list(row.cells) for row in rows]
    for at in range(len(levels) - 1):
        _spread_groups(levels[at], levels[-1])
    names: list[str | None] = []
    for cells in zip(*levels, strict=True):
        name = " ".join(dict.fromkeys(cell.text for cell in cells if cell))
        name = collapse(_BROKEN_WORD.sub("", name)).strip("|*: ")
        names.append(name if WORD.search(name) or name in ("#", "%", "$", "€", "£", "+/-") else None)
    return names


def _spread_groups(upper: list[Excerpt | None], lowest: Sequence[Excerpt | None]) -> None:
    """Without merged cells, a group's name stands over just one of its columns. Names that recur show the groups."""
    below = [cell.text if cell else "" for cell in lowest]
    if upper[0] and not below[0]:  # As a sheet is exported: a merged cell's text is in its first place.
        for at in range(1, len(upper)):
            upper[at] = upper[at] or (upper[at - 1] if below[at] and below[at - 1] else None)
    recurring = [at for at, name in enumerate(below) if name and below.count(name) > 1]
    starts = [at for at in recurring if below[at] == below[recurring[0]]]
    for start, stop in pairwise([*starts, recurring[-1] + 1] if recurring else []):
        own = set(filter(None, upper[start:stop]))
        if len(own) == 1:
            upper[start:stop] = [own.pop()] * (stop - start)
