"""Rebuild the case files from the labels and the documents that they point into."""

import argparse
import json
import lzma
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from training.real_documents.cases import make_case
from training.real_documents.flatten import flatten

Label = dict[str, Any]
LABELS = Path(__file__).with_name("labels.jsonl")


def documents(labels: list[Label], data: Path, sources: Path) -> Iterator[tuple[Label, str]]:
    """Each label whose document is there, with all its text. A file of pages is read once for all its labels."""
    wanted: dict[Path, dict[int, list[Label]]] = defaultdict(lambda: defaultdict(list))
    for label in labels:
        source = label["source"]
        if "data" in source:
            wanted[data / "pages" / f"{source['data']}.jsonl.xz"][source["record"]].append(label)
        elif (path := sources / (source.get("repository") or source["package"]) / source["path"]).is_file():
            # A text that no longer decodes has changed, which its hash will show.
            yield label, path.read_bytes().decode(source["encoding"], "replace")
    for path in filter(Path.is_file, wanted):
        with lzma.open(path) as lines:
            for record, line in enumerate(lines):
                for label in wanted[path].get(record, ()):
                    page = json.loads(line)
                    yield label, flatten(page["html"]) if "html" in page else page["text"]


def main() -> None:
    """Write OUT/{train,unseen}/{documents,printouts}.jsonl.xz."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds pages/")
    parser.add_argument("sources", type=Path, help="the files of repositories and Debian packages")
    parser.add_argument("out", type=Path)
    parser.add_argument("--strict", action="store_true", help="write nothing if a document is missing or changed")
    options = parser.parse_args()
    labels = [json.loads(line) for line in LABELS.read_text(encoding="utf-8").splitlines()]
    cases = {label["id"]: make_case(label, text) for label, text in documents(labels, options.data, options.sources)}
    files = defaultdict(list)
    for label in labels:
        if case := cases.get(label["id"]):
            files[options.out / label["split"] / f"{label['set']}.jsonl.xz"].append(case)
        else:
            print(
                f"{label['id']} is {'changed' if label['id'] in cases else 'missing'}: {label['source']}",
                file=sys.stderr,
            )
    skipped = len(labels) - sum(map(len, files.values()))
    if skipped and options.strict:
        sys.exit(f"{skipped} of {len(labels)} documents are missing or changed")
    for path, members in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(lzma.compress("".join(json.dumps(case) + "\n" for case in members).encode()))
        print(f"{path}: {len(members)} cases")


if __name__ == "__main__":
    main()
