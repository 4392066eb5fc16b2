"""Harvesting Wikipedia's pages as WARC: speed, scaling, and whether the harvest helps `split` as a corpus."""

import io
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from selectolax.lexbor import LexborHTMLParser
from warcio import ArchiveIterator, StatusAndHeaders, WARCWriter

import rowmill
from benchmarks.common import dev_cases, measured, parser, rowmill_command, show, split_f, timed, wikipedia_pages
from rowmill.sources.harvests import harvested_tables


def write_warc(path, cases, copies):
    with open(path, "wb") as stream:
        writer = WARCWriter(stream, gzip=True)
        for copy in range(copies):
            for case in cases:
                headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html; charset=utf-8")], "HTTP/1.1")
                url, body = case["url"].replace("://", f"://copy{copy}.", 1), io.BytesIO(case["html"].encode())
                writer.write_record(writer.create_warc_record(url, "response", payload=body, http_headers=headers))


def bare(path):
    with open(path, "rb") as stream:
        return sum(len(LexborHTMLParser(r.content_stream().read()).css("li")) for r in ArchiveIterator(stream))


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--copies", type=int, default=10, help="how many times larger the large crawl is")
    args = arguments.parse_args()
    cases = list(wikipedia_pages(args.data, args.first))
    with TemporaryDirectory() as scratch:
        folder, rows = Path(scratch), []
        for copies, workers in dict.fromkeys([(1, 1), (1, 2), (args.copies, 2)]):
            crawl, output = folder / f"{copies}.warc.gz", folder / f"{copies}-{workers}"
            if not crawl.exists():
                write_warc(crawl, cases, copies)
            seconds, megabytes = measured(rowmill_command("harvest", crawl, "-o", output, "--workers", workers))
            pages, tables = copies * len(cases), sum(1 for _ in harvested_tables(output))
            ratio = seconds * workers / timed(bare, crawl)[1]
            rows.append(
                [pages, workers, tables, *(f"{x:.1f}" for x in (seconds, pages / seconds / workers, ratio, megabytes))]
            )
        show(
            "Speed",
            ["Pages", "Workers", "Tables", "Seconds", "Pages a second a core", "Times warcio and selectolax", "MB"],
            rows,
        )
        print(
            "\nOne worker and two give the same tables:",
            list(harvested_tables(folder / "1-1")) == list(harvested_tables(folder / "1-2")),
        )
        corpora = {"default": None, "with the harvest": rowmill.Corpus.build(folder / "1-1")}
    lists = dev_cases(args.data, "web-lists")
    scores = (
        [
            name,
            *(
                fmean(split_f(rowmill.split(c["lines"], method=m, corpus=corpus).rows, c["rows"]) for c in lists)
                for m in ("learned", "listextract")
            ),
        ]
        for name, corpus in corpora.items()
    )
    show("F on web-lists", ["Corpus", "learned", "listextract"], scores)
