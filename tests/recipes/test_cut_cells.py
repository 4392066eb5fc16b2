"""Cutting or stacking cells loses no text, and no origin."""

from rowmill import tabulate
from rowmill.recipes import NamedBytes

TRIPS = "Guide,Route\nAda,Oslo/Bergen/Bodø\nAlan,York/Hull\nGrace,Brno\n"
MORE_TRIPS = "Guide,Route\nEmmy,Bonn/Köln\nKurt,Wien/Graz\nMary,Lyon\n"


def test_the_last_part_of_a_split_column_keeps_the_rest():
    table = tabulate(
        text=TRIPS, header_row=True, edits=[{"edit": "split", "column": "Route", "at": "/", "into": ["from", "to"]}]
    )
    assert table.rows == [["Ada", "Oslo", "Bergen/Bodø"], ["Alan", "York", "Hull"], ["Grace", "Brno", None]]


def test_the_cells_of_stacked_files_point_into_their_own_lines():
    texts = {"a.csv": TRIPS, "b.csv": MORE_TRIPS}
    table = tabulate([NamedBytes(text.encode(), name) for name, text in texts.items()], header_row=True)
    assert len(table) == 6
    for (*cells, name), (*origins, _) in zip(table.rows, table.origins, strict=True):
        lines = texts[name].splitlines()
        assert [lines[origin.line][origin.start : origin.end] for origin in origins] == cells
