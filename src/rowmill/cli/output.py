"""Where every command's table goes: a file, a pipe or a terminal.

A command takes `@output_options`, which hands it one argument, `output`, to pass on to `emit`.
"""

import functools
import os
import re
import shlex
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from rowmill.errors import InputError, OutputError
from rowmill.files import check_writable
from rowmill.table import Table, formats
from rowmill.table.checks import verdict
from rowmill.table.display import DOUBTFUL_BELOW, counted, printable, summary
from rowmill.table.sheet import Sheet
from rowmill.table.values import as_text
from rowmill.text.tokens import fold

_TERMINAL_ROWS = 1_000
_NARROWEST_COLUMN = 8


@dataclass(frozen=True)
class Output:
    """What the user asked for. With no path and no format, a terminal gets a drawn table and a pipe CSV."""

    path: str | None = None
    format: str | None = None
    spreadsheet: bool = False
    types: bool = False

    @property
    def is_drawn(self) -> bool:
        return self.path is None and self.format is None and sys.stdout.isatty()


def output_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add `-o`, `--format`, `--spreadsheet` and `--types`, and pass them on as `output: Output`."""

    @click.option("-o", "--output", metavar="FILE", help="Write to this file, in the format of its suffix.")
    @click.option(
        "--format",
        type=click.Choice(formats.FORMATS, case_sensitive=False),
        help="The output format. By default a terminal gets an aligned table and a pipe gets CSV.",
    )
    @click.option("--spreadsheet", is_flag=True, help="Give CSV a byte-order mark and escape its formulas.")
    @click.option("--types", is_flag=True, help="Convert columns of numbers, dates and booleans.")
    @functools.wraps(command)
    def with_output(
        *args: Any, output: str | None, format: str | None, spreadsheet: bool, types: bool, **options: Any
    ) -> Any:
        path = None if output == "-" else output
        # Checked before the command runs, so that a slip costs no work.
        if path is not None:
            format = format or formats.format_of(path)
            check_writable(path)
        elif sys.stdout is None:
            raise OutputError("cannot write to standard output, which is closed; give a file with -o")
        elif format in formats.BINARY_FORMATS and sys.stdout.isatty():
            raise InputError(f"{format} is not text; write it to a file with -o FILE.{format}")
        return command(*args, output=Output(path, format, spreadsheet, types), **options)

    return with_output


def note(text: str) -> None:
    """Tell the user something, on stderr."""
    click.echo(printable(text), err=True)


def check_saving(path: str | None, output: Output) -> None:
    """Refuse a `--save` file that cannot be written, or that is also the table's."""
    if path:
        check_writable(path)
        if output.path and len({os.path.normcase(os.path.realpath(one)) for one in (path, output.path)}) == 1:
            raise click.UsageError("-o and --save name the same file; give each its own")


def note_saved(hint: str, path: str) -> None:
    """Print the hint with the saved file's path in place of `{}`, quoted so that it can be pasted into a shell."""
    if sys.platform == "win32":  # cmd.exe knows no single quotes.
        note(hint.format(path if re.fullmatch(r"[\w.:\\/-]+", path) else f'"{path}"'))
    else:
        note(hint.format(shlex.quote(path)))


def emit(table: Table, output: Output) -> None:
    """Write the table where the user asked, and its notes to stderr."""
    sheet = table.to_sheet(types=output.types)
    for text in [*table.notes, *sheet.notes]:
        note(text)
    if output.is_drawn:
        _draw(table, sheet)
        return
    if said := verdict(table.checks):
        note(said)
    pieces = formats.encode(sheet, output.format or "csv", spreadsheet=output.spreadsheet)
    if output.path is not None:
        check_writable(output.path)  # A link may have led the command to read it.
        formats.save(pieces, output.path)
        note(f"wrote {counted(len(table), 'row')} to {output.path}")
        return
    try:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(pieces)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise  # As after `| head`: click ends quietly.
    except OSError as error:
        discard_output()
        raise OutputError(f"cannot write to standard output: {error.strerror or error}") from error


def discard_output() -> None:
    """Drop what could not be written, which Python would try again as it exits, with a second error."""
    with suppress(AttributeError, OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def emit_each(tables: Mapping[int, Table], output: Output) -> None:
    """Write several tables: one after another, or each to a file with its number."""
    if output.path is None and output.format in ("parquet", "xlsx", "json"):
        raise click.UsageError(f"--all writes {output.format} only to files; give -o")
    path = output.path and Path(output.path)
    paths = {at: str(path.with_stem(f"{path.stem}-{at}")) for at in tables} if path else {}
    for numbered in paths.values():
        check_writable(numbered)
    for at, table in tables.items():
        note(f"table {at}: {table.title or described(table)}")
        emit(table, replace(output, path=paths.get(at)))
        if not path and output.format != "jsonl":
            click.echo()


def holds(table: Table, text: str) -> bool:
    cells = [table.title, *table.columns, *(cell for row in table.rows for cell in row)]
    return any(fold(text) in fold(str(cell)) for cell in cells if cell)


def described(table: Table) -> str:
    """A table's size and start, to know it by."""
    first = next((str(cell) for row in table.rows for cell in row if cell), "")
    return f"{counted(len(table), 'row')} of {counted(len(table.columns), 'column')}, starting {first[:50]!r}"


def _draw(table: Table, sheet: Sheet) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table as Grid
    from rich.text import Text

    doubtful = [score < DOUBTFUL_BELOW for score in table.row_scores]
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    if any(doubtful):
        grid.add_column(width=1)
    for name in sheet.names:
        grid.add_column(Text(printable(name)), overflow="fold")
    for row, is_doubtful in zip(sheet.rows[:_TERMINAL_ROWS], doubtful, strict=False):
        margin = ["?" if is_doubtful else ""] if len(grid.columns) > len(row) else []
        cells = [Text(printable(as_text(value))) for value in row]
        grid.add_row(*margin, *cells, style="yellow" if is_doubtful else None)
    console = Console()
    # Past the terminal's width a row wraps, where rich would squeeze columns down to nothing.
    console.width = max(console.width, _NARROWEST_COLUMN * len(grid.columns))
    if table.title:
        console.print(Text(printable(table.title), style="bold"))
    console.print(grid)
    remarks = [summary(table)]
    if any(doubtful):
        remarks.append(f"? marks {counted(sum(doubtful), 'doubtful row')}")
    if len(table) > _TERMINAL_ROWS:
        remarks.append(f"the first {_TERMINAL_ROWS:,} are shown, and -o FILE writes them all")
    note("; ".join(remarks))
