"""Rebuild the case files from the labels and the documents that they point into."""

import argparse
import json
import lzma
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from training.real_documents.cases import make_case
from training.real_documents.flatten import flatten

Label = dict[str, Any]
LABELS = Path(__file__).with_name("labels.jsonl")


def documents(labels: list[Label], data: Path, sources: Path) -> Iterator[tuple[Label, str]]:
    """Each label with its whole document. A file of pages is read once, however many labels it has."""
    wanted: dict[str, dict[int, list[Label]]] = defaultdict(lambda: defaultdict(list))
    for label in labels:
        source = label["source"]
        if "data" in source:
            wanted[source["data"]][source["record"]].append(label)
        else:
            path = sources / (source.get("repository") or source["package"]) / source["path"]
            yield label, path.read_bytes().decode(source["encoding"])
    for name, by_record in wanted.items():
        with lzma.open(data / "pages" / f"{name}.jsonl.xz") as lines:
            for record, line in enumerate(lines):
                for label in by_record.get(record, ()):
                    page = json.loads(line)
                    yield label, flatten(page["html"]) if "html" in page else page["text"]


def main() -> None:
    """Write OUT/{train,unseen}/{documents,printouts}.jsonl.xz."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds pages/")
    parser.add_argument("sources", type=Path, help="the files of repositories and Debian packages")
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    labels = [json.loads(line) for line in LABELS.read_text(encoding="utf-8").splitlines()]
    cases = {label["id"]: make_case(label, text) for label, text in documents(labels, options.data, options.sources)}
    files = defaultdict(list)
    for label in labels:
        files[options.out / label["split"] / f"{label['set']}.jsonl.xz"].append(cases[label["id"]])
    for path, members in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(lzma.compress("".join(json.dumps(case) + "\n" for case in members).encode()))
        print(f"{path}: {len(members)} cases")


if __name__ == "__main__":
    main()
