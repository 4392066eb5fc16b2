"""The map that makes a page's lines level and its columns upright, when it is skewed or was photographed aslant."""

from itertools import product
from math import radians, tan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rowmill.sources.scans.ink import Picture, threshold_of

Matrix = NDArray[np.float64]  # Three by three, from one picture's x, y and 1 to another's.

_SAMPLE = 30_000  # Pixels of ink.
_MOST_SKEW, _SKEW_STEP = 45, 0.5  # Degrees.
_MOST_TAPER = 0.24  # How much narrower or wider the page is at its edge than in its middle.
_MOST_SHEAR = 0.12
_TRIALS = 12  # Each way.
_ROUNDS = 5
# How much sharper the ink must get. Text lines up by chance too, and more so downward.
_GAIN_ACROSS, _GAIN_DOWN = 1.03, 1.2
_LEAST_SHIFT = 0.1  # Of a letter's height. A page that is straighter stays as it is, and sharp.


def straightening(ink: Picture, letter: float) -> tuple[Matrix, tuple[int, int]]:
    """The map, and the width and height of the picture that it gives. That may still be on its side or head."""
    height, width = ink.shape
    places = np.flatnonzero(ink > threshold_of(ink))
    random = np.random.default_rng(0)
    ys, xs = np.divmod(random.choice(places, _SAMPLE) if len(places) else np.zeros(1), width)
    # Within its pixel each point is anywhere, or the pixels' own rows would look like lines.
    points = np.stack([xs + random.random(len(xs)), ys + random.random(len(ys)), np.ones(len(xs))])
    reach = max(width, height) / 2
    centring = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, reach]]) / reach
    x, y, _ = centring @ points
    band = letter / reach / 4

    def sharpness(degrees: float) -> float:
        turned = _rotation(degrees)[:2, :2] @ (x, y)
        return _sharpness(turned[0], 2 * band) + _sharpness(turned[1], 2 * band)

    rotation = _rotation(max(np.arange(-_MOST_SKEW, _MOST_SKEW, _SKEW_STEP).tolist(), key=sharpness))
    x, y = rotation[:2, :2] @ (x, y)
    slope, taper = _level(x, y, band, None, tan(radians(4)), _GAIN_ACROSS)
    lean, flare = _level(y, x, band, -slope, _MOST_SHEAR, _GAIN_DOWN)
    matrix = np.linalg.inv(centring) @ np.array([[1, lean, 0], [slope, 1, 0], [taper, flare, 1]]) @ rotation @ centring
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]])
    moved = mapped(matrix, corners)
    if np.abs(moved - corners).max() < _LEAST_SHIFT * letter:
        return np.eye(3), (width, height)
    moved = moved.clip(-reach, (width + reach, height + reach))
    left, top = moved.min(axis=0)
    wide, high = np.ceil(np.ptp(moved, axis=0))
    return np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ matrix, (int(wide), int(high))


def mapped(matrix: Matrix, points: NDArray[Any]) -> NDArray[np.float64]:
    """Where these rows of x and y come to lie."""
    moved = np.column_stack([points, np.ones(len(points))]) @ matrix.T
    return np.asarray(moved[:, :2] / moved[:, 2:])


def _rotation(degrees: float) -> Matrix:
    cos, sin = np.cos(radians(degrees)), np.sin(radians(degrees))
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def _level(
    along: NDArray[Any], over: NDArray[Any], band: float, plain_slope: float | None, most_slope: float, gain: float
) -> tuple[float, float]:
    """The slope and taper that gather the ink into the sharpest lines, unless a mere rotation does nearly as well."""

    def sharpness(trial: tuple[float, float], step: int = 1) -> float:
        x, y = along[::step], over[::step]
        return _sharpness((y + trial[0] * x) / (1 + trial[1] * x), band)

    def refined(trial: tuple[float, float], slope_step: float, taper_step: float) -> tuple[float, float]:
        for _ in range(_ROUNDS):
            slope_step, taper_step = slope_step / 2, taper_step / 2
            steps = product((0, -slope_step, slope_step), {0, -taper_step, taper_step})
            trial = max(((trial[0] + slope, trial[1] + taper) for slope, taper in steps), key=sharpness)
        return trial

    plain = refined((0, 0), tan(radians(_SKEW_STEP)), 0) if plain_slope is None else (plain_slope, 0)
    shares = np.linspace(-1, 1, 2 * _TRIALS + 1)
    rough = max(product(shares * most_slope, shares * _MOST_TAPER), key=lambda trial: sharpness(trial, 4))
    best = refined(rough, most_slope / _TRIALS, _MOST_TAPER / _TRIALS)
    return best if sharpness(best) > gain * sharpness(plain) else plain


def _sharpness(places: NDArray[Any], band: float) -> float:
    """How much the count of points changes from one band to the next."""
    counts = np.bincount(((places - places.min()) * (2 / band)).astype(np.intp), minlength=5).astype(float)
    counts = counts[1:] + counts[:-1]
    return float(np.square(counts[2:] - counts[:-2]).sum())
