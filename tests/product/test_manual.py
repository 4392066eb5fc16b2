"""Runs the manual's `console` and `pycon` examples, each page's in order in one folder."""

import re
import shutil

import pytest
from support import EXAMPLES, ROOT
from support.manual import BLOCK, run_examples

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda page: page.name
)
def test_examples_give_the_output_shown(page, run):
    shutil.copytree(EXAMPLES, "examples")
    run_examples(page.read_text("utf-8"), page.name, run)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
