"""Real printouts, with the values that jc's and ntc-templates' parsers find in them as weak labels."""

import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import yaml

from benchmarks.common import iter_jsonl
from rowmill.text.tokens import collapse

LONGEST = 30_000
HELD_OUT_ONE_IN = 4
OF_ONE_COMMAND = 2


class Fixture(NamedTuple):
    name: str
    text: str
    header: list[str]
    rows: list[list[str]]
    is_held_out: bool


def fixtures(sources: Path, data: Path) -> Iterator[Fixture]:
    """`sources` has checkouts of both. A command whose output shares a line with a dev printout is left out."""
    dev = {
        line
        for case in iter_jsonl(data / "dev" / "printouts.jsonl.xz")
        for line in map(collapse, case["text"].splitlines())
        if line.count(" ") > 1 and any(map(str.isalpha, line))
    }
    by_command: dict[str, list[Path]] = {}
    for path in sorted(sources.glob("networktocode/ntc-templates/tests/**/*.raw")):
        by_command.setdefault(f"{path.parts[-3]} {path.parts[-2]}", []).append(path)
    for path in sorted(sources.glob("kellyjonbrazil/jc/tests/**/*.out")):
        by_command.setdefault(path.stem.partition("-")[0], []).append(path)
    for command, paths in by_command.items():
        texts = {path: path.read_text("utf-8", "replace") for path in paths}
        if all(dev.isdisjoint(map(collapse, text.splitlines())) for text in texts.values()):
            is_held_out = zlib.crc32(command.encode()) % HELD_OUT_ONE_IN == 0
            found = (_fixture(path, text, is_held_out) for path, text in texts.items() if len(text) < LONGEST)
            yield from list(filter(None, found))[:OF_ONE_COMMAND]


def _fixture(path: Path, text: str, is_held_out: bool) -> Fixture | None:
    try:
        if path.suffix == ".out":
            records = json.loads(path.with_suffix(".json").read_bytes())
        else:
            records = yaml.load(path.with_suffix(".yml").read_bytes(), yaml.CSafeLoader)["parsed_sample"]
    except (OSError, ValueError):
        return None
    if not isinstance(records, list) or len(records) < 2 or not all(isinstance(record, dict) for record in records):
        return None
    flat = collapse(text)

    def shown(value: object) -> str:
        """Only what stands in the text as it is: a parser also converts values."""
        value = value[0] if isinstance(value, list) and len(value) == 1 else value
        found = collapse(str(value)) if type(value) in (str, int, float) else ""
        return found if found in flat else ""

    header = [name for name in records[0] if any(shown(record.get(name)) for record in records)]
    rows = [[shown(record.get(name)) for name in header] for record in records]
    return Fixture(path.stem, text, header, rows, is_held_out) if len(header) > 1 else None
