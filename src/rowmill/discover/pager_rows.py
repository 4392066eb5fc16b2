"""Finds a page's rows of page numbers, of ranges such as "11-20", and of letters, as links, buttons or options."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from rowmill.discover.pager_controls import (
    address_of,
    address_of_option,
    is_control,
    is_usable,
    names_a_page,
    names_around,
)
from rowmill.lazy import lazy_regex
from rowmill.page import Node, Page

_PAGE_WORD = r"(?:(?:go to )?page|seite|página|pagina|strona|страница)"
_NUMBERS = lazy_regex(
    rf"\W*+(?:{_PAGE_WORD} ?)?(\d{{1,6}})(?: ?(?:[-–—]|to) ?(\d{{1,6}}))?(?: ?(?:of|/) ?\d+)?\W*+", re.I
)
_LETTERS = lazy_regex(r"\W*+([^\W\d_])(?: ?[-–—] ?([^\W\d_]))?\W*+")
_BESIDE_LETTERS = lazy_regex(r"\W?(?:0 ?[-–] ?9|123|#|other)\W?", re.I)
_FILLER = lazy_regex(rf"\W*+(?:(?:{_PAGE_WORD}|current|you.re on page)\W*+)*+", re.I)
_MARKED = lazy_regex(r"(?<![a-z])(?:active|current|selected|cur)(?![a-z])", re.I)
_PAGE_SIZE = lazy_regex(r"size|per|limit|count|length", re.I)
_LONGEST_RUN = 60  # Characters. Longer text is no part of a pager.
_LEVELS_IN_A_CONTROL = 3
_MOST_OPTIONS = 10_000


class Stop(NamedTuple):
    """One entry of a row. It stands for the numbers, or the code points, from `low` to `high`."""

    low: int
    high: int
    is_letter: bool
    is_control: bool = False
    is_marked: bool = False  # As the one that is shown.
    address: str | None = None


class Row(NamedTuple):
    """Stops in rising order. `before` is the link that they follow, and `extras` are an index's "0-9" or "#"."""

    stops: list[Stop]
    before: str | None = None
    extras: tuple[str, ...] = ()

    @property
    def addresses(self) -> list[str]:
        return [stop.address for stop in self.stops if stop.address]


def rows_on(page: Page) -> list[Row]:
    """Each row that has two stops or more, of which one can be pressed or chosen."""

    def find() -> list[Row]:
        rows = (*_written_rows(page), *_option_rows(page))
        return [row for row in rows if len(row.stops) > 1 and any(stop.is_control for stop in row.stops)]

    return page.derived(Row, find)


def _stop(label: str) -> Stop | None:
    if numbers := _NUMBERS.fullmatch(label):
        return Stop(int(numbers[1]), int(numbers[2] or numbers[1]), False)
    if letters := _LETTERS.fullmatch(label):
        return Stop(ord(letters[1].upper()[0]), ord((letters[2] or letters[1]).upper()[0]), True)
    return None


def _written_rows(page: Page) -> Iterator[Row]:
    row, last_link = Row([]), None
    for run, control, label in _labels(page):
        if control and _BESIDE_LETTERS.fullmatch(label) and (not row.stops or row.stops[-1].is_letter):
            row = row._replace(extras=(*row.extras, *filter(None, [address_of(control)])))
        elif stop := _stop(label):
            if row.stops and (stop.is_letter != row.stops[-1].is_letter or stop.low <= row.stops[-1].low):
                yield row
                row = Row([], last_link)
            holder = control or run.element
            is_marked = bool(_MARKED.search(names_around(holder, 1))) or any(
                one.attrs.get("aria-current") not in (None, "false") for one in (holder, holder.parent or holder)
            )
            is_on = control is not None and is_usable(control)
            row.stops.append(Stop(*stop[:3], is_on, is_marked, address_of(control) if control and is_on else None))
        elif not _FILLER.fullmatch(label):
            if row.stops:
                yield row
            last_link = (control and control.link) or last_link
            row = Row([], last_link)
    yield row


def _labels(page: Page) -> Iterator[tuple[Node, Node | None, str]]:
    """Each run of text with the control that it is on. Plain text may hold several labels, as "Pages: 1 | 2" does."""
    for run in page.nodes:
        if run.tag == "input" and is_control(run):
            yield run, run, (run.attrs.get("value") or "")[:_LONGEST_RUN]
        elif run.is_text and run.element.tag != "option":
            control = next(filter(is_control, islice(run.ancestors(), _LEVELS_IN_A_CONTROL)), None)
            if run.end - run.start > _LONGEST_RUN:
                yield run, control, "text"
            else:
                text = run.text
                yield from ((run, control, label) for label in ([text] if control or _stop(text) else text.split()))


def _option_rows(page: Page) -> Iterator[Row]:
    for select in page.dom.css("select:not([disabled])"):
        labelled = [(option, option.text().strip()[:_LONGEST_RUN]) for option in select.css("option")[:_MOST_OPTIONS]]
        found = [(option, stop) for option, label in labelled if (stop := _stop(label))]
        names = " ".join(select.attributes.get(name) or "" for name in ("name", "id", "aria-label"))
        if not found or 2 * len(found) <= len(labelled) or _PAGE_SIZE.search(names):
            continue
        # Quantities and days are numbered too, and their forms are not to be sent.
        is_pager = found[-1][1].is_letter or names_a_page(f"{names} {select.attributes.get('class')} {labelled[-1][1]}")
        if is_pager or re.search(r"[/?]|\.html?$", found[-1][0].attributes.get("value") or ""):
            yield Row(
                [
                    Stop(*stop[:3], True, "selected" in option.attributes, address_of_option(page, select, option))
                    for option, stop in found
                ]
            )
