"""Options that several commands share, so that they are spelled alike."""

import math
import sys
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import ExitStack, contextmanager
from threading import RLock, Timer
from typing import Any, TypeVar

import click

from rowmill import limits

Item = TypeVar("Item")
Command = TypeVar("Command", bound=Callable[..., Any])
_WORKING, _SILENT_SECONDS = "working", 1.5

encoding_option = click.option("--encoding", metavar="NAME", help="The input's encoding, such as cp1252.")


class Seconds(click.FloatRange):
    """A delay that can be waited out, which "inf" and "nan" cannot."""

    def __init__(self) -> None:
        super().__init__(0, limits.DELAY_SECONDS)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        seconds = super().convert(value, param, ctx)
        if math.isnan(seconds):
            self.fail(f"{value} is not a number of seconds", param, ctx)
        return seconds


delay_option = click.option(
    "--delay", type=Seconds(), default=1.0, show_default=True, help="Seconds between requests to one host."
)
method_option = click.option(
    "--method", type=click.Choice(["learned", "listextract"], case_sensitive=False), default="learned",
    show_default=True, help="How to split lines.",
)  # fmt: skip


def _headers(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    pairs = [value.partition(":") for value in values]
    if not all(name.strip() and colon for name, colon, _ in pairs):
        raise click.BadParameter("write it as 'Name: value'")
    return {name.strip(): text.strip() for name, _, text in pairs}


def page_options(command: Command) -> Command:
    """Add `--render`, `--header` and `--encoding`: the keyword arguments of `Page.load`."""
    command = encoding_option(command)
    command = click.option(
        "-H", "--header", "headers", multiple=True, callback=_headers, metavar="'NAME: VALUE'",
        help="Send this HTTP header. May be repeated.",
    )(command)  # fmt: skip
    return click.option("--render", is_flag=True, help="Run the page's scripts in Chromium first.")(command)


@contextmanager
def progress_bar(description: str, is_counted: bool = True) -> Iterator[Callable[[int, int | None], None]]:
    """A bar on stderr, if that is a terminal. Yields a function of how much is done, and of how much in all."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

    console = Console(stderr=True)
    columns = [*Progress.get_default_columns(), MofNCompleteColumn() if is_counted else TimeElapsedColumn()]
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def staged_progress() -> Iterator[Callable[[str, int, int | None], None]]:
    """A `progress_bar` for one stage of a job after another. Long work that tells of none gets a bar with no count."""
    with ExitStack() as bars:
        updates: dict[str, Callable[[int, int | None], None]] = {}
        lock = RLock()

        def report(stage: str, done: int, total: int | None) -> None:
            with lock:
                if stage not in updates and sys.stderr and sys.stderr.isatty():
                    bars.close()
                    updates.clear()
                    updates[stage] = bars.enter_context(progress_bar(stage.capitalize(), is_counted=stage != _WORKING))
                if stage in updates:
                    updates[stage](done, total)

        def report_work() -> None:
            with lock:
                if not updates:
                    report(_WORKING, 0, None)

        timer = Timer(_SILENT_SECONDS, report_work)
        timer.start()
        try:
            yield report
        finally:
            timer.cancel()
            timer.join()


def with_progress(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    with progress_bar(description) as update:
        for done, item in enumerate(items, 1):
            yield item
            update(done, len(items) if isinstance(items, Sized) else total)
