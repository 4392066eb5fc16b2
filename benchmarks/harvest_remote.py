"""What a harvest downloads from a server that answers 15% of requests with 503, on the pool and on Dask."""

from pathlib import Path
from tempfile import TemporaryDirectory

import rowmill
from benchmarks.common import parser, show, wikipedia_pages
from benchmarks.harvest import write_warc
from tests.support.archive import Archive
from tests.support.cluster import dask_cluster

PATH = "crawl-data/CC-MAIN-2026-05/segments/1.0/warc/part-00000.warc.gz"
NO_LIST = {"min_lines": 9_999, "max_lines": 9_999}  # Splitting would only add to the time.

if __name__ == "__main__":
    args = parser(__doc__).parse_args()
    with TemporaryDirectory() as scratch, dask_cluster() as scheduler:
        folder, rows = Path(scratch), []
        write_warc(folder / "all.warc.gz", cases := list(wikipedia_pages(args.data, args.first)))
        content = (folder / "all.warc.gz").read_bytes()
        (folder / "warc.paths").write_text(PATH)
        for seed, (address, limit) in enumerate((a, n) for a in (None, scheduler) for n in (None, 1_000_000)):
            with Archive({f"/{PATH}": content}, busy=0.15, seed=seed) as archive:
                options = {"base": archive.url, "scheduler": address, "limit": limit, **NO_LIST}
                account = rowmill.harvest(folder / "warc.paths", folder / str(seed), **options)
            run = ("Dask" if address else "pool") + " with --limit" * bool(limit)
            lost = len(cases) - account.pages["read"]
            rows.append([run, len(archive.requests), archive.refused, archive.sent / len(content), lost])
    header = ["Run", "Requests", "503s", "Downloads over the file's size", "Pages lost"]
    show(f"A file of {len(content) / 1e6:.0f} MB", header, rows)
