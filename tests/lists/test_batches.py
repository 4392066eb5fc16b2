"""Many lists in one call, and long lists."""

from random import Random

from rowmill import split
from rowmill.lists.api import split_list, split_lists
from rowmill.lists.learned.model import Model

LISTS = [
    ["Ada Lovelace, London (1815)", "Alan Turing (1912)", "", "Grace Hopper, New York (1906)"],
    [],
    ["a;b", "c;d"],
    ["???"],
    ["Tree       Age", "---------- ---", "silver elm 120"],
    ["1 Lewis Hamilton United Kingdom 413", "2 Valtteri Bottas Finland 326", "3 Pierre Gasly France 95"] * 40,
    ["Grace Hopper, New York", "Ada Lovelace, London", "Kurt Gödel, Brno"],
]
NAMES = ["Ada Lovelace", "Alan Mathison Turing", "Grace Hopper", "Emmy Noether"]
PLACES = [("London", "England"), ("New York", "United States"), ("Rio de Janeiro", "Brazil")]


def test_a_batch_gives_each_list_the_table_that_it_gets_alone():
    marks = [None] * (len(LISTS) - 1) + [[[(0, 12)], [(0, 12)], [(0, 10)]]]
    for lines, own, table in zip(LISTS, marks, split_lists(LISTS, marks=marks), strict=True):
        alone = split_list(lines, marks=own)
        assert (table.rows, table.columns, table.origins) == (alone.rows, alone.columns, alone.origins)
        assert table.row_scores == alone.row_scores


def test_a_long_list_is_mostly_split_by_habit_even_where_words_are_cut_apart(monkeypatch):
    read, lines_read = Model.read, []
    monkeypatch.setattr(Model, "read", lambda *args: lines_read.append(sum(args[1].sizes)) or read(*args))
    rng = Random(0)
    rows = [[str(n), rng.choice(NAMES), str(rng.randint(1800, 2000)), *rng.choice(PLACES)] for n in range(1, 6_000)]
    assert split(map(" ".join, rows)).rows == rows
    assert 0 < sum(lines_read) < 600
