"""The export formats that are text. Each yields its file piece by piece."""

import csv
import html
import json
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import chain, islice
from types import NoneType, SimpleNamespace

from rowmill.lazy import lazy_regex
from rowmill.table.sheet import Sheet
from rowmill.table.values import Value, as_text

_FORMULA_START = lazy_regex(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_SIGNED_NUMBER = lazy_regex(r"[-+][$€£¥]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?%?")
_MARKDOWN_SYNTAX = lazy_regex(r"[\\`*\[\]<>|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_ROWS_AT_ONCE = 1_000
_WRITTEN_AS_THEY_ARE = {str, int, float, date, NoneType}
_LINE_END = lazy_regex(r"\r\n|\r|\n")


def delimited(sheet: Sheet, delimiter: str, *, spreadsheet: bool = False) -> Iterator[str]:
    """CSV or TSV: verbatim, or for a spreadsheet with a byte-order mark and no live formula."""
    if not sheet.names:
        return
    if spreadsheet:
        yield "\ufeff"
    lines: list[str] = []
    # The writer quotes the characters of its own line end, so it is always given both of them.
    writer = csv.writer(SimpleNamespace(write=lines.append), delimiter=delimiter, lineterminator="\r\n")
    rest = chain([sheet.names], sheet.rows)
    while rows := list(islice(rest, _ROWS_AT_ONCE)):
        if spreadsheet:
            rows = [[_defused(as_text(value)) for value in row] for row in rows]
        elif not _WRITTEN_AS_THEY_ARE.issuperset(map(type, chain.from_iterable(rows))):
            rows = [list(map(as_text, row)) for row in rows]
        writer.writerows(rows)
        yield "".join(lines) if spreadsheet else "\n".join([line[:-2] for line in lines]) + "\n"
        lines.clear()


def _defused(text: str) -> str:
    is_formula = _FORMULA_START.match(text) and not _SIGNED_NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text


def json_lines(sheet: Sheet) -> Iterator[str]:
    for row in sheet.rows:
        yield _json_object(sheet.names, row) + "\n"


def json_array(sheet: Sheet) -> Iterator[str]:
    yield "["
    for at, row in enumerate(sheet.rows):
        yield (",\n  " if at else "\n  ") + _json_object(sheet.names, row)
    yield "\n]\n" if sheet.rows else "]\n"


def _json_object(names: Sequence[str], row: Sequence[Value]) -> str:
    return json.dumps(dict(zip(names, row, strict=True)), ensure_ascii=False, default=as_text)


def markdown(sheet: Sheet) -> Iterator[str]:
    if not sheet.names:
        return
    for row in chain([sheet.names, ["---"] * len(sheet.names)], sheet.rows):
        cells = [_LINE_END.sub("<br>", _MARKDOWN_SYNTAX.sub(r"\\\g<0>", as_text(value))) for value in row]
        yield f"| {' | '.join(cells)} |\n"


def html_document(sheet: Sheet) -> Iterator[str]:
    yield '<!doctype html>\n<meta charset="utf-8">\n<title>Table</title>\n<table>\n'
    yield f"<thead>{html_row(sheet.names, 'th')}</thead>\n<tbody>\n"
    for row in sheet.rows:
        yield html_row(row, "td") + "\n"
    yield "</tbody>\n</table>\n"


def html_row(row: Sequence[Value], tag: str, attributes: str = "") -> str:
    cells = "".join(f"<{tag}>{html.escape(as_text(value))}</{tag}>" for value in row)
    return f"<tr{attributes}>{cells}</tr>"
