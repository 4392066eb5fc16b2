"""From the network's boundaries and column vectors to columns that all lines share."""

from dataclasses import dataclass

import numpy as np

from rowmill.lists.learned.pieces import Floats, Ints, Pieces

# The log-odds that two vectors stand for one column are SCALE * (cosine - OFFSET).
LIKENESS_SCALE = 12.0
LIKENESS_OFFSET = 0.5

_NEW_COLUMN = -2.0  # The log-odds below which a cell would rather start a column than join one.
_COLUMN_WEIGHT = 0.3  # The pieces of a cell are not independent witnesses to its column.
_IMPOSSIBLE = -1e9


@dataclass(frozen=True)
class Reading:
    """What the network made of some lines."""

    pieces: Pieces
    logits: Floats  # That a cell starts at each piece.
    vectors: Floats


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9), dtype=np.float32)


def centres_of(reading: Reading, columns: Ints, width: int) -> Floats:
    """Each column's mean vector, or zeros if it holds no piece."""
    return unit((columns == np.arange(width)[:, None]).astype(np.float32) @ reading.vectors)


def find_columns(reading: Reading, width: int | None) -> Floats:
    """The vectors of the list's columns, left to right, and at most `width` of them."""
    profile = _profile(reading)
    while width is not None and len(profile) > width:
        sizes = np.linalg.norm(profile, axis=1)
        del profile[len(sizes) - 1 - int(sizes[::-1].round(1).argmin())]
    return unit(np.array(profile))


def _profile(reading: Reading) -> list[Floats]:
    """Align the lines' cells one line at a time, the fullest first, adding a column where none fits."""
    pieces = reading.pieces
    begins = reading.logits > 0
    begins[pieces.firsts] = True
    starts = np.flatnonzero(begins)
    cells = unit(np.add.reduceat(reading.vectors, starts))
    lines = np.split(cells, np.searchsorted(starts, pieces.firsts[1:]))
    doubt = np.add.reduceat(np.exp(-np.abs(reading.logits)), pieces.firsts)
    profile: list[Floats] = []
    for at in sorted(range(len(lines)), key=lambda at: 2 * doubt[at] - len(lines[at])):
        profile = _add_line(profile, lines[at]) if profile else list(lines[at])
    return profile


def _add_line(profile: list[Floats], cells: Floats) -> list[Floats]:
    gains = (LIKENESS_SCALE * (cells @ unit(np.array(profile)).T - LIKENESS_OFFSET) - _NEW_COLUMN).tolist()
    best = [[0.0] * (len(profile) + 1)]
    for row in gains:
        above, here = best[-1], [0.0]
        for column, gain in enumerate(row):
            here.append(max(here[-1], above[column + 1], above[column] + gain))
        best.append(here)
    merged = []
    cell, column = len(cells), len(profile)
    while cell or column:
        if cell and best[cell][column] == best[cell - 1][column]:
            cell -= 1
            merged.append(cells[cell])
        elif best[cell][column] == best[cell][column - 1]:
            column -= 1
            merged.append(profile[column])
        else:
            cell, column = cell - 1, column - 1
            merged.append(profile[column] + cells[cell])
    return merged[::-1]


def assign(reading: Reading, centres: Floats) -> tuple[Ints, Floats]:
    """Each piece's column by Viterbi, and the log-probabilities of the seam before it and of its column."""
    pieces = reading.pieces
    fit = LIKENESS_SCALE * reading.vectors @ centres.T + _IMPOSSIBLE * ~centres.any(axis=1)
    fit -= np.logaddexp.reduce(fit, axis=1, keepdims=True)
    columns = _viterbi(pieces, reading.logits, _COLUMN_WEIGHT * fit)
    cut = columns != np.roll(columns, 1)
    agreement = -np.logaddexp(0, np.where(cut, -reading.logits, reading.logits))
    agreement[pieces.firsts] = 0
    return columns, np.stack([agreement, fit[np.arange(len(columns)), columns]]).astype(np.float32)


def _viterbi(pieces: Pieces, logits: Floats, fit: np.ndarray) -> Ints:
    """All lines at once: a piece stays in its neighbour's column, or starts any later one."""
    steps = np.arange(pieces.lengths.max())[:, None]
    live = steps < pieces.lengths
    places = np.where(live, pieces.firsts + steps, 0)
    fits = fit[places] * live[..., None]
    moves = np.where(live, logits[places], _IMPOSSIBLE)[..., None]
    scores = [fits[0].astype(np.float64)]
    for step in range(1, len(steps)):
        score = scores[-1].copy()
        moved = np.maximum.accumulate(score[:, :-1], axis=1) + moves[step]
        np.maximum(score[:, 1:], moved, out=score[:, 1:])
        scores.append(score + fits[step])
    path = [scores[-1].argmax(axis=1)]
    order = np.arange(fit.shape[1])
    for step in range(len(steps) - 1, 0, -1):
        now = path[-1][:, None]
        ways = np.where(order < now, moves[step], np.where(order == now, 0, 4 * _IMPOSSIBLE))
        path.append((scores[step - 1] + ways).argmax(axis=1))
    return np.asarray(np.array(path[::-1]).T[live.T], dtype=np.int64)
