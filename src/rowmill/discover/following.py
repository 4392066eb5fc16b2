"""Following "next page" links into one table."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import urldefrag, urlsplit

from rowmill.discover.reading import read
from rowmill.discover.saving import wrapper_of_table
from rowmill.errors import RowmillError
from rowmill.page import Node, Page
from rowmill.sources import is_url
from rowmill.table import Table
from rowmill.text.tokens import fold, words
from rowmill.wrappers import Wrapper

_NEXT_WORDS = frozenset(
    (
        "next older weiter nächste suivant suivante siguiente próxima próximo seguinte successiva "
        "successivo avanti volgende nästa neste næste następna další далее следующая 次へ 次のページ 下一页 "
        "下一頁 다음"
    ).split()
)
_ARROWS = {"›": 2, ">": 2, "→": 2, "❯": 2, "»": 1, ">>": 1}
_NEXT_NAME = re.compile(r"(?<![a-z])next(?![a-z])", re.I)
_LOAD_MORE = re.compile(r"(?:load|show|see|view) more(?: results| items| products| posts)?")
_FAITHFUL = 0.9


def next_address(page: Page, number: int) -> str | None:
    """Where the page's link to the next one leads, if that is on its site. `number` is the page's own."""
    declared = page.dom.css_first("link[rel~=next][href]")
    links = [(_nextness(node, number), node.link) for node in page.nodes if node.tag == "a"]
    links.append((5, page.resolve(declared.attributes["href"]) if declared else None))
    own = urldefrag(page.url or "")[0]
    found = [(score, urldefrag(link)[0]) for score, link in links if score and link and _site(link) == _site(own)]
    return max(((score, link) for score, link in found if link != own), key=lambda pair: pair[0], default=(0, None))[1]


def has_no_next_link(page: Page) -> bool:
    """Whether more of a first page's list, if there is any, must be asked for in a browser."""
    return next_address(page, 1) is None


def _site(url: str) -> str:
    try:
        return urlsplit(url).netloc.lower().removeprefix("www.")
    except ValueError:
        return ""


def _nextness(link: Node, number: int) -> float:
    if "next" in (link.attrs.get("rel") or "").lower().split():
        return 5
    for label in (link.text, link.attrs.get("aria-label"), link.attrs.get("title")):
        parts = words(fold(label or ""))
        if 0 < len(parts) <= 2 and _NEXT_WORDS.intersection(parts):
            return 4 if len(parts) == 1 or "pag" in " ".join(parts) else 2.5
    if _LOAD_MORE.fullmatch(" ".join(words(fold(link.text)))) and re.search(
        rf"\D{number + 1}\b|offset|start", link.link or ""
    ):
        return 2.5
    if any(_NEXT_NAME.search(node.attrs.get("class") or "") for node in (link, link.parent or link)):
        return 3
    beside_numbers = link.parent and any(map(str.isdigit, (link.parent.parent or link.parent).text[:200].split()))
    return _ARROWS.get(link.text) or 0.5 * bool(link.text == str(number + 1) and beside_numbers)


def followed(page: Page, table: Table, most: int, fetch: Callable[[str], Page]) -> Table:
    """The table with the rows of up to so many further pages. A failure ends it with a note, and keeps the rest."""
    notes = list(table.notes)
    columns, rows, scores = list(table.columns), table.to_dicts(), list(table.row_scores)
    seen = {repr(table.rows)}
    wrapper = _faithful_wrapper(page, table)
    for later in later_pages(page, most, lambda _, link: fetch(link), notes, notes):
        try:
            more = wrapper.extract(later) if wrapper else _most_alike(later, table)
        except RowmillError as error:
            notes.append(f"stopped: {error}")
            break
        if not more or repr(more.rows) in seen:
            notes.append(f"stopped at {later.name}, which holds no new rows")
            break
        seen.add(repr(more.rows))
        columns += [name for name in more.columns if name not in columns]
        rows += more.to_dicts()
        scores += more.row_scores
    cells = [[", ".join(cell) if isinstance(cell := row.get(name), list) else cell for name in columns] for row in rows]
    return Table(cells, columns, score=table.score, row_scores=scores, title=table.title, notes=notes)


def later_pages(
    page: Page, most: int, fetch: Callable[[Page, str], Page], notes: list[str], failures: list[str]
) -> Iterator[Page]:
    """Up to `most` pages after this one. `fetch` takes a page and its link. Why they end early is told."""
    visited, shown = {page.url or page.name}, {hash(page.text)}
    for number in range(1, most + 1):
        link = next_address(page, number)
        if link is None or link in visited:
            notes.append(
                f"stopped after page {number}: {'its next link leads back' if link else 'it has no next link'}"
            )
            return
        try:
            page = fetch(page, link)
            is_repeated = hash(page.text) in shown
        except RowmillError as error:
            failures.append(f"stopped after page {number}: {error}")
            return
        if is_repeated:
            notes.append(f"stopped after page {number}: its next link leads back")
            return
        visited |= {page.url or page.name, *([link] if is_url(link) else [])}
        shown.add(hash(page.text))
        yield page
    if most and next_address(page, most + 1) not in (None, *visited):
        notes.append(f"stopped after page {most + 1}, as asked; there are more")


def _faithful_wrapper(page: Page, table: Table) -> Wrapper | None:
    """A wrapper keeps each column the same from page to page. It is used if it gives the first page back."""
    try:
        wrapper = wrapper_of_table(page, table)
    except RowmillError:
        return None
    again = wrapper.extract(page)
    if again.columns != table.columns or len(again) != len(table):
        return None
    pairs = [
        pair for ours, theirs in zip(again.rows, table.rows, strict=True) for pair in zip(ours, theirs, strict=True)
    ]
    same = sum((", ".join(ours) if isinstance(ours, list) else ours) == theirs for ours, theirs in pairs)
    return wrapper if same >= _FAITHFUL * len(pairs) else None


def _most_alike(page: Page, model: Table) -> Table | None:
    return max(read(page), key=lambda table: len(set(table.columns) & set(model.columns)), default=None)
