"""The order in which a page is read: where it is set in columns, each of them from top to bottom."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from rowmill.sources.office.pdf.geometry import PageWord, text_lines

Line = list[PageWord]

_FEWEST_LINES = 5
_MOST_COLUMNS = 4
_GUTTER = 0.55  # Of the type's size.
_LEVEL = 0.15  # The same.
_TOP_LINES = 12
_IN_LINE = 2.5  # Points.
_PROSE_WORDS = 5
_MOST = 0.7


def reading_blocks(words: Sequence[PageWord], depth: int = 0) -> Iterator[tuple[float, list[Line]]]:
    """Each block of lines, with how far it must move left to stand under the first column."""
    lines = text_lines(words)
    found = _columns(lines) if depth < 2 * _MOST_COLUMNS and len(lines) >= _FEWEST_LINES else None
    if not found:
        if lines:
            yield 0.0, lines
        return
    first, stop, left, right = found
    yield from reading_blocks([word for line in lines[:first] for word in line], depth + 1)
    yield from reading_blocks(left, depth + 1)
    moved = min(word.left for word in right) - min(word.left for word in left)
    yield from ((shift + moved, block) for shift, block in reading_blocks(right, depth + 1))
    yield from reading_blocks([word for line in lines[stop:] for word in line], depth + 1)


def _columns(lines: Sequence[Line]) -> tuple[int, int, list[PageWord], list[PageWord]] | None:
    """The lines that are set in columns, and their words left and right of the first gutter."""
    start, end = min(line[0].left for line in lines), max(line[-1].right for line in lines)
    starts: dict[int, list[float]] = {}
    for line in lines:
        for before, word in zip([None, *line], line, strict=False):
            is_set_off = not before or word.left - before.right > _GUTTER * word.size
            if is_set_off and 0.2 < (word.left - start) / (end - start or 1) < 0.8:
                starts.setdefault(round(word.left / 8), []).append(word.left)
    for lefts in sorted((lefts for lefts in starts.values() if len(lefts) > 2), key=min):
        x = min(lefts) - 1
        crossed = [at for at, line in enumerate(lines) if _crosses(line, x)]
        above, stop = max(pairwise([-1, *crossed, len(lines)]), key=lambda pair: pair[1] - pair[0])
        left = [word for line in lines[above + 1 : stop] for word in line if word.left < x]
        right = [word for line in lines[above + 1 : stop] for word in line if word.left >= x]
        if stop - above > _FEWEST_LINES and left and right and _are_columns(left, right):
            return above + 1, stop, left, right
    return None


def _crosses(line: Line, x: float) -> bool:
    return any(word.left < x < word.right + _GUTTER * word.size * 0.7 for word in line)


def _are_columns(left: Sequence[PageWord], right: Sequence[PageWord]) -> bool:
    """Whether two sides are read one after the other. Those of a table are read across."""
    lefts, rights = text_lines(left), text_lines(right)
    pitch = min(word.left for word in right) - min(word.left for word in left)
    reach = max(word.right for word in right) - min(word.left for word in right)
    if min(len(lefts), len(rights)) < 3 or not 0.3 < reach / pitch < _MOST_COLUMNS:
        return False
    edge = min(word.left for word in right) + pitch - 2
    nearest = [kept for line in rights if (kept := [word for word in line if word.left < edge])]
    if any(_is_same_header(own, other) for own in lefts[:_TOP_LINES] for other in nearest[:_TOP_LINES]):
        return _make_up(lefts)[1] == _make_up(nearest)[1]  # Or the left side has the names for both.
    orders = sorted(word.order for word in left)
    is_in_turn = sum(word.order > orders[len(orders) * 9 // 10] for word in right) > 0.9 * len(right)
    is_scan = not orders[-1]  # It has no order of its own to tell by.
    if is_scan and _MOST < reach / pitch < 1 and _are_out_of_step(lefts, rights):
        is_in_turn = True
    shared = len(lefts) + len(rights) - len(text_lines([line[0] for line in (*lefts, *rights)]))
    may_be_in_turn = is_in_turn or (is_scan and _make_up(lefts) == _make_up(nearest))
    if (may_be_in_turn or shared < 0.9 * max(len(lefts), len(rights))) and _is_repeated(lefts, nearest):
        return True
    if not is_in_turn:
        return all(sum(_is_prose(line, pitch) for line in side) > _MOST * len(side) for side in (lefts, nearest))
    if any(sum(_is_prose(line, pitch) for line in side) > len(side) / 2 for side in (lefts, nearest)):
        return True
    has_words = sum(any(word.text.isalpha() for word in line) for line in nearest) > len(nearest) / 2
    is_one_list = _make_up(lefts) == _make_up(nearest) and len(lefts) >= len(nearest)
    is_a_header = len(lefts) < _TOP_LINES and not any(word.text[0].isdigit() for word in (*left, *right))
    return has_words and not is_a_header and (shared < _MOST * min(len(lefts), len(rights)) or is_one_list)


def _are_out_of_step(lefts: Sequence[Line], rights: Sequence[Line]) -> bool:
    """Whether both sides are long, and most lines of each have none level with them, as a table's rows would."""
    baselines = [line[0].baseline for line in lefts]
    level = sum(any(abs(line[0].baseline - at) < _LEVEL * line[0].size for at in baselines) for line in rights)
    return min(len(lefts), len(rights)) > max(_TOP_LINES, 2 * level)


def _is_repeated(lefts: Sequence[Line], rights: Sequence[Line]) -> bool:
    """Whether both sides have names, and then figures that end equally far from them."""
    reaches = []
    for side in (lefts, rights):
        rows = [
            line
            for line in side
            if _phrases(line) > 1 and line[0].text[0].isalpha() and any(map(str.isdigit, line[-1].text))
        ]
        margin = median([line[0].left for line in rows] or [0])
        reaches.append([line[-1].right - margin for line in rows])
    ours, theirs = reaches
    is_most = min(len(ours) - len(lefts) / 3, len(theirs) - len(rights) / 3) > 0 and min(len(ours), len(theirs)) > 2
    return is_most and sum(any(abs(a - b) < _IN_LINE for a in ours[:60]) for b in theirs) > _MOST * len(theirs)


def _is_same_header(left: Line, right: Line) -> bool:
    """A header that stands twice on one line is that of a table which goes on beside itself."""
    texts = [word.text for word in left]
    is_named = _phrases(left) > 1 and len(set(texts)) > 1 and not any(map(str.isdigit, "".join(texts)))
    return is_named and texts == [word.text for word in right] and abs(left[0].baseline - right[0].baseline) < 2


def _phrases(line: Line) -> int:
    return 1 + sum(b.left - a.right > 1.2 * a.size for a, b in pairwise(line))


def _is_prose(line: Line, pitch: float) -> bool:
    return len(line) >= _PROSE_WORDS and _phrases(line) == 1 and line[-1].right - line[0].left > 0.6 * pitch


def _make_up(lines: Sequence[Line]) -> tuple[int, bool, bool]:
    """How many phrases the lines usually have, and whether they start and end with a number."""
    counts = sorted(map(_phrases, lines))
    starts, ends = (sum(line[at].text[-1].isdigit() or line[at].text[0].isdigit() for line in lines) for at in (0, -1))
    return counts[len(counts) // 2], 2 * starts > len(lines), 2 * ends > len(lines)
