"""`rowmill tabulate`, which is also what `rowmill SOURCE` runs."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from rowmill import files, limits
from rowmill.cli import inputs
from rowmill.cli.examples import example_rows, typed_example
from rowmill.cli.options import Seconds, page_options, staged_progress
from rowmill.cli.output import Output, check_saving, described, emit, emit_each, holds, note, note_saved, output_options
from rowmill.cli.steering import edit_options, layout_options
from rowmill.memory import end_soon
from rowmill.table import Table
from rowmill.table.display import counted, printable

if TYPE_CHECKING:
    from rowmill.recipes import Tabulation

_OTHERS_NAMED = 3
_DETAILS_THAT_DIFFER = "*"
_OWN_LINKS = "*"


def _renames(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> dict[str, str] | None:
    pairs = [value.partition("=") for value in values]
    if not all(old.strip() and new.strip() for old, _, new in pairs):
        raise click.BadParameter("write it as OLD=NEW")
    return {old.strip(): new.strip() for old, _, new in pairs} or None


def _roles(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> dict[int, str] | None:
    pairs = [value.partition("=") for value in values]
    if not all(line.isdecimal() and int(line) > 0 for line, _, _ in pairs):
        raise click.BadParameter("write it as LINE=ROLE, as in 3=heading")
    return {int(line) - 1: role for line, _, role in pairs} or None


@click.command("tabulate")
@click.argument("sources", type=inputs.SOURCES, metavar="[SOURCE]...", nargs=-1)
@click.option("--fields", metavar="NAMES", help="The columns that you want, in your own words, parted by commas.")
@click.option(
    "--example", "typed", multiple=True, metavar="'A|B|C'",
    help="A row as you want it, as 'Soup|4.50' or 'dish=Soup|price=4.50'. May be repeated.",
)  # fmt: skip
@click.option(
    "--examples",
    "example_file",
    type=inputs.FILE,
    metavar="FILE",
    help="A CSV file of rows as you want them, with a header.",
)
@click.option("--table", type=click.IntRange(1), metavar="N", help="Take the Nth table, not the main one.")
@click.option("--match", metavar="TEXT", help="Consider only tables that hold this text.")
@click.option("--all", "every", is_flag=True, help="Write every table. With -o, each goes to a numbered file.")
@click.option("--column", metavar="NAME", help="Split this column, and keep every other column and row in place.")
@layout_options
@click.option("--header-row/--no-header-row", default=None, help="Whether a line names the columns. Else guessed.")
@click.option(
    "--role", "roles", multiple=True, callback=_roles, metavar="LINE=ROLE",
    help="Take a line as a record, continuation, heading, header or aside. May be repeated.",
)  # fmt: skip
@click.option("--as-is", is_flag=True, default=None, help="Keep the grid's totals, headings and blanks in place.")
@click.option("--long", is_flag=True, default=None, help="Give a cross-tab a row for each value.")
@click.option("--pages", metavar="RANGES", help="The pages of a PDF or TIFF file, such as 3-7,9.")
@click.option("--ocr/--no-ocr", default=None, help="Recognise the text of all a PDF's pages, or of none.")
@click.option("--sheet", metavar="NAME|N", help="The sheet of a workbook.")
@click.option("--set-aside", "wants_aside", is_flag=True, help="Write the text that is in no cell, and why, instead.")
@click.option("--hide", metavar="NAMES", help="Leave these columns out.")
@click.option("--rename", multiple=True, callback=_renames, metavar="OLD=NEW", help="Rename a column. May be repeated.")
@edit_options
@click.option("--model", metavar="NAME", help="Send a few kilobytes of the source to this language model, to steer.")
@click.option("--show-question", is_flag=True, help="Print what --model would send, and send nothing.")
@click.option("--strict", is_flag=True, default=None, help="Exit with 1 if a check fails.")
@click.option("--explain", is_flag=True, help="Say what layout was used, what each check found, and what to try next.")
@click.option(
    "--follow", type=click.IntRange(0, limits.FOLLOW_PAGES), metavar="N",
    help='Read up to N next pages. With --render, also press "load more" and scroll.',
)  # fmt: skip
@click.option(
    "--details", is_flag=False, flag_value=_DETAILS_THAT_DIFFER, metavar="[NAMES]",
    help="Add columns from each record's own page: by name, by example ('weight=2 kg|maker=Acme'), or else all.",
)  # fmt: skip
@click.option(
    "--listings", is_flag=False, flag_value=_OWN_LINKS, metavar="[COLUMN]",
    help="Read the listing that each link of the table leads to, and keep the table's columns beside its records.",
)  # fmt: skip
@click.option(
    "--retries", type=click.IntRange(0), metavar="N", help="How often to ask a busy server again.  [default: 2]"
)
@click.option("--delay", type=Seconds(), help="Seconds between requests to one host.  [default: 1]")
@click.option("--cache", metavar="FOLDER", help="Keep fetched pages here, and never fetch those again.")
@click.option(
    "--recipe", type=inputs.FILE, metavar="FILE", help="Run a saved recipe or wrapper. Other options replace its own."
)
@click.option("--save", metavar="FILE", help="Save the recipe, to get the same columns from a like source.")
@page_options
@output_options
def tabulate_command(
    sources: tuple[str, ...], typed: tuple[str, ...], example_file: str | None, details: str | None, every: bool,
    wants_aside: bool, explain: bool, model: str | None, show_question: bool, save: str | None,
    render: bool, output: Output, **options: Any,
) -> None:  # fmt: skip
    """Turn a text, page, site, PDF, Word file or spreadsheet into a table.

    SOURCE is a file, a folder or a URL. Several give one table with a `source` column, and none reads standard input.
    A URL may hold a range, as in '?page={1..20}'.
    `rowmill SOURCE` is short for this command.

    The exit status is 1 if a file or page could not be read, or a recipe no longer fits. The other rows are written.
    """
    from rowmill.recipes.explaining import explanation
    from rowmill.recipes.inputs import several
    from rowmill.tabulation import tabulate

    picked = ("table", "fields", "column", "follow", "listings", "recipe", "hide", "rename", "edits")
    if every and (any(map(options.get, picked)) or typed or example_file or details or save or len(sources) > 1):
        raise click.UsageError("--all writes one source's tables as they are, so it goes with no option for one table")
    if not sources and sys.stdin and sys.stdin.isatty():
        raise click.UsageError("give a file, a folder or a URL, or pipe a text in")
    check_saving(save, output)
    options["listings"] = options["listings"] == _OWN_LINKS or options["listings"]
    examples: list[Any] = [*(example_rows(example_file, options["encoding"]) if example_file else ())]
    examples += map(typed_example, typed)
    end_soon()
    found = several(sources or [files.STDIN])
    with staged_progress() as progress:
        table = tabulate(
            found if len(sources) > 1 or found.sources != [*(sources or [files.STDIN])] else found.sources[0],
            examples=examples or None, details=_details(details), render=render or None, types=output.types or None,
            guide=_guide(model) if model and not show_question else None, progress=progress, **options,
        )  # fmt: skip
    if show_question:
        from rowmill.guidance.question import question_about

        click.echo("\n".join(map(printable, question_about(table).replace("\t", "  ").split("\n"))))
        return
    if every:
        _emit_all(table, options["match"], output)
    else:
        emit(_set_aside(table) if wants_aside else table, output)
        if explain:
            for line in explanation(table):
                note(line)
        elif not any(map(options.get, picked)) and not examples and not wants_aside:
            _tell_what_else(table)
    if save:
        check_saving(save, output)  # A link may have led the command to read it.
        table.recipe.save(save)
        note_saved("saved the recipe; run it with: rowmill SOURCE --recipe {}", save)
    if table.problems:
        raise click.exceptions.Exit(1)


def _guide(name: str) -> Callable[[str], str]:
    from rowmill.guidance.models import ModelGuide

    model = ModelGuide(name)

    def ask(question: str) -> str:
        note(f"sending {len(question):,} characters to {model.recipient}; --show-question prints them")
        return model(question)

    return ask


def _details(details: str | None) -> Any:
    if details is None or details == _DETAILS_THAT_DIFFER:
        return details and True
    return example if isinstance(example := typed_example(details), dict) else details


def _emit_all(table: "Tabulation", match: str | None, output: Output) -> None:
    tables = [table, *(other for other in table.others if holds(other, match or ""))]
    tables.sort(key=lambda one: one.number or 0)
    emit_each({one.number or 1: one for one in tables}, output)


def _set_aside(table: "Tabulation") -> Table:
    rows = [[_place(piece.origin), piece.reason, piece.text] for piece in table.set_aside]
    return Table(rows, ["where", "reason", "text"], notes=table.problems)


def _place(origin: Any) -> str:
    if hasattr(origin, "line"):
        return f"line {origin.line + 1}"
    if hasattr(origin, "path"):
        return str(origin.path)
    return f"page {origin.page}" if hasattr(origin, "page") else "!".join(filter(None, origin))


def _tell_what_else(table: "Tabulation") -> None:
    from rowmill.finish.leftovers import losses

    if losses(table.set_aside):
        note("--set-aside shows what was set aside")
    for other in table.others[:_OTHERS_NAMED]:
        note(f"also found: --table {other.number}, {described(other)}")
    if len(table.others) > _OTHERS_NAMED:
        note(f"and {counted(len(table.others) - _OTHERS_NAMED, 'more table')}; --all gives them all")
