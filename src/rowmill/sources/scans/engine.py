"""RapidOCR's two networks: one finds text in a picture, and one reads a line of it.

Only its model files are used. Its own code would load ONNX Runtime with telemetry on, may download, and pads each
short cell to the length of a line.
"""

import threading
from collections.abc import Sequence
from contextvars import ContextVar
from functools import cache
from importlib.metadata import distribution
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from rowmill.errors import MissingExtraError
from rowmill.networks import session_for
from rowmill.sources.scans.ink import Mask, Picture

STOP: ContextVar[threading.Event | None] = ContextVar("stop", default=None)  # Once it is set, this thread's work ends.

_LOADING = threading.Lock()
_STRIDE = 32  # The finder's input is a multiple of this each way.
_TILE_PIXELS, _TILE_WIDTH, _TILE_OVERLAP = 600_000, 1_600, 32  # The finder takes 300 bytes a pixel, so it gets tiles.
_MAY_BE_TEXT, _IS_TEXT = 0.3, 0.5
_LINE_HEIGHT = 48  # Of the reader's input.
_CAPITAL, _LEAST_PITCH = 24, 18  # Pixels. A line is as wide as if its capitals were this tall.
_MOST_WIDENED = 1.15
_BATCH_STEPS = 100
_STEP = 8  # The reader gives one letter or none for so many pixels.


class Letter(NamedTuple):
    """A character that was read, about `at` pixels from the left, and the digit that it is most like."""

    text: str
    at: float
    confidence: float
    digit: str = ""
    digit_confidence: float = 0.0


class Strip(NamedTuple):
    """A picture of one line, with about how tall its capitals are and how far apart its letters."""

    ink: Picture
    capital: float
    pitch: float


def text_cores(ink: Picture, scale: float, least: float = _IS_TEXT) -> Mask:
    """Where the middle of each line of text is, at a mean chance of `least`. It looks at `scale` times the size."""
    small = cv2.resize(ink, [max(1, round(side * scale)) for side in ink.shape[::-1]], interpolation=cv2.INTER_AREA)
    chances = np.zeros(small.shape, np.float32)
    height, width = small.shape
    across = _tiles(width, _TILE_WIDTH)
    for left, right in across:
        for top, bottom in _tiles(height, _TILE_PIXELS * len(across) // width):
            x, y = max(0, left - _TILE_OVERLAP), max(0, top - _TILE_OVERLAP)
            tile = small[y : bottom + _TILE_OVERLAP, x : right + _TILE_OVERLAP]
            found = _run("det", np.pad(tile, [(0, -side % _STRIDE) for side in tile.shape])[None])[0, 0]
            chances[top:bottom, left:right] = found[top - y : bottom - y, left - x : right - x]
    # A blur or a texture gets middling chances all over.
    count, labels = cv2.connectedComponents((chances > _MAY_BE_TEXT).astype(np.uint8))
    is_text = np.bincount(labels.ravel(), chances.ravel(), count) > least * np.bincount(labels.ravel(), None, count)
    chances[~is_text[labels] & (labels > 0)] = 0
    return np.asarray(cv2.resize(chances, ink.shape[::-1]) > _MAY_BE_TEXT)


def read_lines(strips: Sequence[Strip]) -> list[list[Letter]]:
    """The characters of each line, spaces among them. Short lines of one width are read together, which is quicker."""
    read: list[list[Letter]] = [[] for _ in strips]
    steps = list(map(_steps, strips))
    for count, group in groupby(sorted(range(len(strips)), key=steps.__getitem__), steps.__getitem__):
        while batch := list(islice(group, max(1, _BATCH_STEPS // count))):
            inks = [cv2.resize(strips[at].ink, (count * _STEP, _LINE_HEIGHT)) for at in batch]
            for at, chances in zip(batch, _run("rec", np.stack(inks)), strict=True):
                read[at] = _letters(chances, strips[at].ink.shape[1] / count)
    return read


def _steps(strip: Strip) -> int:
    """The time goes with a line's width, so it is narrowed, but not so far that two like letters would be one."""
    height, width = strip.ink.shape
    natural = _LINE_HEIGHT / height
    scale = max(min(natural, _CAPITAL / strip.capital), min(_MOST_WIDENED * natural, _LEAST_PITCH / strip.pitch))
    return max(2, round(width * scale / _STEP))


def _letters(chances: Any, step: float) -> list[Letter]:
    best, alphabet = chances.argmax(axis=1).tolist(), _alphabet()
    zero, letters, stop = alphabet.index("0"), [], 0
    for code, run in groupby(best):
        start, stop = stop, stop + len(list(run))
        if code:
            digits, at = chances[start:stop, zero : zero + 10].max(axis=0), (start + stop) / 2 * step
            confidence = float(chances[start:stop, code].max())
            letters.append(Letter(alphabet[code], at, confidence, str(digits.argmax()), float(digits.max())))
    return letters


def _tiles(length: int, most: int) -> list[tuple[int, int]]:
    size = -(-length // -(-length // most))
    return [(start, min(start + size, length)) for start in range(0, length, size)]


def _run(task: str, inks: Picture) -> Any:
    if (stop := STOP.get()) and stop.is_set():
        raise InterruptedError("recognition was stopped")
    shades = 1 - inks.astype(np.float32) / 127.5
    with _LOADING:
        session = _session(task)
    return session.run(None, {"x": np.stack([shades] * 3, axis=1)})[0]


@cache
def _session(task: str) -> Any:
    folder = Path(str(distribution("rapidocr").locate_file("rapidocr/models")))
    if not (model := folder / f"PP-OCRv6_{task}_small.onnx").exists():
        raise MissingExtraError("this release of rapidocr has other models; run: pip install 'rowmill[ocr]'")
    return session_for(model)


@cache
def _alphabet() -> list[str]:
    """By the reader's code. The first stands for no character."""
    return ["", *_session("rec").get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
