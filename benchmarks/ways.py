"""Each feature through the library, the command and the API, on a small and a large CSV file.

    python -m benchmarks.ways

Times are wall seconds, the least of three runs. The library and the service are warm, and the command starts afresh.
"""

import base64
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path

import httpx

import rowmill
from benchmarks.common import rowmill_command, serving, show
from benchmarks.speed import cost, orders, written

EXAMPLE = list(orders(1))[1]
FEATURES = {
    "plain": ({}, [], "csv"),
    "fields": ({"fields": ["Price", "Order"]}, ["--fields", "Price,Order"], "csv"),
    "an example": ({"examples": [EXAMPLE]}, ["--example", "|".join(EXAMPLE)], "csv"),
    "types": ({"types": True}, ["--types"], "csv"),
    "long form": ({"long": True}, ["--long"], "csv"),
    **{f"to {suffix}": ({}, [], suffix) for suffix in ("json", "parquet", "xlsx")},
}


def seconds(job: Callable[[int], object]) -> float:
    def once(run: int) -> float:
        began = time.perf_counter()
        job(run)
        return time.perf_counter() - began

    return min(map(once, range(3)))


def compared(client: httpx.Client, count: int) -> Iterator[list[object]]:
    path = written(Path("orders.csv"), count)
    for name, (options, flags, suffix) in FEATURES.items():

        def by_library(_: int, options: dict = options, suffix: str = suffix) -> None:
            rowmill.tabulate(path, **options).write(f"out.{suffix}")

        def by_service(run: int, options: dict = options, suffix: str = suffix) -> None:
            # The service keeps its last file, so each request brings another.
            content = base64.b64encode(path.read_bytes() + b"\n" * run).decode()
            request = {"base64": content, "name": path.name, **options}
            client.post(
                "/api/tabulate", params={"format": suffix.replace("json", "records")}, json=request
            ).raise_for_status()

        library, service = seconds(by_library), seconds(by_service)
        command = cost(rowmill_command(path, *flags, "-o", f"out.{suffix}"))[1]
        yield [f"{count:,}", name, library, command, service, f"{service / library:.1f}"]


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        serving() as (_, url),
        httpx.Client(base_url=url, timeout=60, trust_env=False) as client,
        chdir(folder),
    ):
        header = ["Rows", "Feature", "Library", "Command", "API", "API, as a multiple of the library"]
        show("Three ways", header, (row for count in (30, 30_000) for row in compared(client, count)))
