"""The work behind the routes of the precise tools. It runs in a worker process, and takes and returns plain data."""

import json
import re

from rowmill import files, limits
from rowmill.discover import find_lists, read
from rowmill.errors import InputError
from rowmill.layouts.saved_lists import split_document
from rowmill.lazy import lazy_regex
from rowmill.lists.api import as_lines, split_list
from rowmill.page import Page
from rowmill.server.order import Body, checked_url, decoded, refuse_odd_encoding, too_many_lines
from rowmill.server.preview import preview_nodes
from rowmill.server.wording import without_flags
from rowmill.sources.fetch import Fetcher
from rowmill.table import Table
from rowmill.wrappers import Wrapper, file_format
from rowmill.wrappers.extending import extended
from rowmill.wrappers.learning import learn_quietly
from rowmill.wrappers.record_links import links_of

_MARKUP = lazy_regex(rb"<(?:!doctype|html|body|div|ul|ol|table|p|li|section|article)[\s>]", re.I)


def run(job: str, body: Body, format: str, may_fetch: bool) -> bytes:
    """The reply's bytes: JSON, or the job's main table in an export format."""
    for source in body.get("pages", [body]):
        refuse_odd_encoding(source.get("encoding"))
    reply, table = _JOBS[job](body, may_fetch)
    if format == "json" and job != "export":
        return json.dumps(reply, default=table_as_json).encode()
    if table is None:
        raise InputError("there is no such table on the page")
    return table.to_bytes(format, spreadsheet=bool(body.get("spreadsheet")))


def table_as_json(table: Table, has_origins: bool = True) -> Body:
    parts = {name: getattr(table, name) for name in ("columns", "rows", "score", "row_scores", "title", "notes")}
    return parts | {"origins": table.origins if has_origins else []}


def _page(body: Body, may_fetch: bool) -> Page:
    if body["html"] is not None or body["base64"] is not None:
        return Page.from_html(
            decoded(body["base64"]) if body["html"] is None else body["html"], body["url"], encoding=body["encoding"]
        )
    return Fetcher().page(checked_url(body["url"], may_fetch), encoding=body["encoding"])


def _split(body: Body, may_fetch: bool) -> tuple[Table, Table]:
    text = (
        body["text"] if body["base64"] is None else files.decode(decoded(body["base64"]), body["encoding"], "the file")
    )
    if (text is None) == (body["lines"] is None):
        raise InputError("send one of `text`, `lines` and `base64`")
    lines = as_lines(body["lines"] if text is None else text)
    if len(lines) > limits.REQUEST_LINES:
        raise too_many_lines("the list", len(lines))
    options = {name: body[name] for name in ("columns", "examples", "method", "multiline")}
    table = split_list(lines, **options) if text is None else split_document(text, header=body["header"], **options)
    return table, table


def _read(body: Body, may_fetch: bool) -> tuple[Body, Table | None]:
    tables = read(_page(body, may_fetch))
    return {"tables": tables}, tables[body["table"] - 1] if body["table"] <= len(tables) else None


def _lists(body: Body, may_fetch: bool) -> tuple[Body, Table | None]:
    found = find_lists(_page(body, may_fetch), seeds=body["seeds"])[: body["top"]]
    first = Table(list(zip(found[0].items, found[0].links, strict=True)), ["text", "link"]) if found else None
    return {"lists": [{"items": one.items, "links": one.links, "score": one.score} for one in found]}, first


def _learn(body: Body, may_fetch: bool) -> tuple[Body, Table]:
    lessons = [(_page(lesson, may_fetch), lesson["examples"]) for lesson in body["pages"]]
    if body["wrapper"]:
        wrapper = extended(_wrapper_of(body), lessons, body["method"])
    else:
        wrapper = learn_quietly(lessons, many=body["many"], prefix=body["prefix"], method=body["method"])
    tables = [wrapper.extract(page) for page, _ in lessons]
    return {
        "wrapper": file_format.as_json(wrapper.stored()),
        "tables": tables,
        "notes": list(map(without_flags, wrapper.notes)),
    }, tables[0]


def _extract(body: Body, may_fetch: bool) -> tuple[Body, Table]:
    table = _wrapper_of(body).extract(_page(body, may_fetch))
    return table_as_json(table) | {"links": links_of(table)}, table


def _wrapper_of(body: Body) -> Wrapper:
    return Wrapper.of_stored(file_format.from_json(body["wrapper"], "the wrapper"))


def _export(body: Body, may_fetch: bool) -> tuple[None, Table]:
    if any(len(row) != len(body["columns"]) for row in body["rows"]):
        raise InputError("every row must have one cell for each column")
    return None, Table(body["rows"], body["columns"])


def _source(body: Body, may_fetch: bool) -> tuple[Body, None]:
    """A list's text, or a page as nodes with no attributes, from which nothing can run or load."""
    if body["base64"] is not None and not _MARKUP.search(
        (data := decoded(body["base64"]))[:20_000].replace(b"\0", b"")
    ):
        return {"text": files.decode(data, body["encoding"], "the file"), "url": None, "nodes": None}, None
    page = _page(body, may_fetch)
    if not _MARKUP.search(page.html.encode(errors="replace")) and body["html"] is None:
        return {"text": page.html, "url": page.url, "nodes": None}, None
    return {"text": page.html, "url": page.url, "nodes": preview_nodes(page)}, None


_JOBS = {
    "split": _split,
    "read": _read,
    "lists": _lists,
    "learn": _learn,
    "extract": _extract,
    "export": _export,
    "source": _source,
}
