"""Each page in `pages/` beside the table that a careful person would type up from it.

A CSV's header only tells the reader what each column is: names are tested with the naming.
"""

import csv
from pathlib import Path

import pytest

from rowmill import Page, read, tabulate
from rowmill.errors import NoTableError
from rowmill.layouts.pages.tables.page_drafts import page_drafts

PAGES = Path(__file__).with_name("pages")


def saved(name):
    return Page.from_html((PAGES / f"{name}.html").read_bytes(), url="https://site.example/")


def columns(rows):
    return sorted([cell or "" for cell in column] for column in zip(*rows, strict=True))


@pytest.mark.parametrize("name", sorted(path.stem for path in PAGES.glob("*.csv")))
def test_a_page_gives_its_finished_table(name):
    with (PAGES / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        _, *expected = csv.reader(file)
    assert columns(tabulate(saved(name)).rows) == columns(expected)


def test_an_article_says_that_it_has_no_list():
    with pytest.raises(NoTableError, match="reads as an article"):
        page_drafts(saved("article"))


def test_an_article_gives_its_menus_with_doubt_and_never_its_prose():
    tables = read(saved("article"))
    assert {table.rows[0][0] for table in tables} == {"Home", "Privacy"}
    assert all(table.score < 0.3 and "menu" in table.notes[0] for table in tables)
    assert len(page_drafts(saved("article"), doubtful=True)) == 2
