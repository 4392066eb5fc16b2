"""Describes each run of a page's text, before any field is asked for."""

import re
from collections import Counter
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from rowmill.lazy import lazy_regex
from rowmill.page import Node, Page
from rowmill.page.embedded import EmbeddedValue, main_items
from rowmill.page.visibility import HEADINGS
from rowmill.text.captions import caption_of
from rowmill.text.tokens import letters

LONGEST_CAPTION = 48
_SIDE_WORDS = lazy_regex(r"nav|menu|footer|sidebar|aside|widget|cookie|modal|popup|login|search|filter|facet", re.I)
_OTHERS_WORDS = lazy_regex(r"related|recommend|similar|upsell|cross-?sell|carousel|popular|comment|teaser|also", re.I)
_SIDE_TAGS = frozenset({"nav", "aside", "footer", "select", "button", "dialog"})
_BOLD_TAGS = frozenset({"b", "strong", "th", "dt", "label", *HEADINGS})
_BOLD_CLASS = lazy_regex(r"label|caption|\bkey\b|bold|head", re.I)
_TITLE_PARTS = lazy_regex(r"\s+[|–—·»:-]+\s+|\s*\|\s*")
_DIGITS = lazy_regex(r"\d+")
_WIDEST_SIDE = 0.6  # An element with more of the page's text than this is its frame, whatever its class says.


class Frame(NamedTuple):
    """What an element inherits from those around it."""

    path: int  # A hash of their tags and first classes.
    is_side: bool = False
    is_of_others: bool = False
    is_crumb: bool = False
    is_link: bool = False
    is_struck: bool = False
    heading: int = 0


class PageLayout:
    """A page's runs of text, in order, and where its title stands among them."""

    def __init__(self, page: Page) -> None:
        self.page, self.text = page, page.text
        self.runs: list[Node] = []
        self.frames: list[Frame] = []  # For each node.
        for node in page.nodes:
            above = self.frames[node.parent.index] if node.parent else Frame(0)
            self.frames.append(above if node.is_text else self._frame(node, above))
            if node.is_text:
                self.runs.append(node)
        self.texts = [self.text[run.start : run.end].strip() for run in self.runs]
        self.text_counts = Counter(self.texts)
        self.path_counts = Counter(self.frames[run.index].path for run in self.runs)
        self.run_at = {run.start: at for at, run in enumerate(self.runs)}

    @classmethod
    def of(cls, page: Page) -> "PageLayout":
        return page.derived(cls, lambda: cls(page))

    def _frame(self, node: Node, above: Frame) -> Frame:
        classes = node.attrs.get("class") or ""
        words = (
            f"{classes} {node.attrs.get('id') or ''}" if node.end - node.start < _WIDEST_SIDE * len(self.text) else ""
        )
        is_marked = len(words) > 1
        return Frame(
            hash((above.path, node.tag, _DIGITS.sub("", classes.partition(" ")[0]))),
            above.is_side or node.tag in _SIDE_TAGS or (is_marked and bool(_SIDE_WORDS.search(words))),
            above.is_of_others or (is_marked and bool(_OTHERS_WORDS.search(words))),
            above.is_crumb or "crumb" in words.lower(),
            above.is_link or node.tag == "a",
            above.is_struck or node.tag in ("del", "s", "strike"),
            int(node.tag[1]) if node.tag in HEADINGS else above.heading,
        )

    @cached_property
    def embedded(self) -> list[tuple[str, tuple[str, ...], list[EmbeddedValue]]]:
        """The syntax, keys and values of what the page says of its subject to machines."""
        return [(item.syntax, *entry) for item in main_items(self.page) for entry in item.flat().items()]

    @cached_property
    def titles(self) -> list[str]:
        """What the page calls itself outside its text, whole and without the site's name."""
        whole = [self.page.title or "", *(item.name or "" for item in main_items(self.page))]
        return [text for text in dict.fromkeys([*whole, *(_TITLE_PARTS.split(text)[0] for text in whole)]) if text]

    @cached_property
    def own_letters(self) -> list[str]:
        """The letters of the page's title, its address, and each of `titles`."""
        return list(map(letters, [self.page.title or "", self.page.url or "", *self.titles]))

    @cached_property
    def title_at(self) -> int:
        """The run that most likely starts the subject's name: the page's own title, in a heading."""
        titles = self.own_letters[2:]

        def claim(at: int) -> float:
            frame, key = self.frames[self.runs[at].index], letters(self.texts[at])
            share = max((len(key) / len(title) for title in titles if key and key in title), default=0)
            is_first = len(key) > 3 and any(title.startswith(key) for title in titles)
            rank = {0: 0, 1: 1.0, 2: 0.5}.get(frame.heading, 0.3)
            return share + 0.4 * is_first + rank - 0.5 * (frame.is_side + frame.is_crumb) - 0.3 * frame.is_link

        return max((at for at, text in enumerate(self.texts) if len(text) < 200), key=claim, default=0)

    def has_colon(self, at: int) -> bool:
        """Whether a run ends in a colon, or the next starts with one."""
        return self.texts[at].endswith((":", "：")) or "".join(self.texts[at + 1 : at + 2]).startswith((":", "："))

    def is_bold(self, at: int) -> bool:
        """Whether a run is set off as captions are."""
        run = self.runs[at]
        around = [node for node in wrappers_of(run) if node.end - node.start <= run.end - run.start + 2]
        return any(node.tag in _BOLD_TAGS or _BOLD_CLASS.search(node.attrs.get("class") or "") for node in around)

    def is_caption(self, at: int) -> bool:
        """Whether a run is a caption and no more, by its colon or its element."""
        is_term = self.runs[at].element.tag in ("th", "dt")
        return len(self.texts[at]) <= LONGEST_CAPTION and (is_term or self.has_colon(at))

    def starts_a_caption(self, at: int) -> bool:
        text = self.texts[at]
        return (len(text) <= LONGEST_CAPTION and self.has_colon(at)) or caption_of(
            text[: LONGEST_CAPTION + 2]
        ) is not None


def wrappers_of(node: Node, most: int = 4) -> list[Node]:
    """The nearest elements around a node."""
    return list(islice(node.ancestors(), most))


def common_element(one: Node, other: Node) -> Node:
    while not one.contains(other) and one.parent:
        one = one.parent
    return one.element
