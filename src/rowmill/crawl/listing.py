"""From the sources that a user names to the WARC and HTML files in them."""

import glob
import gzip
import io
import os
import zlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from urllib.parse import urljoin

from rowmill import limits
from rowmill.crawl.stores import ask_store, crawl_file, is_remote, store_of
from rowmill.errors import InputError, LimitError
from rowmill.files import decode, files_under, name_of
from rowmill.sources.codings import GZIP_MARK
from rowmill.sources.pages import HTML_SUFFIXES, WARC_SUFFIXES, is_url

_LISTING_SUFFIXES = (".paths", ".paths.gz", ".txt", ".txt.gz", ".lst")
_SUFFIXES = HTML_SUFFIXES + WARC_SUFFIXES


class Listed(NamedTuple):
    """A file, with its size if that came at no cost."""

    path: str
    size: int | None = None


def has_suffix(path: str, suffixes: tuple[str, ...]) -> bool:
    return (path.partition("?")[0] if is_url(path) else path).lower().endswith(suffixes)


def listed_files(sources: Iterable[str], base: str | None) -> list[Listed]:
    """Each WARC or HTML file that the sources name, once. A remote file in a listing is not yet asked for."""
    found: dict[str, Listed] = {}
    for source in map(_resolved, sources):
        for named in _lines(source, base) if has_suffix(source, _LISTING_SUFFIXES) else [source]:
            for file in _files(named):
                found.setdefault(file.path, file)
    return list(found.values())


def _resolved(source: str) -> str:
    """A local path as an absolute one, however it was written."""
    return source if is_remote(source) and not source.startswith(("file://", "local://")) else store_of(source)[1]


def _lines(listing: str, base: str | None) -> Iterator[str]:
    name = name_of(listing)
    content = crawl_file(listing).fetch(0, limits.LIST_BYTES + 1)
    if content.startswith(GZIP_MARK):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limits.LIST_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{name} is a damaged gzip file; fetch it again") from error
    if len(content) > limits.LIST_BYTES:
        raise LimitError(f"{name} is larger than the limit of {limits.LIST_BYTES // limits.MB} MB")
    lines = [stripped for line in decode(content, name=name).splitlines() if (stripped := line.strip())]
    if not lines:
        raise InputError(f"{name} lists no files")
    for line in lines:
        if has_suffix(line, _LISTING_SUFFIXES):
            raise InputError(f"{name} lists {line}, which is another list; list only WARC and HTML files")
        path = _resolved(_beside(line, base or listing.rpartition("/")[0]))
        if not base and not is_remote(path) and not os.path.lexists(path) and not glob.has_magic(path):
            raise InputError(f"{name} lists {line}, which is not beside it; say where the paths start (--base)")
        yield path


def _beside(line: str, base: str) -> str:
    if is_remote(line) or os.path.isabs(line):
        return line
    return urljoin(base.rstrip("/") + "/", line) if is_url(base) else f"{base.rstrip('/')}/{line}"


def _files(path: str) -> list[Listed]:
    if not is_remote(path):
        found = [Listed(file) for file in _local(path)]
    elif has_suffix(path, _SUFFIXES) and not glob.has_magic(path.partition("?")[0] if is_url(path) else path):
        found = [Listed(path)]
    else:
        found = ask_store(path, _in_store)
    if not (files := sorted(file for file in found if has_suffix(file.path, _SUFFIXES))):
        raise InputError(f"{name_of(path)} holds no .warc, .warc.gz or .html files")
    return files


def _local(path: str) -> list[str]:
    if os.path.isdir(path):
        return [file.as_posix() for file in files_under(path)]
    if glob.has_magic(path) and not os.path.exists(path):
        return [file.replace(os.sep, "/") for file in glob.glob(path, recursive=True) if os.path.isfile(file)]
    crawl_file(path).measure()
    return [path]


def _in_store(system: Any, inner: str) -> list[Listed]:
    is_pattern = glob.has_magic(inner) and not system.exists(inner)
    found = system.glob(inner, detail=True) if is_pattern else system.find(inner, detail=True)
    return [Listed(system.unstrip_protocol(name), about.get("size")) for name, about in found.items()]
