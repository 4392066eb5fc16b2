"""Real documents whose markup gives their labels: sections of pages, and Markdown files."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rowmill.layouts.lines.roles.kinds import LineRole
from rowmill.sources.lines import SourceLine
from rowmill.sources.markdown import markdown_document
from training.documents.blocks import HEADING_SLOTS, UNKNOWN, Block
from training.documents.flattening import HEADINGS, FlatLine
from training.documents.pages import FlatPage

_WINDOW = 45
_ITEM_SHARE = 0.55  # Below this, a stretch is prose or something else that the markup does not explain.
_LONGEST_GROUP_NAME = 5  # In words.


def as_copied(lines: Sequence[FlatLine]) -> list[Block]:
    """A browser leaves a blank line around each paragraph. No line has a role yet."""
    blocks = [Block(line.text, wraps=False) for line in lines]
    for block, (above, line) in zip(blocks[1:], pairwise(lines), strict=True):
        block.gap = "p" in (above.tag, line.tag) and above.block != line.block
    return blocks


def page_sections(page: FlatPage) -> Iterator[list[Block]]:
    """Stretches of a page that are mostly the items of its lists, with the headings and paragraphs among them."""
    lines = [line for line in page.lines if not line.in_menu]
    blocks = as_copied(lines)
    lengths = Counter(line.item for line in lines)
    for line, block in zip(lines, blocks, strict=True):
        block.wraps, block.linked = True, line.linked > 0.9 * len(line.text)
        if line.tag in HEADINGS and line.item < 0:
            block.level = int(line.tag[1])
        elif line.item >= 0 and lengths[line.item] == 1:
            block.item = line.depth
    for window in _windows(blocks):
        items = [block for block in window if block.item]
        if sum(block.linked and len(block.text) < 30 for block in items) < len(items) / 3:
            for block in _labelled(window, False):  # A page's lists may or may not be of one kind.
                block.slot = UNKNOWN if block.role == LineRole.START else block.slot
            yield window


def markdown_sections(text: str) -> Iterator[list[Block]]:
    blocks, gap = [], 0
    for line in markdown_document(text).lines:
        if line.text.strip():
            blocks.append(_block(line, gap))
        gap = not line.text.strip()
    return (_labelled(window, True) for window in _windows(blocks))


def _block(line: SourceLine, gap: int) -> Block:
    text = line.text.lstrip()
    indent = len(line.text) - len(text)
    marks = [(start - indent, end - indent) for start, end in line.marks]
    block = Block(text, level=line.heading, item=line.item, gap=gap, marks=marks, linked=bool(line.links))
    if line.item and line.links and line.links[0].address.text.startswith("#"):
        block.slot = HEADING_SLOTS  # A line of the table of contents.
    block.indent = not line.item and indent > 0
    return block


def _windows(blocks: list[Block]) -> Iterator[list[Block]]:
    first = 0
    while first < len(blocks):
        stop = next(
            (at for at in range(first + _WINDOW // 2, first + _WINDOW) if at >= len(blocks) or blocks[at].level), 0
        )
        window = blocks[first : stop or first + _WINDOW]
        first += len(window)
        items = sum(bool(block.item) and block.slot == UNKNOWN for block in window)
        if items > 4 and items >= _ITEM_SHARE * sum(not block.level for block in window):
            yield window


def _labelled(blocks: list[Block], by_links: bool) -> list[Block]:
    """An item with items under it is their heading, unless it is a link and they are remarks on it."""
    parent: Block | None = None
    for at, block in enumerate(blocks):
        below = blocks[at + 1] if at + 1 < len(blocks) else block
        parent = parent if block.item > 1 or block.indent else None
        if block.slot == HEADING_SLOTS:
            block.slot = UNKNOWN
        elif block.level:
            section = next((b for b in blocks[at + 1 :] if b.item or 0 < b.level <= block.level), block)
            if section.item:
                block.role, block.slot = LineRole.HEADING, HEADING_SLOTS + block.level
        elif parent and parent.role != LineRole.HEADING:
            block.role = LineRole.FIELD if parent.role == LineRole.START else UNKNOWN
        elif block.item and below.item > block.item:
            parent, block.role = block, UNKNOWN
            if by_links and block.linked and not below.linked:
                block.role, block.slot = LineRole.START, 0
            elif len(block.text.split()) <= _LONGEST_GROUP_NAME and not (by_links and block.linked):
                block.role, block.slot = LineRole.HEADING, HEADING_SLOTS + 10 + block.item
        elif block.item:
            block.role, block.slot = LineRole.START, 0
            parent = parent or (block if below.indent else None)
        elif below.item and len(block.text) < 50:
            block.role = UNKNOWN  # A heading in bold, or a remark.
    return blocks
