"""`rowmill index`, `classify`, `recommend`, `expand` and `smooth`."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from rowmill.cli import inputs
from rowmill.cli.options import encoding_option, with_progress
from rowmill.cli.output import Output, emit, note, output_options
from rowmill.errors import InputError
from rowmill.files import check_writable
from rowmill.table import Cell, Table
from rowmill.table.display import counted

if TYPE_CHECKING:
    from rowmill.evidence import ListIndex
    from rowmill.sources.tables import UserTable

_UNKNOWN_NAMED = 5

_top_option = click.option(
    "--top", type=click.IntRange(1), default=10, show_default=True, help="How many names to give."
)
_explain_option = click.option("--explain", is_flag=True, help="Add the list that best supports each answer.")


@click.command("index")
@click.argument("sources", type=inputs.PAGES, metavar="SOURCE...", nargs=-1, required=True)
@click.option("-o", "--output", "path", required=True, metavar="FILE", help="Where to write the index.")
@click.option("--add", is_flag=True, help="Add to the index that is in the file.")
@encoding_option
def index_command(sources: tuple[str, ...], path: str, add: bool, encoding: str | None) -> None:
    """Index the lists of pages, folders, WARC files or harvests."""
    from rowmill.evidence import ListIndex
    from rowmill.sources import iter_pages
    from rowmill.sources.harvests import is_harvest

    check_writable(path)
    index = ListIndex.load(path) if add else ListIndex.build([])
    for source in sources:
        pages = with_progress(iter_pages(source, encoding=encoding, skipped=index.notes), "Pages")
        index.add(source if is_harvest(source) else pages)
    index.save(path)
    for remark in [*index.notes, f"wrote {path}: {repr(index).strip('<>')}"]:
        note(remark)


def _table(path: str, encoding: str | None) -> "UserTable":
    from rowmill.sources.tables import read_table

    table = read_table(path, encoding=encoding)
    for remark in table.notes:
        note(remark)
    if len(table.header) < 2:
        raise InputError(f"{table.name} needs a header and at least two columns")
    return table


def _pairs(table: "UserTable", first: Sequence[str], second: Sequence[str]) -> list[tuple[str, str]]:
    """Two columns by their names, or else the first two. Rows that lack either are counted."""
    left, right = table.position(*first), table.position(*second)
    left = left if left is not None else int(right == 0)
    right = right if right is not None else int(left == 0)
    pairs = [(row[left], row[right]) for row in table.rows if row[left] and row[right]]
    if len(pairs) < len(table.rows):
        note(f"{table.name}: skipped {counted(len(table.rows) - len(pairs), 'row')} with no {first[0]} or {second[0]}")
    return pairs


def _note_unknown(index: "ListIndex", names: Sequence[str]) -> None:
    if unknown := [name for name in names if name not in index]:
        note(f"no page mentions {counted(len(unknown), 'name')}: {', '.join(unknown[:_UNKNOWN_NAMED])}")


def _explained(index: "ListIndex", table: Table, beside: Sequence[Sequence[str]]) -> Table:
    found = [index.support(str(row[0]), beside=others, top=1) for row, others in zip(table.rows, beside, strict=True)]
    rows = [
        [*row, *(support.rows[0] if support else [None] * 4)] for row, support in zip(table.rows, found, strict=True)
    ]
    return Table(rows, [*table.columns, "page", "heading", "items", "beside"])


@click.command("classify")
@click.argument("path", type=inputs.FILE, metavar="INDEX")
@click.argument("names", metavar="NAMES", type=inputs.FILE)
@click.option(
    "--examples", type=inputs.FILE, required=True, metavar="FILE", help="A table with the columns `name` and `label`."
)
@_explain_option
@encoding_option
@output_options
def classify_command(path: str, names: str, examples: str, explain: bool, encoding: str | None, output: Output) -> None:
    """Label the names in a file, from a few labelled ones."""
    from rowmill.evidence import ListIndex
    from rowmill.sources.tables import NAME_COLUMNS, read_values
    from rowmill.text.tokens import fold

    index, wanted = ListIndex.load(path), read_values(names, encoding)
    spelled: dict[str, str] = {}
    pairs = _pairs(_table(examples, encoding), NAME_COLUMNS, ("label", "class", "category"))
    known = {name: spelled.setdefault(fold(label), label) for name, label in pairs}
    labels = index.classify(wanted, examples=known)
    _note_unknown(index, wanted)
    rows = [[name, label, "yes" if name in index else "no"] for name, label in zip(wanted, labels, strict=True)]
    table = Table(rows, ["name", "label", "mentioned"])
    alike = {label: [name for name in known if known[name] == label] for label in spelled.values()}
    emit(_explained(index, table, [alike[label] for label in labels]) if explain else table, output)


def _emit_names(index: "ListIndex", given: Sequence[str], found: Sequence[str], explain: bool, output: Output) -> None:
    _note_unknown(index, given)
    table = Table([[name] for name in found], ["name"])
    emit(_explained(index, table, [given] * len(found)) if explain else table, output)


def _given(names: Sequence[str], path: str | None, encoding: str | None) -> list[str]:
    from rowmill.sources.tables import read_values

    given = [*names, *(read_values(path, encoding) if path else ())]
    if not given:
        raise click.UsageError("give some names, or a file of them")
    return given


@click.command("recommend")
@click.argument("path", type=inputs.FILE, metavar="INDEX")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--liked", type=inputs.FILE, metavar="FILE", help="A file of the names that are liked.")
@click.option("--among", type=inputs.FILE, metavar="FILE", help="Recommend only the names in this file.")
@click.option(
    "--ratings", type=inputs.FILE, metavar="FILE", help="Real users' likes: a table with the columns `user` and `name`."
)
@_top_option
@_explain_option
@encoding_option
@output_options
def recommend_command(
    path: str, names: tuple[str, ...], liked: str | None, among: str | None, ratings: str | None, top: int,
    explain: bool, encoding: str | None, output: Output,
) -> None:  # fmt: skip
    """Recommend names to someone who likes the given ones."""
    from rowmill.evidence import ListIndex
    from rowmill.sources.tables import NAME_COLUMNS, read_values

    index, given = ListIndex.load(path), _given(names, liked, encoding)
    likes = _pairs(_table(ratings, encoding), ("user",), NAME_COLUMNS) if ratings else []
    found = index.recommend(given, among=read_values(among, encoding) if among else None, top=top, ratings=likes)
    _emit_names(index, given, found, explain, output)


@click.command("expand")
@click.argument("path", type=inputs.FILE, metavar="INDEX")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--seeds", type=inputs.FILE, metavar="FILE", help="A file of the names to start from.")
@_top_option
@_explain_option
@encoding_option
@output_options
def expand_command(
    path: str, names: tuple[str, ...], seeds: str | None, top: int, explain: bool, encoding: str | None, output: Output
) -> None:
    """Give more names of the same kind as the given ones."""
    from rowmill.evidence import ListIndex

    index, given = ListIndex.load(path), _given(names, seeds, encoding)
    _emit_names(index, given, index.expand(given, top=top), explain, output)


@click.command("smooth")
@click.argument("priors", type=inputs.FILE, metavar="PRIORS")
@click.argument("sources", type=inputs.PAGES, metavar="[SOURCE]...", nargs=-1)
@encoding_option
@output_options
def smooth_command(priors: str, sources: tuple[str, ...], encoding: str | None, output: Output) -> None:
    """Improve a page classifier's beliefs by the site's links.

    PRIORS is a table with a column `page` and a column of probabilities for each class. Or it has a column
    `guess`, of one field's value on each page, and the guesses are corrected. A page is a file beside PRIORS,
    or the URL of a page in the WARC files given as SOURCE.
    """
    from pathlib import Path

    from rowmill.evidence import smooth, smooth_guesses
    from rowmill.page import Page
    from rowmill.sources import is_url, iter_pages

    table = _table(priors, encoding)
    at = table.position("page", "url", "file", "source") or 0
    skipped: list[str] = []
    crawled = {page.name: (page.html, page.url) for page in iter_pages(sources, encoding=encoding, skipped=skipped)}

    def load(name: str) -> Page:
        file = Path(os.path.dirname(priors), name)
        if name not in crawled and (is_url(name) or not os.path.isfile(file)):
            raise InputError(f"{table.name} has a prior for {name!r}, which is not among the pages")
        html, url = crawled.get(name) or ((page := Page.load(file, encoding=encoding)).html, page.url)
        return Page(html, url or (Path(name) if name in crawled else file).resolve().as_uri(), name)

    pages = (load(row[at]) for row in table.rows)
    rows: list[list[Cell]]
    if table.position("guess") is not None:
        guesses = smooth_guesses(pages, [guess or None for guess in table.column("guess")])
        emit(
            Table(
                [[row[at], guess] for row, guess in zip(table.rows, guesses, strict=True)],
                ["page", "guess"],
                notes=skipped,
            ),
            output,
        )
        return
    classes = {name: n for n, name in enumerate(table.header) if n != at}
    beliefs = smooth(
        pages, [{name: _probability(row[n], table.name) for name, n in classes.items()} for row in table.rows]
    )
    rows = [
        [row[at], max(b, key=b.__getitem__), *(f"{b[name]:.4f}" for name in classes)]
        for row, b in zip(table.rows, beliefs, strict=True)
    ]
    emit(Table(rows, ["page", "label", *classes], notes=skipped), output)


def _probability(cell: str, file: str) -> float:
    try:
        return float(cell.replace(",", ".").removesuffix("%") or 0) / (100 if cell.endswith("%") else 1)
    except ValueError:
        raise InputError(f"{file}: {cell!r} is not a probability; each column but `page` must be a class") from None
