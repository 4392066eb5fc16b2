"""`rowmill read` and `rowmill lists`."""

from typing import TYPE_CHECKING, Any

import click

from rowmill import files
from rowmill.cli import inputs
from rowmill.cli.options import delay_option, page_options
from rowmill.cli.output import Output, check_saving, described, emit, emit_each, holds, note, output_options
from rowmill.cli.wrappers import note_wrapper
from rowmill.errors import InputError
from rowmill.table import Table
from rowmill.table.display import counted

if TYPE_CHECKING:
    from rowmill.wrappers import Wrapper

_OTHERS_NAMED = 5
_ITEMS_SHOWN = 3

_save_option = click.option("--save", metavar="FILE", help="Save it as a wrapper for other pages of the site.")
_name_option = click.option("--name", help="What to call the saved wrapper.")


@click.command("read")
@click.argument("source", type=inputs.FILE, metavar="[PAGE]", default=files.STDIN)
@click.option("--table", "number", type=click.IntRange(1), metavar="N", help="Take the Nth table, not the first.")
@click.option("--match", metavar="TEXT", help="Consider only tables that hold this text.")
@click.option("--all", "every", is_flag=True, help="Write every table. With -o, each goes to a numbered file.")
@click.option("--follow", type=click.IntRange(0), default=0, metavar="N", help='Follow up to N "next page" links.')
@delay_option
@_save_option
@_name_option
@page_options
@output_options
def read_command(
    source: str, number: int | None, match: str | None, every: bool, follow: int, delay: float,
    save: str | None, name: str | None, output: Output, **loading: Any,
) -> None:  # fmt: skip
    """Read a page's main table: its records, list or <table>.

    PAGE is a file or a URL. Without it, HTML is read from standard input.
    """
    from rowmill.discover import read
    from rowmill.discover.following import NextPages
    from rowmill.discover.joined_pages import followed
    from rowmill.discover.pagers import has_no_next_link
    from rowmill.sources.walk import Walk

    if every and (number or follow or save):
        raise click.UsageError("--all cannot go with --table, --follow or --save")
    check_saving(save, output)
    walk = Walk(delay, **loading)
    page, *views = walk.views(walk.first_page(source), follow, has_no_next_link)
    tables = dict(enumerate(read(page), 1))
    if not tables:
        raise InputError(f"{page.name} holds no list, records or table; if scripts build it, try --render")
    if match and not (tables := {at: table for at, table in tables.items() if holds(table, match)}):
        raise InputError(f"no table on {page.name} holds {match!r}")
    if every:
        emit_each(tables, output)
        return
    if number and number not in tables:
        raise InputError(f"there is no table {number}; {page.name} has {', '.join(map(str, tables))}")
    table = tables.pop(chosen := number or min(tables))
    wrapper = None
    if save:
        from rowmill.discover.saving import wrapper_of_table

        wrapper = wrapper_of_table(page, table)
    if follow:
        table = followed(NextPages(page, views, follow, walk), table, chosen - 1)
    if save and wrapper:
        check_saving(save, output)  # A link may have led the command to read it.
        _save(wrapper, save, name)
    emit(table, output)
    for at, other in list(tables.items())[:_OTHERS_NAMED]:
        note(f"also found: --table {at}, {described(other)}")
    if len(tables) > _OTHERS_NAMED:
        note(f"and {len(tables) - _OTHERS_NAMED} more; --all gives every table")


def _save(wrapper: "Wrapper", path: str, name: str | None) -> None:
    wrapper.name = name
    wrapper.save(path)
    note_wrapper(wrapper, path)


@click.command("lists")
@click.argument("source", type=inputs.FILE, metavar="[PAGE]", default=files.STDIN)
@click.option("--seed", "seeds", multiple=True, metavar="VALUE", help="A value of the wanted kind. May be repeated.")
@click.option("--seeds", "seed_file", type=inputs.FILE, metavar="FILE", help="A file of such values, one to a line.")
@click.option("--list", "number", type=click.IntRange(1), metavar="N", help="Write the items of the Nth list.")
@click.option("--top", type=click.IntRange(1), default=10, show_default=True, help="How many lists to show.")
@_save_option
@_name_option
@page_options
@output_options
def lists_command(
    source: str, seeds: tuple[str, ...], seed_file: str | None, number: int | None, top: int,
    save: str | None, name: str | None, output: Output, **loading: Any,
) -> None:  # fmt: skip
    """Rank a page's simple lists, by size or by likeness to seeds."""
    from rowmill.discover import find_lists
    from rowmill.sources import load_page
    from rowmill.sources.tables import read_values

    check_saving(save, output)
    page = load_page(source, **loading)
    found = find_lists(page, seeds=[*seeds, *(read_values(seed_file) if seed_file else ())])
    if len(found) < (number or 1):
        raise InputError(f"{page.name} holds {counted(len(found), 'list')}")
    if not number and not save:
        rows = [
            [str(at), str(len(one)), " | ".join(item[:60] for item in one.items[:_ITEMS_SHOWN])]
            for at, one in enumerate(found[:top], 1)
        ]
        emit(Table(rows, ["list", "items", "first_items"], notes=["--list N writes the items of one"]), output)
        return
    chosen = found[(number or 1) - 1]
    if save:
        _save(chosen.wrapper, save, name)
    columns = {"text": chosen.items, **({"link": chosen.links} if any(chosen.links) else {})}
    emit(Table(list(zip(*columns.values(), strict=True)), list(columns)), output)
