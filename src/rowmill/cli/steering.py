"""The flags for a layout and for edits. Each group reaches its command as one of `tabulate`'s options."""

import functools
import re
from collections.abc import Callable, Iterator
from typing import Any

import click

from rowmill.lazy import lazy_regex

Command = Callable[..., Any]
_CELL = lazy_regex(r"(\d{1,9}):([^=]+)=(.*)", re.S)
_LAYOUT_KEYS = ("records", "select", "area", "cuts", "header_lines", "more_lines", "headings", "body", "wraps", "way")


def _selectors(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    pairs = [value.partition("=") for value in values]
    if not all(name.strip() and selector.strip() and "[" not in name for name, _, selector in pairs):
        raise click.BadParameter("write it as NAME=SELECTOR, as in title=h3")
    return {name.strip(): selector for name, _, selector in pairs}


def _cuts(context: click.Context, parameter: click.Parameter, value: str | None) -> list[float] | None:
    try:
        return None if value is None else [float(cut) for cut in value.split(",")]
    except ValueError:
        raise click.BadParameter("write numbers with commas between, as in 110,300,420") from None


def layout_options(command: Command) -> Command:
    """Add a flag for each key of a layout, and pass them on as `layout`."""

    @click.option(
        "--records", metavar="SELECTOR|PATTERN|PATH",
        help="What starts a record: a CSS selector, a regular expression whose named groups are the columns, "
        "or a path with dots in JSON or XML.",
    )  # fmt: skip
    @click.option(
        "--select", multiple=True, callback=_selectors, metavar="NAME=SELECTOR",
        help="A column of a page, by a selector within each record. May be repeated.",
    )  # fmt: skip
    @click.option("--area", metavar="BOX|RANGE|LINES", help="Where the table is: 40,120,560,700 or B5:H40 or 12-80.")
    @click.option("--cuts", callback=_cuts, metavar="N,N", help="Where columns part, in points or characters.")
    @click.option("--header-lines", type=click.IntRange(0), metavar="N", help="How many lines the header has.")
    @click.option("--more-lines", multiple=True, metavar="PATTERN", help="A further line of a record. May be repeated.")
    @click.option(
        "--headings", multiple=True, metavar="PATTERN|SELECTOR", help="What stands above a group. May be repeated."
    )
    @click.option("--body", metavar="NAME", help="A column for all of a record after its first blank line.")
    @click.option(
        "--wraps", type=click.Choice(["all", "adjacent", "indented", "none"]),
        help="Which lines that fit no pattern join the record above.",
    )  # fmt: skip
    @click.option("--way", type=click.Choice(["grid", "lines"]), help="Read a text as columns, or as a written list.")
    @functools.wraps(command)
    def with_layout(*args: Any, **options: Any) -> Any:
        given = {key: options.pop(key) for key in _LAYOUT_KEYS}
        layout = {key: value for key, value in given.items() if value not in (None, (), {})}
        return command(*args, layout=layout or None, **options)

    return with_layout


def edit_options(command: Command) -> Command:
    """Add the flags that set cells, drop rows and fill columns, and pass them on as `edits`. Rows count from 1."""

    @click.option(
        "--set", "sets", multiple=True, metavar="ROW:COLUMN=TEXT", help="Type over one cell. May be repeated."
    )
    @click.option(
        "--drop", multiple=True, type=click.IntRange(1), metavar="ROW", help="Leave a row out. May be repeated."
    )
    @click.option("--drop-matching", multiple=True, metavar="PATTERN", help="Leave out the rows with such a cell.")
    @click.option("--fill", multiple=True, metavar="COLUMN", help="Fill this column's empty cells from above.")
    @click.option("--no-fill", multiple=True, metavar="COLUMN", help="Give its values only where the source has them.")
    @functools.wraps(command)
    def with_edits(*args: Any, **options: Any) -> Any:
        edits = list(_edits(*map(options.pop, ("sets", "drop", "drop_matching", "fill", "no_fill"))))
        first_names = {new: old for old, new in (options["rename"] or {}).items()}  # Columns are renamed last.
        edits = [
            edit | {"column": first_names[name]} if (name := edit.get("column")) in first_names else edit
            for edit in edits
        ]
        return command(*args, edits=edits or None, **options)

    return with_edits


def _edits(*flags: tuple[Any, ...]) -> Iterator[dict[str, Any]]:
    """The last row is dropped first, so that all numbers are those of the table as it was."""
    sets, drops, patterns, fills, unfills = flags
    for typed in sets:
        if not (cell := _CELL.fullmatch(typed)) or not int(cell[1]):
            raise click.BadParameter("write it as ROW:COLUMN=TEXT, as in 3:price=4.50", param_hint="--set")
        yield {"edit": "set", "row": int(cell[1]) - 1, "column": cell[2].strip(), "to": cell[3] or None}
    yield from ({"edit": "drop", "row": row - 1} for row in sorted(set(drops), reverse=True))
    yield from ({"edit": "drop", "matching": pattern} for pattern in patterns)
    yield from ({"edit": "fill", "column": column} for column in fills)
    yield from ({"edit": "fill", "column": column, "down": False} for column in unfills)
