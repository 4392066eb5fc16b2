"""Runs the manual's `console` and `pycon` examples, each page's in order in one folder."""

import doctest
import re
import shutil

import pytest
from support import EXAMPLES, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(console|pycon)\n(.*?)^```", re.S | re.M)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda page: page.name
)
def test_examples_give_the_output_shown(page, run):
    shutil.copytree(EXAMPLES, "examples")
    names = {}
    for kind, block in BLOCK.findall(page.read_text("utf-8")):
        if kind == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            assert (
                doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test, clear_globs=False).failed == 0
            )
            names = test.globs
        for command, shown in re.findall(r"^\$ rowmill (.*)\n((?:[^$].*\n)*)", block, re.M):
            result = run(command)
            assert (result.exit_code, result.stdout) == (0, shown), result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
