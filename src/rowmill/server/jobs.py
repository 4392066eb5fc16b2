"""The work behind each route. It runs in a worker process, and takes and returns plain data."""

import base64
import binascii
import json
import re
from typing import Any

from rowmill import files, limits
from rowmill.discover import find_lists, read
from rowmill.errors import InputError, LimitError
from rowmill.lists.api import as_lines, split_list
from rowmill.lists.documents import split_document
from rowmill.page import Page
from rowmill.sources import is_url
from rowmill.sources.fetch import Fetcher
from rowmill.table import Table
from rowmill.wrappers import file_format
from rowmill.wrappers.learning import learn_quietly

Body = dict[str, Any]

_SHOWN_AS_THEY_ARE = frozenset(
    (
        "b blockquote br caption code dd del dl dt em h1 h2 h3 h4 h5 h6 hr i li ol p pre s small strong sub sup table "
        "tbody td tfoot th thead tr u ul"
    ).split()
)
_MARKUP = re.compile(rb"<(?:!doctype|html|body|div|ul|ol|table|p|li|section|article)[\s>]", re.I)


def run(job: str, body: Body, format: str, may_fetch: bool) -> bytes:
    """The reply's bytes: JSON, or the job's main table in an export format."""
    reply, table = _JOBS[job](body, may_fetch)
    if format == "json" and job != "export":
        return json.dumps(reply, default=_as_json).encode()
    if table is None:
        raise InputError("there is no such table on the page")
    return table.to_bytes(format, spreadsheet=bool(body.get("spreadsheet")))


def _as_json(table: Table) -> Body:
    return {
        name: getattr(table, name) for name in ("columns", "rows", "score", "row_scores", "origins", "title", "notes")
    }


def _bytes(body: Body) -> bytes:
    try:
        return base64.b64decode(body["base64"], validate=True)
    except (binascii.Error, ValueError) as error:
        raise InputError("`base64` is not base64") from error


def _page(body: Body, may_fetch: bool) -> Page:
    if body["html"] is not None or body["base64"] is not None:
        return Page.from_html(
            _bytes(body) if body["html"] is None else body["html"], body["url"], encoding=body["encoding"]
        )
    if not is_url(body["url"]):
        raise InputError("send `html`, or a `url` that starts with http:// or https://")
    if not may_fetch:
        raise InputError("this app is open to other machines, so it fetches no URLs; send the page's HTML")
    return Fetcher().page(body["url"], encoding=body["encoding"])


def _split(body: Body, may_fetch: bool) -> tuple[Table, Table]:
    text = body["text"] if body["base64"] is None else files.decode(_bytes(body), body["encoding"], "the file")
    if (text is None) == (body["lines"] is None):
        raise InputError("send one of `text`, `lines` and `base64`")
    lines = as_lines(body["lines"] if text is None else text)
    if len(lines) > limits.REQUEST_LINES:
        raise LimitError(
            f"the list has {len(lines):,} lines, past the app's limit of {limits.REQUEST_LINES:,}; use the command"
        )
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
    wrapper = learn_quietly(lessons, many=body["many"], prefix=body["prefix"], method=body["method"])
    tables = [wrapper.extract(page) for page, _ in lessons]
    return {"wrapper": json.loads(file_format.dumps(wrapper)), "tables": tables, "notes": wrapper.notes}, tables[0]


def _extract(body: Body, may_fetch: bool) -> tuple[Table, Table]:
    table = file_format.loads(json.dumps(body["wrapper"]), "the wrapper").extract(_page(body, may_fetch))
    return table, table


def _export(body: Body, may_fetch: bool) -> tuple[None, Table]:
    if any(len(row) != len(body["columns"]) for row in body["rows"]):
        raise InputError("every row must have one cell for each column")
    return None, Table(body["rows"], body["columns"])


def _source(body: Body, may_fetch: bool) -> tuple[Body, None]:
    """A list's text, or a page as nodes with no attributes, from which nothing can run or load."""
    if body["base64"] is not None and not _MARKUP.search((data := _bytes(body))[:20_000].replace(b"\0", b"")):
        return {"text": files.decode(data, body["encoding"], "the file"), "url": None, "nodes": None}, None
    page = _page(body, may_fetch)
    if not _MARKUP.search(page.html.encode(errors="replace")) and body["html"] is None:
        return {"text": page.html, "url": page.url, "nodes": None}, None
    nodes = []
    for node in page.nodes:
        if node.is_text:
            spaced = page.text[max(0, node.start - 1) : node.start] == " "
            nodes.append((node.element.index, "", " " * spaced + node.shown))
        else:
            tag = (
                node.tag
                if node.tag in _SHOWN_AS_THEY_ARE
                else "div"
                if node.is_block
                else "a"
                if node.tag == "a"
                else "span"
            )
            nodes.append((node.parent.index if node.parent else -1, tag, page.step_to(node.dom)))
    return {"text": page.html, "url": page.url, "nodes": nodes}, None


_JOBS = {
    "split": _split,
    "read": _read,
    "lists": _lists,
    "learn": _learn,
    "extract": _extract,
    "export": _export,
    "source": _source,
}
