"""Store the table that a parser for one file gave, as a label."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from training.whole_files.cases import LABELS, digest
from training.whole_files.offsets import Rows, from_offsets, to_offsets
from training.whole_files.plain_text import plain_text

SETS = ("whole-pdfs", "whole-sheets", "whole-texts", "whole-pages")
FURTHER_FIELDS = {"options", "optional", "joins", "several", "levels", "checked"}


def add_label(
    name: str,
    sources: Path,
    *,
    source: dict[str, str],
    kind: str,
    suffix: str,
    language: str,
    about: str,
    header: Sequence[str],
    names: Sequence[Sequence[str]],
    rows: Rows,
    **further: Any,
) -> Path:
    """Write `labels/<name>.json`. `source` has the repository, commit and path; the README gives the other fields."""
    if kind not in SETS or not set(further) <= FURTHER_FIELDS:
        raise ValueError(f"the kind must be one of {SETS}, and further fields among {sorted(FURTHER_FIELDS)}")
    if {len(row) for row in (*rows, names, further.get("levels", header))} != {len(header)}:
        raise ValueError("every row, `names` and `levels` must be as long as the header")
    content = (sources / source["repository"] / source["path"]).read_bytes()
    text = plain_text(content, suffix, further.get("options", {}).get("encoding"))
    offsets = to_offsets(text, rows)
    if from_offsets(text, offsets) != [[" ".join((cell or "").split()) or None for cell in row] for row in rows]:
        raise ValueError("the offsets do not give the rows back")
    label = {
        "set": kind,
        "source": source,
        "hash": digest(text),
        "suffix": suffix,
        "language": language,
        "about": about,
        "header": header,
        "names": names,
        **further,
        "offsets": offsets,
    }
    path = LABELS / f"{name}.json"
    path.write_text(json.dumps(label, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")
    return path
