"""A draft after the user's edits, and those edits in a form that finds the same columns and rows again."""

import re
from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from msgspec.structs import replace as changed

from rowmill.errors import InputError
from rowmill.finish.draft import Draft, DraftField
from rowmill.lazy import lazy_regex
from rowmill.recipes.column_edits import ColumnEdit, fields_after
from rowmill.recipes.draft_columns import shown
from rowmill.recipes.edits import DropEdit, Edit, HideEdit, MergeEdit, OrderEdit, RenameEdit, SetEdit
from rowmill.sources.lines import Reasons
from rowmill.table.display import counted
from rowmill.text.excerpts import Excerpt
from rowmill.text.patterns import UserPattern
from rowmill.text.tokens import collapse

_MOST_CELLS_KEPT = 6  # Of a row, to know it again by.
_ADDED = lazy_regex(r"(.+)(_(?:unit|flag)(?:_\d+)?)", re.S)  # The name of a column that types add.


class Editing:
    """Works out `draft`, whose columns have their names, and a problem for each edit that could not be made.

    In `edits` a column goes by its first name and a row by its cells, so that no edit needs one before it.
    """

    def __init__(self, draft: Draft, edits: Sequence[Edit]) -> None:
        self.draft = draft
        self.problems: list[str] = []
        self._first_names: dict[str, str] = {}  # By a renamed column's present name.
        self._set: set[str] = set()  # The columns that have a typed cell.
        # The new name, or None, of a column that types add, by its owner's first name and its suffix.
        self._added: dict[tuple[str, str], str | None] = {}
        self._had: set[str] = set()  # Every name that a column has had.
        self.edits = tuple(map(self._apply, edits))

    @property
    def added_names(self) -> dict[str, str | None]:
        """What the columns that types add are to be called. None hides one."""
        return {self._name_now(owner) + suffix: to for (owner, suffix), to in self._added.items()}

    def _apply(self, edit: Edit) -> Edit:
        if isinstance(edit, SetEdit | DropEdit):
            return self._of_rows(edit)
        self._had.update(shown(self.draft))
        if isinstance(edit, RenameEdit | HideEdit) and (added := self._added_column(edit.column)):
            self._added[added] = (edit.to.strip() or edit.column) if isinstance(edit, RenameEdit) else None
            return changed(edit, column="".join(added))
        names = edit.columns if isinstance(edit, OrderEdit | MergeEdit) else [edit.column]
        lasting = tuple(map(self._lasting_name, names))
        self._of_columns(edit, self._present(names, edit))
        return (
            changed(edit, columns=lasting)
            if isinstance(edit, OrderEdit | MergeEdit)
            else changed(edit, column=lasting[0])
        )

    def _added_column(self, name: str) -> tuple[str, str] | None:
        if self._name_now(name) in shown(self.draft):
            return None
        if (match := _ADDED.fullmatch(name)) and match[1] in self._had:
            return self._lasting_name(match[1]), match[2]
        return next((added for added, to in self._added.items() if to == name), None)

    def _name_now(self, name: str) -> str:
        renamed = (now for now, first in self._first_names.items() if first == name)
        return name if name in shown(self.draft) else next(renamed, name)

    def _lasting_name(self, name: str) -> str:
        first = self._first_names.get(name, name)
        return first if self._name_now(first) == name else name

    def _present(self, names: Iterable[str], edit: Edit) -> list[str]:
        columns, wanted = shown(self.draft), list(dict.fromkeys(map(self._name_now, names)))
        self.problems += (
            f"there is no column {name!r} to {edit.__struct_config__.tag}; the columns are {', '.join(columns)}"
            for name in wanted
            if name not in columns
        )
        return [name for name in wanted if name in columns]

    def _of_columns(self, edit: ColumnEdit, names: list[str]) -> None:
        columns = shown(self.draft)
        if not (targets := [columns[name] for name in names]):
            return
        others = [name for name in columns if name not in names]
        made, notes = fields_after(self.draft, edit, targets, others)
        if not others and all(field.spare for field in made):
            self.problems.append(f"the column {names[0]!r} is not hidden, since it is the only one")
            return
        if isinstance(edit, RenameEdit):
            self._first_names[made[0].name or ""] = self._first_names.pop(names[0], names[0])
        fields = [field for field in self.draft.fields if not any(field is target for target in targets[1:])]
        at = next(at for at, field in enumerate(fields) if field is targets[0])
        del fields[at]
        place = 0 if isinstance(edit, OrderEdit) else at
        notes = [*self.draft.notes, *notes]
        self.draft = replace(self.draft, fields=[*fields[:place], *made, *fields[place:]], notes=notes)

    def _of_rows(self, edit: SetEdit | DropEdit) -> Edit:
        tag, is_pattern = edit.__struct_config__.tag, isinstance(edit, DropEdit) and bool(edit.matching)
        if edit.row is None and not edit.where and not is_pattern:
            raise InputError(f"the edit {tag} needs a row, from 0, or `where` with some of its cells")
        names = self._present([edit.column] if edit.column or isinstance(edit, SetEdit) else [], edit)
        if edit.column and not names:
            return edit
        rows = self._rows(edit, names)
        lasting = changed(edit, column=self._lasting_name(edit.column))
        if rows and not edit.where and not is_pattern:
            lasting = changed(lasting, where=self._cells_of(rows[0], names))
        if not rows and not is_pattern:
            self._lacks(edit)
        elif isinstance(edit, SetEdit):
            self._set_cells(names[0], rows, edit.to)
        elif rows:
            self._drop(rows)
        return lasting

    def _lacks(self, edit: SetEdit | DropEdit) -> None:
        """A later source may well lack the row that was corrected."""
        tag = edit.__struct_config__.tag
        if not edit.where:
            self.problems.append(
                f"there is no row {edit.row} to {tag}; the table has {counted(len(self.draft), 'row')}, from 0"
            )
        else:
            said = next(filter(None, edit.where.values()), "")
            self.draft = replace(self.draft, notes=[*self.draft.notes, f"there is no row with {said!r} to {tag}"])

    def _rows(self, edit: SetEdit | DropEdit, names: Sequence[str]) -> list[int]:
        columns = shown(self.draft)
        rows = self._having(edit.where) if edit.where else list(range(len(self.draft)))
        if isinstance(edit, DropEdit) and edit.matching:
            pattern, fields = UserPattern(edit.matching, "drop matching"), [columns[name] for name in names or columns]
            texts = [field.values for field in fields]
            rows = [row for row in rows if any(pattern.search(collapse(own[row] or "")) for own in texts)]
        if edit.row is None:
            return rows
        wanted = edit.row
        return sorted(rows, key=lambda row: abs(row - wanted))[:1] if edit.where else [wanted] * (wanted in rows)

    def _having(self, where: Mapping[str, str | None]) -> list[int]:
        """A column that was hidden counts. Of one that is gone, the value must stand somewhere in the row."""
        fields = {field.name: field for field in self.draft.fields if field.name}
        rows = list(range(len(self.draft)))
        for name, value in where.items():
            wanted, own = collapse(value or ""), fields.get(self._name_now(name))
            if own:
                values = own.values
                rows = [row for row in rows if collapse(values[row] or "") == wanted]
            else:
                rows = [row for row in rows if wanted in " ".join(_text(field, row) for field in fields.values())]
        return rows

    def _cells_of(self, row: int, edited: Sequence[str]) -> dict[str, str | None]:
        """The edited cell is among them, so that another value is never typed over."""
        columns = shown(self.draft)
        typed = {
            name for name in self._set & columns.keys() if not ((cell := columns[name].cells[row]) and cell.pieces)
        }
        names = [name for name in [*edited, *columns] if name in edited or columns[name].cells[row]]
        names = [name for name in names if name not in typed]
        kept = list(dict.fromkeys(names))[:_MOST_CELLS_KEPT]
        return {self._lasting_name(name): _text(columns[name], row) or None for name in kept}

    def _set_cells(self, name: str, rows: Sequence[int], text: str | None) -> None:
        old = shown(self.draft)[name]
        self._give_reason([old], rows, "typed over")
        new = old.with_cells(dict.fromkeys(rows, Excerpt(text, ()) if text else None))
        self.draft = replace(self.draft, fields=[new if field is old else field for field in self.draft.fields])
        self._set.add(name)

    def _drop(self, rows: Sequence[int]) -> None:
        self._give_reason(self.draft.fields, rows, "dropped by hand", whole_lines=True)
        dropped = set(rows)
        self.draft = self.draft.of_rows([row for row in range(len(self.draft)) if row not in dropped])

    def _give_reason(
        self, fields: Sequence[DraftField], rows: Sequence[int], reason: str, whole_lines: bool = False
    ) -> None:
        pieces = [piece for field in fields for row in rows if (cell := field.cells[row]) for piece in cell.pieces]
        reasons: Reasons = {(piece.place, piece.start): reason for piece in pieces}
        reasons.update((piece.place, reason) for piece in pieces if whole_lines and isinstance(piece.place, int))
        self.draft = replace(self.draft, reasons=ChainMap(reasons, self.draft.reasons))


def _text(field: DraftField, row: int) -> str:
    return collapse(cell.text) if (cell := field.cells[row]) else ""
