"""`rowmill learn`, `induce`, `extract` and `check`."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

from rowmill.cli import inputs
from rowmill.cli.options import delay_option, page_options, with_progress
from rowmill.cli.output import Output, emit, note, note_saved, output_options
from rowmill.errors import InputError
from rowmill.files import check_writable
from rowmill.lazy import lazy_regex
from rowmill.table import Cell, Table
from rowmill.table.display import counted, printable

if TYPE_CHECKING:
    from rowmill.page import Page
    from rowmill.wrappers import Wrapper

_PAGE_COLUMNS = ("source", "page")
_PAGE_NAME = lazy_regex(r"\.[sx]?html?$", re.I)
_UNNAMED = lazy_regex(r"|Unnamed: \d+")  # As pandas writes and reads back an index.
_PROBLEMS_NAMED = 20

_wrapper_option = click.option(
    "-o", "--output", "path", required=True, metavar="FILE", help="Where to save the wrapper."
)


@click.command("learn")
@click.argument("sources", type=inputs.PAGES, metavar="PAGE...", nargs=-1, required=True)
@click.option(
    "--field", "fields", multiple=True, metavar="NAME=VALUE",
    help="A value of one record on the first page; repeat a name for several. "
    "NAME=@money and the like use a recognizer, and NAME=@FILE a file of known values.",
)  # fmt: skip
@click.option(
    "--examples",
    type=inputs.FILE,
    metavar="FILE",
    help="A table of records. A column `source` says which page each is on.",
)
@click.option("--many/--one", default=None, help="Whether a page holds many records. Worked out if not given.")
@click.option("--prefix", is_flag=True, help="The examples are the page's first records, with none left out.")
@click.option(
    "--method",
    type=click.Choice(["wl2", "hlrt", "stalker", "bwi"], case_sensitive=False),
    default="wl2",
    show_default=True,
)
@_wrapper_option
@page_options
def learn_command(
    sources: tuple[str, ...], fields: tuple[str, ...], examples: str | None, many: bool | None, prefix: bool,
    method: str, path: str, **loading: Any,
) -> None:  # fmt: skip
    """Learn a wrapper from records shown by value."""
    from rowmill.page import Page
    from rowmill.wrappers.learning import learn_quietly
    from rowmill.wrappers.recognizers import learn_by_recognizers

    record = _record(fields)
    if not record and not examples:
        raise click.UsageError("show a record, as in --field name='Ada Lovelace', or give --examples")
    recognizers = {name: _recognizer(value) for name, value in record.items()}
    check_writable(path)
    pages = {source: Page.load(source, **loading) for source in sources}
    first = pages[sources[0]]
    if any(recognizers.values()):
        known = {
            name: recognizers[name] or ([value] if isinstance(value, str) else value) for name, value in record.items()
        }
        wrapper = learn_by_recognizers(list(pages.values()), known, method)
    else:
        labels = [(first, [record])] if record else []
        labels += _labels(examples, pages) if examples else []
        wrapper = learn_quietly(labels, many=many, prefix=prefix, method=method)
    _finish(wrapper, first, path)


def _record(fields: Sequence[str]) -> dict[str, Any]:
    values: dict[str, list[str]] = {}
    for field in fields:
        name, equals, value = field.partition("=")
        if not name.strip() or not equals:
            raise click.BadParameter(f"write {field!r} as NAME=VALUE", param_hint="--field")
        values.setdefault(name.strip(), []).append(value)
    return {name: found if len(found) > 1 else found[0] for name, found in values.items()}


def _recognizer(value: object) -> str | list[str] | None:
    """What `@…` stands for. Any other value that starts so, such as a user's handle, is an example."""
    from rowmill.sources.tables import read_values
    from rowmill.wrappers.recognizers import RECOGNIZERS

    if not isinstance(value, str) or not value.startswith("@"):
        return None
    return read_values(value[1:]) if os.path.isfile(value[1:]) else value if value[1:].lower() in RECOGNIZERS else None


def _labels(path: str, pages: dict[str, "Page"]) -> Iterator[tuple["Page", list[dict[str, Any]]]]:
    from rowmill.sources.tables import read_table
    from rowmill.wrappers.locating import places_of

    table = read_table(path)
    for remark in table.notes:
        note(remark)
    at = table.position(*_PAGE_COLUMNS)
    names = {os.path.basename(source): source for source in pages} | {source: source for source in pages}
    # A column of that name may be a field, such as a news item's source, unless it names files.
    at = at if at is not None and any(row[at] in names or _PAGE_NAME.search(row[at]) for row in table.rows) else None
    for place, name in enumerate(table.header):
        if _UNNAMED.fullmatch(name.strip()):
            raise InputError(f"{path}: column {place + 1} has no name; give it one, or take it out if it is no field")
    note(f"{path}: the fields are {', '.join(repr(name) for n, name in enumerate(table.header) if n != at)}")
    for row in table.rows:
        record: dict[str, Any] = {
            name: cell or None for n, (name, cell) in enumerate(zip(table.header, row, strict=True)) if n != at
        }
        if at is not None and row[at] not in names:
            raise InputError(f"{path} has an example on {row[at]!r}, which is not among the pages given")
        offered = [pages[names[row[at]]]] if at is not None else list(pages.values())
        page = max(offered, key=lambda page: sum(bool(places_of(page, cell)) for cell in record.values() if cell))
        for name, cell in record.items():
            # An export joins a field's several values so.
            if cell and "; " in cell and not any(place.text == cell for place in places_of(page, cell)):
                record[name] = cell.split("; ")
        yield page, [record]


def _finish(wrapper: "Wrapper", page: "Page", path: str) -> None:
    wrapper.save(path)
    emit(wrapper.extract(page), Output())
    note_wrapper(wrapper, path)


def note_wrapper(wrapper: "Wrapper", path: str) -> None:
    """Print a saved wrapper's notes, and a command that applies it."""
    for remark in wrapper.notes:
        note(remark)
    note_saved("saved the wrapper; apply it with: rowmill extract {} PAGE...", path)


@click.command("induce")
@click.argument("sources", type=inputs.PAGES, metavar="PAGE...", nargs=-1, required=True)
@_wrapper_option
@page_options
def induce_command(sources: tuple[str, ...], path: str, **loading: Any) -> None:
    """Learn a wrapper with no examples, from two or more pages of one template."""
    from itertools import islice

    from rowmill.sources import iter_pages
    from rowmill.wrappers.induction import PAGES_COMPARED, induce

    check_writable(path)
    skipped: list[str] = []
    pages = list(islice(iter_pages(sources, skipped=skipped, **loading), PAGES_COMPARED))
    for remark in skipped:
        note(remark)
    _finish(induce(pages), pages[0], path)


def _links_options(command: Any) -> Any:
    command = click.option(
        "--column", default="link", show_default=True, help="The column of --links that holds the addresses."
    )(command)
    return click.option(
        "--links", type=inputs.FILE, metavar="FILE", help="A table, such as `read` wrote, whose links are the pages."
    )(command)


def _pages(
    sources: Sequence[str], links: str | None, column: str, delay: float, loading: dict[str, Any], failures: list[str]
) -> Iterator["Page"]:
    from rowmill.sources import is_url
    from rowmill.sources.many import PoliteLoader, sites_of
    from rowmill.sources.tables import read_table

    addresses = read_table(links).column(column) if links else []
    if blank := addresses.count(""):
        note(f"{links}: skipped {counted(blank, 'row')} with no link")
    # The links came from a page, so one that is not a web address is read only if it lies beside the table.
    folder = os.path.dirname(os.path.abspath(links or "."))
    local = {link: os.path.realpath(os.path.join(folder, link)) for link in addresses if link and not is_url(link)}
    outside = [link for link, path in local.items() if not path.startswith(os.path.join(os.path.realpath(folder), ""))]
    failures += (f"{link!r} is neither a web address nor a file beside {links}" for link in outside)
    wanted = [*sources, *(local.get(link, link) for link in addresses if link and link not in outside)]
    if not wanted and not failures:
        raise click.UsageError("give the pages, or --links")
    # Headers may be credentials, and a page may link to anyone.
    sites = sites_of(wanted)
    homes = sites if len(sites) == 1 else sites_of(sources)
    if loading["headers"] and sites - homes:
        note(f"the links lead to {len(sites):,} sites, so headers go only to a site that is also given as a PAGE")
    return with_progress(
        PoliteLoader(delay, homes, **loading).pages(wanted, failures), "Pages", len(wanted) if len(wanted) > 1 else None
    )


@click.command("extract")
@click.argument("path", type=inputs.FILE, metavar="WRAPPER")
@click.argument("sources", type=inputs.PAGES, metavar="[PAGE]...", nargs=-1)
@_links_options
@click.option(
    "--selectors",
    type=click.Choice(["css", "xpath"], case_sensitive=False),
    help="Only print the wrapper's selectors, for Scrapy.",
)
@delay_option
@page_options
@output_options
def extract_command(
    path: str, sources: tuple[str, ...], links: str | None, column: str, selectors: str | None, delay: float,
    output: Output, **loading: Any,
) -> None:  # fmt: skip
    """Apply a wrapper to files, folders, WARC files or URLs.

    The exit status is 1 if a page could not be read. The rows of the others are still written.
    """
    from rowmill.wrappers import Wrapper

    wrapper = Wrapper.load(path)
    if selectors:
        emit(
            Table(
                [[name or "(records)", found] for name, found in wrapper.selectors(selectors).items()],
                ["field", selectors],
            ),
            output,
        )
        return
    rows: list[list[Cell]] = []
    scores: list[float] = []
    problems: list[str] = []
    failures: list[str] = []
    for page in _pages(sources, links, column, delay, loading, failures):
        try:
            table = wrapper.extract(page)
        except InputError as error:
            failures.append(str(error))
            continue
        rows += ([*row, page.name] for row in table.rows)
        scores += table.row_scores
        problems += table.notes
    notes = problems[:_PROBLEMS_NAMED] + [f"and {counted(len(problems) - _PROBLEMS_NAMED, 'more problem')}"] * (
        len(problems) > _PROBLEMS_NAMED
    )
    if rows or not failures:
        emit(Table(rows, [*wrapper.columns, "source"], row_scores=scores, notes=notes), output)
    _fail_with(failures)


def _fail_with(failures: Sequence[str]) -> None:
    for failure in failures[:-1]:
        note(failure)
    if failures:
        raise InputError(failures[-1] + f" ({len(failures):,} such failures in all)" * (len(failures) > 1))


@click.command("check")
@click.argument("path", type=inputs.FILE, metavar="WRAPPER")
@click.argument("sources", type=inputs.PAGES, metavar="[PAGE]...", nargs=-1)
@_links_options
@delay_option
@page_options
def check_command(
    path: str, sources: tuple[str, ...], links: str | None, column: str, delay: float, **loading: Any
) -> None:
    """Say whether a wrapper still fits its pages. The exit status is 1 if it does not."""
    from rowmill.wrappers import Wrapper

    wrapper = Wrapper.load(path)
    failures: list[str] = []
    found = [wrapper.check(page) for page in _pages(sources, links, column, delay, loading, failures)]
    for problem in (problem for problems in found for problem in problems):
        click.echo(printable(problem))
    _fail_with(failures)
    note(f"the wrapper fits {found.count([])} of {counted(len(found), 'page')}")
    if any(found):
        raise SystemExit(1)
