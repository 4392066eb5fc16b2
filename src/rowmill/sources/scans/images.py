"""An image file's pages, as grey pictures the way that a viewer shows them."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from rowmill import limits
from rowmill.errors import NoTableError, RowmillError
from rowmill.sources.lines import Document, Progress
from rowmill.sources.office.archives import damaged
from rowmill.sources.office.pdf.pages import chosen_pages, paged_document
from rowmill.sources.scans.recognition import Scan, recognised_pages, require_engine, too_many_pixels

_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "GIF", "BMP")
_WHITE = 255


def image_document(data: bytes, name: str, pages: str | None = None, progress: Progress | None = None) -> Document:
    """The text that is recognised in an image. Only a TIFF file has several pages."""
    require_engine(f"{name} is an image")
    from PIL import Image

    with _decoding(name):
        image = Image.open(io.BytesIO(data), formats=_FORMATS)
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    numbers = chosen_pages(pages, count, name)
    scans = ((number, Scan(partial(_picture, image, number, name))) for number in numbers)
    if document := paged_document(recognised_pages(scans, data, len(numbers), progress), name):
        return document
    raise NoTableError(f"no text was recognised in {name}; give a sharp picture of a table or list")


@contextmanager
def _decoding(name: str) -> Iterator[None]:
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"):  # Of odd metadata, and of a size that has its own limit here.
            yield
    except Image.DecompressionBombError:
        raise too_many_pixels(name) from None
    except RowmillError:
        raise
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, KeyError, IndexError, struct.error) as error:
        raise damaged(name) from error


def _picture(image: Any, number: int, name: str) -> tuple[Any, tuple[float, float]]:
    import numpy as np
    from PIL import Image, ImageOps

    with _decoding(name):
        image.seek(number - 1)
        if image.width * image.height > limits.IMAGE_PIXELS:
            raise too_many_pixels(name)
        shown = ImageOps.exif_transpose(image)
        if shown.mode.startswith(("I", "F")):  # More than a byte a shade, which Pillow would cut off and not scale.
            shades = np.nan_to_num(np.asarray(shown, np.float32)).clip(0)
            shown = Image.fromarray((shades * (_WHITE / (shades.max() or 1))).astype(np.uint8))
        grey = (shown.getchannel(0) if shown.mode == "LAB" else shown).convert(
            "LA" if shown.has_transparency_data else "L"
        )
        if grey.mode == "LA":
            grey, opacity = grey.split()
            drawn = np.asarray(grey)[np.asarray(opacity) > _WHITE / 2]
            is_light_text = 0 < drawn.size < grey.width * grey.height / 4 and drawn.mean() > _WHITE * 0.75
            grey = Image.composite(grey, Image.new("L", grey.size, 0 if is_light_text else _WHITE), opacity)
        across, down = map(float, image.info.get("dpi", (1, 1)))
    if down > 0 and 1.5 < across / down < 2.5 and grey.height * 2 * grey.width <= limits.IMAGE_PIXELS:  # A fax.
        return np.asarray(grey.resize((grey.width, 2 * grey.height))), (1, 0.5)
    return np.asarray(grey), (1, 1)
