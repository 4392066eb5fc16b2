"""`split`: lines in, a table out."""

import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from numbers import Integral
from statistics import fmean

from rowmill import limits
from rowmill.corpus import Corpus
from rowmill.errors import ExampleError, InputError, LimitError
from rowmill.files import PathLike
from rowmill.lists.examples import as_cells, as_line, match, unmatched_notes
from rowmill.lists.layout import Layout, Marks, Row, cells_of
from rowmill.lists.methods import METHODS, lay_out
from rowmill.lists.naming import name_columns
from rowmill.table import Table, TextOrigin

ExampleRows = Iterable[Sequence[str | None] | Mapping[str, str | None]]

_LINE_END = re.compile(r"\r\n|[\r\n\u2028\u2029\x85]")
# Nothing but spaces, or a rule such as the one under a Markdown table's header.
_BLANK = re.compile(r"[\s\ufeff\u200b]*+(?:(?=[\s|+:]*+[-=_*─━]{3})[-=_*─━┼|+:\s]++)?")


def split(
    lines: str | Iterable[str | None],
    *,
    columns: int | Sequence[str] | None = None,
    examples: ExampleRows | None = None,
    method: str = "learned",
    corpus: Corpus | PathLike | None = None,
    multiline: bool = False,
) -> Table:
    """Split each line of a list into the cells of one row.

    `columns` is a count or a list of names. `examples` are rows as you want them, with None for an empty
    cell. `method` is "learned" or "listextract". `corpus` adds what your own tables know.
    With `multiline`, blank lines part the records, and each record becomes one row.
    """
    table = split_list(
        as_lines(lines), columns=columns, examples=examples, method=method, corpus=corpus, multiline=multiline
    )
    for note in table.notes:
        warnings.warn(note, stacklevel=2)
    return table


def as_lines(lines: str | Iterable[str | None]) -> list[str]:
    """The lines of a text or of any iterable, within the limits."""
    if isinstance(lines, str):
        texts = _LINE_END.split(lines, limits.LIST_LINES + 1)
        texts = texts if texts[-1] else texts[:-1]
    elif isinstance(lines, bytes) or not isinstance(lines, Iterable) or hasattr(lines, "columns"):
        raise InputError(f"lines must be a str or an iterable of str, such as one column, not {type(lines).__name__}")
    else:
        texts = []
        for number, line in enumerate(islice(lines, limits.LIST_LINES + 1), 1):
            if isinstance(line, bytes | list | tuple | dict):
                raise InputError(f"line {number} is {type(line).__name__}, not str")
            texts.append(as_line(line).rstrip("\r\n"))
    if len(texts) > limits.LIST_LINES:
        raise LimitError(f"the list has more than {limits.LIST_LINES:,} lines, which is the limit; cut it into parts")
    for number, text in enumerate(texts, 1):
        if len(text) > limits.LINE_CHARACTERS:
            raise LimitError(
                f"line {number} has {len(text):,} characters, past the limit of {limits.LINE_CHARACTERS:,}; "
                "put each item on a line of its own"
            )
    return texts


def is_blank(line: str) -> bool:
    return _BLANK.fullmatch(line) is not None


def split_list(
    lines: Sequence[str],
    *,
    columns: int | Sequence[str] | None = None,
    examples: ExampleRows | None = None,
    method: str = "learned",
    corpus: Corpus | PathLike | None = None,
    multiline: bool = False,
    marks: Marks | None = None,
) -> Table:
    """`split` for rowmill's own callers, which show the table's notes themselves and may know its markup."""
    if method not in METHODS:
        raise InputError(f"method must be one of {', '.join(METHODS)}, not {method!r}")
    if corpus is not None and not isinstance(corpus, Corpus):
        corpus = Corpus.load(corpus)
    given = [] if examples is None else list(examples)
    wanted = as_cells(given)
    width, names = _columns(columns, len(wanted[0]) if wanted else None)
    if not names and given and isinstance(given[0], Mapping):
        names = list(given[0])
    if multiline:
        from rowmill.lists.blocks import split_blocks

        return split_blocks(lines, names, width, wanted, method, corpus)
    numbers = [at for at, line in enumerate(lines) if not is_blank(line)]
    texts = [lines[at] for at in numbers]
    layout, notes = Layout([], []), []
    if texts:
        matched, absent = match(wanted, texts) if wanted else ([], [])
        notes = unmatched_notes(absent, texts, numbers, bool(matched))
        layout = lay_out(texts, method, width, matched, absent, marks and [marks[at] for at in numbers], corpus)
    width = layout.width or width or 0
    if width > limits.COLUMNS or width * len(lines) > limits.LIST_CELLS:
        raise LimitError(
            f"the table would have {len(lines):,} rows of {width:,} columns, past the limit of "
            f"{limits.COLUMNS:,} columns or {limits.LIST_CELLS:,} cells"
        )
    spans: list[Row] = [[None] * width] * len(lines)
    scores = [1.0] * len(lines)
    for at, row, score in zip(numbers, layout.rows, layout.row_scores, strict=True):
        spans[at], scores[at] = row, score
    rows = list(map(_unquoted_cells if layout.quoted else cells_of, lines, spans))
    return Table(
        rows,
        name_columns(rows, names or layout.names or [None] * width),
        score=fmean(layout.row_scores) if texts else 1.0,
        row_scores=scores,
        origins=lambda: [[span and TextOrigin(at, *span) for span in row] for at, row in enumerate(spans)],
        notes=notes,
    )


def _columns(columns: int | Sequence[str] | None, example_width: int | None) -> tuple[int | None, list[str]]:
    if columns is None:
        return example_width, []
    if isinstance(columns, str | bool) or not isinstance(columns, Integral | Iterable):
        raise InputError(f'columns must be a count or a list of names, such as ["name", "year"], not {columns!r}')
    names = list(map(str, columns)) if isinstance(columns, Iterable) else []
    width = len(names) if isinstance(columns, Iterable) else int(columns)
    if not 0 < width <= limits.COLUMNS:
        raise InputError(f"columns must be from 1 to {limits.COLUMNS:,}, not {width}")
    if example_width not in (None, width):
        raise ExampleError(f"the examples have {example_width} cells, but {width} columns were asked for")
    return width, names


def _unquoted_cells(line: str, row: Row) -> list[str | None]:
    cells = cells_of(line, row)
    if '""' not in line:
        return cells
    return [
        cell.replace('""', '"') if cell and span and line[: span[0]].rstrip().endswith('"') else cell
        for cell, span in zip(cells, row, strict=True)
    ]
