"""Counts under 32-bit hashes, and the file that holds them.

The file is the line `rowmill corpus`, one line of JSON with the version, the sizes and a checksum, and then the
arrays of `_LAYOUT`, little-endian, so that it can be memory-mapped. Version 1 has no checksum.
"""

import json
import os
from dataclasses import dataclass
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from rowmill.errors import FormatError
from rowmill.files import PathLike, reading, replacing
from rowmill.text.tokens import letters

Keys = NDArray[np.uint32]
Small = NDArray[np.uint16]

VERSION = 2
SIGNATURE_HASHES = 3
LONGEST_NGRAM = 3

_MAGIC = b"rowmill corpus\n"
_HEADER_BYTES = 256
_LAYOUT = (("cell_keys", "<u4", "cells", 1), ("ngram_keys", "<u4", "ngrams", 1), ("cell_counts", "<u2", "cells", 1),
           ("ngram_counts", "<u2", "ngrams", 1), ("signatures", "<u2", "cells", SIGNATURE_HASHES))  # fmt: skip


def spelling(text: str) -> bytes:
    """A cell's key is the CRC-32 of this, which can be worked out a word at a time."""
    return letters(text).encode("utf-8", "surrogatepass")


def ngram_keys(words: list[bytes]) -> list[list[int]]:
    """For each length, the key of the n-gram that starts at each word that has so many after it."""
    spaced = [word + b" " for word in words]
    keys = [list(map(crc32, spaced))]
    for extra in range(1, LONGEST_NGRAM):
        keys.append(list(map(crc32, spaced[extra:], keys[-1])))
    return keys


@dataclass(frozen=True)
class Counts:
    """Sorted keys. A cell has its count of columns, and a MinHash signature of which columns they are."""

    cell_keys: Keys
    ngram_keys: Keys
    cell_counts: Small
    ngram_counts: Small
    signatures: Small
    tables: int

    def save(self, path: PathLike) -> None:
        sizes = {"tables": self.tables, "cells": len(self.cell_keys), "ngrams": len(self.ngram_keys)}
        header = _MAGIC + json.dumps({"version": VERSION, **sizes, "crc32": self._checksum()}).encode()
        with replacing(path) as scratch, scratch.open("wb") as stream:
            stream.write(header.ljust(_HEADER_BYTES - 1) + b"\n")
            for name, kind, _, _ in _LAYOUT:
                stream.write(getattr(self, name).astype(kind).tobytes())

    @classmethod
    def load(cls, path: PathLike) -> "Counts":
        header = _header(path)
        lengths = [header[size] * each * np.dtype(kind).itemsize for _, kind, size, each in _LAYOUT]
        damaged = FormatError(f"{path} is cut short or damaged; build it again with `rowmill corpus build`")
        if os.path.getsize(path) != _HEADER_BYTES + sum(lengths):
            raise damaged
        content = np.asarray(np.memmap(path, np.uint8, "r"))[_HEADER_BYTES:]
        parts = np.split(content, np.cumsum(lengths[:-1]))
        arrays = {name: part.view(kind) for (name, kind, _, _), part in zip(_LAYOUT, parts, strict=True)}
        arrays["signatures"] = arrays["signatures"].reshape(-1, SIGNATURE_HASHES)
        counts = cls(**arrays, tables=header["tables"])
        unsummed = header["version"] == 1 and "crc32" not in header
        if not (counts._is_plausible() if unsummed else header.get("crc32") == counts._checksum()):
            raise damaged
        return counts

    def _checksum(self) -> int:
        total = crc32(b"%d %d %d" % (self.tables, len(self.cell_keys), len(self.ngram_keys)))
        for name, kind, _, _ in _LAYOUT:
            total = crc32(np.ascontiguousarray(getattr(self, name), kind).ravel().data, total)
        return total

    def _is_plausible(self) -> bool:
        """All that can be checked without a checksum: the keys rise, and everything was counted at least once."""
        rising = all((keys[1:] > keys[:-1]).all() for keys in (self.cell_keys, self.ngram_keys))
        return rising and bool(self.cell_counts.all() and self.ngram_counts.all())


def _header(path: PathLike) -> dict[str, Any]:
    with reading(path) as stream:
        start = stream.read(_HEADER_BYTES)
    try:
        header: dict[str, Any] = json.loads(start.removeprefix(_MAGIC))
        if header["version"] > VERSION:
            raise FormatError(f"{path} is a corpus of version {header['version']}; upgrade rowmill to read it")
        if start.startswith(_MAGIC) and all(
            type(header[n]) is int and header[n] >= 0 for n in ("version", "cells", "ngrams", "tables")
        ):
            return header
    except (ValueError, KeyError, TypeError) as error:
        if isinstance(error, FormatError):
            raise
    raise FormatError(f"{path} is not a rowmill corpus; make one with `rowmill corpus build`")


def find(keys: Keys, wanted: Keys) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Where each wanted key is, and whether it is there at all. `keys` must not be empty."""
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return places, keys[places] == wanted
