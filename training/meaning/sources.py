"""The public tables and pages, as they are stored."""

import json
import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def stored(data: Path, pattern: str) -> Iterator[dict[str, Any]]:
    for path in sorted(data.glob(f"{pattern}.jsonl.xz")):
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            yield from map(json.loads, lines)
