"""Recipes: on the source that they were saved from, on a like source, and on one that has lost a field."""

import base64
from collections.abc import Iterator
from itertools import islice
from statistics import mean, median
from typing import Any

from benchmarks.common import WHOLE_SETS, Case, bag_f1, dev_cases, key, page_of, parser, show, timed, whole_files
from rowmill import Page, RowmillError, Table, tabulate
from rowmill.recipes import NamedBytes
from rowmill.table import NodeOrigin

SETS = ("documents", "printouts", "office-files", "finished-pages")
ASKING = ("nothing", "fields", "examples")
FEWEST_LINES = 8  # Of a list that is cut in two.


def source_of(case: Case) -> Any:
    if "html" in case:
        return page_of(case)
    data = base64.b64decode(case["base64"]) if "base64" in case else case["text"].encode()
    return NamedBytes(data, "document" + case["suffix"])


def options_of(asking: str, header: list[str], rows: list[list[Any]]) -> dict[str, Any]:
    fullest = sorted(rows, key=lambda row: -sum(map(bool, row)))[:2]
    examples = [dict(zip(header, row, strict=True)) for row in fullest]
    return {"nothing": {}, "fields": {"fields": header}, "examples": {"examples": examples}}[asking]


def saved(source: Any, options: dict[str, Any]) -> Any:
    """The table, or None where there is none to save a recipe from."""
    try:
        return tabulate(source, **options)
    except RowmillError:
        return None


def same_source(cases: list[Case], asking: str) -> Iterator[bool]:
    for case in cases:
        if table := saved(source_of(case), options_of(asking, case["header"], case["rows"])):
            again = tabulate(source_of(case), recipe=table.recipe.to_dict())
            yield (again.columns, again.rows, again.problems) == (table.columns, table.rows, [])


def column_f(
    first: Table, first_gold: list[list[Any]], later: Table | None, later_gold: list[list[Any]]
) -> list[float]:
    """For each labelled column, the F1 of the column that was nearest to it on the first source: there, and later."""

    def f(table: Table, at: int, gold: list[list[Any]], place: int) -> float:
        ours, theirs = [key(row[at]) for row in table.rows], [key(row[place]) for row in gold]
        return bag_f1(filter(None, ours), filter(None, theirs))

    pairs = []
    for place in range(len(first_gold[0])):
        at = max(range(len(first.columns)), key=lambda at: f(first, at, first_gold, place))
        pairs.append((f(first, at, first_gold, place), f(later, at, later_gold, place) if later else 0.0))
    return list(map(mean, zip(*pairs, strict=True)))


def like_sources(pairs: list[tuple[Any, list[str], Any, Any, Any]], asking: str) -> list[object]:
    figures = []
    for source, header, gold, like, like_gold in pairs:
        if table := saved(source, options_of(asking, header, gold)):
            again = saved(like, {"recipe": table.recipe.to_dict()})
            alarm = again is None or bool(again.problems)
            figures.append([*column_f(table, gold, again, like_gold), float(alarm)])
    return [len(figures), *map(mean, zip(*figures, strict=True))]


def lost_field(case: Case) -> bool | None:
    """Whether a problem names the page's last full text column, once its elements are gone."""
    table = saved(page := page_of(case), {})
    columns = list(zip(*table.origins, strict=True)) if table else []
    texts = [at for at, own in enumerate(columns) if all(isinstance(o, NodeOrigin) and not o.attribute for o in own)]
    if len(texts) < 2:
        return None
    dom = Page(page.html).dom
    for element in [dom.css_first(origin.path) for origin in columns[texts[-1]]]:
        if element is not None:
            element.remove()
    again = saved(Page(dom.html or "", page.url), {"recipe": table.recipe})
    return again is None or any(repr(table.columns[texts[-1]]) in problem for problem in again.problems)


def rerun_share(source: NamedBytes, options: dict[str, Any]) -> float:
    """The CPU time of a recipe's run, as a share of that of the run that it was saved from."""
    recipe = tabulate(source, **options).recipe
    return timed(tabulate, source, recipe=recipe)[1] / timed(tabulate, source, **options)[1]


def main() -> None:
    arguments = parser(__doc__).parse_args()

    def cases(name: str) -> list[Case]:
        return dev_cases(arguments.data, name, arguments.first)

    siblings = [
        (page_of(case), case["header"], case["rows"], page_of(sibling), sibling["rows"])
        for case in cases("listing-pages")
        for sibling in case.get("siblings", [])[:1]
    ]
    halves = [
        (case["lines"][:half], case["header"], case["rows"][:half], case["lines"][half:], case["rows"][half:])
        for case in cases("named-lists")
        if len(case["lines"]) == len(case["rows"]) and 2 * (half := len(case["lines"]) // 2) >= FEWEST_LINES
    ]
    likes = {"a sibling page": siblings, "a list's second half": halves}
    rows = [[name, asking, *like_sources(pairs, asking)] for name, pairs in likes.items() for asking in ASKING]
    show("On a like source", ["Source", "Asked", "Cases", "F where saved", "F there", "Share with a problem"], rows)
    named = [found for case in cases("finished-pages") if (found := lost_field(case)) is not None]
    show("On a page that lost a field", ["Cases", "The field is named"], [[len(named), sum(named)]])
    runs = [(name, asking, list(same_source(cases(name), asking))) for name in SETS for asking in ASKING]
    rows = [[name, asking, len(same), sum(same)] for name, asking, same in runs]
    show("On the same source", ["Set", "Asked", "Cases", "Same table, no problem"], rows)
    files = {name: islice(whole_files(arguments.data / "dev", [name]), arguments.first) for name in WHOLE_SETS}
    shares = {name: [rerun_share(file, case.get("options", {})) for case, file in own] for name, own in files.items()}
    show("A rerun's time", ["Set", "Median share of the first run"], [[n, median(own)] for n, own in shares.items()])


if __name__ == "__main__":
    main()
