"""How far a workbook's cells reach. Its reader keeps a place for all between them, so two can fill all memory."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from rowmill import limits
from rowmill.errors import LimitError
from rowmill.sources.office.archives import unpacked

_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^<>]*?\s)?r=["']([A-Z]{1,3})(\d{1,9})["'][^<>]*+(?<!/)>""")
_ODS_TAG = re.compile(rb"<table:(table-row|table-cell|covered-table-cell|table)(?=[\s/>])([^<>]*+)>")
_REPEATS = re.compile(rb"""-repeated=["'](\d{1,18})""")
_LONGEST_TAG = 10_000


def too_many_cells(name: str) -> LimitError:
    return LimitError(
        f"{name} spans more than {limits.SHEET_CELLS:,} cells, the limit; delete stray cells, or cut it into parts"
    )


def check_extent(data: bytes, name: str) -> None:
    """Refuse an xlsx or ods file that unpacks to too much, or has a sheet that spans too many cells."""
    for member, pieces in groupby(unpacked(data, name, limits.OFFICE_UNPACKED_BYTES), itemgetter(0)):
        texts = _whole_tags(piece for _, piece in pieces)
        if any(cells > limits.SHEET_CELLS for cells in (_ods_spans if member == "content.xml" else _xlsx_spans)(texts)):
            raise too_many_cells(name)


def _whole_tags(pieces: Iterable[bytes]) -> Iterator[bytes]:
    rest = b""
    for piece in pieces:
        text, opening, last = (rest + piece).rpartition(b"<")
        rest = (opening + last)[:_LONGEST_TAG]
        yield text
    yield rest


def _xlsx_spans(texts: Iterable[bytes]) -> Iterator[int]:
    from xlsxwriter.utility import xl_cell_to_rowcol

    height = width = 0
    for found in filter(None, map(_XLSX_CELL.findall, texts)):
        letters, numbers = zip(*found, strict=True)
        last = max(set(letters), key=lambda column: (len(column), column)).decode()
        height, width = max(height, *map(int, set(numbers))), max(width, xl_cell_to_rowcol(f"{last}1")[1] + 1)
        yield height * width


def _ods_spans(texts: Iterable[bytes]) -> Iterator[int]:
    rows = columns = width = 0
    for tag, attributes in (found for text in texts for found in _ODS_TAG.findall(text)):
        count = int(repeats[1]) if (repeats := _REPEATS.search(attributes)) else 1
        if tag == b"table":
            rows = width = 0
        elif tag == b"table-row":
            rows, columns = rows + count, 0
        else:
            columns += count
            if b"value" in attributes:
                width = max(width, columns)
                yield rows * width
