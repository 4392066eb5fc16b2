"""The pages in a WARC file (ISO 28500), and an account of the records that are not pages."""

from collections import Counter
from collections.abc import Iterator

from rowmill.errors import InputError
from rowmill.files import PathLike, name_of, reading
from rowmill.page import Page
from rowmill.page.parsing import decode_html
from rowmill.sources.warc.framing import is_packed
from rowmill.sources.warc.responses import WRONG_ENCODING, Capture, captures
from rowmill.sources.warc.window import Window

__all__ = ["Capture", "Window", "captures", "is_packed", "warc_pages"]


def warc_pages(path: PathLike, encoding: str | None, skipped: list[str]) -> Iterator[Page]:
    """The pages of a local file. At its end, `skipped` gets a count of the other records for each reason."""
    decode_html(b"", "", encoding)
    faults: Counter[str] = Counter()
    with reading(path) as stream:

        def fetch(start: int, stop: int) -> bytes:
            stream.seek(start)
            return stream.read(stop - start)

        for capture in captures(Window(fetch), name_of(path), is_packed(name_of(path), fetch)):
            if capture.fault:
                faults[capture.fault] += 1
                continue
            try:
                html = decode_html(capture.body, capture.url, encoding, capture.content_type)
            except InputError:
                faults[WRONG_ENCODING] += 1
            else:
                yield Page(html, capture.url)
    skipped += (f"{name_of(path)}: skipped {count:,} records: {fault}" for fault, count in faults.items())
