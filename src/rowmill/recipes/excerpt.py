"""A short excerpt of a source, around the records of its table."""

from collections.abc import Iterator

from rowmill.finish.draft import Draft
from rowmill.finish.examples.elsewhere import Surroundings
from rowmill.page import Page
from rowmill.recipes.inputs import Items, Opened

_BEFORE, _FIRST, _MIDDLE, _LAST = 500, 1_500, 500, 300  # Characters around the first record, a middle one and the last.
_LONGEST_LINE = 220
GAP = "[...]"


def excerpt_of(source: Opened, draft: Draft | None) -> str:
    """Whole lines, each cut to a length. With no draft, the source's start."""
    content = source.content
    text = (
        content.text
        if isinstance(content, Page)
        else "\n".join(content.texts if isinstance(content, Items) else content.source)
    )
    around = Surroundings(draft) if draft and len(draft) else None
    extents = around.extents if around and around.haystack.text == text else []
    starts = (
        [extents[0][0], extents[len(extents) // 2][0], extents[-1][1]] if extents else [0, len(text) // 2, len(text)]
    )
    lines: list[str] = []
    reached = 0
    for start, before, after in zip(starts, (_BEFORE, 0, _LAST // 2), (_FIRST, _MIDDLE, _LAST), strict=True):
        first = max(reached, text.rfind("\n", 0, max(0, start - before)) + 1)
        lines += [GAP] * (first > reached)
        for reached, line in _lines_from(text, first, after + before):  # noqa: B007 - it is the place reached.
            lines.append(line)
    return "\n".join([*lines, *[GAP] * (reached < len(text))])


def _lines_from(text: str, start: int, room: int) -> Iterator[tuple[int, str]]:
    """Each line with where the next starts. Long runs of spaces are shortened, but still show a gap."""
    while room > 0 and start < len(text):
        end = found if (found := text.find("\n", start)) >= 0 else len(text)
        line = text[start : min(end, start + 4 * _LONGEST_LINE)].rstrip()
        line = line if len(line) <= _LONGEST_LINE else "   ".join(filter(None, line.split("   ")))
        yield (start := end + 1), line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE] + GAP
        room -= min(len(line.encode(errors="replace")), _LONGEST_LINE) + 1
