"""Hostile and unlucky input, given to the command itself: its CPU time, its exit status and its last line."""

import gzip
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import show
from benchmarks.harvest import children_cpu_seconds

FROZEN = Path("tests/frozen").resolve()
ODD_NAME = os.fsdecode(b"caf\xe9")
SHOP = "<ul>" + "".join(f"<li><b>Kettle {n}</b> <i class=price>${n}</i>" for n in range(6))
FILES = {
    "wide.txt": "a,b\n" * 20_000 + "x," * 40_000,
    "deep.html": "<div>x" * 2_000,
    "deep2.html": "<div>y" * 2_000,
    "quotes.txt": ("“a," * 30_000 + "\n") * 3,
    "attributes.html": "<p " + " ".join(f"a{n}" for n in range(100_000)) + ">x",
    "shop.html": SHOP,
    f"odd/{ODD_NAME}.html": SHOP,
    f"odd/{ODD_NAME}.csv": "a,b\n1,2\n",
    "list.txt": "oak;elm\nash;yew\nfir;box\n",
    "emoji.txt": f"a;{'🌲' * 20_000}\nb;c\nd;e\n",
    "rows.jsonl": '{"rows": "[[text]]"}\n',
    "deep.json": '{"a":' * 600 + "1" + "}" * 600,
}
COMMANDS = [
    "split wide.txt",
    "tabulate wide.txt",
    "learn deep.html --field a=x -o w.json",
    "induce deep.html deep2.html -o w.json",
    "split quotes.txt",
    "read attributes.html",
    "index shop.html -o no/such/folder",
    "index odd -o odd.index",
    "harvest odd -o odd/out",
    "tabulate odd/*.html -o odd.xlsx",
    "induce odd/*.html shop.html -o odd.json",
    f"extract {FROZEN}/v1.wrapper.json odd -o odd.parquet",
    "corpus build odd/*.csv rows.jsonl -o own.corpus",
    "index no-account -o i",
    "index stranger -o i",
    "harvest bad.paths.gz -o out",
    "split list.txt >/dev/full",
    "split list.txt >&-",
    "split - <&-",
    "read shop.html --follow 2 --delay inf",
    "learn shop.html --field 値段='$1' -o 'my wrapper.json'",
    "extract deep.json shop.html",
    "split emoji.txt -o emoji.xlsx",
]


def write_input():
    Path("odd").mkdir()
    for name, content in FILES.items():
        Path(name).write_text(content, "utf-8")
    Path("bad.paths.gz").write_bytes(gzip.compress(b"a.warc.gz")[:10] + b"\xff" * 20)
    manifest = shutil.copytree(FROZEN / "v1.harvest", Path("no-account")) / "_harvest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"account": None}))
    shutil.copytree(FROZEN / "v1.harvest", "stranger")
    Path("stranger/other.parquet").write_bytes(b"PAR1")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        write_input()
        rows = []
        for command in COMMANDS:
            before = children_cpu_seconds()
            line = f"PYTHONIOENCODING=cp1252 '{sys.executable}' -m rowmill {command}"
            done = subprocess.run(line, shell=True, capture_output=True, encoding="cp1252", errors="replace")
            last = done.stderr.strip().rpartition("\n")[2][:90]
            seconds = f"{children_cpu_seconds() - before:.1f}"
            rows.append([command.replace(f"{FROZEN}/", ""), seconds, done.returncode, "Traceback" in done.stderr, last])
    show("Bad input", ["Command", "CPU seconds", "Status", "Traceback", "Last line"], rows)
