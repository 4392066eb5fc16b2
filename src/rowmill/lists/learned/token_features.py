"""The network's input: what each piece is, how it repeats across lines, and what the user has shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from rowmill.lists.learned import lexicon
from rowmill.lists.learned.lexicon import mix
from rowmill.lists.learned.pieces import Floats, Ints, Pieces, describe_gap, describe_piece
from rowmill.lists.learned.vocabulary import Vocabulary
from rowmill.text.tokens import Span

HASH_ROWS = 1 << 15
MOST_NUMBERED = 24  # Later columns share one input row; their vectors still tell them apart.
UNKNOWN = -1


@dataclass(frozen=True)
class Hints:
    """What is known of a list beside its text."""

    known_columns: Ints  # Per piece: its column in an example, else UNKNOWN.
    line_numbers: Ints  # Per line: its place in the whole list.
    widths: Sequence[int] = (0,)  # Per list: the column count, or 0.
    marks: Sequence[Sequence[Span]] | None = None  # Per line: the spans of inline markup.
    cell_levels: Ints | None = None  # From the user's corpus, shaped like `lexicon.run_keys`.


@dataclass(frozen=True)
class Features:
    """One row per piece."""

    hashed: Ints
    vocabulary_rows: Ints
    measures: Floats


def featurize(pieces: Pieces, hints: Hints, vocabulary: Vocabulary, known_cells: lexicon.Counts) -> Features:
    """Describe every piece. Each list is described as it would be alone."""
    described, rows = _table(describe_piece, pieces.texts), _table(vocabulary.rows, pieces.texts)
    before, after = _table(describe_gap, pieces.gaps_before), _table(describe_gap, pieces.gaps_after)
    list_of = np.repeat(np.arange(len(pieces.sizes)), pieces.sizes)[pieces.line_of]
    word, _, _, shape, _, value, is_number = described.T
    left = np.arange(len(pieces)) - pieces.firsts[pieces.line_of]
    right = pieces.lengths[pieces.line_of] - 1 - left

    known = hints.known_columns
    shown = np.where(known == UNKNOWN, 0, np.where((known != _previous(known)) | (left == 0), 1, -1))
    counting = np.where(value < 0, word, value - hints.line_numbers[pieces.line_of])
    gap_left, gap_right = _ordinals(mix(pieces.line_of, before[:, 0]))
    keys = _repetition_keys(word, shape, before, counting, (left, right), (gap_left, gap_right))
    measures = [
        *_position(pieces, list_of, left, right),
        *_enclosure(pieces, before),
        np.log1p(gap_left),
        np.log1p(gap_right),
        rows[:, 2],
        shown,
        _anywhere(shown, list_of),
        *_repetition(keys, pieces, list_of, shown),
        *_known_cells(word, is_number, left, right, known_cells, hints.cell_levels),
        *_markup(pieces, list_of, hints.marks),
    ]
    hashed = np.column_stack(
        [
            described[:, :5],
            np.where(known == UNKNOWN, 0, 1 + np.minimum(known, MOST_NUMBERED)),
            before[:, :4],
            after[:, :3],
            2 * MOST_NUMBERED + np.minimum(hints.widths, MOST_NUMBERED)[list_of],
        ]
    )
    stacked = np.concatenate([np.atleast_2d(part) for part in measures], dtype=np.float32, casting="unsafe")
    return Features(hashed & (HASH_ROWS - 1), rows[:, :2].copy(), stacked.T.copy())


def _table(describe: Callable[[str], tuple[int, ...]], texts: Sequence[str]) -> Ints:
    return np.fromiter(chain.from_iterable(map(describe, texts)), np.int64).reshape(len(texts), -1)


def _anywhere(flags: np.ndarray, list_of: Ints) -> np.ndarray:
    """Whether any piece of each piece's list has the flag."""
    return (np.bincount(list_of, flags != 0) > 0)[list_of]


def _previous(values: Ints) -> Ints:
    return np.concatenate([values[-1:], values[:-1]])


def _ordinals(keys: Ints) -> tuple[Ints, Ints]:
    """How many equal keys stand before each key, and how many after."""
    order = np.argsort(keys, kind="stable")
    ordered = keys[order]
    place = np.empty_like(order)
    place[order] = np.arange(len(keys))
    return place - np.searchsorted(ordered, keys), np.searchsorted(ordered, keys, side="right") - 1 - place


def _position(pieces: Pieces, list_of: Ints, left: Ints, right: Ints) -> list[np.ndarray]:
    length, lines = left + right + 1, np.array(pieces.sizes)
    mean = np.bincount(list_of) / lines
    spread = np.sqrt(np.maximum(np.bincount(list_of, length) / lines - mean**2, 0))
    return [
        left == 0,
        right == 0,
        np.log1p(left) / 2,
        np.log1p(right) / 2,
        left / length,
        np.log(length / mean[list_of]),
        (np.log(lines) / 2)[list_of],
        (spread / mean)[list_of],
    ]


def _enclosure(pieces: Pieces, gaps: Ints) -> list[np.ndarray]:
    """How deep in brackets a piece stands, and whether in quotes."""
    totals = np.cumsum(gaps[:, 4:], axis=0)
    depth, quotes = (totals - (totals - gaps[:, 4:])[pieces.firsts][pieces.line_of]).T
    return [np.minimum(np.maximum(depth, -1), 2), quotes % 2]


def _repetition_keys(
    word: Ints, shape: Ints, gaps: Ints, counting: Ints, place: tuple[Ints, Ints], gap_place: tuple[Ints, Ints]
) -> Ints:
    """The ways in which a piece, or the seam before it, can be the same as one in another line."""
    (left, right), (gap_left, gap_right) = place, gap_place
    gap = gaps[:, 0]
    previous_word, previous_shape = _previous(word) * (left > 0), _previous(shape) * (left > 0)
    seam = mix(mix(previous_shape, gap), shape)
    none = np.zeros_like(word)
    pairs = [
        (word, gap),
        (previous_word, gap),
        (previous_word, word),
        (gap, gap_left),
        (gap, gap_right),
        (seam, none),
        (seam, left),
        (seam, right),
        (word, none),
        (word, left),
        (word, right),
        (gap, none),
        (gaps[:, 1], none),
        (gap, gap_left + gap_right),
        (shape, left),
        (shape, right),
        (counting, none),
    ]
    return mix(*map(np.array, zip(*pairs, strict=True)))


_KEYS_COPIED_FROM_EXAMPLES = 8
_PAIR, _WORD = 2, 8


def _repetition(keys: Ints, pieces: Pieces, list_of: Ints, shown: Ints) -> list[np.ndarray]:
    """The share of other lines that hold each key, and whether the examples start a cell where it occurs."""
    ids, lines_holding = _numbered(mix(keys, list_of * len(keys) + np.arange(len(keys))[:, None]), pieces.line_of)
    others = lines_holding[ids] - 1
    copied = ids[:_KEYS_COPIED_FROM_EXAMPLES]
    agreement = np.zeros(copied.shape)
    if shown.any():
        weights = np.tile(shown, len(copied))
        votes, voters = (np.bincount(copied.ravel(), w) for w in (weights, np.abs(weights)))
        agreement = (votes / (voters + 0.5))[copied]
    before = np.arange(-1, len(pieces) - 1)
    for own in pieces.lists():
        before[own.start] = own.stop - 1
    return [
        others / np.maximum(1, np.array(pieces.sizes) - 1)[list_of],
        np.minimum(others[[0, 1, _PAIR, _WORD]], 3) / 3,
        others[_PAIR] / (others[_WORD] + 0.5),
        others[_PAIR] / (others[_WORD][before] + 0.5),
        agreement,
    ]


def _numbered(keys: Ints, line_of: Ints) -> tuple[Ints, Ints]:
    """A number for each distinct key, and by that number how many lines hold it."""
    # With each key's place in its low bits, one plain sort does the work of a much slower argsort.
    bits = keys.size.bit_length()
    packed = np.sort(mix(keys.ravel(), 0) >> bits << bits | np.arange(keys.size))
    places, sorted_keys = packed & ((1 << bits) - 1), packed >> bits
    fresh = np.concatenate([[True], sorted_keys[1:] != sorted_keys[:-1]])
    numbers, lines = np.cumsum(fresh) - 1, line_of[places % len(line_of)]
    ids = np.empty(keys.size, np.int64)
    ids[places] = numbers
    return ids.reshape(keys.shape), np.bincount(numbers[fresh | (lines != _previous(lines))])


def _known_cells(
    word: Ints, is_number: Ints, left: Ints, right: Ints, packed: lexicon.Counts, users: Ints | None
) -> list[np.ndarray]:
    """Whether a known cell of each length starts at the piece, ends before it, or spans the seam before it."""
    keys = np.array([*lexicon.run_keys(word), lexicon.pair_keys(_previous(word), word)])
    levels = lexicon.look_up(packed, keys)
    starting, pair = levels[:-1], levels[-1] * (left > 0)
    if users is not None:
        starting = np.maximum(starting, users)
    starting = starting * (np.arange(lexicon.LONGEST_CELL)[:, None] <= right)
    starting[0] *= 1 - is_number
    ending = np.zeros_like(starting)
    spanning = np.zeros_like(pair)
    for extra, runs in enumerate(starting):
        ending[extra, extra + 1 :] = runs[: -extra - 1]
        for inside in range(1, extra + 1):
            spanning[inside:] = np.maximum(spanning[inside:], runs[:-inside])
    return [np.sqrt(np.concatenate([starting, ending, [spanning, pair]]) / lexicon.MOST)]


def _markup(pieces: Pieces, list_of: Ints, marks: Sequence[Sequence[Span]] | None) -> list[np.ndarray]:
    """Whether an element starts at the piece, ends before it or holds it, and whether the list has any."""
    flags = np.zeros((4, len(pieces) + 1))
    if not marks or not any(marks):
        return [flags[:, :-1]]
    for first, length, spans in zip(pieces.firsts, pieces.lengths, marks, strict=True):
        starts = pieces.starts[first : first + length]
        for begin, end in np.searchsorted(starts, spans).tolist() if spans else ():
            if begin < end:
                flags[0, first + begin] = 1
                flags[1, first + end] = end < length
                flags[2, first + begin : first + end] = 1
    flags[3, :-1] = _anywhere(flags[0, :-1], list_of)
    return [flags[:, :-1]]
