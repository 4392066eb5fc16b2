"""The export formats that are text. Each yields its file piece by piece."""

import csv
import html
import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain

from rowmill.table.sheet import Sheet
from rowmill.table.values import Value, as_text

_FORMULA_START = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r"[-+][$€£¥]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?%?")
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_LINE_END = re.compile(r"\r\n|\r|\n")


class _Echo:
    """A file whose `write` hands the text back, so that `csv.writer` formats one row at a time."""

    def write(self, text: str) -> str:
        return text


def delimited(sheet: Sheet, delimiter: str, *, spreadsheet: bool = False) -> Iterator[str]:
    """CSV or TSV: verbatim, or for a spreadsheet with a byte-order mark and no live formula."""
    if not sheet.names:
        return
    if spreadsheet:
        yield "\ufeff"
    # The writer quotes the characters of its own line end, so it is always given both of them.
    writer = csv.writer(_Echo(), delimiter=delimiter, lineterminator="\r\n")
    for row in chain([sheet.names], sheet.rows):
        if spreadsheet:
            yield writer.writerow([_defused(as_text(value)) for value in row])
        else:
            yield writer.writerow(map(as_text, row)).removesuffix("\r\n") + "\n"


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
