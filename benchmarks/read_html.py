"""A page's first table beside that of `pandas.read_html`."""

import io
from statistics import fmean

import pandas

import rowmill
from benchmarks.common import Case, Rows, dev_cases, page_of, parser, referee, show


def by_rowmill(case: Case) -> tuple[Rows, list[str]]:
    table = rowmill.tabulate(page_of(case))
    return table.rows, table.columns


def by_read_html(case: Case) -> tuple[Rows, list[str]]:
    try:
        frame = pandas.read_html(io.StringIO(case["html"]), flavor="lxml", thousands=None, keep_default_na=False)[0]
    except (ValueError, IndexError):  # The page has no <table>.
        return [], []
    return frame.astype(str).to_numpy().tolist(), list(map(str, frame.columns))


if __name__ == "__main__":
    arguments = parser(__doc__).parse_args()
    score = referee(arguments.data)["score_finished"]
    cases = dev_cases(arguments.data, "finished-pages", arguments.first)
    tools = {"rowmill.tabulate": by_rowmill, "pandas.read_html": by_read_html}
    rows = [[name, fmean(score(*read(case), case, True)["F"] for case in cases)] for name, read in tools.items()]
    show("Finished tables of real listing pages", ["Tool", "F"], rows)
