"""Which reader takes a column. A column converts whole or not at all."""

from collections.abc import Sequence
from datetime import date, time
from itertools import zip_longest

from rowmill.table.sheet import Sheet, distinct_names
from rowmill.table.typed.clocks import read_clocks
from rowmill.table.typed.dates import read_dates
from rowmill.table.typed.quantities import decimal_mark, read_quantities
from rowmill.table.typed.reading import AmbiguousError, Converted, TextColumn
from rowmill.table.types import Cell, Value

_NO_VALUE = frozenset({"", "-", "--", "–", "—", "n/a", "N/A", "NULL"})
_CODE_NAMES = frozenset(
    "zip zipcode postcode postal plz cap cep phone telephone tel telefon téléphone teléfono telefone fax mobile "
    "isbn issn ean upc gtin sku mpn code serial iban version permissions perms индекс телефон".split()
)
_MARK_SAMPLE = 200


def typed_sheet(names: Sequence[str], rows: Sequence[Sequence[Cell]], machine: Sequence[Sequence[str | None]]) -> Sheet:
    """The table with real values, and `<name>_unit` after each column that has units.

    `machine` has, for each column, its cells' forms for programs. They stand in for dates that cannot be read.
    """
    if not names or not rows:
        return Sheet(names, rows)
    columns = list(zip(*rows, strict=True))
    texts = [list(map(_text, cells)) for cells in columns]
    marks = {decimal_mark(sample) for own in texts if (sample := _distinct(own[:_MARK_SAMPLE]))} - {None}
    point = marks.pop() if len(marks) == 1 else None
    titles: list[str] = []
    typed: list[Sequence[Value]] = []
    notes = []
    for name, cells, own, forms in zip_longest(names, columns, texts, machine[: len(names)], fillvalue=()):
        is_single = not any(isinstance(cell, list) for cell in cells)
        converted, note = _converted(str(name), own, forms, point) if is_single else (None, None)
        titles.append(str(name))
        typed.append(converted.values if converted else cells)
        if converted and converted.units:
            titles.append(distinct_names([*names, f"{name}_unit"])[-1])
            typed.append(converted.units)
        if note:
            notes.append(f"column {name!r}{note}")
    return Sheet(titles, list(zip(*typed, strict=True)), notes, stamps_dates=True)


def _text(cell: Cell) -> str | None:
    text = " ".join(cell.split()) if isinstance(cell, str) else ""
    return None if text in _NO_VALUE else text


def _distinct(texts: Sequence[str | None]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text]


def _converted(
    name: str, texts: Sequence[str | None], forms: Sequence[str | None], point: str | None
) -> tuple[Converted | None, str | None]:
    """A value for each row, and the end of a note."""
    column = TextColumn(name, _distinct(texts), point)
    if not column.texts or column.is_named(_CODE_NAMES):
        return None, None
    converted = note = None
    try:
        converted = _read_booleans(column) or read_dates(column) or read_clocks(column) or read_quantities(column)
    except AmbiguousError as doubt:
        note = f" stays text: {doubt}"
    if any(forms) and not (converted and isinstance(converted.values[0], date | time)):
        stated = [text and (form or text) for text, form in zip_longest(texts, forms)]
        stand_in = TextColumn(name, _distinct(stated))
        try:
            if dates := read_dates(stand_in):
                return _by_row(dates, stand_in, stated), None
        except AmbiguousError:
            pass
    if converted:
        return _by_row(converted, column, texts), converted.remark and f": {converted.remark}"
    return None, note or (column.misfit and f" stays text: {column.misfit[:40]!r} is not like its other values")


def _by_row(converted: Converted, column: TextColumn, texts: Sequence[str | None]) -> Converted:
    place = {text: at for at, text in enumerate(column.texts)}
    values = [converted.values[place[text]] if text else None for text in texts]
    return Converted(values, converted.units and [converted.units[place[text]] if text else None for text in texts])


def _read_booleans(column: TextColumn) -> Converted | None:
    values = column.parsed(lambda text: {"true": True, "false": False}.get(text.lower()))
    return Converted(values) if values else None
