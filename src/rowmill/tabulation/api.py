"""`tabulate`: any source in, a finished table out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from rowmill.errors import InputError, RowmillError
from rowmill.files import PathLike
from rowmill.fitted import on_one_thread
from rowmill.recipes.edits import Edit
from rowmill.recipes.inputs import PastedText, Several, Single, Source, name_of, sorted_out
from rowmill.recipes.recipe import Recipe
from rowmill.recipes.result import Tabulation
from rowmill.recipes.run import table_of_one, table_of_several
from rowmill.sources.pages import is_url
from rowmill.sources.walk import Progress, Walk
from rowmill.tabulation.arguments import RecipeLike, recipe_of


def tabulate(
    source: Source | None = None,
    *,
    text: str | None = None,
    fields: Sequence[str] | None = None,
    examples: Iterable[Mapping[str, Any] | Sequence[Any]] | None = None,
    table: int | None = None,
    match: str | None = None,
    column: str | int | None = None,
    layout: Mapping[str, Any] | None = None,
    header_row: bool | None = None,
    roles: Mapping[int, str] | None = None,
    as_is: bool | None = None,
    long: bool | None = None,
    pages: str | int | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    follow: int | None = None,
    details: bool | Sequence[str] | Mapping[str, str] | None = None,
    render: bool | None = None,
    delay: float | None = None,
    headers: Mapping[str, str] | None = None,
    cache: PathLike | None = None,
    hide: Sequence[str] | None = None,
    rename: Mapping[str, str] | None = None,
    edits: Sequence[Edit | Mapping[str, Any]] | None = None,
    types: bool | None = None,
    recipe: RecipeLike | None = None,
    progress: Progress | None = None,
    stop: Callable[[], bool] | None = None,
) -> Tabulation:
    """The finished table in a file, folder, URL, `Page`, open file or `text`: one row a record, one role a column.

    In an iterable, such as a series, strings are records, and `Path`s or `Page`s are sources whose tables are stacked.

    `fields` names the columns wanted, and `examples` shows rows as they are wanted. `table` (from 1) and `match`
    choose another table, and `column` splits one column of it and keeps the rest. `header_row` and `roles` (by line,
    from 0) overrule what a text's lines were taken for. `pages`, such as "3-7", are a PDF's, and `sheet` a workbook's.
    `layout` says where the table lies, by any of `records`, `select`, `area`, `cuts` and `header_lines`.
    `as_is` gives the grid with its totals, headings and blanks in place, and `long` a cross-tab's values one to a row.

    `follow` reads so many next pages. `details` adds columns from the page that each record links to: by name, by one
    example, or with True whatever differs between them. A run that is cut off goes on where it was; `cache` names a
    folder that keeps its pages for good. `progress(stage, done, total)` is told how far it is, and when `stop()` is
    true it ends with the rows that it has.

    `hide`, `rename` and `edits` change the columns, and `types` makes every export convert them. `recipe` is a saved
    recipe or wrapper, whose options those given here replace.
    """
    if (source is None) == (text is None):
        raise InputError("give either a source, such as a path, a URL or a Page, or text=")
    if text is not None and not isinstance(text, str):
        raise InputError(f"text must be a str, not {type(text).__name__}; give bytes or a list as the source")
    options = {
        "fields": fields, "examples": examples, "table": table, "match": match, "column": column,
        "header_row": header_row, "roles": roles, "pages": pages, "sheet": sheet, "encoding": encoding,
        "follow": follow, "details": details, "render": render, "delay": delay, "hide": hide, "rename": rename,
        "edits": edits, "types": types, "as_is": as_is, "long": long, "layout": layout,
    }  # fmt: skip
    whole = recipe_of(recipe, options)
    given = PastedText(text or "") if source is None else sorted_out(source)
    walk = Walk(whole.delay, whole.render, whole.encoding, headers, progress=progress, stop=stop)
    _keep_pages(walk, given, whole, cache)
    try:
        with on_one_thread():
            made = (
                table_of_several(given, whole, walk) if isinstance(given, Several) else table_of_one(given, whole, walk)
            )
    except RowmillError:
        walk.finish()  # The fault may be in a page that was kept.
        raise
    made.notes += walk.finish()
    return made


def _keep_pages(walk: Walk, given: Single | Several, recipe: Recipe, cache: PathLike | None) -> None:
    """Give the walk a folder for its pages, if it may fetch enough of them to be worth going on with."""
    sources = given.sources if isinstance(given, Several) else [given]
    if cache is not None or recipe.follow or recipe.details or sum(map(is_url, sources)) > 1:
        from rowmill.sources.kept import KeptReplies

        names = [source if is_url(source) else name_of(source) for source in sources]
        description = names, sorted((walk.headers or {}).items()), recipe.follow, bool(recipe.details)
        walk.kept = KeptReplies.for_walk(description) if cache is None else KeptReplies(cache)
