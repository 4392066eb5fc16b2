import ast
from pathlib import Path

from support.pages import page, shop

import rowmill
from rowmill.layouts.pages import aligned_columns, analysis_of

SOURCE = Path(rowmill.__file__).parent


def test_every_job_shares_one_analysis(monkeypatch):
    source = page(shop())
    rowmill.read(source)
    monkeypatch.setattr("rowmill.layouts.pages.regions.analysis.candidates", None)
    assert rowmill.find_lists(source)[0].items[0] == "Claw hammer"
    assert len(rowmill.tabulate(source)) == 5


def test_a_menu_or_a_sidebar_is_aside_but_not_what_is_beside_one():
    html = "<nav>a</nav><div class=rightSidebar>b</div><div class=has-sidebar>c</div><header><main>d</main></header>"
    source = page(html)
    assert [analysis_of(source).is_aside(node) for node in source.nodes if node.is_text] == [True, True, False, False]


def test_the_pieces_of_a_value_are_one_column():
    days = "".join(f"<p><b>{day}</b><br><i>maja</i><br><u>2031</u></p>" for day in (3, 14, 25))
    records = [(node,) for node in page(days).nodes if node.tag == "p"]
    assert [column.texts for column in aligned_columns(records)] == [["3 maja 2031", "14 maja 2031", "25 maja 2031"]]


def test_records_of_several_pages_align():
    pages = [
        page("<h1>Oak</h1><p class=height>12 m</p>"),
        page("<h1>Elm</h1><p class=note>Rare</p><p class=height>9 m"),
    ]
    assert [column.texts for column in aligned_columns([(one.root,) for one in pages])] == [
        ["Oak", "Elm"],
        ["Rare"],
        ["12 m", "9 m"],
    ]


def numbers(tree):
    found = (node for node in ast.walk(tree) if isinstance(node, ast.Constant) and type(node.value) in (int, float))
    return [node for node in found if node.value not in (0, 0.5, 1, 2)]


def test_the_analysis_has_a_name_for_each_hand_set_number():
    """A half is written where it is used."""
    paths = [path for path in SOURCE.glob("layouts/pages/**/*.py") if path.parent.name != "facts"]
    assert paths
    trees = [ast.parse(path.read_text(encoding="utf-8")) for path in paths]
    named = [one for tree in trees for line in tree.body if isinstance(line, ast.Assign) for one in numbers(line)]
    assert sum(len(numbers(tree)) for tree in trees) == len(named)
