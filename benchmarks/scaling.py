"""Each command's time and memory on made-up input of a usual size, and of ten times that."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import measured, rowmill_command, show
from benchmarks.read import cards_page
from benchmarks.split import NAMES, PLACES

COMMANDS = [
    "split list.txt",
    "split list.txt --method listextract",
    "corpus build labelled.csv -o own.corpus",
    "read cards.html",
    "lists cards.html",
    "learn cards.html --field price=$7 -o cards.json",
    "induce site -o site.json",
    "extract site.json site",
    "check site.json site",
    "index site -o site.index",
    "classify site.index labelled.csv --examples labelled.csv",
    "recommend site.index Name1 --among labelled.csv",
    "expand site.index Name1",
    "smooth priors.csv",
    "harvest site -o harvest --workers 1",
]


def write_input(size):
    Path("list.txt").write_text(
        "\n".join(f"{NAMES[n % 6]} ({1000 + n % 999}), {PLACES[n % 4]}" for n in range(size)), "utf-8"
    )
    Path("cards.html").write_text(cards_page(size)["html"])
    Path("labelled.csv").write_text("name,label\n" + "".join(f"Name{n},kind{n % 3}\n" for n in range(size)))
    Path("priors.csv").write_text("page,a,b\n" + "".join(f"site/{n}.html,{n % 2},0.5\n" for n in range(size)))
    Path("site").mkdir()
    for n in range(size):
        links = "".join(f"<li><a href={m % size}.html>Name{m % size}</a> ({m})" for m in range(n, n + 12, 2))
        Path(f"site/{n}.html").write_text(f"<h1>Page {n}</h1><p>Weight: {n} kg</p><ul>{links}</ul>")


if __name__ == "__main__":
    columns = []
    for size in (200, 2_000):
        with TemporaryDirectory() as folder:
            os.chdir(folder)
            write_input(size)
            columns.append([measured(rowmill_command(*command.split())) for command in COMMANDS])
    rows = (
        [
            command.split()[0] + " (listextract)" * ("listextract" in command),
            *(f"{s:.1f} s, {mb:.0f} MB" for s, mb in runs),
        ]
        for command, *runs in zip(COMMANDS, *columns, strict=True)
    )
    show("Lines, records, names or pages", ["Command", "200", "2,000"], rows)
