"""Rebuild the default corpus from a folder of data."""

import argparse
from pathlib import Path

from benchmarks.common import train_tables, wikipedia_pages
from rowmill import Page
from rowmill.corpus.building import Counter
from rowmill.corpus.lookup import DEFAULT_PATH

# Twelve bytes a cell and six an n-gram keep the file under 15 MB.
MOST_CELLS = 900_000
MOST_NGRAMS = 680_000

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="the data folder, which holds train/ and pages/")
data = parser.parse_args().data

counter = Counter()
for table in train_tables(data):
    counter.add_table(table["rows"])
for case in wikipedia_pages(data):
    nodes = Page.from_html(case["html"]).nodes
    # A link's text is a name, and the links of one list are alike, as a column's cells are.
    for node in nodes:
        if node.tag in ("ul", "ol", "p"):
            counter.add_column({link.text for link in node.walk() if link.tag == "a"})
        if node.tag == "p":
            counter.add_text(node.text)
counter.finish(MOST_CELLS, MOST_NGRAMS).save(DEFAULT_PATH)
print(f"forgot {counter.cells.forgotten:,} cells and {counter.ngrams.forgotten:,} n-grams")
