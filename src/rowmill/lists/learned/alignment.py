"""From the network's boundaries and column vectors to columns that all lines share."""

from dataclasses import dataclass
from operator import lt

import numpy as np
from numpy.typing import NDArray

from rowmill.lists.learned.pieces import Floats, Ints, Pieces

# The log-odds that two vectors stand for one column are SCALE * (cosine - OFFSET).
LIKENESS_SCALE = 12.0
LIKENESS_OFFSET = 0.5

_NEW_COLUMN = -2.0  # The log-odds below which a cell would rather start a column than join one.
_COLUMN_WEIGHT = 0.3  # The pieces of a cell are not independent witnesses to its column.
_PLAINLY_ALIKE = 0.8  # A cosine.
_IMPOSSIBLE = -1e9
_TINY = 1e-30


@dataclass(frozen=True)
class Reading:
    """What the network made of some lines."""

    pieces: Pieces
    logits: Floats  # That a cell starts at each piece.
    vectors: Floats


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + 1e-9), dtype=np.float32)


def centres_of(reading: Reading, columns: Ints, width: int) -> Floats:
    """Each column's mean vector, or zeros if it holds no piece."""
    return unit((columns == np.arange(width)[:, None]).astype(np.float32) @ reading.vectors)


def cell_starts(pieces: Pieces, columns: Ints) -> NDArray[np.bool_]:
    begins = np.concatenate([[True], columns[1:] != columns[:-1]])
    begins[pieces.firsts] = True
    return begins


def find_columns(reading: Reading, width: int | None) -> Floats:
    """The vectors of the list's columns, left to right, and at most `width` of them."""
    profile = _profile(reading)
    while width is not None and len(profile) > width:
        sizes = np.linalg.norm(profile, axis=1)
        profile = np.delete(profile, len(sizes) - 1 - int(sizes[::-1].round(1).argmin()), axis=0)
    return unit(profile)


def _profile(reading: Reading) -> Floats:
    """Align the lines' cells one line at a time, the fullest first, adding a column where none fits."""
    pieces = reading.pieces
    begins = reading.logits > 0
    begins[pieces.firsts] = True
    starts = np.flatnonzero(begins)
    cells = unit(np.add.reduceat(reading.vectors, starts))
    firsts, counts = starts.searchsorted(pieces.firsts), np.bincount(pieces.line_of[starts])
    doubt = np.add.reduceat(np.exp(-np.abs(reading.logits)), pieces.firsts)
    order = np.argsort(2 * doubt - counts, kind="stable")
    # Most lines answer the first cell for cell. They are added at once.
    width = counts[order[0]]
    full = order[counts[order] == width]
    grid = cells[firsts[full, None] + np.arange(width)]
    alike = (np.einsum("lcv,cv->lc", grid, grid[0]) > _PLAINLY_ALIKE).all(axis=1)
    alike[0] = True
    profile: Floats = grid[alike].sum(axis=0)
    added = set(full[alike].tolist())
    for at in order.tolist():
        if at not in added:
            profile = _add_line(profile, cells[firsts[at] : firsts[at] + counts[at]])
    return profile


def _add_line(profile: Floats, cells: Floats) -> Floats:
    gains = (LIKENESS_SCALE * (cells @ unit(profile).T - LIKENESS_OFFSET) - _NEW_COLUMN).tolist()
    favourites = [row.index(most) for row in gains if (most := max(row)) > 0]
    if len(favourites) == len(cells) and all(map(lt, favourites, favourites[1:])):
        profile[favourites] += cells
        return profile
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
    return np.array(merged[::-1])


def assign(reading: Reading, centres: Floats) -> tuple[Ints, Floats]:
    """Each piece's column on its line's best path, and the log-probability of that column."""
    pieces = reading.pieces
    fit = reading.vectors @ (LIKENESS_SCALE * centres.T) + np.float32(_IMPOSSIBLE) * ~centres.any(axis=1)
    columns = fit.argmax(axis=1)
    # Where every piece's best column agrees with every seam's best guess, no other path can be better.
    steps = np.concatenate([[0], columns[1:] - columns[:-1]])
    disputed = np.where(reading.logits > 0, steps <= 0, steps != 0)
    disputed[pieces.firsts] = False
    if len(lines := np.flatnonzero(np.bincount(pieces.line_of[disputed]))):
        _viterbi(pieces.firsts[lines], pieces.lengths[lines], reading.logits, _COLUMN_WEIGHT * fit, columns)
    return columns, fit[np.arange(len(columns)), columns] - np.log(np.exp(fit).sum(axis=1) + _TINY)


def _viterbi(firsts: Ints, lengths: Ints, logits: Floats, fit: np.ndarray, columns: Ints) -> None:
    """Set the columns of some lines, all at once: a piece stays in its neighbour's column, or starts any later one."""
    steps = np.arange(lengths.max())[:, None]
    live = steps < lengths
    places = np.where(live, firsts + steps, 0)
    scores = fit[places].astype(np.float64) * live[..., None]
    moves = np.where(live, logits[places], 4 * _IMPOSSIBLE)[..., None]
    reached = np.empty_like(scores)  # The best score of any column up to each.
    moved = np.full_like(scores, -np.inf)
    for step in range(1, len(steps)):
        np.maximum.accumulate(scores[step - 1], axis=1, out=reached[step - 1])
        np.add(reached[step - 1, :, :-1], moves[step], out=moved[step, :, 1:])
        scores[step] += np.maximum(scores[step - 1], moved[step])
    order = np.arange(fit.shape[1])
    leaders = np.maximum.accumulate(np.where(scores[:-1] == reached[:-1], order, 0), axis=2)
    origins = np.where(moved[1:] > scores[:-1], leaders[..., order - 1], order)
    path, lines = [scores[-1].argmax(axis=1)], np.arange(len(firsts))
    for origin in origins[::-1]:
        path.append(origin[lines, path[-1]])
    columns[places[live]] = np.array(path[::-1])[live]
