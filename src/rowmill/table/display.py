"""A table as a person sees it at a prompt or in a notebook."""

import html
from typing import TYPE_CHECKING

from rowmill.lazy import lazy_regex
from rowmill.table.checks import verdict
from rowmill.table.text_formats import html_row
from rowmill.table.values import Value, as_text

if TYPE_CHECKING:
    from rowmill.table.result import Table

DOUBTFUL_BELOW = 0.5

_ROWS_SHOWN = 30
_CHARACTERS_SHOWN = 40
_CONTROL = lazy_regex(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_DOUBTFUL_STYLE = ' style="background: rgba(255, 190, 0, 0.25)" title="doubtful"'


def printable(text: str) -> str:
    """The text with its control characters spelled out, so that it cannot drive a terminal."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def summary(table: "Table") -> str:
    size = f"{counted(len(table), 'row')}, {counted(len(table.columns), 'column')}, score {table.score:.2f}"
    return "; ".join(filter(None, [size, verdict(table.checks)]))


def as_plain_text(table: "Table") -> str:
    rows = [list(map(_clipped, table.columns)), *(list(map(_clipped, row)) for row in table.rows[:_ROWS_SHOWN])]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows if row]
    if len(table) > _ROWS_SHOWN:
        lines.append("…")
    return "\n".join([*lines, f"[{summary(table)}]"])


def _clipped(value: Value) -> str:
    text = printable(as_text(value))
    return text if len(text) <= _CHARACTERS_SHOWN else text[: _CHARACTERS_SHOWN - 1] + "…"


def as_notebook_html(table: "Table") -> str:
    # These classes stop a notebook from typesetting the text between two dollar signs.
    parts = ['<table class="tex2jax_ignore mathjax_ignore">']
    if table.title:
        parts.append(f"<caption>{html.escape(table.title)}</caption>")
    parts.append(f"<thead>{html_row(table.columns, 'th')}</thead><tbody>")
    for row, score in zip(table.rows[:_ROWS_SHOWN], table.row_scores, strict=False):
        parts.append(html_row(row, "td", _DOUBTFUL_STYLE if score < DOUBTFUL_BELOW else ""))
    shown = f"; the first {_ROWS_SHOWN} are shown" if len(table) > _ROWS_SHOWN else ""
    parts.append(f"</tbody></table><p>{summary(table)}{shown}</p>")
    parts += (f"<p>{html.escape(check.message)}</p>" for check in table.checks[:_ROWS_SHOWN] if not check.passed)
    return "\n".join(parts)
