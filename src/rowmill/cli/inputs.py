"""The types of arguments that name what a command reads, so that it will not write over them."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import click

from rowmill import files
from rowmill.errors import RowmillError


class _Input(click.types.StringParamType):
    """A path, or whatever else the argument takes. `files_in` lists the files that the command reads in a folder."""

    def __init__(self, files_in: Callable[[Path], Iterable[object]] = lambda folder: ()) -> None:
        self.files_in = files_in

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        with suppress(RowmillError):  # The command says what is wrong with a folder.
            for path in self.files_in(Path(value)) if os.path.isdir(value) else [value]:
                files.note_input(str(path))
        return value


def _sources_in(folder: Path) -> Iterable[object]:
    from rowmill.recipes.inputs import several

    return several([folder]).sources


def _pages_in(folder: Path) -> Iterable[object]:
    from rowmill.sources.harvests import is_harvest
    from rowmill.sources.pages import files_in

    return files.files_under(folder) if is_harvest(folder) else files_in(folder)


def _tables_in(folder: Path) -> Iterable[object]:
    from rowmill.sources.tables import SUFFIXES

    return [path for path in files.files_under(folder) if path.suffix.lower() in SUFFIXES]


FILE = _Input()
SOURCES = _Input(_sources_in)
PAGES = _Input(_pages_in)
TABLES = _Input(_tables_in)
