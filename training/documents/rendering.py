"""Blocks as lines: in Markdown, or as plain text that is bulleted, underlined and wrapped in one of many ways."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from rowmill.layouts.lines.roles.kinds import LineRole
from rowmill.sources.lines import Link, SourceLine
from rowmill.text.excerpts import Excerpt
from training.documents.blocks import UNKNOWN, Block, LabelledLine

_NO_ADDRESS = Excerpt("", ())
_SHORTEST_BROKEN = 50
_BULLETS = (
    "- ",
    "- ",
    "* ",
    "* ",
    "• ",
    "  * ",
    "  - ",
    " - ",
    "-   ",
    "+ ",
    "o ",
    "· ",
    "– ",
    "> ",
    "-",
    "",
    "",
    "",
    "",
)
_HEADING_FORMS = (
    *["{}"] * 12,
    *["{}:"] * 4,
    *["{}\n=", "{}\n-", "## {}", "[{}]"] * 2,
    *(
        "# {}",
        "== {} ==",
        "--- {} ---",
        "*** {} ***",
        "- {} -",
        "**{}**",
        "{}.",
        "{}[edit]",
        "=\n{}\n=",
        "▪ {}",
        "* {}",
    ),
    *("- {}", "                    {}", "【{}】", "_{}_", "{}\n~", "<{}>"),
)


def as_markdown(blocks: list[Block]) -> list[LabelledLine]:
    """What a reader of Markdown or Word gives: no wrapping, and the markup as evidence."""
    lines = []
    for block in blocks:
        indent = 2 * max(block.item - 1, block.indent)
        marks = [(start + indent, end + indent) for start, end in block.marks]
        links = [Link(marks[0], _NO_ADDRESS)] if block.linked and marks else []
        line = SourceLine(Excerpt(" " * indent + block.text, ()), block.level, block.item, marks, links)
        lines.append(LabelledLine(line, min(1, block.gap), block.role, block.slot, block.several))
    return lines


@dataclass
class _Style:
    headings: dict[int, tuple[str, Callable[[str], str], int]]
    bullets: list[str]
    margin: int
    step: str
    width: int
    hanging: int  # How much further in a wrapped line starts. Negative: the first line is the indented one.
    spaced: bool
    hyphens: bool
    by_hand: float  # The share of long lines that are broken after a comma.


def as_text(blocks: list[Block], rng: Random, page_break: Callable[[], list[str]] | None = None) -> list[LabelledLine]:
    style = _style(blocks, rng)
    lines: list[LabelledLine] = []

    def add(text: str, gap: int, role: int, slot: int = UNKNOWN, several: int = UNKNOWN) -> None:
        if text.strip():
            lines.append(LabelledLine(SourceLine(Excerpt(text, ())), gap, role, slot, several))

    for block in blocks:
        if block.level:
            form, case, indent = style.headings[block.level]
            for at, row in enumerate(form.split("\n")):
                text = " " * indent + (row.format(case(block.text)) if "{}" in row else row * len(block.text))
                own = (block.role, block.slot, block.several) if "{}" in row else (LineRole.ASIDE,)
                add(text, 0 if at else block.gap, *own)
            continue
        first, *rest = _wrapped(block, style, rng)
        add(first, max(block.gap, style.spaced), block.role, block.slot, block.several)
        for text in rest:
            add(text, style.spaced, LineRole.WRAP if block.role > LineRole.ASIDE else block.role, block.slot)
    if page_break:
        length, gap = rng.randint(18, 50), rng.randint(0, 2)
        for at in reversed(range(rng.randint(2, length), len(lines), length)):
            lines[at].gap = gap
            lines[at:at] = [LabelledLine(SourceLine(Excerpt(t, ())), gap, LineRole.ASIDE) for t in page_break()]
    return lines


def _style(blocks: list[Block], rng: Random) -> _Style:
    levels = sorted({block.level for block in blocks if block.level})
    stepped = rng.random() < 0.25
    headings = {
        level: (rng.choice(_HEADING_FORMS), rng.choice((str, str, str, str.upper)), 2 * at * stepped)
        for at, level in enumerate(levels)
    }
    width = rng.choice((rng.randint(38, 110), rng.randint(66, 80))) if rng.random() < 0.5 else 0
    return _Style(
        headings,
        [rng.choice(_BULLETS) for _ in range(2)],
        2 * len(levels) if stepped else rng.choice((0,) * 8 + (2, 4)) * any(block.wraps for block in blocks[:1]),
        rng.choice(("  ", "    ", "    ", "\t", "\t\t", "   ", "        ")),
        width,
        rng.choice((0, 0, 0, 2, 4, 4, 7, -3)),
        bool(width) and rng.random() < 0.05,
        rng.random() < 0.12,
        0 if width else rng.choice((0, 0, 0, 0.3, 0.7)),
    )


def _wrapped(block: Block, style: _Style, rng: Random) -> list[str]:
    lead = " " * style.margin + style.step * max(block.item - 1, block.indent) if block.wraps else ""
    bullet = style.bullets[block.item > 1] if block.item else ""
    if style.by_hand and len(block.text) > _SHORTEST_BROKEN and rng.random() < style.by_hand:
        breaks = [at + 2 for at in range(25, len(block.text) - 8) if block.text.startswith(", ", at)]
        if breaks and not block.item:
            at = rng.choice(breaks[:6])
            return [lead + block.text[:at], lead + block.text[at:]]
    if not (style.width and block.wraps) or len(lead + bullet + block.text) <= style.width:
        return [lead + bullet + block.text]
    hanging = 0 if block.indent else len(bullet) if bullet and style.hanging else style.hanging
    lines = textwrap.wrap(
        block.text,
        style.width - rng.randint(0, 5),
        initial_indent=lead + " " * -hanging + bullet,
        subsequent_indent=lead + " " * hanging,
        break_long_words=" " not in block.text[:40] and not block.text.isascii(),
    ) or [block.text]
    for at in range(len(lines) - 1 if style.hyphens else 0):
        word = lines[at + 1].split()[0]
        if word.isalpha() and len(word) > 6 and rng.random() < 0.5:
            lines[at], lines[at + 1] = f"{lines[at]} {word[:3]}-", lines[at + 1].replace(word, word[3:], 1)
    return lines
