"""Reads a page's pager: where the next page and an index's other letters are, and whether it promises more."""

import re
from functools import cached_property
from itertools import pairwise
from urllib.parse import urldefrag

from rowmill.discover.pager_controls import (
    OFFSET_NAME,
    PAGE_NAME,
    address_of,
    is_control,
    is_usable,
    label_of,
    names_a_page,
    names_around,
    posts,
    query_of,
    site_of,
)
from rowmill.discover.pager_rows import Row, rows_on
from rowmill.lazy import lazy_regex
from rowmill.page import Node, Page
from rowmill.text.paging import page_place
from rowmill.text.tokens import fold, words

_NEXT_WORDS = frozenset(
    (
        "next older weiter nächste suivant suivante siguiente próxima próximo seguinte successiva "
        "successivo avanti volgende nästa neste næste następna další далее следующая 次へ 次のページ 下一页 "
        "下一頁 다음"
    ).split()
)
# How surely a control leads to the next page. "»" is as often the last one.
_DECLARED, _NUMBERED, _WORDED, _NAMED, _LIKELY, _ARROW, _BY_ADDRESS, _DOUBLE_ARROW, _COUNTED = range(9, 0, -1)
_ARROWS = {**dict.fromkeys("›>→❯", _ARROW), "»": _DOUBLE_ARROW, ">>": _DOUBLE_ARROW}
_NEXT_NAME = lazy_regex(r"(?<![a-z])next(?![a-z])", re.I)
_PREVIOUS = lazy_regex(r"\b(?:prev(?:ious)?|newer|zurück|précédente?|anterior)\b|[‹«←]", re.I)
_MORE = lazy_regex(r"(?:(?:load|show|see|view) )?more(?: results| items| products| posts)?")
_SURELY_MORE = lazy_regex(r"load more.*|(?:(?:show|see|view) )?more (?:results|items|products|posts|jobs)")
_POSITION = lazy_regex(rf"[?&;/_-](?:(?P<offset>{OFFSET_NAME})|{PAGE_NAME})[=/_-]?(?P<at>\d{{1,9}})(?![\w-])", re.I)
_END_OF_A_NAME = lazy_regex(r"(?:(?:^|/)(?:index|default))?(?:\.[a-z]{3,5})?/?$")
_LONGEST_LABEL = 40
_MOST_WORDS = 4  # As in "Next 20 results »".
_LARGEST_PAGE = 1_000  # Records. A longer step in `start=` is a year or a price.
_FEWEST_LETTERS = 3
_SURE_LETTERS = 6  # So many are an index even with gaps between them all, which L, M and S are not.


class Pager:
    """The pager of the `number`th page that was read of a listing."""

    def __init__(self, page: Page, number: int = 1) -> None:
        self.page, self.number = page, number
        self._own = urldefrag(page.url)[0] if page.url else re.split(r"[/\\]", page.name)[-1]

    @cached_property
    def next_address(self) -> str | None:
        """Where the next page is, if that is on this one's site."""
        return max(filter(self._leads_on, self._offers), key=lambda offer: offer[0], default=(0, None))[1]

    @property
    def letters(self) -> list[str]:
        """The addresses of an index's letters after this page's own, or of all if it has none."""
        row, own = self._index
        later = Row(row.stops[0 if own is None else own + 1 :]).addresses
        return [link for link in (*later, *row.extras) if self._leads_on((0, link))]

    @property
    def is_first(self) -> bool:
        """Whether nothing says that other pages come before this one."""
        place, position = page_place(self.page.text), _POSITION.search(self._own)
        return not (
            (place and place[0] > 1)
            or (position and int(position["at"]) > (0 if position["offset"] else 1))
            or any(own and row.stops[own].low > 1 for row, own in self._numbered if own is not None)
            or Row(self._index[0].stops[: self._index[1] or 0]).addresses
            or self.page.dom.css_first("link[rel~=prev][href]")
        )

    @property
    def has_more(self) -> bool:
        """Whether the page links to a next one, or promises one."""
        return bool(self.next_address or self.promise)

    @property
    def is_alone(self) -> bool:
        """Whether the page shows no numbering, and no way back to an earlier one."""
        labels = (f"{control.text} {control.attrs.get('rel')}" for control, _ in self._controls)
        return not (self._numbered or page_place(self.page.text) or any(map(_PREVIOUS.search, labels)))

    @property
    def promise(self) -> str | None:
        """How the page's own numbering says that there is a next one, if it does."""
        if (place := page_place(self.page.text)) and 0 < place[0] < place[1]:
            return f"it is page {place[0]:,} of {place[1]:,}"
        for row, own in self._numbered:
            if own is not None and own + 1 < len(row.stops):
                return f"its pager goes on to {row.stops[-1].high:,}"
        return None

    @property
    def out_of_reach(self) -> str | None:
        """Why the page seems to have more behind a control that gives no address to follow, if it does."""
        if any(score >= _WORDED and site_of(link) != site_of(self._own) for score, link in self._offers):
            return "its next link leads to another site"
        for control, score in self._controls:
            is_more = _SURELY_MORE.fullmatch(_worded(label_of(control)))
            is_next = score == _WORDED or (score >= _DOUBLE_ARROW and "pag" in names_around(control).lower())
            # A browser has pressed all the others.
            is_untried = not self.page.rendered or (control.tag != "a" and posts(control.dom))
            if (is_more or is_next) and is_untried and is_usable(control) and not address_of(control):
                return f"it has a {label_of(control) or 'next'!r} button"
        for row in () if self.page.rendered else rows_on(self.page):
            if row.stops[0].is_letter and len(row.stops) >= _SURE_LETTERS and not row.addresses and self._has_buttons:
                return "it has a button for each letter"
            if self._counts_pages(row) and not row.addresses and row.stops[0].low == 1:
                return "it has numbered buttons"
        return None

    @cached_property
    def _index(self) -> tuple[Row, int | None]:
        """The row of this listing's letters, and the place of this page in it."""
        for row in rows_on(self.page):
            steps = [later.low - earlier.high for earlier, later in pairwise(row.stops)]
            is_index = len(row.stops) >= _SURE_LETTERS or steps.count(1) >= _FEWEST_LETTERS - 1
            if row.stops[0].is_letter and is_index and len(set(row.addresses)) > 1:
                own = self._shown_at(row)
                if own is not None or _is_akin(self._own, row.addresses[-1]):
                    return row, own
        return Row([]), None

    @property
    def _has_buttons(self) -> bool:
        """An index's links may also lead to parts of the page itself."""
        links = (node.attrs.get("href") or "" for node, _ in self._controls if len(node.text) == 1)
        return not any(link.startswith("#") and len(link) > 1 for link in links)

    def _leads_on(self, offer: tuple[int, str]) -> bool:
        return offer[1] != self._own and site_of(offer[1]) == site_of(self._own if self.page.url else "")

    @cached_property
    def _controls(self) -> list[tuple[Node, int]]:
        short = (node for node in self.page.nodes if not node.is_text and node.end - node.start <= 2 * _LONGEST_LABEL)
        return [(node, self._nextness(node)) for node in short if is_control(node)]

    @cached_property
    def _offers(self) -> list[tuple[int, str]]:
        declared = self.page.dom.css_first("link[rel~=next][href]")
        offers = [(score, address_of(control)) for control, score in self._controls if score]
        offers += [(_DECLARED, self.page.resolve(declared.attributes["href"]))] if declared else []
        for row, own in self._numbered:
            at = own if own is not None else self._counted_at(row)
            if at is not None and at + 1 < len(row.stops) and _are_neighbours(row, at):
                offers.append((_COUNTED if own is None else _NUMBERED, row.stops[at + 1].address))
        offers.append((_BY_ADDRESS, self._next_by_position()))
        return [(score, link.partition("#")[0]) for score, link in offers if link]

    def _nextness(self, control: Node) -> int:
        if "next" in (control.attrs.get("rel") or "").lower().split():
            return _DECLARED
        for label in (label_of(control), control.attrs.get("aria-label"), control.attrs.get("title")):
            parts = _worded(label or "").split()
            if 0 < len(parts) <= 2 and len((label or "").split()) <= _MOST_WORDS and _NEXT_WORDS.intersection(parts):
                return _WORDED if len(parts) == 1 or re.search("pag|result|seite", " ".join(parts)) else _LIKELY
        if _MORE.fullmatch(_worded(control.text)) and re.search(
            rf"[=/-]{self.number + 1}\b|offset|start|cursor|after", control.link or ""
        ):
            return _LIKELY if " " in control.text or _is_akin(self._own, control.link or "") else 0
        if any(_NEXT_NAME.search(node.attrs.get("class") or "") for node in (control, control.parent or control)):
            return _NAMED if is_usable(control) else 0
        return _ARROWS.get(label_of(control), 0)

    @cached_property
    def _numbered(self) -> list[tuple[Row, int | None]]:
        """The rows that count this listing's pages, each with the place of this page in it if it shows that."""
        found = []
        for row in filter(self._counts_pages, rows_on(self.page)):
            own, links = self._shown_at(row), row.addresses
            is_akin = bool(links) and _is_akin(self._own, links[-1])
            if not is_akin and links and row.before and _is_akin(row.before, links[-1]) and own is None:
                continue  # They are the pages of one record, as of a forum's thread.
            is_ranges = row.stops[0].high > row.stops[0].low
            names_pages = bool(links) and any(names_a_page(name) for name, _ in query_of(links[-1]))
            if names_pages or (is_akin and own is not None) or (row.stops[0].low in (1, 2) and not is_ranges):
                found.append((row, own))
        return found

    @staticmethod
    def _counts_pages(row: Row) -> bool:
        is_a_month = sum(not stop.is_control for stop in row.stops) > 2
        return not (row.stops[0].is_letter or is_a_month) and any(
            _are_neighbours(row, at) for at in range(len(row.stops) - 1)
        )

    def _shown_at(self, row: Row) -> int | None:
        """The place of the stop that leads to this page, or else of the only one that is marked or is no control."""
        plain = [not stop.is_control and not stop.is_letter for stop in row.stops]
        for flags in (
            [_is_same(stop.address, self._own) for stop in row.stops],
            [s.is_marked for s in row.stops],
            plain,
        ):
            if flags.count(True) == 1:
                return flags.index(True)
        return _own_letter(row, self._own) if row.stops[0].is_letter else None

    def _counted_at(self, row: Row) -> int | None:
        position = _POSITION.search(self._own)
        number = int(position["at"]) if position and not position["offset"] else self.number
        size = row.stops[0].high - row.stops[0].low + 1
        return next((at for at, stop in enumerate(row.stops) if (stop.low + size - 1) // size == number), None)

    def _next_by_position(self) -> str | None:
        """The link that is this page's own address with the nearest later offset, or with the next page's number."""
        own = _POSITION.search(self._own)
        later = []
        for control, _ in self._controls:
            if (link := control.link) and (position := _POSITION.search(link)) and _is_same_list(self._own, link):
                if position["offset"]:
                    step = int(position["at"]) - (int(own["at"]) if own and own["offset"] else 0)
                else:
                    is_next = int(position["at"]) == (int(own["at"]) if own and not own["offset"] else 1) + 1
                    step = is_next and not re.fullmatch(r"(?:(?!more|pag)[^\W\d]| )+", fold(control.text))
                later += [(step, link)] * (0 < step <= _LARGEST_PAGE)
        return min(later)[1] if later else None


def has_no_next_link(page: Page) -> bool:
    """Whether more of a first page's list, if there is any, must be asked for in a browser."""
    return Pager(page).next_address is None


def _worded(label: str) -> str:
    return " ".join(word for word in words(fold(label[: 2 * _LONGEST_LABEL])) if not word.isdigit())


def _are_neighbours(row: Row, at: int) -> bool:
    return row.stops[at + 1].low == row.stops[at].high + 1


def _path_of(address: str) -> str:
    return _END_OF_A_NAME.sub("", _POSITION.sub("", re.split("[?#]", address)[0]), 1)


def _is_same(address: str | None, own: str) -> bool:
    def parts(link: str) -> object:
        return _path_of(link), _POSITION.findall(link), sorted(query_of(link))

    return address is not None and parts(address) == parts(own)


def _is_same_list(own: str, link: str) -> bool:
    asked = {pair for pair in query_of(own) if not names_a_page(pair[0])}
    return _path_of(own) == _path_of(link) and asked <= set(query_of(link))


def _is_akin(own: str, link: str) -> bool:
    """Whether a link's path goes on from the page's own, but for their numbers and a last letter."""
    stem, other = (re.sub(r"[/_-]?\d+", "", _path_of(address)) for address in (own, link))
    return other.startswith(re.sub(r"(?<![^/_-])[^\W\d_]$", "", stem))


def _own_letter(row: Row, own: str) -> int | None:
    """An index may leave its own letter unlinked, as it does the empty ones, but the address says which it is."""
    named = {ord(letter.upper()[0]) for letter in re.findall(r"[=/_-]([^\W\d_])(?=$|[&/.])", own)}
    places = [at for at, stop in enumerate(row.stops) if stop.low in named and not stop.is_control]
    return places[0] if len(places) == 1 else None
