"""One column of a table split into its parts, with every other column and every row left in place."""

from collections.abc import Callable, Collection
from dataclasses import replace

from rowmill.errors import InputError
from rowmill.finish.draft import Draft, DraftField
from rowmill.layouts.grids.whole_sheet import plain_table
from rowmill.recipes.draft_columns import free_name, named, shown
from rowmill.recipes.inputs import Items
from rowmill.sources.lines import Document
from rowmill.table.result import distinct_names
from rowmill.text.excerpts import Excerpt, Piece
from rowmill.text.tokens import letters


def as_it_stands(document: Document, column: str, header: bool | None) -> Draft | None:
    """Every row and cell of a sheet, or of a text's grid that has the column."""
    names, rows, notes = plain_table(document, header, column)
    if letters(column) not in map(letters, names) and not any(line.cells for line in document.lines):
        return None
    fields = [DraftField([row[at] for row in rows], header=name) for at, name in enumerate(names)]
    return Draft(fields, 1.0, notes=notes, locate=document.locate, confidence=document.confidence)


def with_column_split(
    table: Draft, column: str, source: str, asked: Collection[str], split: Callable[[Items], Draft]
) -> Draft:
    """The table, named, with the parts of one column after it.

    `split` makes a draft of that column's cells, and `asked` are the names that the user gave its parts.
    """
    headers = [field.header for field in table.fields]
    guessed = named(replace(table, fields=[replace(field, spare=False) for field in table.fields]))
    names = distinct_names([header or field.name or "" for header, field in zip(headers, guessed.fields, strict=True)])
    fields = [replace(field, name=name) for field, name in zip(guessed.fields, names, strict=True)]
    at = _place_of(column, names, source)
    whole = fields[at]
    found = named(split(Items([cell.text if cell else "" for cell in whole.cells], name=names[at])))
    parts = []
    for name, field in shown(found).items():
        # A spreadsheet takes "Name" and "name" for one header.
        is_taken = name.casefold() in map(str.casefold, names)
        names.append(free_name(f"{names[at]}_{name}" if is_taken and name not in asked else name, names))
        parts.append(replace(field, name=names[-1], cells=[_within(cell, whole) for cell in field.cells], whole=None))
    return replace(
        table,
        fields=[*fields[: at + 1], *parts, *fields[at + 1 :]],
        score=found.score,
        row_scores=found.row_scores,
        notes=[*table.notes, *found.notes],
    )


def _place_of(column: str, names: list[str], source: str) -> int:
    if column in names:
        return names.index(column)
    if letters(column) in (plain := list(map(letters, names))):
        return plain.index(letters(column))
    if column.isdecimal() and 1 <= int(column) <= len(names):
        return int(column) - 1
    raise InputError(f"{source} has no column {column!r}; its columns are {', '.join(names)}")


def _within(part: Excerpt | None, whole: DraftField) -> Excerpt | None:
    """A part of an item, whose places are rows, as a part of the source that the item came from."""
    if part is None:
        return None
    pieces = [
        Piece(at + inner.at, inner.length, inner.place, inner.start)
        for at, length, row, start in part.pieces
        if (cell := whole.cells[row])
        for inner in cell.part(start, start + length).pieces
    ]
    return Excerpt(part.text, tuple(pieces))
