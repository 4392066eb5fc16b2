"""The command group: finds subcommands, and turns errors into one line."""

from importlib import import_module
from typing import Any

import click

from rowmill import __version__
from rowmill.errors import RowmillError

# A subcommand is the click command `<name>_command` in its module here.
_MODULE_OF = {
    "split": "split",
    "read": "read",
    "lists": "read",
    "learn": "wrappers",
    "induce": "wrappers",
    "extract": "wrappers",
    "check": "wrappers",
    "index": "evidence",
    "classify": "evidence",
    "recommend": "evidence",
    "expand": "evidence",
    "smooth": "evidence",
    "harvest": "harvest",
    "corpus": "corpus",
    "serve": "serve",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULE_OF)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULE_OF:
            return None
        module = import_module(f"rowmill.cli.{_MODULE_OF[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except RowmillError as error:
            raise click.ClickException(" ".join(str(error).splitlines())) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="rowmill")
def main() -> None:
    """Turn lists and web pages into tables."""
