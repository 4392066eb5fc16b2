"""What a guide's answers do for whole files.

    python -m benchmarks.guides DATA FOLDER [--model NAME]

Each case's question is written to FOLDER as `ID.txt`. Its answer is read from `ID.json` there, or asked of the model.
A case with no answer is left out of the figures. DATA is a folder of labelled sets; the referee's `measures.py`
must be on the path.
"""

import base64
import json
import lzma
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, median
from typing import Any

import click

from rowmill import tabulate
from rowmill.guidance.models import ModelGuide
from rowmill.guidance.question import question_about
from rowmill.recipes import NamedBytes

SETS = ("whole-pdfs", "whole-sheets", "whole-texts", "whole-pages")
WORSE = 0.01


def cases_in(data: Path) -> Iterator[dict[str, Any]]:
    for name in SETS:
        yield from map(json.loads, lzma.decompress((data / f"{name}.jsonl.xz").read_bytes()).splitlines())


def source_of(case: dict[str, Any]) -> NamedBytes:
    data = base64.b64decode(case["base64"]) if "base64" in case else (case.get("text") or case["html"]).encode()
    return NamedBytes(data, "file" + case.get("suffix", ".html"), case.get("url"))


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--model")
@click.option("--every", default=1, help="Take only every so-manyth case.")
def main(data: Path, folder: Path, model: str | None, every: int) -> None:
    from measures import score_finished

    folder.mkdir(exist_ok=True)
    sizes, pairs = [], []
    for case in list(cases_in(data))[::every]:
        source, options = source_of(case), case.get("options", {})
        plain = tabulate(source, **options)
        sizes.append((folder / f"{case['id']}.txt").write_bytes(question_about(plain).encode()))
        answer = folder / f"{case['id']}.json"
        if model or answer.exists():
            guide = ModelGuide(model) if model else lambda _, answer=answer: answer.read_text()
            tables = plain, tabulate(source, **options, guide=guide)
            pairs.append(
                [score_finished(table.rows, table.columns, case, source.name.endswith(".html")) for table in tables]
            )
            print(case["id"], *(f"{figures['F']:.3f}" for figures in pairs[-1]), flush=True)
    print(f"{len(sizes)} questions, of {median(sizes):,.0f} bytes at the median; {len(pairs)} answered")
    for key in ("F", "usable", "named") if pairs else ():
        print(key, *(f"{fmean(own[key] for own in side if key in own):.3f}" for side in zip(*pairs, strict=True)))
    print("made worse:", sum(after["F"] < before["F"] - WORSE for before, after in pairs))


if __name__ == "__main__":
    main()
