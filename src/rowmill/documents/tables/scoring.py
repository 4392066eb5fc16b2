"""The share of a table's cells that are expected to be right."""

from collections.abc import Sequence

from rowmill.documents.tables.body import Body
from rowmill.documents.tables.grid import Form, Grid
from rowmill.documents.tables.head import Head
from rowmill.finish.draft import DraftField


def layout_score(grid: Grid, head: Head, body: Body, fields: Sequence[DraftField]) -> float:
    rows = [row for group in body.records for row in group.rows]
    named = sum(field.header is not None for field in fields) / len(fields) if fields else 0
    score = 0.98 if grid.form is not Form.ALIGNED else 0.8 + 0.17 * named
    score *= 1 - 0.4 * sum(row.misfit for row in rows) / len(rows)
    if grid.form is Form.ALIGNED and not named:
        score *= 1 - 0.5 * (1 - len(body.records) / len(rows))
        score *= len(body.records) / (len(body.records) + 0.5)
        score *= 1 - 0.7 * sum(field.texts[0].endswith(":") for field in fields[:1])
    return score * len(rows) / (len(rows) + 0.5 * sum(reason == "note" for _, reason in body.aside))
