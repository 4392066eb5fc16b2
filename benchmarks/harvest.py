"""Harvesting Wikipedia's pages as WARC: speed, scaling, and whether the harvest helps `split` as a corpus."""

import io
import os
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from selectolax.lexbor import LexborHTMLParser
from warcio import ArchiveIterator, StatusAndHeaders, WARCWriter

import rowmill
from benchmarks.common import dev_cases, measured, parser, rowmill_command, show, split_f, timed, wikipedia_pages
from rowmill.sources.harvests import harvested_tables


def write_warc(path, cases, copies=1):
    with open(path, "wb") as stream:
        writer = WARCWriter(stream, gzip=True)
        for copy in range(copies):
            for case in cases:
                headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html; charset=utf-8")], "HTTP/1.1")
                url, body = case["url"], io.BytesIO(case["html"].encode(errors="replace"))
                url = url.replace("://", f"://copy{copy}.", 1) if copy else url
                writer.write_record(writer.create_warc_record(url, "response", payload=body, http_headers=headers))


def bare(path):
    with open(path, "rb") as stream:
        return sum(len(LexborHTMLParser(r.content_stream().read()).css("li")) for r in ArchiveIterator(stream))


def children_cpu_seconds():
    times = os.times()
    return times.children_user + times.children_system


def speed(cases, copies, folder):
    rows, peers = [], {}
    for size, workers in dict.fromkeys([(1, 1), (1, 2), (copies, 2)]):
        crawl, output = folder / f"{size}.warc.gz", folder / f"{size}-{workers}"
        if size not in peers:
            write_warc(crawl, cases, size)
            peers[size] = timed(bare, crawl)[1]
        before = children_cpu_seconds()
        seconds, megabytes = measured(rowmill_command("harvest", crawl, "-o", output, "--workers", workers))
        cpu, pages = children_cpu_seconds() - before, size * len(cases)
        figures = (seconds, cpu, pages / cpu, cpu / peers[size], megabytes)
        rows.append([pages, workers, sum(1 for _ in harvested_tables(output)), *(f"{x:.1f}" for x in figures)])
    header = ["Seconds", "CPU seconds", "Pages a CPU second", "Times warcio and selectolax", "MB a process"]
    show("Speed", ["Pages", "Workers", "Tables", *header], rows)
    are_same = list(harvested_tables(folder / "1-1")) == list(harvested_tables(folder / "1-2"))
    print(f"\nTwo workers are {float(rows[0][3]) / float(rows[1][3]):.2f} times as fast. The same tables: {are_same}")


def as_a_corpus(harvest, lists):
    def mean_f(method, corpus):
        return fmean(split_f(rowmill.split(c["lines"], method=method, corpus=corpus).rows, c["rows"]) for c in lists)

    corpora = {"default": None, "with the harvest": rowmill.Corpus.build(harvest)}
    rows = ([name, mean_f("learned", corpus), mean_f("listextract", corpus)] for name, corpus in corpora.items())
    show("F on web-lists", ["Corpus", "learned", "listextract"], rows)


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--copies", type=int, default=10, help="how many times larger the large crawl is")
    arguments.add_argument("--corpus", action="store_true", help="also split lists with the harvest as a corpus")
    args = arguments.parse_args()
    with TemporaryDirectory() as scratch:
        speed(list(wikipedia_pages(args.data, args.first)), args.copies, Path(scratch))
        if args.corpus:
            as_a_corpus(Path(scratch, "1-1"), dev_cases(args.data, "web-lists"))
