"""The columns of a harvest's Parquet files."""

from collections.abc import Sequence
from typing import Any

from rowmill.errors import needs_extra
from rowmill.sources.harvests import VERSION

with needs_extra("crawl"):
    import pyarrow as pa

_TEXT = pa.string()
SCHEMA = pa.schema(
    {
        **dict.fromkeys(("url", "title", "place", "heading", "kind"), _TEXT),
        "columns": pa.list_(_TEXT),
        "rows": pa.list_(pa.list_(_TEXT)),
        "score": pa.float64(),
        "row_scores": pa.list_(pa.float64()),
        "source": _TEXT,
        "offset": pa.int64(),
        "digest": _TEXT,
    },
    metadata={"rowmill.harvest.version": str(VERSION)},
)


def as_arrow(rows: Sequence[dict[str, Any]]) -> Any:
    return pa.Table.from_pylist(rows, SCHEMA)


def joined(tables: Sequence[Any]) -> Any:
    return pa.concat_tables([SCHEMA.empty_table(), *(table.cast(SCHEMA) for table in tables)]).combine_chunks()


def without(tables: Any, dropped: Sequence[bool]) -> Any:
    return tables.filter(pa.array([not drop for drop in dropped], pa.bool_()))
