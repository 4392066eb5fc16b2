"""Writes the unseen lists as the evaluation sets `web-lists` and `named-lists`."""

import argparse
import json
import lzma
from pathlib import Path

from training.real_lists import load

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="the folder that holds pages/")
parser.add_argument("out", type=Path, help="the folder to write the two sets to")
arguments = parser.parse_args()

unseen = load(arguments.data, "unseen")
arguments.out.mkdir(parents=True, exist_ok=True)
for name, bare in (("web-lists", False), ("named-lists", True)):
    with lzma.open(arguments.out / f"{name}.jsonl.xz", "wt", encoding="utf-8") as file:
        for real in unseen:
            case: dict[str, object] = {
                "id": real.id,
                "source": real.url,
                "group": real.url,
                "labels": "model-labelled",
                "lang": real.language,
                "lines": real.lines,
                "header": real.names,
            }
            if bare:
                rows = [[cell or None for cell in row] for row in real.rows(bare=True)]
                case |= {"rows": rows, "names": real.other_names, "joins": []}
            else:
                case |= {"rows": real.rows()}
            print(json.dumps(case, ensure_ascii=False), file=file)
