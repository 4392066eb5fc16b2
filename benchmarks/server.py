"""The HTTP service beside the library, and under 50 clients at once."""

import argparse
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import httpx

import rowmill
from benchmarks.common import serving, show
from benchmarks.split import NAMES, PLACES

CLIENTS = 50
LINES = [f"{NAMES[n % 6]} ({1900 + n}), {PLACES[n % 4]}" for n in range(20)]


def milliseconds(job):
    def once():
        start = time.perf_counter()
        job()
        return 1000 * (time.perf_counter() - start)

    return median(once() for _ in range(100))


def hammer(url, until):
    statuses = Counter()
    with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
        while time.monotonic() < until:
            statuses[client.post("/api/split", json={"lines": LINES}).status_code] += 1
    return statuses


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    seconds = parser.parse_args().seconds
    with serving() as (server, url):
        with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
            served = milliseconds(lambda: client.post("/api/split", json={"lines": LINES}).raise_for_status())
        show(
            "A list of 20 lines",
            ["Library, ms", "Service, ms"],
            [[milliseconds(lambda: rowmill.split(LINES)), served]],
        )
        with ThreadPoolExecutor(CLIENTS) as threads:
            clients = [threads.submit(hammer, url, time.monotonic() + seconds) for _ in range(CLIENTS)]
            memory = []
            for _ in range(4):
                time.sleep(seconds / 4)
                memory.append(round(sum(p.memory_info().rss for p in [server, *server.children()]) / 1e6))
        statuses = sum((client.result() for client in clients), Counter())
        show(
            f"{CLIENTS} clients for {seconds} s",
            ["Replies by status", "MB at each quarter"],
            [[dict(statuses), memory]],
        )
