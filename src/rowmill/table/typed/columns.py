"""Which reader takes a column. A column converts whole or not at all."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import zip_longest
from typing import NamedTuple

from rowmill.table.sheet import Sheet, distinct_names
from rowmill.table.typed.clocks import read_clocks
from rowmill.table.typed.dates import read_dates
from rowmill.table.typed.flags import without_flag
from rowmill.table.typed.quantities import decimal_mark, read_quantities
from rowmill.table.typed.reading import AmbiguousError, Converted, TextColumn
from rowmill.table.values import Cell, MachineForm, Stored, Value

_CODE_NAMES = frozenset(
    "zip zipcode postcode postal plz cap cep phone telephone tel telefon téléphone teléfono telefone fax mobile "
    "isbn issn ean upc gtin sku mpn code serial iban version permissions perms индекс телефон".split()
)
_MARK_SAMPLE = 200


class _Cells(NamedTuple):
    """For each row of a column: the text of its value, the mark beside that, and its form for programs."""

    texts: list[str | None]
    flags: list[str | None]
    forms: Sequence[MachineForm]


def typed_sheet(sheet: Sheet, *, adds_columns: bool) -> Sheet:
    """The sheet with real values, and `<name>_unit` and `<name>_flag` after each column that has units or marks.

    Without `adds_columns`, only plain numbers, dates and booleans convert.
    """
    if not sheet.names or not sheet.rows:
        return sheet
    originals = list(zip(*sheet.rows, strict=True))
    columns = [_parted(cells, forms) for cells, forms in zip_longest(originals, sheet.forms, fillvalue=())]
    marks = {decimal_mark(_distinct(column.texts[:_MARK_SAMPLE])) for column in columns} - {None}
    setting = TextColumn("", (), marks.pop() if len(marks) == 1 else None, sheet.separator, adds_columns)
    names: list[str] = []
    typed: list[Sequence[Value]] = []
    forms: list[Sequence[MachineForm]] = []
    notes = []
    for name, original, cells in zip(sheet.names, originals, columns, strict=True):
        converted, note = _converted(replace(setting, name=name, texts=_distinct(cells.texts)), cells)
        further = {"unit": converted.units, "flag": cells.flags} if converted else {}
        further = {suffix: values for suffix, values in further.items() if any(values)}
        if converted and not adds_columns and (further or _has_clock(converted)):
            converted, further = None, {}
        names += [name, *(distinct_names([*sheet.names, f"{name}_{suffix}"])[-1] for suffix in further)]
        typed += [converted.values if converted else original, *further.values()]
        forms += [cells.forms, *[()] * len(further)]
        notes += [f"column {name!r} stays text: {note}"] if note else []
    return Sheet(names, list(zip(*typed, strict=True)), notes, forms, stamps_dates=adds_columns)


def _parted(cells: Sequence[Cell], forms: Sequence[MachineForm]) -> _Cells:
    if list in map(type, cells):
        return _Cells([], [], ())
    parts = {
        cell: without_flag(text) if isinstance(cell, str) and (text := " ".join(cell.split())) else (None, None)
        for cell in dict.fromkeys(cells)
    }
    pairs = list(map(parts.__getitem__, cells))
    texts, flags = [text for text, _ in pairs], [flag for _, flag in pairs]
    exact = [_exact(form) or text for text, form in zip(texts, forms, strict=True)] if forms else texts
    return _Cells(exact, flags, forms)


def _exact(form: MachineForm) -> str | None:
    """A workbook's fraction with an exponent, which reads the same whatever the text beside it uses as its mark."""
    if not isinstance(form, Stored) or not isinstance(form.value, float):
        return None
    return f"{Decimal(f'{form.value:.15g}'):e}"


def _distinct(texts: Sequence[str | None]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text]


def _has_clock(converted: Converted) -> bool:
    return any(isinstance(value, datetime | time | timedelta) for value in converted.values)


def _converted(column: TextColumn, cells: _Cells) -> tuple[Converted | None, str | None]:
    """A value for each row, or else why there is none."""
    if not column.texts:
        return None, None
    stored = _stored(cells)
    if column.is_named(_CODE_NAMES) and not (stored and any(isinstance(value, float) for value in stored.values)):
        return None, None
    if stored:
        return stored, None
    converted = doubt = None
    try:
        converted = _read_booleans(column) or read_dates(column) or read_clocks(column) or read_quantities(column)
    except AmbiguousError as error:
        doubt = str(error)
    if not (converted and isinstance(converted.values[0], date | time)) and (dates := _stated_dates(column, cells)):
        return dates, None
    if converted:
        return _by_row(converted, column, cells.texts), None
    return None, doubt or (column.misfit and f"{column.misfit[:40]!r} is not like its other values")


def _stored(cells: _Cells) -> Converted | None:
    """A workbook's own values, if it has one for each cell, and all of one kind."""
    values = [form.value if isinstance(form, Stored) else None for form in cells.forms]
    kinds = {type(value) for value, text in zip(values, cells.texts, strict=False) if text}
    if kinds == {int, float}:
        return Converted([float(value) if isinstance(value, int) else value for value in values])
    return Converted(values) if len(kinds) == 1 and type(None) not in kinds else None


def _stated_dates(column: TextColumn, cells: _Cells) -> Converted | None:
    """A page's forms for programs stand in for dates that cannot be read, such as "2 days ago"."""
    if not any(isinstance(form, str) for form in cells.forms):
        return None
    texts = [form if text and isinstance(form, str) else text for text, form in zip_longest(cells.texts, cells.forms)]
    stand_in = replace(column, texts=_distinct(texts))
    try:
        dates = read_dates(stand_in)
    except AmbiguousError:
        return None
    return dates and _by_row(dates, stand_in, texts)


def _by_row(converted: Converted, column: TextColumn, texts: Sequence[str | None]) -> Converted:
    place = {text: at for at, text in enumerate(column.texts)}
    values = [converted.values[place[text]] if text else None for text in texts]
    return Converted(values, converted.units and [converted.units[place[text]] if text else None for text in texts])


def _read_booleans(column: TextColumn) -> Converted | None:
    values = column.parsed(lambda text: {"true": True, "false": False}.get(text.lower()))
    return Converted(values) if values else None
