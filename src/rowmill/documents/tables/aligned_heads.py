"""The lines that may be the header of a run of aligned lines. They are kept out of the search for its gutters."""

import re
from collections.abc import Iterator, Sequence

from rowmill.documents.tables.grid import GridRow
from rowmill.documents.tables.header_model import header_chance
from rowmill.text.placed import NEAR, Words, phrases

MOST_HEADER_LINES = 6

_MOST_LINES_BELOW_HEADER = 4  # Headings, and rows that are not like the rest.
_LINES_LOOKED_AT = 40
_LONGEST_NAME_WORDS = 6
_NUMBER = re.compile(r"[^\w\s]{0,2} ?(?!(?:19|20)\d\d(?:\W\d{2,4})?\W?$)\d[\d.,:/ -]*[^\w\s]{0,2}")
_CAPTION = re.compile(r":(?: |$)")


def is_wordy(words: Words) -> bool:
    """Whether a line could be one of a header: it has short phrases, and hardly a number but years."""
    numbers = sum(bool(_NUMBER.fullmatch(word.text)) for word in words)
    lengths = sorted(sum(word.text.count(" ") + 1 for word in run) for run in phrases(words))
    is_tight = len(lengths) == 1 < len(words)
    return (
        bool(words) and numbers <= len(words) // 6 and (is_tight or lengths[len(lengths) // 2] <= _LONGEST_NAME_WORDS)
    )


def sections(run: list[int], rows: Sequence[GridRow]) -> Iterator[list[int]]:
    """A run, cut before each header in it, since the table under that may have other columns."""
    first = 0
    for place in range(2, len(run) - 1):
        at = run[place]
        is_ruled = not rows[at].ruled and (rows[at + 1].ruled or (at + 2 < len(rows) and rows[at + 2].ruled))
        is_apart = rows[at].gap or run[place - 1] < at - 1
        if place - first > 1 and (is_ruled or is_apart) and is_wordy(words := rows[at].words) and len(words) > 1:
            follows_record = (is_apart and is_ruled) or not is_wordy(rows[run[place - 1]].words)
            below = [_phrase_texts(rows[later].words) for later in run[place + 1 : place + 6]]
            if follows_record and header_chance(_phrase_texts(words), below) > (0.3 if is_ruled else 0.9):
                yield run[first:place]
                first = place
    yield run[first:]


def head_lines(run: list[int], rows: Sequence[GridRow], floor: int) -> list[int]:
    """`floor` is the first line that no earlier table has."""
    body = [rows[at].words for at in run[:_LINES_LOOKED_AT]]
    columns = sorted(len(phrases(words)) for words in body)[len(body) // 2]
    top = max(floor, run[0] - _MOST_LINES_BELOW_HEADER)

    def is_part(at: int) -> bool:
        """Whether the line could be a lesser one of a header."""
        words = rows[at].words
        if not is_wordy(words) or (_CAPTION.search(rows[at].line.text) and len(phrases(words)) < 3):
            return False
        is_short = len(rows[at].line.text.split()) <= _LONGEST_NAME_WORDS / 2
        return len(phrases(words)) > 1 or (is_short and words[0].left > body[-1][0].right)

    def weight(at: int) -> float:
        """How many columns the line may name; 0 if too few."""
        words = rows[at].words
        in_line = max(_in_line(words, other) for other in body[-3:]) if is_wordy(words) else 0
        if is_part(at) and len(words) >= max(2, 0.6 * columns):
            return min(len(phrases(words)), columns) + in_line / len(words)
        is_tight = in_line >= max(2, 0.75 * len(words)) and not _CAPTION.search(rows[at].line.text)
        return min(len(words), columns) - 0.5 if is_tight else 0

    def is_under_header(at: int) -> bool:
        return all(is_part(n) or weight(n) or len(rows[n].words) == 1 for n in range(min(at, run[0]), at + 1))

    ruled = [at for at in range(top, min(run[0] + MOST_HEADER_LINES, run[-1])) if rows[at + 1].ruled]
    ruled = [
        at
        for at in ruled
        if is_under_header(at) and (weight(at) or (is_part(at) and any(map(weight, range(max(floor, at - 4), at)))))
    ]
    if ruled:
        last = ruled[0]
        for at in ruled[1:3]:  # A rule may also stand under a title, or under the names of groups of columns.
            is_last = not is_wordy(rows[at + 1].words) and not all(map(is_wordy, body[-3:]))
            if (
                is_last
                and all(is_wordy(rows[n].words) for n in range(last, at + 1))
                and _names_columns(rows[at], body, at - last)
            ):
                last = at
    else:
        wordy = [is_wordy(words) for words in body]
        leading = wordy.index(False) if not all(wordy[-3:]) and not all(wordy[:MOST_HEADER_LINES]) else 1
        stop = run[min(leading, len(run) - 1)] if leading else run[0]
        last = max(range(top, stop), key=lambda at: (round(weight(at)), at >= run[0], -abs(at - run[0])), default=-1)
        if last < 0 or not weight(last):
            return []
        while last + 1 < stop and is_part(last + 1) and not rows[last + 1].ruled:
            last += 1
    first = last
    while first > floor and last - first < MOST_HEADER_LINES:
        is_title = rows[first].ruled and rows[first - 1].words[0].left < body[-1][0].right
        is_apart = is_title or (rows[first].gap and not (rows[first].is_placed and first > run[0]))
        is_inside = (
            first > run[0] and is_wordy(rows[first - 1].words) and len(rows[first - 1].words) == 1 < first - run[0]
        )
        if is_apart or not (is_part(first - 1) or is_inside or (ruled and weight(first - 1))):
            break
        first -= 1
    return list(range(first, last + 1))


def _names_columns(row: GridRow, body: Sequence[Words], lines: int) -> bool:
    """Whether the last of some lines between two rules is more header than record."""
    return lines > 1 or header_chance(_phrase_texts(row.words), list(map(_phrase_texts, body[-5:]))) > 0.5


def _phrase_texts(words: Words) -> list[str | None]:
    return [" ".join(word.text for word in run) for run in phrases(words)]


def _in_line(words: Words, other: Words) -> int:
    others = other[:_LINES_LOOKED_AT]
    return sum(
        any(abs(a.left - b.left) <= NEAR or abs(a.right - b.right) <= NEAR for b in others)
        for a in words[:_LINES_LOOKED_AT]
    )
