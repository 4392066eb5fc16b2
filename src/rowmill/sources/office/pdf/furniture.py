"""Running heads, footers and page numbers: what recurs at the top or bottom of the pages."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from functools import partial

from rowmill.lazy import lazy_regex
from rowmill.sources.lines import SourceLine
from rowmill.text.paging import is_page_number
from rowmill.text.placed import is_rule
from rowmill.text.tokens import collapse

Key = tuple[str, int]

_MOST_LINES = 8
_FEWEST_PAGES = 0.3  # A book's left and right pages have heads of their own.
_NUMBER = lazy_regex(r"\d{1,4}")
_LONG_WORD = lazy_regex(r"[^\W\d]{7,}")
_GAP = lazy_regex(r"\S {2,}(?=\S)")


def mark_furniture(pages: Sequence[Sequence[SourceLine]], *, is_scan: bool = False) -> None:
    """Set the `aside` of such lines. A table's header recurs too, and is kept to show each page's columns."""
    written = [[line for line in page if line.text.strip() and not line.aside] for page in pages]
    keys_of = partial(_keys, is_scan=is_scan)
    least = max(2, _FEWEST_PAGES * len(pages))
    for reason, step in (("page header", 1), ("page footer", -1)):
        edges = [lines[::step][:_MOST_LINES] for lines in written]
        keys = [{key for line in lines for key in keys_of(line, at)} for at, lines in enumerate(edges)]
        counts = Counter(key for own in keys for key in own)
        for at, lines in enumerate(edges):
            known = _said_before(lines, at, keys, is_scan) if step > 0 else counts
            recurs = [any(counts[key] >= least and key in known for key in keys_of(line, at)) for line in lines]
            for line in () if all(recurs) else lines[: recurs.index(False)]:  # If all do, the pages are just alike.
                is_said_again = any(counts[text, 0] >= least for text in _spellings(line, is_scan))
                is_header = is_said_again and len(_GAP.findall(line.text)) > 1
                if line.cells or is_rule(line.text) or (step > 0 and is_header):
                    break
                line.aside = reason
            if lines and is_page_number(collapse(lines[0].text)) and _stands_apart(lines[0], pages[at], step):
                lines[0].aside = reason


def _said_before(lines: Sequence[SourceLine], page: int, keys: Sequence[set[Key]], is_scan: bool) -> Container[Key]:
    """The head of the last page that starts as this one does. What is new in a head, such as a precinct, is data."""
    first = set(_keys(lines[0], page, is_scan=is_scan)) if lines else set()
    return next((own for own in reversed(keys[max(0, page - 2) : page]) if first & own), ())


def _keys(line: SourceLine, page: int, *, is_scan: bool = False) -> Iterator[Key]:
    """The line's text, and the same with each of its first and last numbers as an offset from the page's."""
    text = collapse(line.text)
    yield from ((spelling, 0) for spelling in _spellings(line, is_scan))
    numbers = list(_NUMBER.finditer(text))
    for match in numbers[:1] + numbers[-2:]:
        yield f"{text[: match.start()]}\0{text[match.end() :]}", int(match[0]) - page


def _spellings(line: SourceLine, is_scan: bool) -> Iterator[str]:
    """Its text. In a scan, also that without any one letter of a long word, which one page may have misread."""
    yield (text := collapse(line.text))
    for word in _LONG_WORD.finditer(text) if is_scan else ():
        yield from (text[:at] + text[at + 1 :] for at in range(*word.span()))


def _stands_apart(line: SourceLine, page: Sequence[SourceLine], step: int) -> bool:
    at = next(at for at, other in enumerate(page) if other is line) + step
    return not 0 <= at < len(page) or not page[at].text
