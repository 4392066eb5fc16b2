"""How soon Ctrl-C ends each command in the middle of long work, and whether it prints a traceback."""

import os
import signal
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.common import rowmill_command, show
from benchmarks.harvest import children_cpu_seconds
from benchmarks.read import cards_page
from benchmarks.scaling import write_input
from tests.support.archive import Archive
from tests.support.cluster import free_port
from tests.support.site import Site

COMMANDS = [
    "tabulate cards.html",
    "tabulate {slow}",
    "split list.txt --method listextract",
    "corpus build labelled.csv -o own.corpus",
    "read cards.html",
    "lists cards.html",
    "learn cards.html --field price=$7 -o cards.json",
    "induce cards.html cards.html -o site.json",
    "extract {wrapper} {slow} {slow}?2",
    "check {wrapper} {slow} {slow}?2",
    "index cards.html -o cards.index",
    "classify {index} labelled.csv --examples labelled.csv",
    "recommend {index} Oak --among labelled.csv",
    "expand {index} --seeds labelled.csv",
    "smooth priors.csv",
    "harvest cards.html --records -o harvest",
    "harvest {busy}/a.html -o remote",
    "serve --port {port}",
]
FROZEN = Path("tests/frozen").resolve()
BUSY_CPU_SECONDS = 1.5  # Past every import.
IDLE_SECONDS = 3.0


def cpu_seconds(process):
    return sum(sum(one.cpu_times()[:2]) for one in [process, *process.children(recursive=True)])


def interrupted(command):
    """The seconds and CPU seconds from the signal until the command and its children are gone, and its last words."""
    process = psutil.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, start_new_session=True
    )
    spent, idle_since = 0.0, time.monotonic()
    while process.poll() is None and spent < BUSY_CPU_SECONDS and time.monotonic() < idle_since + IDLE_SECONDS:
        time.sleep(0.1)
        before, spent = spent, cpu_seconds(process)
        idle_since = time.monotonic() if spent > before + 0.015 else idle_since
    if process.poll() is not None:
        return "ended by itself", "", process.stderr.read()
    start, before = time.perf_counter(), children_cpu_seconds() + cpu_seconds(process)
    os.killpg(process.pid, signal.SIGINT)
    said = process.communicate()[1]
    return f"{time.perf_counter() - start:.2f}", f"{children_cpu_seconds() - before:.2f}", said


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job would pass on an ignored signal.
    with TemporaryDirectory() as folder, Site() as site, Archive({}, busy=1) as archive:
        os.chdir(folder)
        write_input(2_000)
        Path("cards.html").write_text(cards_page(40_000)["html"])
        Path("labelled.csv").write_text("name,label\n" + "".join(f"Name{n},kind{n % 3}\n" for n in range(500_000)))
        site.add("/slow?2", pause=600)
        places = {"slow": site.add("/slow", pause=600), "busy": archive.url, "port": free_port()}
        places |= {"wrapper": FROZEN / "v1.wrapper.json", "index": FROZEN / "v2.index"}
        rows = []
        for command in COMMANDS:
            *seconds, said = interrupted(rowmill_command(*(word.format(**places) for word in command.split())))
            rows.append([" ".join(command.split()[:2]), *seconds, "Traceback" in said])
    show("Ctrl-C", ["Command", "Seconds to end", "CPU seconds", "Traceback"], rows)
