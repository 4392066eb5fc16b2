"""What a page holds, in points from its top left corner, with the page turned so that its text is upright."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

Box = tuple[float, float, float, float]  # Left, top, right, bottom.

_SAME_LINE = 0.4  # Of the type's size: baselines this close are one.


@dataclass(slots=True)
class PageWord:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    order: int = 0  # Its place in the file, which is nearly always the order of reading. A picture has no order.
    is_marked: bool = False  # Bold or in italics.
    is_upright: bool = True
    follows_space: bool = True  # The file has a space before it, where PDFium also guesses some.
    is_placed: bool = False  # It is drawn by itself, where others on the page start too.
    confidence: float = 1.0  # Where it was recognised, that of its least sure character.

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, self.baseline - self.size * (0.3 if self.is_upright else 0.5)


class Stroke(NamedTuple):
    """A line that runs from `start` to `end`, at the height `at`; or for one that runs down, that far from the left."""

    at: float
    start: float
    end: float


class PageContent(NamedTuple):
    words: list[PageWord]
    asides: dict[str, list[PageWord]]  # By the reason why they are not among `words`.
    across: list[Stroke]
    down: list[Stroke]
    width: float
    height: float
    turns: int  # The quarter turns, clockwise, from this view to the one in which the page is shown.
    is_drawn: bool  # Whether anything is on the page, such as a scan.
    to_picture: tuple[float, ...] = ()  # If it was recognised: the matrix, by rows, from this view back to its picture.
    is_invisible: bool = False  # So is the text that another program recognised and laid over a scan.

    def shown(self, box: Box) -> Box:
        """Where a box of this view is on the page as it is shown."""
        if not self.to_picture:
            return turned(box, self.turns, self.width, self.height)
        a, b, c, d, e, f, g, h, i = self.to_picture
        corners = [(x, y, g * x + h * y + i) for x in box[::2] for y in box[1::2]]
        xs = [(a * x + b * y + c) / depth for x, y, depth in corners]
        ys = [(d * x + e * y + f) / depth for x, y, depth in corners]
        return max(0, min(xs)), max(0, min(ys)), max(xs), max(ys)


def with_type_size(content: PageContent, usual: float, wanted: float, scale: float) -> PageContent:
    """A recognised page at `scale` times its size, with type of the `usual` size in the `wanted` one."""

    def scaled(words: Iterable[PageWord]) -> list[PageWord]:
        return [
            replace(
                word, left=word.left * scale, right=word.right * scale, baseline=word.baseline * scale,
                size=word.size * (wanted / usual if word.is_upright else scale),
            )
            for word in words
        ]  # fmt: skip

    across, down = (
        [Stroke(*(at * scale for at in stroke)) for stroke in own] for own in (content.across, content.down)
    )
    return content._replace(
        words=scaled(content.words),
        asides={reason: scaled(words) for reason, words in content.asides.items()},
        across=across,
        down=down,
        to_picture=tuple(value if at % 3 == 2 else value / scale for at, value in enumerate(content.to_picture)),
    )


def turned(box: Box, turns: int, width: float, height: float) -> Box:
    """Where a box is, once a page of this size is turned clockwise."""
    left, top, right, bottom = box
    for _ in range(turns % 4):
        left, top, right, bottom, width, height = height - bottom, left, height - top, right, height, width
    return left, top, right, bottom


def text_lines(words: Iterable[PageWord]) -> list[list[PageWord]]:
    """The words that share a baseline, from the top and from the left."""
    lines: list[list[PageWord]] = []
    for word in sorted(words, key=lambda word: word.baseline):
        first = lines[-1][0] if lines else None
        if first and word.baseline - first.baseline <= _SAME_LINE * min(word.size, first.size):
            lines[-1].append(word)
        else:
            lines.append([word])
    return [sorted(line, key=lambda word: word.left) for line in lines]
