"""From a grey picture to its ink: how much each pixel stands out from its ground, be that light, dark or uneven."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Picture = NDArray[Any]  # A byte a pixel.
Mask = NDArray[np.bool_]

_MID_GREY = 110
_LOCAL_WINDOW, _LEAST_CONTRAST = 51, 25  # Pixels, and shades of 255.
_SMALLEST_LETTER = 5  # Pixels.
_CAPITALS = 0.65  # This share of a page's letters is no taller than a capital.
# In capitals' heights.
_THICKEST_STROKE, _GROUND_WINDOW = 1.2, 3.0
_COARSE = 4  # The ground is found in a picture this many times smaller.
_DARK = 0.65  # Of the paper's brightness. Light text is on a darker ground.
_LEAST_RANGE = 64  # Shades. Less would make ink of the noise in a black margin.


def letter_height(grey: Picture) -> float | None:
    """About how tall the usual capital or digit is, in pixels. None if nothing looks like a letter."""
    shades = grey if np.median(grey[::_COARSE, ::_COARSE]) > _MID_GREY else 255 - grey
    marks = cv2.adaptiveThreshold(
        shades, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, _LOCAL_WINDOW, _LEAST_CONTRAST
    )
    _, _, widths, heights, areas = cv2.connectedComponentsWithStats(marks)[2][1:].T
    is_letter = (heights >= _SMALLEST_LETTER) & (heights < 8 * widths) & (widths < 6 * heights)
    is_letter &= areas > 0.2 * widths * heights
    if not len(heights := np.sort(heights[is_letter])):
        return None
    # Specks are many and small, and logos few and large.
    weights = np.cumsum(np.minimum(heights, 4 * np.percentile(heights, 90)) ** 1.5)
    return float(heights[np.searchsorted(weights, _CAPITALS * weights[-1])])


def ink_of(grey: Picture, letter: float) -> tuple[Picture, Picture]:
    """The ink, from 0 to 255, and the dark areas on which it is the light pixels."""
    kernel = np.ones((odd(_THICKEST_STROKE * letter),) * 2, np.uint8)
    lightest, darkest = (cv2.morphologyEx(grey, step, kernel) for step in (cv2.MORPH_CLOSE, cv2.MORPH_OPEN))
    coarse = cv2.medianBlur(np.ascontiguousarray(grey[::_COARSE, ::_COARSE]), odd(_GROUND_WINDOW * letter / _COARSE))
    ground = cv2.resize(coarse, grey.shape[::-1])
    is_dark = (cv2.absdiff(ground, darkest) < cv2.absdiff(ground, lightest)) & (ground < _DARK * lightest)
    is_dark |= lightest < _MID_GREY / 2
    on_light = cv2.divide(lightest - grey, np.maximum(lightest, _LEAST_RANGE), scale=255)
    on_dark = cv2.divide(grey - darkest, np.maximum(255 - darkest, _LEAST_RANGE), scale=255)
    return np.where(is_dark, on_dark, on_light), np.where(ground < _MID_GREY, np.uint8(255), np.uint8(0))


def threshold_of(ink: Picture) -> float:
    """The shade that best parts ink from its ground."""
    return cv2.threshold(ink, 0, 1, cv2.THRESH_OTSU)[0]


def odd(length: float) -> int:
    return max(3, round(length) | 1)


def runs(is_set: Mask) -> list[tuple[int, int]]:
    """The start and stop of each run of true values."""
    edges = np.flatnonzero(np.diff(is_set, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
