"""`split`: lines in, a table out."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import islice
from numbers import Integral
from statistics import fmean
from typing import Any, TypeVar

from rowmill import limits
from rowmill.corpus import Corpus
from rowmill.errors import ExampleError, InputError, LimitError
from rowmill.files import PathLike
from rowmill.lazy import lazy_regex
from rowmill.lists.blocks import split_blocks
from rowmill.lists.examples import as_cells, as_line, match, unmatched_notes
from rowmill.lists.layout import Job, Layout, Marks, Row, cells_of, check_size, unquoted_cells
from rowmill.lists.methods import METHODS, lay_out
from rowmill.lists.naming import name_columns
from rowmill.lists.regular.ruled import split_ruled
from rowmill.table import Table, TextOrigin
from rowmill.table.result import Origins
from rowmill.text.tokens import LINE_END

ExampleRows = Iterable[Sequence[str | None] | Mapping[str, str | None]]
Value = TypeVar("Value")

# Nothing but spaces, or a rule such as the one under a Markdown table's header.
_BLANK = lazy_regex(r"[\s\ufeff\u200b]*+(?:(?=[\s|+:]*+[-=_*─━]{3})[-=_*─━┼|+:\s]++)?")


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
    table.index = None if multiline else index_of(lines)
    for note in table.notes:
        warnings.warn(note, stacklevel=2)
    return table


def as_lines(lines: str | Iterable[str | None]) -> list[str]:
    """The lines of a text or of any iterable, within the limits."""
    if isinstance(lines, str):
        plain = not any(mark in lines for mark in "\r\u2028\u2029\x85")
        texts = lines.split("\n", limits.LIST_LINES + 1) if plain else LINE_END.split(lines, limits.LIST_LINES + 1)
        texts = texts if texts[-1] else texts[:-1]
    elif isinstance(lines, bytes) or not isinstance(lines, Iterable) or hasattr(lines, "columns"):
        raise InputError(f"lines must be a str or an iterable of str, such as one column, not {type(lines).__name__}")
    else:
        numbered = enumerate(islice(lines, limits.LIST_LINES + 1), 1)
        texts = [(line if type(line) is str else _as_text(line, number)).rstrip("\r\n") for number, line in numbered]
    if len(texts) > limits.LIST_LINES:
        raise LimitError(f"the list has more than {limits.LIST_LINES:,} lines, which is the limit; cut it into parts")
    for number, text in enumerate(texts if max(map(len, texts), default=0) > limits.LINE_CHARACTERS else (), 1):
        if len(text) > limits.LINE_CHARACTERS:
            raise LimitError(
                f"line {number} has {len(text):,} characters, past the limit of {limits.LINE_CHARACTERS:,}; "
                "put each item on a line of its own"
            )
    return texts


def index_of(items: object) -> Any:
    """The labels of a pandas Series. A list's `index` is a method."""
    index = getattr(items, "index", None)
    return None if callable(index) else index


def _as_text(line: object, number: int) -> str:
    if isinstance(line, bytes | list | tuple | dict):
        raise InputError(f"line {number} is {type(line).__name__}, not str")
    return as_line(line)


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
    corpus = _checked(method, corpus)
    given = [] if examples is None else list(examples)
    wanted = as_cells(given)
    width, names = _columns(columns, len(wanted[0]) if wanted else None)
    if not names and given and isinstance(given[0], Mapping):
        names = list(given[0])
    if multiline:
        split_joined = partial(split_list, columns=names or width, examples=wanted, method=method, corpus=corpus)
        return split_blocks(lines, list(map(is_blank, lines)), split_joined)
    numbers, job = _prepared(lines, width, marks)
    matched, absent = match(wanted, job.lines) if wanted and numbers else ([], [])
    notes = unmatched_notes(absent, job.lines, numbers, bool(matched))
    layout = None if wanted else _ruled(lines, numbers, method)
    if not layout or width not in (None, layout.width):
        [layout] = lay_out([job._replace(examples=matched)], absent, method, corpus)
    return _table(lines, numbers, layout, layout.width or width or 0, names, notes)


def split_lists(
    lists: Sequence[Sequence[str]],
    *,
    marks: Sequence[Marks | None] | None = None,
    method: str = "learned",
    corpus: Corpus | PathLike | None = None,
) -> list[Table]:
    """The tables that `split_list` gives for each list, sooner: they share the work of describing their words."""
    corpus = _checked(method, corpus)
    prepared = [_prepared(lines, None, own) for lines, own in zip(lists, marks or [None] * len(lists), strict=True)]
    ruled = [_ruled(lines, numbers, method) for lines, (numbers, _) in zip(lists, prepared, strict=True)]
    jobs = [job for (_, job), layout in zip(prepared, ruled, strict=True) if not layout]
    others = iter(lay_out(jobs, (), method, corpus))
    layouts = [layout or next(others) for layout in ruled]
    return [
        _table(lines, numbers, layout, layout.width, [], [])
        for lines, (numbers, _), layout in zip(lists, prepared, layouts, strict=True)
    ]


def _ruled(lines: Sequence[str], numbers: Sequence[int], method: str) -> Layout | None:
    return split_ruled(lines, numbers) if method == "learned" else None


def _checked(method: str, corpus: Corpus | PathLike | None) -> Corpus | None:
    if method not in METHODS:
        raise InputError(f"method must be one of {', '.join(METHODS)}, not {method!r}")
    return corpus if corpus is None or isinstance(corpus, Corpus) else Corpus.load(corpus)


def _prepared(lines: Sequence[str], width: int | None, marks: Marks | None) -> tuple[list[int], Job]:
    """The places of the lines that are not blank, and those lines."""
    numbers = [at for at, line in enumerate(lines) if line[:1].isalnum() or not is_blank(line)]
    if len(numbers) == len(lines):
        return numbers, Job(lines, width, (), marks)
    return numbers, Job([lines[at] for at in numbers], width, (), marks and [marks[at] for at in numbers])


def _table(
    lines: Sequence[str], numbers: list[int], layout: Layout, width: int, names: Sequence[str], notes: list[str]
) -> Table:
    check_size(count := len(lines), width)

    no_spans: Row = [None] * width
    no_cells: list[str | None] = [None] * width

    def in_place(values: list[Value], blank: Value) -> list[Value]:
        if len(values) == count:
            return values
        placed = [blank] * count
        for at, value in zip(numbers, values, strict=True):
            placed[at] = value
        return placed

    def origins() -> Origins:
        spans = in_place(list(layout.rows), no_spans)
        return [[span and TextOrigin(at, *span) for span in row] for at, row in enumerate(spans)]

    texts = map(lines.__getitem__, numbers)
    cells = layout.cells or list(map(unquoted_cells if layout.quoted else cells_of, texts, layout.rows))
    rows = in_place(cells, no_cells)
    return Table(
        rows,
        name_columns(rows, names or layout.names or [None] * width),
        score=fmean(layout.row_scores) if numbers else 1.0,
        row_scores=in_place(layout.row_scores, 1.0),
        origins=origins,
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
