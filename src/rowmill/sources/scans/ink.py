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
_THICKEST_STROKE, _LIGHT_STROKE, _LONGEST_STROKE = 1.2, 0.4, 5.0
_LOWEST_BAND, _GROUND_WINDOW = 1.5, 2.0
_COARSE = 4  # The ground is found in a picture this many times smaller.
_DARK, _DIMMEST_PAPER = 0.72, 160  # Light text is on a ground under this share of the paper's brightness.
_SOLID, _SURELY_SOLID = 0.62, 0.9  # Of an area or its rim. Less is dark where it is just dense or heavy text.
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
    """The ink, from 0 to 255, and the dark areas, on which it is the light pixels."""
    lightest, darkest = (
        cv2.morphologyEx(grey, step, square(_THICKEST_STROKE * letter)) for step in (cv2.MORPH_CLOSE, cv2.MORPH_OPEN)
    )
    on_light = cv2.divide(lightest - grey, np.maximum(lightest, _LEAST_RANGE), scale=255)
    on_dark = cv2.divide(grey - darkest, np.maximum(255 - darkest, _LEAST_RANGE), scale=255)
    is_dark = _dark_areas(grey, letter)
    return np.where(is_dark, on_dark, on_light), is_dark * np.uint8(255)


def _dark_areas(grey: Picture, letter: float) -> Mask:
    """Those that are taller than a line and have light marks on them, as a header's band has and a shadow has not."""
    coarse = np.ascontiguousarray(grey[::_COARSE, ::_COARSE])
    is_dark = (grey < _DARK * max(float(np.percentile(coarse, 90)), _DIMMEST_PAPER)).astype(np.uint8)
    filled = cv2.morphologyEx(is_dark, cv2.MORPH_CLOSE, square(_LIGHT_STROKE * letter))
    # No light letter has a stroke as long as the blank between a band and the dark text beside it.
    filled &= 1 - cv2.morphologyEx(1 - is_dark, cv2.MORPH_OPEN, np.ones((1, odd(_LONGEST_STROKE * letter)), np.uint8))
    areas = cv2.morphologyEx(filled, cv2.MORPH_OPEN, square(_LOWEST_BAND * letter))
    count, labels = cv2.connectedComponents(areas)
    own = labels[::_COARSE, ::_COARSE].ravel()
    relief = coarse.astype(np.int16) - cv2.medianBlur(coarse, odd(_GROUND_WINDOW * letter / _COARSE))
    inner = cv2.erode(labels[::_COARSE, ::_COARSE].clip(0, 1).astype(np.uint8), square(3))
    rim = cv2.morphologyEx(areas, cv2.MORPH_GRADIENT, square(3)) & areas > 0
    is_kept = np.bincount(own, (relief * inner).ravel(), count) > 0
    solid = np.bincount(own, is_dark[::_COARSE, ::_COARSE].ravel(), count) / np.bincount(own, None, count).clip(1)
    solid_rim = np.bincount(labels[rim], is_dark[rim], count) / np.bincount(labels[rim], None, count).clip(1)
    is_kept &= (solid > _SURELY_SOLID) | ((solid > _SOLID) & (solid_rim > _SURELY_SOLID))
    is_kept[0] = False
    # A large light letter is a hole in its area.
    whole = cv2.morphologyEx(is_kept[labels].astype(np.uint8), cv2.MORPH_CLOSE, square(_THICKEST_STROKE * letter))
    return np.asarray(whole, bool)


def square(side: float) -> Picture:
    return np.ones((odd(side), odd(side)), np.uint8)


def threshold_of(ink: Picture) -> float:
    """The shade that best parts ink from its ground."""
    return float(cv2.threshold(ink, 0, 1, cv2.THRESH_OTSU)[0])


def odd(length: float) -> int:
    return max(3, round(length) | 1)


def runs(solid: Mask, axis: int) -> list[tuple[int, int]]:
    """The start and stop of each run of columns (axis 0) or rows (axis 1) that have ink."""
    padded = np.concatenate(([False], solid.any(axis=axis), [False]))
    edges = (padded[1:] != padded[:-1]).nonzero()[0].tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
