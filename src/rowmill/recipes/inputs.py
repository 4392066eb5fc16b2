"""Whatever `tabulate` is given, as a document, a page or a list of items."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from rowmill import files, limits
from rowmill.errors import InputError, LimitError, NoTableError
from rowmill.lazy import lazy_regex
from rowmill.lists.api import index_of
from rowmill.page import Page
from rowmill.recipes.recipe import Recipe
from rowmill.sources.formats import IMAGE_SUFFIXES, SUFFIXES, open_content, open_text
from rowmill.sources.lines import Document
from rowmill.sources.pages import is_url, with_saved_address
from rowmill.sources.ranges import Starts
from rowmill.sources.walk import Walk
from rowmill.table.display import counted

_LONGEST_PATH = 4_096
_BARE_ADDRESS = lazy_regex(r"www\.|(?:[a-z0-9-]+\.)+(?:[a-z]{2,}/|(?:com|org|net)$)")


class NamedBytes(NamedTuple):
    """A file's content in memory. The suffix of its `name` tells its kind, and `url` is where a page's links start."""

    data: bytes
    name: str = "the input"
    url: str | None = None
    content_type: str | None = None


class PastedText(NamedTuple):
    """Text that has no file."""

    text: str


class Linked(NamedTuple):
    """An address that a link or a range leads to. It is fetched as robots.txt allows."""

    address: str


@dataclass
class Items:
    """Records that are given one by one. A series brings its `index` and `name`."""

    texts: list[str]
    index: Any = None
    name: str | None = None


class Opened(NamedTuple):
    """A source's content, and what messages call it. `views` are a rendered page's later states."""

    content: Document | Page | Items
    name: str
    views: tuple[Page, ...] = ()
    starts: Starts = Starts()  # If it is one of several pages whose records are read together.


Single = files.PathLike | Page | Document | NamedBytes | PastedText | Items | Linked | Opened
Source = Single | bytes | BinaryIO | Iterable[Any]


class Several(NamedTuple):
    """Sources whose tables are stacked."""

    sources: list[Single]
    notes: list[str]


def sorted_out(source: Any) -> Single | Several:
    """One source or several. In an iterable strings are records, and anything that can be opened is a source."""
    if isinstance(source, str | os.PathLike):
        return several([source]) if not is_url(source) and os.path.isdir(source) else source
    if isinstance(source, Page | Document | NamedBytes | PastedText | Items | Opened | Several):
        return source
    if isinstance(source, bytes | bytearray | memoryview):
        return NamedBytes(bytes(source))
    if hasattr(source, "read"):
        content = source.read(limits.OFFICE_FILE_BYTES + 1)
        name = own if isinstance(own := getattr(source, "name", None), str) else "the input"
        return NamedBytes(content, name) if isinstance(content, bytes) else PastedText(content)
    if hasattr(source, "columns") or isinstance(source, Mapping) or not isinstance(source, Iterable):
        raise InputError(
            f"a {type(source).__name__} cannot be tabulated; give a path, a URL, a Page, text=, or one column's values"
        )
    values: list[Any] = list(source.tolist() if hasattr(source, "tolist") else source)
    openable = [isinstance(value, os.PathLike | Page | NamedBytes) for value in values]
    if values and all(openable):
        return several(values)
    if any(openable):
        raise InputError("strings are records and Paths or Pages are sources, so one list cannot hold both")
    if len(values) > limits.DOCUMENT_LINES:
        raise LimitError(f"there are more than {limits.DOCUMENT_LINES:,} items, the limit; give them in parts")
    label = getattr(source, "name", None)
    return Items(list(map(_text_of, values)), index_of(source), None if label is None else str(label))


def _text_of(value: Any) -> str:
    if isinstance(value, list | tuple | dict | set | bytes):
        raise InputError(f"each item must be one record's text, not a {type(value).__name__}")
    is_missing = value is None or (not isinstance(value, str) and str(value) in ("nan", "<NA>", "NaT"))
    return "" if is_missing else str(value)


def several(sources: Iterable[Single]) -> Several:
    """The sources, with each folder as its files in name order."""
    found = Several([], [])
    for source in sources:
        if not isinstance(source, str | os.PathLike) or is_url(source) or not os.path.isdir(source):
            found.sources.append(source)
            continue
        inside = _files_under(Path(source))
        known = [path for path in inside if path.suffix.lower() in SUFFIXES]
        # Beside other files, images are mostly logos.
        known = known or [path for path in inside if path.suffix.lower() in IMAGE_SUFFIXES]
        if not known:
            raise NoTableError(f"{os.fspath(source)} holds no text, page, PDF, image, Word or spreadsheet files")
        if others := len(inside) - len(known):
            found.notes.append(f"{os.fspath(source)}: skipped {counted(others, 'file')} of other kinds")
        found.sources.extend(known)
    return found


def _files_under(top: Path) -> list[Path]:
    """Without hidden files, Office's lock files, and the folder that a browser saves beside a page."""
    found = files.files_under(top)
    parts_of_pages = {path.with_name(f"{path.stem}_files") for path in found}
    return [
        path
        for path in found
        if not any(part.startswith((".", "~$")) for part in path.relative_to(top).parts)
        and parts_of_pages.isdisjoint(path.parents)
    ]


def name_of(source: Single) -> str:
    """What messages, and the `source` column, call a source."""
    if isinstance(source, Page | NamedBytes | Opened):
        return source.name
    source = source.address if isinstance(source, Linked) else source
    if is_url(source):
        from rowmill.sources.fetch import public

        return public(str(source))
    return files.name_of(source) if isinstance(source, str | os.PathLike) else "the text"


def _explain_absence(name: str) -> None:
    if "\n" in name or "\0" in name or name.startswith("<") or len(name) > _LONGEST_PATH:
        raise InputError("a str is a path or a URL, never the content; give that as text=")
    if _BARE_ADDRESS.match(name):
        raise InputError(f"there is no file {name}; if it is a web address, start it with https://")


def loaded(source: Single, walk: Walk) -> Single:
    """A file's or an address's bytes, which can be opened again and again. Any other source is as it was."""
    name = name_of(source)
    if isinstance(source, Linked) or is_url(source):
        reply = walk.linked_reply(source.address) if isinstance(source, Linked) else walk.named_reply(str(source))
        source = NamedBytes(reply.body, reply.url, reply.url if is_url(name) else None, reply.content_type)
    elif isinstance(source, str | os.PathLike):
        if not os.path.exists(source):
            _explain_absence(name)
        data = files.read_bytes(source, limits.OFFICE_FILE_BYTES)
        walk.named_file(source, name)
        source = NamedBytes(data, name)
    return source


def opened(source: Single, recipe: Recipe, walk: Walk) -> Opened:
    """The source's content: fetched, decoded and, if the recipe says so, rendered."""
    if isinstance(source, Opened):
        return source
    name, is_linked, source = name_of(source), isinstance(source, Linked), loaded(source, walk)
    assert not isinstance(source, str | os.PathLike | Linked | Opened)
    content: Document | Page | Items
    if isinstance(source, NamedBytes):
        content = open_content(
            source.data, source.name, content_type=source.content_type, url=source.url,
            pages=recipe.pages, sheet=recipe.sheet, encoding=recipe.encoding, ocr=recipe.ocr, progress=walk.progress,
        )  # fmt: skip
    elif isinstance(source, PastedText):
        if len(source.text) > limits.DOCUMENT_BYTES:
            raise LimitError(f"the text is larger than the limit of {limits.DOCUMENT_BYTES // limits.MB} MB; cut it up")
        files.refuse_binary(source.text, name)
        content = open_text(source.text)
    else:
        content = source
    if not isinstance(content, Page):
        return Opened(content, name)
    page = with_saved_address(content)
    walk.named_page(page)
    from rowmill.discover.blocks import refuse_block
    from rowmill.discover.pagers import has_no_next_link  # A text starts sooner without the page readers.

    first, *later = walk.views(page, recipe.follow, has_no_next_link, name)
    if is_url(name) and (is_linked or recipe.follow or recipe.details or recipe.listings or recipe.learned):
        refuse_block(first, name, walk)
    selector = recipe.layout.get("records")
    if isinstance(selector, str) and not (recipe.learned and "records" in recipe.learned.guessed):
        from rowmill.layouts.pages.selectors import revealed

        first = revealed(first, selector)
    return Opened(first, name, tuple(later))
