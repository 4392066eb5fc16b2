"""Rows that sum up others. They look like records, and would be counted twice."""

import re
from collections.abc import Sequence
from itertools import pairwise

from rowmill.documents.tables.grid import GridRow, own_cells
from rowmill.documents.tables.habits import ColumnHabits, is_numeric

_SUM = (
    r"(?:grand[ -]?|sub[ -]?|sous[ -])?tota(?:ls?|le?s|le|al|ux|lt|is)|sum|summe|gesamt\w{0,8}|insgesamt|zwischensumme"
    r"|suma|summa|somme|razem|ogółem|celkem|összesen|toplam|yhteensä|jumlah|итого|всего|合\s?[计計]|小\s?[计計]|总\s?计|總計|합계"
)
_BALANCE = (
    r"(?:opening|closing|beginning|ending|starting|previous|new) balance|(?:balance )?(?:brought|carried) forward"
)
_ONLY_TOTAL = re.compile(rf"\W*(?:{_SUM}|{_BALANCE})\W*(?:\(.*\)\W*)?", re.I)
_ONLY_BALANCE = re.compile(_BALANCE, re.I)
_WITH_TOTAL = re.compile(rf"(?<!\w)(?:{_SUM}|{_BALANCE}|average|overall)(?!\w)", re.I)
_AMOUNT = re.compile(r"[^\w(-]{0,3}([-(]?)[^\w]{0,2}(\d[\d,. ']{0,24})\W{0,3}")
_LONGEST_LABEL = 80
_FEWEST_SUMMED = 3
_MOST_LAST_ROWS = 8
_ROUNDING = 0.002


def total_rows(body: Sequence[GridRow], habits: ColumnHabits) -> set[int]:
    """The places of the rows that say that they are totals, or that end the table with its sums."""
    found = {at for at, row in enumerate(body) if row.cells and _says_total(row, habits, at >= len(body) - 3)}
    if 2 * len(found) > len(body) + 1:  # Then "Total" is a value.
        return set()
    for first, stop in pairwise(sorted(at for at in found if at >= len(body) - _MOST_LAST_ROWS)):
        if not any(habits.usual.issubset(row.filled) for row in body[first + 1 : stop]):  # Tax, or a discount.
            found.update(at for at in range(first, stop) if len(body[at].filled) > 1)
    records = [at for at, row in enumerate(body) if len(row.filled) > 1 or (row.ruled and row.cells)]
    if len(records) > _FEWEST_SUMMED and records[-1] not in found:
        last, others = body[records[-1]], [body[at] for at in records[:-1] if at not in found]
        is_set_off = (
            (last.ruled and not others[-1].ruled) or (last.is_bold and not others[-1].is_bold) if others else False
        )
        lacks_key = 0 in habits.usual and not (last.cells[0] and habits.is_like(0, last.cells[0].text))
        lacks_key = lacks_key and all(row.cells[0] for row in others[-_FEWEST_SUMMED:])
        has_numbers = not habits.numeric.isdisjoint(last.filled)
        sums = sum(_is_sum(last, others, column) for column in habits.numeric)
        lacks_number = lacks_key and 0 in habits.numeric and len(last.filled) < len(others[-1].filled) and has_numbers
        if lacks_number or sums + is_set_off + lacks_key > 1 or (has_numbers and is_set_off and last.is_bold):
            found.add(records[-1])
    return found


def _says_total(row: GridRow, habits: ColumnHabits, is_last: bool) -> bool:
    if not _WITH_TOTAL.search(row.line.text, 0, 4 * _LONGEST_LABEL):
        return False
    labels = [cell for cell in own_cells(row)[:3] if len(cell.text) < _LONGEST_LABEL and _WITH_TOTAL.search(cell.text)]
    if not labels or not any(is_numeric(cell.text) for cell in own_cells(row)):
        return False
    column = row.cells.index(labels[0])
    is_only = bool(_ONLY_TOTAL.fullmatch(labels[0].text))
    if _ONLY_BALANCE.fullmatch(labels[0].text):
        return True
    lacks = not habits.usual.issubset(row.filled)
    if lacks or column in habits.numeric or row.is_bold or (row.ruled and is_last):
        return lacks or is_only or row.is_bold or column in habits.numeric
    is_first = column == row.filled[0]
    return is_only and is_first and all(is_numeric(cell.text) or len(cell.text) < 4 for cell in own_cells(row)[1:])


def _is_sum(last: GridRow, others: Sequence[GridRow], column: int) -> bool:
    total = _number(last, column)
    parts = [number for row in others if (number := _number(row, column))] if total else []
    return len(parts) >= _FEWEST_SUMMED and abs(sum(parts) - total) <= _ROUNDING * abs(total)


def _number(row: GridRow, column: int) -> float:
    """The digits alone: the amounts of one column have as many decimals as their sum has."""
    cell = row.cells[column]
    match = cell and _AMOUNT.fullmatch(cell.text)
    if not match:
        return 0.0
    whole, _, decimals = match[2].strip().rpartition(".")
    is_plain = whole.isdigit() and decimals.isdigit() and len(decimals) != 3
    digits = re.sub(r"\D", "", match[2])
    scale = 10 ** len(decimals) if is_plain else 100 if re.search(r"[.,]\d\d\s*$", match[2]) else 1
    return (-1 if match[1] else 1) * int(digits) / scale
