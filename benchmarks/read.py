"""`read` and `tabulate` beside a bare parse, their growth, and the survey's experiment on ranking lists."""

import gc
from statistics import fmean
from unittest.mock import patch

from selectolax.lexbor import LexborHTMLParser

import rowmill
from benchmarks.common import bag_f1, dev_cases, key, page_of, parser, show, timed
from rowmill.discover import reading
from rowmill.layouts.pages.tables import plain_lists

RIGHT_LIST = 0.9


def bare(html):
    return [
        node.text_content for node in LexborHTMLParser(html).root.traverse(include_text=True) if node.tag == "-text"
    ]


def without_split(job, case):
    """CPU seconds of a job on a page, less those spent splitting its plain lists, which are measured on their own."""
    spent = []

    def counted(split):
        def run(*args, **options):
            result, seconds = timed(split, *args, **options)
            spent.append(seconds)
            return result

        return run

    with (
        patch.object(plain_lists, "split_list", counted(plain_lists.split_list)),
        patch.object(reading, "split_document", counted(reading.split_document)),
    ):
        gc.collect()  # An earlier page's tree is not this job's cost.
        return timed(job, page_of(case))[1] - sum(spent)


JOBS = {
    "read": rowmill.read,
    "read, using every table": lambda page: [table.rows for table in rowmill.read(page)],
    "tabulate": rowmill.tabulate,
}


def cards_page(count):
    card = "<div class=card><h3><a href=/{0}>Item {0}</a></h3><p>Note {0}</p><b class=price>${0}</b></div>"
    return {"html": "".join(map(card.format, range(count)))}


def first_is_right(case, seeded):
    """The wanted list is the most varied column. Its seeds are two of its values, or another page's."""
    at, column = max(enumerate(zip(*case["rows"], strict=True)), key=lambda pair: len(set(pair[1]) - {None, ""}))
    wanted = list(filter(key, column))
    elsewhere = [row[at] for other in case.get("siblings", []) for row in other["rows"] if row[at] not in wanted]
    seeds = {"size": None, "two seeds": [wanted[1], wanted[len(wanted) // 2]], "other seeds": elsewhere}[seeded]
    if seeds == []:
        return None
    found = rowmill.find_lists(page_of(case), seeds=seeds)
    return bag_f1(map(key, found[0].items), map(key, wanted)) >= RIGHT_LIST


if __name__ == "__main__":
    args = parser(__doc__).parse_args()
    cases = dev_cases(args.data, "listing-pages", args.first)
    theirs = sum(min(timed(bare, case["html"])[1] for _ in range(2)) for case in cases)
    rows = []
    for name, job in JOBS.items():
        ours = sum(min(without_split(job, case) for _ in range(2)) for case in cases)
        small, large = (min(without_split(job, cards_page(count)) for _ in range(2)) for count in (1_000, 10_000))
        rows.append([name, 1000 * ours / len(cases), ours / theirs, large / small])
    show("Cost of a page", ["", "ms", "Times a bare parse and walk", "10,000 records against 1,000"], rows)
    ranked = {way: [first_is_right(case, way) for case in cases] for way in ("size", "two seeds", "other seeds")}
    counted = {way: [right for right in results if right is not None] for way, results in ranked.items()}
    show(
        "The right list comes first",
        ["Ranked by", "Share", "Pages"],
        ([w, fmean(r), len(r)] for w, r in counted.items() if r),
    )
