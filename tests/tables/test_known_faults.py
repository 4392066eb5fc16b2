"""Small files that were once misread, each of which stands for a kind of fault."""

import csv
import shutil
from pathlib import Path

import pytest

from rowmill import tabulate

FAULTS = Path(__file__).parent.parent / "faults"
TYPED = ("bracket-negatives", "flagged-numbers", "flat-B", "footnote", "hours", "last-zero", "rate", "xlsx-floats")
WITH_ONE_RIGHT_TABLE = [
    path
    for path in sorted([*FAULTS.glob("values/*"), *FAULTS.glob("layouts/*")])
    if not path.name.endswith(".expected.csv") and path.stem != "repeated-item-dropped"
]


def columns_of(text, is_typed):
    def value(cell):
        is_number = is_typed and cell.lstrip("-").replace(".", "", 1).isdigit()
        return float(cell) if is_number else " ".join(cell.split())

    rows = [row or [""] for row in csv.reader(text.splitlines(keepends=True))]
    return sorted(([value(cell) for cell in cells] for _, *cells in zip(*rows, strict=True)), key=repr)


@pytest.mark.filterwarnings("ignore:column 'python' stays text")
@pytest.mark.parametrize("path", WITH_ONE_RIGHT_TABLE, ids=lambda path: path.name)
def test_the_right_table(path):
    table, are_numbers = tabulate(path, types=path.stem in TYPED), path.stem in TYPED and path.stem != "last-zero"
    expected = path.with_suffix(".expected.csv").read_text("utf-8-sig")
    assert columns_of(table.to_bytes().decode(), are_numbers) == columns_of(expected, are_numbers)


@pytest.mark.parametrize(
    ("name", "count", "at", "row"),
    [
        ("plain.ods", 4, 1, "Teapot|York|7"),
        ("formats.xlsx", 4, 0, "Boston|02134|0.15|2024-01-01|09:00:00|0:01:01.35|site|https://example.org/Boston"),
        ("hidden-struck.docx", 4, 1, "Teapot|York|7"),
        ("math-ruby-dir.docx", 5, 2, "Caddy|東京|2"),
        ("checkboxes.docx", 4, 1, "Wash cups|Bob|☐"),
        ("form-filled.pdf", 4, 1, "Teapot|York|7"),
        ("clipped.pdf", 4, 1, "Teapot of stoneware with a long|York|7"),
        ("layer-off.pdf", 4, 1, "Teapot|York|7"),
        ("accents.pdf", 4, 1, "Teapot|Zürich|7"),
        ("last-row-alone.pdf", 38, 37, "2024-02-10|Fuel cafe|237.45|"),
        ("ticks-wide.pdf", 12, 0, "Export|✓|✗|✓|✗|✓|✗|✓|✗"),
        ("indented-hierarchy.xlsx", 6, 2, "Fruit|Pears|20|24"),
        ("ocr-spaced-digits.pdf", 12, 2, "Corve|856|291|13"),
        ("units-row.txt", 60, 0, "1990|1|11.8|5.2|---|69.1|---|"),
    ],
)
def test_a_row_is_as_a_reader_sees_it(name, count, at, row):
    table = tabulate(FAULTS / name)
    assert (len(table), table.rows[at]) == (count, [cell or None for cell in row.split("|")])


@pytest.mark.parametrize("name", ["statement-date-once.pdf", "statement-trailing-minus.pdf", "statement-cr-dr.pdf"])
def test_a_statement_adds_up(name):
    rows = tabulate(FAULTS / name).to_dicts(types=True)
    assert (len(rows), round(sum(row["Amount"] for row in rows), 2)) == (60, 3348.58)
    assert all(row["Date"] for row in rows)


def test_what_could_not_be_read_is_said():
    assert "damaged" in tabulate(FAULTS / "damaged.pdf").problems[0]
    assert "3 formulas with no saved result" in tabulate(FAULTS / "unsaved-formulas.xlsx").notes[0]
    assert len(tabulate(FAULTS / "far-corner.xlsx", sheet="Data")) == 4


def test_groups_name_their_columns():
    names = tabulate(FAULTS / "layouts" / "group-header.pdf").columns
    assert names[1::4] == ["Loans Books", "Renewals Audio Discs", "Returns to other branch Other"]


def test_what_changes_in_the_head_of_a_page_is_a_column():
    rows = tabulate(FAULTS / "ward-and-contest.pdf").rows
    assert [row[:2] for row in rows[::7]][:3] == [["Ashby", "Mayor"], ["Ashby", "Harbour Master"], ["Brill", "Mayor"]]


def test_an_item_keeps_its_further_lines():
    rows = tabulate(FAULTS / "invoice-detail-lines.pdf").rows
    plots = ["brill", "corve", "denby", "elstow", "frome"]
    assert all(f"WX_{plot}" in " ".join(filter(None, row)) for plot, row in zip(plots, rows, strict=False))
    assert len(rows) == 6


def test_two_tables_of_a_sheet_stay_apart_and_lose_their_leaders():
    table = tabulate(FAULTS / "two-tables-leaders.xlsx")
    assert sorted(one.rows[-1][-3:] for one in (table, *table.others)) == [
        ["June", "1291", "558"],
        ["June", "98.5", "54.7"],
    ]


def test_each_time_of_a_timetable_has_a_cell():
    first = tabulate(FAULTS / "stacked-timetables.pdf")
    assert first.rows[0][:6] == ["Ashby Market Cross", None, None, None, "0855", "0940"]
    rows = [row for table in (first, *first.others) for row in table.rows]
    assert {len(time) for row in rows for time in row[1:] if time} == {4}
    assert len(rows) == 36


def test_a_folder_names_the_sheet_that_it_leaves_out(tmp_path):
    shutil.copy(FAULTS / "two-sheets.xlsx", tmp_path)
    table = tabulate(tmp_path)
    assert any(note.endswith("two-sheets.xlsx, on the sheet 'Feb'") for note in table.notes)
    assert "not a record" not in {piece.reason for piece in table.set_aside}


def test_the_lines_of_a_pages_head_are_no_other_table():
    assert list(tabulate(FAULTS / "ward-and-contest.pdf").others) == []
