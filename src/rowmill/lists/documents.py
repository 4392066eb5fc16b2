"""A list as people save or paste it: perhaps with a title, a header line and empty lines."""

import re
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from rowmill.lists.api import as_lines, is_blank, split_list
from rowmill.lists.regular.line_breaks import join_quoted_lines
from rowmill.table import Table
from rowmill.table.display import counted
from rowmill.text.kinds import kind_of
from rowmill.text.tokens import CODE_FENCE, words

_HEADER_WORDS = frozenset(
    (
        "address age album amount artist author brand category city class code color colour comment company cost "
        "count country customer date department description director email first genre id item job key label last "
        "location model name no notes number owner phone place player position price product qty quantity rank region "
        "role score size song state status street surname team time title total type unit url user value version year "
        "zip"
    ).split()
)
_MOST_TITLE_LINES = 3
_LINES_LOOKED_AT = 30
_LONGEST_NAME_WORDS = 5
_HEADER_DELIMITERS = (r"\t", r"\|", ";", ",", r"\s[-–—/]\s", r"\s{2,}", r"[,:()]|\s[-–—]\s", r"\s")


def split_document(text: str, *, header: bool | None = None, multiline: bool = False, **options: Any) -> Table:
    """Split a text. Its header names the columns, and its title and empty lines are set aside with a note."""
    lines = ["" if CODE_FENCE.fullmatch(line) else line for line in as_lines(text)]
    if multiline:
        return split_list(lines, multiline=True, **options)
    joined = join_quoted_lines(lines)
    numbers = [at for at, line in enumerate(lines) if not is_blank(line) and line.strip(",;\t ")]
    titles, names = (0, []) if header is False else _head(lines, numbers, header is True)
    body = numbers[titles + bool(names) :]
    notes = [f"line {at + 1}: set {lines[at].strip()!r} aside as a title" for at in numbers[:titles]]
    if names:
        notes.append(f"line {numbers[titles] + 1} names the columns; --no-header keeps it as a row")
        if not options.get("examples") and options.get("columns") in (None, len(names)):
            options["columns"] = names
    if empty := len(lines) - len(numbers) - joined:
        notes.append(f"skipped {counted(empty, 'empty line')}")
    kept = set(body)
    table = split_list([line if at in kept else "" for at, line in enumerate(lines)], **options)
    named = len(names) == len(table.columns) and not isinstance(options.get("columns"), list)
    return Table(
        [table.rows[at] for at in body],
        names if named else table.columns,
        score=table.score,
        row_scores=[table.row_scores[at] for at in body],
        origins=lambda: [table.origins[at] for at in body],
        title=" ".join(lines[at].strip() for at in numbers[:titles]) or None,
        notes=notes + table.notes,
    )


def _head(lines: Sequence[str], numbers: Sequence[int], has_header: bool) -> tuple[int, list[str]]:
    """How many lines are a title, and the names in the header under them, if there is one."""
    texts = [lines[at] for at in numbers[:_LINES_LOOKED_AT]]
    for titles in range(min(_MOST_TITLE_LINES + 1, len(texts) - 1)):
        if titles and not _may_be_title(texts[titles - 1], texts[titles:]):
            break
        if len(texts[titles]) < 2_000 and (
            names := _names(texts[titles:], has_header and not _may_be_title(texts[titles], texts[titles + 1 :]))
        ):
            return titles, names
    if has_header and texts:
        return 0, [texts[0].strip()]
    set_apart = len(texts) > 3 and numbers[1] > numbers[0] + 1 and numbers[3] == numbers[1] + 2
    return int(set_apart and _may_be_title(texts[0], texts[1:])), []


def _may_be_title(line: str, below: Sequence[str]) -> bool:
    """Whether a line lacks a separator that the lines below it nearly all have."""
    bare = line.strip(",;\t ")
    return len(below) > 1 and any(
        fmean(len(re.findall(mark, text.strip())) > len(re.findall(mark, bare)) for text in below) > 0.8
        and len(re.findall(mark, bare)) <= (mark == ",")
        for mark in _HEADER_DELIMITERS[:-1]
    )


def _names(texts: Sequence[str], forced: bool) -> list[str]:
    if not forced and sum(map(str.isdigit, texts[0])) > len(texts[0]) / 3:
        return []
    body = split_list(texts[1:])
    whole = split_list(texts)
    readings = [[cell or "" for cell in whole.rows[0] if not isinstance(cell, list)]]
    for mark in _HEADER_DELIMITERS:
        readings.append([name.strip().strip('"') for name in re.split(mark, texts[0].strip(" |)")) if name.strip()])
    for names in readings:
        width = len(body.columns)
        if len(names) == width and sum(map(bool, names)) >= max(1, width - 1) and (forced or _is_header(names, body)):
            return names
    return max(readings[1:-1], key=len) if forced else []


def _is_header(names: Sequence[str], body: Table) -> bool:
    if any(len(words(name)) > _LONGEST_NAME_WORDS or kind_of(name) not in (None, "year") for name in names):
        return False
    columns = [[cell for cell in column if isinstance(cell, str)] for column in zip(*body.rows, strict=True)]
    pairs = [(name, cells) for name, cells in zip(names, columns, strict=True) if name and cells]
    if any(name in cells for name, cells in pairs):
        return False
    known = sum(bool(set(words(name.lower())[-1:]) & _HEADER_WORDS) for name in names)
    typed = [name for name, cells in pairs if fmean(kind_of(cell) is not None for cell in cells) > 0.8]
    unlike = sum(not any(map(str.isdigit, name)) and name.lower() not in ("n/a", "tbd", "unknown") for name in typed)
    if len(names) == 1:
        return names[0].lower() in _HEADER_WORDS
    return known > len(names) / 2 or (unlike > len(typed) / 2 and (unlike > 1 or known > 0 or len(body) > 2))
