"""What recognition adds to a table: its option, its progress and its doubt."""

from pathlib import Path

from support.office import Pdf
from support.scans import picture, saved

import rowmill
from rowmill.sources.formats import open_content

ROWS = [["Boat", "Seats"], ["Heron", "40"], ["Petrel", "12"], ["Tern", "75"]]


def printed():
    pdf = Pdf()
    for at, row in enumerate(ROWS):
        pdf.row([20, -150], 24 + 18 * at, row, bold=not at)
    return pdf


def test_a_doubtful_figure_fails_a_check_and_lowers_its_row():
    document = open_content(saved(picture(printed(), (0, 0, 180, 100))), "a.png")
    document.confidence = lambda place, start, end: 0.6 if document.source[place][start:end] == "12" else 1.0
    table = rowmill.tabulate(document)
    assert [(check.kind, check.rows) for check in table.checks if not check.passed] == [("recognition", [1])]
    assert table.row_scores[1] < 0.5 < table.row_scores[0]
    assert table.score < 0.9


def test_ocr_is_an_option_with_progress(run):
    Path("a.pdf").write_bytes(printed().saved())
    told = []
    table = rowmill.tabulate("a.pdf", ocr=True, progress=lambda *state: told.append(state))
    assert (table.rows, table.recipe.ocr, told[-1]) == (ROWS[1:], True, ("recognising", 1, 1))
    assert "recognised" in run("a.pdf --ocr").stderr


def test_a_folder_s_images_count_only_where_it_has_nothing_else(tmp_path):
    for name in ("a.png", "b.png"):
        (tmp_path / name).write_bytes(saved(picture(printed(), (0, 0, 180, 100))))
    assert len(rowmill.tabulate(tmp_path)) == 6
    (tmp_path / "c.csv").write_text("Boat,Seats\nGull,3\n")
    assert len(rowmill.tabulate(tmp_path)) == 1
