"""Wrappers: speed beside autoscraper and Scrapling, accuracy by method, and RoadRunner's way on lists."""

import warnings
from statistics import fmean, median

from autoscraper import AutoScraper
from scrapling.parser import Selector

import rowmill
from benchmarks.common import dev_cases, f1, page_of, parser, show, split_f, timed, values_of

METHODS = ("wl2", "hlrt", "stalker", "bwi")


def records_of(case):
    return [dict(zip(case["header"], (cell or None for cell in row), strict=True)) for row in case["rows"][:2]]


def scrapling_extract(html, record, fields):
    """With the selectors given, so that this is only Scrapling's parsing and selecting."""
    return [[[e.get_all_text() for e in found.css(css)[:1]] for css in fields] for found in Selector(html).css(record)]


def speeds(cases):
    times = {
        name: [] for name in ("learn", "learn, autoscraper", "extract", "extract, autoscraper", "extract, Scrapling")
    }
    for case in cases:
        html, examples = case["html"], records_of(case)
        wrapper, seconds = timed(lambda case=case, examples=examples: rowmill.learn([(page_of(case), examples)]))
        scraper = AutoScraper()
        wanted = {name: [value] for name, value in examples[0].items() if value}
        times["learn"].append(seconds)
        times["learn, autoscraper"].append(timed(scraper.build, html=html, wanted_dict=wanted)[1])
        selectors = wrapper.selectors()
        if all(selectors.values()) and not any(":has" in css or ":scope" in css for css in selectors.values()):
            jobs = {
                "extract": lambda case=case, wrapper=wrapper: wrapper.extract(page_of(case)),
                "extract, autoscraper": lambda s=scraper, html=html: s.get_result_similar(html=html, grouped=True),
                "extract, Scrapling": lambda html=html, s=selectors: scrapling_extract(
                    html, s[""], list(s.values())[1:]
                ),
            }
            for name, job in jobs.items():
                times[name].append(min(timed(job)[1] for _ in range(2)))
    for name, found in times.items():
        yield [name, f"{1000 * median(found):.1f}", median(found) / median(times[name.split(",")[0]]), len(found)]


def example_of(page):
    return {
        name: values if len(values) > 1 else values[0] if values else None for name, values in page["fields"].items()
    }


def site_accuracy(site, pages, labelled, method):
    lessons = [(page, [example_of(case)]) for page, case in zip(pages[:labelled], site["pages"], strict=False)]
    try:
        wrapper = rowmill.learn(lessons, method=method, many=False)
    except rowmill.RowmillError:
        return 0.0
    rows = [wrapper.extract(page).to_dicts()[0] for page in pages[labelled:]]
    scores = []
    for name in wrapper.columns:
        pairs = [
            (values_of(row[name]), set(c["fields"][name]))
            for row, c in zip(rows, site["pages"][labelled:], strict=True)
        ]
        scores.append(f1(*(sum(map(len, sets)) for sets in ([a & b for a, b in pairs], *zip(*pairs, strict=True)))))
    return fmean(scores)


def by_method(sites):
    scores = {(method, labelled): [] for method in METHODS for labelled in (1, 2, 3)}
    for site in sites:
        site = {"pages": site["pages"][:10]}
        pages = list(map(page_of, site["pages"]))
        for method, labelled in scores:
            scores[method, labelled].append(site_accuracy(site, pages, labelled, method))
    return ([method, *(fmean(scores[method, labelled]) for labelled in (1, 2, 3))] for method in METHODS)


def induced_rows(case):
    """The ListExtract paper's Table 3: each item is given to the wrapper inducer as a page."""
    pages = [rowmill.Page.from_html(item) for item in case["html"]]
    try:
        wrapper = rowmill.induce(pages)
    except rowmill.RowmillError:
        return [[] for _ in pages]
    return [wrapper.extract(page).rows[0] for page in pages]


if __name__ == "__main__":
    args = parser(__doc__).parse_args()
    warnings.simplefilter("ignore")
    show(
        "Speed",
        ["", "median ms", "times rowmill's", "pages"],
        speeds(dev_cases(args.data, "listing-pages", args.first)),
    )
    show("F1 by labelled pages", ["Method", "1", "2", "3"], by_method(dev_cases(args.data, "detail-sites", args.first)))
    lists = [case for case in dev_cases(args.data, "web-lists", args.first) if case["html"]]
    ways = {
        "induce": induced_rows,
        "listextract": lambda case: rowmill.split(case["lines"], method="listextract").rows,
        "learned": lambda case: rowmill.split(case["lines"]).rows,
    }
    show(
        "F on web-lists", ["", "F"], ([n, fmean(split_f(way(c), c["rows"]) for c in lists)] for n, way in ways.items())
    )
