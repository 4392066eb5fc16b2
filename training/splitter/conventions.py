"""Cuts that no reader would make unasked, but that an example may show. The network must follow them anyway."""

import re
from collections import Counter
from dataclasses import replace
from random import Random

from rowmill.text.tokens import WORD
from training.splitter.drafts import FINER, GAP, Draft, Line

# Each parts a cell into a head, a gap and a tail. Beside it: whether a cell that it does not fit is a tail.
_LEAD = r"(\W*[^\W\d]+\.?)(:? |:)(.+)"
_CUTS = [
    (re.compile(pattern), is_tail)
    for pattern, is_tail in (
        (r"(\S+)( )(.+)", True),
        (r"(.+)( )(\S+)", False),
        (r"(.*?\d)( ?)([^\W\d].*)", True),
        (r"(.*?[^\W\d])( ?)(\d.*)", False),
        *((rf"(.+?)( ?{mark} ?)(.+)", False) for mark in (",", ":", "/", r"\.", "[-–]", "@", "_", r"\(")),
        *((rf"(.+)( ?{mark} ?)(.+)", False) for mark in (",", "/", r"\.", "[-–]")),
        (r"(.+?)( )((?:of|in|at|by|to|for|and|with|from|de|von|und) .+)", False),
    )
]
_FITTING_SHARE = 0.8
_LONGEST_CELL = 60  # Nobody wants the last word of a sentence apart.


def cut_finer(draft: Draft, rng: Random) -> Draft:
    """The list with one column cut in two by one rule: most often after a connective, if it has any."""
    columns = sorted({column for line in draft.lines for _, column in line} - {GAP})
    cells = {column: [cell.replace(FINER, "") for cell in draft.column(column)] for column in columns}
    options = [
        (column, cut, is_tail)
        for column in columns
        for cut, is_tail in _CUTS
        if cells[column]
        and sum(len(cell) < _LONGEST_CELL and bool(_parts(cut, cell)) for cell in cells[column])
        >= _FITTING_SHARE * len(cells[column])
    ]
    led = [(column, re.compile(_LEAD), True) for column in columns if _is_led(cells[column])]
    if not (options := led if led and rng.random() < 0.7 else options):
        return draft
    chosen = rng.choice(options)
    return replace(draft, lines=[_cut_line(line, *chosen) for line in draft.lines])


def _is_led(cells: list[str]) -> bool:
    leads = Counter(match[1] for cell in cells if (match := re.fullmatch(_LEAD, cell)))
    return len(cells) > 1 and max(leads.values(), default=0) >= _FITTING_SHARE * len(cells)


def _parts(cut: re.Pattern[str], cell: str) -> tuple[str, ...] | None:
    match = cut.fullmatch(cell)
    return match.groups() if match and WORD.search(match[1]) and WORD.search(match[3]) else None


def _cut_line(line: Line, chosen: int, cut: re.Pattern[str], is_tail: bool) -> Line:
    parted: Line = []
    for text, column in line:
        if column != chosen:
            parted.append((text, column + (column > chosen)))
        elif parts := _parts(cut, text.replace(FINER, "")):
            parted += zip(parts, (column, GAP, column + 1), strict=True)
        else:
            parted.append((text.replace(FINER, ""), column + is_tail))
    return parted
