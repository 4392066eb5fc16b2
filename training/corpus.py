"""Rebuild the default corpus from a folder of data."""

import argparse
from itertools import chain
from pathlib import Path

from benchmarks.common import train_tables, wikipedia_pages
from rowmill import Page
from rowmill.corpus.building import Counter
from rowmill.corpus.lookup import DEFAULT_PATH
from training import real_lists
from training.splitter.tables import is_held_out
from training.splitter.web import web_pages
from training.splitter.wikipedia import MEASURED_ON

# Twelve bytes a cell and six an n-gram keep the file under 15 MB.
MOST_CELLS = 900_000
MOST_NGRAMS = 680_000

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="the data folder, which holds train/ and pages/")
parser.add_argument("--output", type=Path, default=DEFAULT_PATH)
args = parser.parse_args()

counter, unseen = Counter(), real_lists.unseen_sites()
for table in train_tables(args.data):
    if not is_held_out(table["group"]):  # The weights of the scores are fitted on those.
        counter.add_table(table["rows"])
articles = (
    case for case in wikipedia_pages(args.data) if case["url"] not in unseen and case["title"] not in MEASURED_ON
)
seen: set[int] = set()  # A site repeats its menus and small print on every page.
for page in chain(
    (Page.from_html(case["html"]) for case in articles),
    (page for site, _, page in web_pages(args.data) if site not in unseen),
):
    # A link's text is a name, and the links of one list are alike, as a column's cells are.
    for node in page.nodes:
        if node.tag in ("ul", "ol", "p") and (key := hash(node.shown)) not in seen:
            seen.add(key)
            counter.add_column({link.text for link in node.walk() if link.tag == "a"})
            if node.tag == "p":
                counter.add_text(node.text)
counter.finish(MOST_CELLS, MOST_NGRAMS).save(args.output)
print(f"forgot {counter.cells.forgotten:,} cells and {counter.ngrams.forgotten:,} n-grams")
