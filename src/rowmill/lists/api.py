"""`split`: lines in, a table out."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any

from rowmill.lists.layout import Layout
from rowmill.lists.naming import name_columns
from rowmill.table import Table, TextOrigin
from rowmill.text.tokens import Span


def split(
    lines: str | Iterable[str | None],
    *,
    columns: int | Sequence[str] | None = None,
    examples: Iterable[Sequence[str | None]] | None = None,
    method: str = "learned",
    corpus: Any = None,
) -> Table:
    """Split each line of a list into the cells of one row."""
    texts = lines.splitlines() if isinstance(lines, str) else [x if isinstance(x, str) else "" for x in lines]
    return _split(texts, None, columns, method, corpus)


def split_marked(lines: Sequence[str], marks: Sequence[Sequence[Span]]) -> Table:
    """Split a page's list, where `marks[i]` are the spans of line i that links, italics and the like cover."""
    return _split(list(lines), [list(spans) for spans in marks], None, "learned", None)


def _split(lines: list[str], marks: Any, columns: Any, method: str, corpus: Any) -> Table:
    kept = [i for i, line in enumerate(lines) if line.strip()]
    texts = [lines[i] for i in kept]
    count = columns if columns is None or isinstance(columns, int) else len(columns)
    layout = Layout([[(len(t) - len(t.lstrip()), len(t.rstrip()))] for t in texts], [0.5] * len(texts), 0.5)
    for name in (method, "listextract") if texts else ():
        try:
            splitter = import_module(f"rowmill.lists.{name}").split_lines
        except (ImportError, AttributeError):
            continue
        layout = splitter(texts, columns=count, examples=[], marks=marks and [marks[i] for i in kept], corpus=corpus)
        break
    width = len(layout.rows[0]) if texts else 0
    spans: list[Any] = [[None] * width for _ in lines]
    scores = [1.0] * len(lines)
    for i, row, score in zip(kept, layout.rows, layout.row_scores, strict=True):
        spans[i], scores[i] = row, score
    rows = [[span and line[span[0] : span[1]] for span in row] for line, row in zip(lines, spans, strict=True)]
    return Table(
        rows,
        name_columns(rows, () if columns is None or isinstance(columns, int) else columns),
        score=layout.score,
        row_scores=scores,
        origins=lambda: [[span and TextOrigin(i, *span) for span in row] for i, row in enumerate(spans)],
    )
