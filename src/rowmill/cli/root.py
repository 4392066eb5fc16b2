"""The command group: finds subcommands, and turns errors into one line."""

import io
import os
import sys
from difflib import get_close_matches
from importlib import import_module
from typing import Any

import click

from rowmill import __version__
from rowmill.cli.output import discard_output
from rowmill.errors import RowmillError
from rowmill.files import STDIN, guarding_inputs, note_input
from rowmill.memory import collect_seldom
from rowmill.table.display import printable

# By section of the help, each subcommand and its module here, where it is the click command `<name>_command`.
_SECTIONS = {
    "Start here": {"tabulate": "tabulate", "serve": "serve", "mcp": "mcp"},
    "One list or page, cell for cell": {"split": "split", "read": "read", "lists": "read"},
    "Wrappers, for many pages of one site": dict.fromkeys(("learn", "induce", "extract", "check"), "wrappers"),
    "Lists as evidence": dict.fromkeys(("index", "classify", "recommend", "expand", "smooth"), "evidence"),
    "Crawls": {"harvest": "harvest", "corpus": "corpus"},
}
_MODULE_OF = {name: module for section in _SECTIONS.values() for name, module in section.items()}
_OWN_OPTIONS = ("-h", "--help", "--version")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULE_OF)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULE_OF:
            return None
        module = import_module(f"rowmill.cli.{_MODULE_OF[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _MODULE_OF))
        for title, section in _SECTIONS.items():
            commands = {name: command for name in section if (command := self.get_command(ctx, name))}
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), one.get_short_help_str(200)) for name, one in commands.items()])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Whatever does not start with a subcommand is `tabulate`'s."""
        first = args[0] if args else "--help"
        if first in _MODULE_OF or first in _OWN_OPTIONS:
            return super().parse_args(ctx, args)
        if first.isalpha() and not os.path.exists(first):
            near = "".join(f" Did you mean {name!r}?" for name in get_close_matches(first, _MODULE_OF, 1))
            ctx.fail(f"No such command or file {first!r}.{near}")
        return super().parse_args(ctx, ["tabulate", *args])

    def main(self, *args: Any, **options: Any) -> Any:
        collect_seldom()
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its threads spin as NumPy loads, and are never used.
        for stream in (sys.stdout, sys.stderr):
            # A console or pipe may lack a character, as cp1252 lacks Japanese. Tables go out as bytes, and whole.
            if isinstance(stream, io.TextIOWrapper) and stream.errors in ("strict", "surrogateescape"):
                stream.reconfigure(errors="backslashreplace")
        try:
            return super().main(*args, **options)
        except OSError as error:  # Writing help or a report, to a full disk.
            if not options.get("standalone_mode", True):
                raise
            name = f"{error.filename}: " if error.filename else ""
            click.ClickException(f"{name}{error.strerror or error}").show()
            discard_output()
            sys.exit(1)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with guarding_inputs():
                note_input(STDIN)
                return super().invoke(ctx)
        except RowmillError as error:
            raise click.ClickException(printable(" ".join(str(error).splitlines()))) from error


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    subcommand_metavar="SOURCE | COMMAND [ARGS]...",
)
@click.version_option(__version__, prog_name="rowmill")
def main() -> None:
    """Turn lists, documents and web pages into tables.

    \b
      rowmill menu.txt
      rowmill report.pdf -o report.xlsx
      rowmill https://shop.example --follow 20 --fields title,price -o shop.csv
    """
