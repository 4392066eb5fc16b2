"""A list as people save or paste it, for `split`: perhaps with a title, a header and empty lines."""

from collections import Counter
from typing import Any

from rowmill import limits
from rowmill.layouts.list_heads import ListHead, list_head
from rowmill.lazy import lazy_regex
from rowmill.lists.api import as_lines, is_blank, split_list
from rowmill.sources.delimited import delimited_rows, separator_of
from rowmill.table import Table
from rowmill.table.display import counted
from rowmill.text.excerpts import Excerpt
from rowmill.text.placed import is_rule
from rowmill.text.tokens import CODE_FENCE

_ROW_COUNT = lazy_regex(r"\s*\(?\d[\d,]* (?:rows?|records?)(?: (?:in set|selected|affected|returned).*|\)|\.)\s*")
_LINES_SAMPLED = 200
_MOST_LINES_IN_ROW = 50


def split_document(text: str, *, header: bool | None = None, multiline: bool = False, **options: Any) -> Table:
    """Split a text. Its header names the columns, and its title and empty lines are set aside with a note."""
    lines = ["" if "```" in line and CODE_FENCE.fullmatch(line) else line for line in as_lines(text)]
    if multiline:
        return split_list(lines, multiline=True, **options)
    joined = _join_quoted_lines(lines)
    numbers = [at for at, line in enumerate(lines) if line[:1].isalnum() or _is_written(line)]
    notes = []
    if empty := len(lines) - len(numbers) - joined:
        notes.append(f"skipped {counted(empty, 'empty line')}")
    if len(numbers) > 2 and _ROW_COUNT.fullmatch(lines[numbers[-1]]):
        notes.append(f"line {numbers[-1] + 1}: set {lines[numbers[-1]].strip()!r} aside as a footer")
        lines[numbers.pop()] = ""
    head = ListHead() if header is False else list_head(lines, numbers, header is True)
    columns = options.get("columns")
    if not header and isinstance(columns, int) and columns != len(head.names):
        head = ListHead(head.titles)
    titles, body = numbers[: head.titles], numbers[head.titles + head.lines :]
    table = _split_body(lines, numbers, head, options)
    is_named = len(head.names) == len(table.columns) and not isinstance(columns, list)
    return Table(
        [table.rows[at] for at in body],
        [name or own for name, own in zip(head.names, table.columns, strict=True)] if is_named else table.columns,
        score=table.score,
        row_scores=[table.row_scores[at] for at in body],
        origins=lambda: [table.origins[at] for at in body],
        title=" ".join(lines[at].strip() for at in titles) or None,
        notes=[*_account(lines, numbers, head, is_named), *notes, *table.notes],
    )


def _is_written(line: str) -> bool:
    return not is_blank(line) and bool(line.strip(",;\t ")) and not is_rule(line)


def _split_body(lines: list[str], numbers: list[int], head: ListHead, options: dict[str, Any]) -> Table:
    """Where spaces make the columns, the header and its ruler are split too, since they show where those are."""
    is_free = not options.get("examples") and options.get("columns") in (None, len(head.names))
    shown = head.is_placed and is_free
    kept = set(numbers[head.titles + head.lines - shown :])
    body = [line if at in kept or (shown and is_rule(line)) else "" for at, line in enumerate(lines)]
    return split_list(body, **{**options, "columns": len(head.names)} if head.names and is_free else options)


def _account(lines: list[str], numbers: list[int], head: ListHead, is_named: bool) -> list[str]:
    notes = [f"line {at + 1}: set {lines[at].strip()!r} aside as a title" for at in numbers[: head.titles]]
    if header := numbers[head.titles : head.titles + head.lines]:
        which = f"line {header[0] + 1}" if len(header) == 1 else f"lines {header[0] + 1} to {header[-1] + 1}"
        said = " ".join(lines[at].strip() for at in header)
        if is_named:
            notes.append(f"{which} name{'s' * (len(header) == 1)} the columns; --no-header keeps it as a row")
        else:
            notes.append(f"{which}: set {said!r} aside as a header; --no-header keeps it as a row")
    return notes


def _join_quoted_lines(lines: list[str]) -> int:
    """Move a row whose quoted cell holds line breaks into its first line, and count the lines that this empties."""
    uneven = [at for at, line in enumerate(lines) if '"' in line and line.count('"') % 2]
    if len(uneven) < 2 or not (separator := separator_of([line + "\n" for line in lines[:_LINES_SAMPLED]])):
        return 0
    sample = delimited_rows([Excerpt(line, ()) for line in lines[:_LINES_SAMPLED] if line], separator)
    width = Counter(len(row.cells) for row in sample).most_common(1)[0][0]
    emptied = 0
    for first in uneven:
        if lines[first].count('"') % 2:
            near = [Excerpt(line, ()) for line in lines[first : first + _MOST_LINES_IN_ROW]]
            _, count, cells, _ = next(delimited_rows(near, separator))
            row = "\n".join(lines[first : first + count])
            if len(cells) == width and len(row) <= limits.LINE_CHARACTERS:
                lines[first : first + count] = [row] + [""] * (count - 1)
                emptied += count - 1
    return emptied
