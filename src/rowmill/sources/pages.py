"""Pages from files, folders, addresses and WARC files."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from rowmill import limits
from rowmill.errors import InputError
from rowmill.files import PathLike, files_under, name_of, read_bytes
from rowmill.lazy import lazy_regex
from rowmill.page import Page
from rowmill.page.parsing import decode_html
from rowmill.sources.formats import refuse_other_kinds
from rowmill.sources.mhtml import is_mhtml, mhtml_page

if TYPE_CHECKING:
    from rowmill.sources.fetch import Fetcher

HTML_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml")
WARC_SUFFIXES = (".warc", ".warc.gz")

# A browser that saves a page notes its address in a comment.
_SAVED_FROM = lazy_regex(r"<!-- saved from url=\(\d+\)(https?://\S+) -->")


def is_url(source: object) -> bool:
    """Whether a source names an http(s) address rather than a file."""
    return isinstance(source, str) and source[:8].lower().startswith(("http://", "https://"))


def load_page(
    source: PathLike, *, render: bool = False, encoding: str | None = None, headers: Mapping[str, str] | None = None
) -> Page:
    """The page in a file, at an http(s) address, or on standard input ("-")."""
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"expected a Page, a path or a URL, not {type(source).__name__}")
    if is_url(source):
        from rowmill.sources.fetch import Fetcher

        return fetched_page(Fetcher(headers=headers), str(source), render, encoding)
    path = os.fspath(source)
    if path.lstrip().startswith("<") and not os.path.exists(path):
        raise InputError("a str is a path or a URL, never HTML; use Page.from_html(html)")
    page = page_in(read_bytes(path, limits.PAGE_BYTES), name_of(path), encoding)
    if not render:
        return page
    from rowmill.sources.browser import render_page

    return render_page(page, address=None if path == "-" else Path(path).resolve().as_uri(), headers=headers)


def page_in(data: bytes, name: str, encoding: str | None) -> Page:
    """The page in a file's bytes, or an error that names the command for their kind."""
    refuse_other_kinds(data, name, page=True)
    if is_mhtml(data):
        return mhtml_page(data, name, encoding)
    return with_saved_address(Page(decode_html(data, name, encoding), None, name))


def with_saved_address(page: Page) -> Page:
    """The page, with the address that a browser noted in saving it."""
    saved_from = None if page.url else _SAVED_FROM.search(page.html, 0, 1_000)
    return Page(page.html, saved_from[1], page.name) if saved_from else page


def fetched_page(fetcher: "Fetcher", url: str, render: bool, encoding: str | None) -> Page:
    """The page at an address. If it is rendered, its scripts' requests carry the fetcher's cookies."""
    page = fetcher.page(url, encoding=encoding)
    if not render:
        return page
    from rowmill.sources.browser import Unfolding, render_views
    from rowmill.sources.fetch import origin_of

    # The page may have come from another site, by a redirect.
    identity = replace(fetcher.identity, home=fetcher.identity.home or origin_of(url))
    return render_views(page, None, identity, Unfolding())[0]


def as_page(source: Page | PathLike) -> Page:
    """A page as it is, or the one at a path or URL."""
    return source if isinstance(source, Page) else load_page(source)


def iter_pages(
    sources: Iterable[Page | PathLike] | PathLike,
    *,
    render: bool = False,
    encoding: str | None = None,
    headers: Mapping[str, str] | None = None,
    skipped: list[str],
) -> Iterator[Page]:
    """The pages of files, URLs, WARC files and folders of them, one at a time. Folders go in name order.

    What a folder or a WARC file holds that cannot be read is noted in `skipped`.
    """
    for source in [sources] if isinstance(sources, str | os.PathLike) else sources:
        if isinstance(source, Page):
            yield source
            continue
        for file in files_in(Path(source)) if os.path.isdir(source) else [source]:
            if not is_url(file) and os.fspath(file).lower().endswith(WARC_SUFFIXES):
                from rowmill.sources.warc import warc_pages

                yield from warc_pages(file, encoding, skipped)
                continue
            try:
                yield load_page(file, render=render, encoding=encoding, headers=headers)
            except InputError as error:
                if file is source:
                    raise
                skipped.append(f"skipped a page: {error}")


def files_in(folder: Path) -> list[PathLike]:
    suffixes = HTML_SUFFIXES + WARC_SUFFIXES
    files: list[PathLike] = [path for path in files_under(folder) if path.name.lower().endswith(suffixes)]
    if not files:
        raise InputError(f"{folder} holds no .html or .warc files")
    return files
