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
    return _bare(path).lower().endswith(suffixes)


def _bare(path: str) -> str:
    """A path without its query or, as in zip://a.warc::b.zip, the archive that it is in."""
    return path.partition("?" if is_url(path) else "::")[0] if is_remote(path) else path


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
    if not is_remote(source) or source.startswith(("file://", "local://")):
        return store_of(source)[1]
    archive = _archive_of(source).removeprefix("::")
    return f"{_bare(source)}::{_resolved(archive)}" if archive else source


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
        path = _resolved(_beside(line, base) if base else _beside_listing(line, listing))
        if not base and not is_remote(path) and not os.path.lexists(path) and not glob.has_magic(path):
            raise InputError(f"{name} lists {line}, which is not beside it; say where the paths start (--base)")
        yield path


def _beside_listing(line: str, listing: str) -> str:
    """Common Crawl's lists give paths from the root, which start with the folders that the list itself is in."""
    if is_remote(line) or os.path.isabs(line):
        return line
    folders = _bare(listing).split("/")[:-1]
    top = next((at for at in range(1, len(folders)) if line.startswith("/".join([*folders[at:], ""]))), len(folders))
    if not is_remote(listing) and glob.glob(f"{glob.escape('/'.join(folders))}/{line}"):
        top = len(folders)
    start = "/".join([*folders[:top], ""])
    return urljoin(start, line) if is_url(listing) else start + line + _archive_of(listing)


def _beside(line: str, base: str) -> str:
    if is_remote(line) or os.path.isabs(line):
        return line
    return urljoin(base.rstrip("/") + "/", line) if is_url(base) else f"{base.rstrip('/')}/{line}"


def _files(path: str) -> list[Listed]:
    if not is_remote(path):
        found = [Listed(file) for file in _local(path)]
    elif has_suffix(path, _SUFFIXES) and not glob.has_magic(_bare(path)):
        found = [Listed(path)]
    else:
        found = [Listed(file.path + _archive_of(path), file.size) for file in ask_store(path, _in_store)]
    if not (files := sorted(file for file in found if has_suffix(file.path, _SUFFIXES))):
        raise InputError(f"{name_of(path)} holds no .warc, .warc.gz or .html files")
    return files


def _archive_of(path: str) -> str:
    return "" if is_url(path) else path.removeprefix(_bare(path))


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
