"""A long table is judged by a sample and read in bulk. It must come out as if every row had been judged."""

import csv
import html
import io
import pickle
import random
from itertools import product

import pytest
import xlsxwriter

import rowmill
from rowmill.judge.rows.evidence import RowEvidence
from rowmill.layouts.grids import cuts, long_blocks
from rowmill.sources import delimited
from rowmill.sources.office.sheets.rows import SheetRows

HEADER = ["Order", "Customer", "Quantity", "Price", "Amount", "Note"]
TREES = "oak elm ash yew fir birch alder rowan".split()
MIDDLE = 651  # Not among the rows of the sample.


def orders(count=1_200):
    chance = random.Random(3)
    rows = []
    for at in range(count):
        quantity, price = chance.randrange(2, 40), chance.randrange(100, 9_000) / 100
        note = chance.choice(["", "by hand", 'a "rush", they say', "two\nlines", "  padded "])
        rows.append(
            [str(5_000 + at), chance.choice(TREES), str(quantity), f"{price:.2f}", f"{quantity * price:.2f}", note]
        )
    return rows


def saved(folder, rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    (path := folder / "orders.csv").write_text(text.getvalue(), newline="")
    return path


def printed(folder, rows):
    lines = ("".join(cell.ljust(12) for cell in row[:5]).rstrip() if isinstance(row, list) else row for row in rows)
    (path := folder / "orders.txt").write_text("\n".join(lines), encoding="utf-8")
    return path


def paged(folder, rows):
    def markup(row):
        return row if isinstance(row, str) else "".join(f"<td>{html.escape(cell)}" for cell in row)

    body = "".join(f"<tr>{markup(row)}\n" for row in rows[1:])
    (path := folder / "orders.html").write_text(f"<table><tr><th>{'<th>'.join(rows[0])}{body}</table>", "utf-8")
    return path


def all_of(table):
    typed = table.to_sheet(types=True).rows
    return table.columns, table.rows, table.notes, table.checks, table.origins, list(table.set_aside), typed


def as_if_judged(monkeypatch, path, **options):
    with monkeypatch.context() as patch:
        patch.setattr(long_blocks, "FEW_ROWS", 10**9)
        return all_of(rowmill.tabulate(path, **options))


def with_total(rows):
    return [*rows, ["Total", "", "", "", f"{sum(float(row[4]) for row in rows):.2f}", ""]]


def with_subtotals(rows):
    return [row for first in range(0, len(rows), 300) for row in with_total(rows[first : first + 300])]


def with_pages(rows):
    return [row for at in range(0, len(rows), 100) for row in [*rows[at : at + 100], [], [f"Page {at}"], HEADER]][:-1]


def with_headings(rows):
    sections = enumerate(range(0, len(rows), 150))
    return [row for at, first in sections for row in [[f"{TREES[at % 8].title()} yard"], *rows[first : first + 150]]]


def with_middle(*added):
    return lambda rows: [*rows[:MIDDLE], *added, *rows[MIDDLE:]]


IN_ANY_FORMAT = [list, with_total, with_subtotals, with_pages, with_headings, with_middle(HEADER)]


@pytest.mark.parametrize(
    "change",
    [
        *IN_ANY_FORMAT,
        with_middle([]),
        with_middle(["9999", "oak", "3"]),
        with_middle(["9999", "oak", "elm", "3", "1.00", "3.00", "shifted"]),
        with_middle(["9999", "oak", "3", "2.00", "7.00", ""]),
    ],
)
def test_a_long_csv_comes_out_as_if_every_row_were_judged(tmp_path, monkeypatch, change):
    path = saved(tmp_path, [["Orders of May"], [], HEADER, *change(orders())])
    assert all_of(rowmill.tabulate(path)) == as_if_judged(monkeypatch, path)


@pytest.mark.parametrize(
    "options",
    [
        {"fields": ["Price", "Order"]},
        {"hide": ["Customer", "Quantity", "Amount"]},
        {"edits": [{"edit": "set", "column": "Customer", "row": MIDDLE, "to": "typed"}, {"edit": "drop", "row": 700}]},
        {"long": True},
        {"long": True, "hide": ["Customer"]},
        {"long": True, "edits": [{"edit": "drop", "row": 3 * MIDDLE}]},
        {"long": True, "edits": [{"edit": "set", "column": "value", "row": 3 * MIDDLE, "to": "7"}]},
    ],
)
@pytest.mark.parametrize("save", [saved, printed, paged])
def test_steering_a_long_table_gives_the_same(tmp_path, monkeypatch, save, options):
    path = save(tmp_path, [HEADER, *orders()])
    table = rowmill.tabulate(path, **options)
    assert all_of(table) == as_if_judged(monkeypatch, path, **options)
    assert pickle.loads(pickle.dumps(table)).set_aside == list(table.set_aside)


def test_ordinary_rows_get_no_places_until_they_are_asked_for(tmp_path, monkeypatch):
    made, place = [], delimited._placed_cells
    monkeypatch.setattr(delimited, "_placed_cells", lambda *given: made.append(1) or place(*given))
    rows = orders(5_000)
    table = rowmill.tabulate(saved(tmp_path, [HEADER, *rows]))
    assert table.rows == [[cell.strip() or None for cell in row] for row in rows]
    assert len(made) < 1_500


def test_a_wrong_row_outside_the_sample_is_named(tmp_path):
    rows = orders()
    rows[MIDDLE][4] = "1.11"
    table = rowmill.tabulate(saved(tmp_path, [HEADER, *rows]))
    assert [(check.kind, check.rows) for check in table.checks if not check.passed] == [("product", [MIDDLE])]


def test_a_long_sheet_keeps_its_formats_and_comes_first(tmp_path, monkeypatch):
    with xlsxwriter.Workbook(path := tmp_path / "orders.xlsx") as book:
        short, long = book.add_worksheet("Few"), book.add_worksheet("All")
        for sheet, rows in ((short, orders(150)), (long, orders())):
            sheet.write_row(1, 1, HEADER)
            for at, row in enumerate(rows, 2):
                sheet.write_row(at, 1, [int(row[0]), row[1], *map(float, row[2:5]), row[5]])
        long.write(MIDDLE, 2, "gone", book.add_format({"font_strikeout": True}))
        long.write(MIDDLE + 2, 3, 7, book.add_format({"num_format": "0000"}))
        long.merge_range(MIDDLE + 4, 2, MIDDLE + 5, 2, "both")
    table = rowmill.tabulate(path)
    assert [row[1] for row in table.rows[MIDDLE - 2 : MIDDLE + 4 : 5]] == [None, "both"]
    assert all_of(table) == as_if_judged(monkeypatch, path)


@pytest.mark.parametrize(
    "change",
    [
        *IN_ANY_FORMAT,
        with_middle("", "Second half"),
        with_middle("5650        sycamore-maple 3        2.00        6.00"),
        with_middle(["5650", '"', "3", "2.00", "6.00"]),
        with_middle(["5650", "red  oak", "3", "2.00", "6.00"]),
        with_middle("5650\toak\t\t3\t    2.00\t6.00"),
        with_middle("            and its wrapped name"),
    ],
)
def test_a_long_printout_comes_out_as_if_every_row_were_judged(tmp_path, monkeypatch, change):
    path = printed(tmp_path, ["Orders of May", "", HEADER, *change(orders())])
    assert all_of(rowmill.tabulate(path)) == as_if_judged(monkeypatch, path)


@pytest.mark.parametrize(
    "change",
    [
        *IN_ANY_FORMAT,
        with_middle("<td colspan=6>Second half"),
        with_middle("<td>5650<td>oak<sup>[1]</sup><td>3<td>2.00<td>6.00<td>"),
        with_middle("<td>5650<td>red&nbsp; oak<td>3<td>2.00<td>6.00<td>"),
        with_middle(*["<td>5650<td title='sycamore maple'>sycamore...<td>3<td>2.00<td>6.00<td>"] * 9),
    ],
)
def test_a_long_html_table_comes_out_as_if_every_row_were_judged(tmp_path, monkeypatch, change):
    path = paged(tmp_path, [HEADER, *change(orders())])
    assert all_of(rowmill.tabulate(path)) == as_if_judged(monkeypatch, path)


@pytest.mark.parametrize(
    ("save", "change"),
    [(paged, list), *product([saved, printed], [with_total, with_subtotals, with_pages, with_headings])],
)
def test_the_ordinary_rows_are_not_judged(tmp_path, monkeypatch, save, change):
    judged, start = [], RowEvidence.__init__
    monkeypatch.setattr(
        RowEvidence, "__init__", lambda own, grid, *rest: judged.append(grid) or start(own, grid, *rest)
    )
    table = rowmill.tabulate(save(tmp_path, [HEADER, *change(orders(3_000))]))
    assert [row["Amount"] for row in table.to_dicts()] == [row[4] for row in orders(3_000)]
    assert max(len(grid.rows) for grid in judged) < 1_000


def test_headings_that_are_hidden_are_set_aside_once(tmp_path, monkeypatch):
    path = saved(tmp_path, [HEADER, *with_headings(orders())])
    hide = rowmill.tabulate(path).columns[:1]
    assert hide != ["Order"]
    assert all_of(rowmill.tabulate(path, hide=hide)) == as_if_judged(monkeypatch, path, hide=hide)


def test_a_long_sheet_in_long_form_keeps_its_values_and_makes_no_places(tmp_path, monkeypatch):
    with xlsxwriter.Workbook(path := tmp_path / "years.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Place", "2029", "2030", "2031"])
        for at in range(1, 3_000):
            sheet.write_row(at, 0, [f"{TREES[at % 8]} {at}", 1 + at / 1_000, ".." if at % 7 else 2.125, 1.001])
    made, line = [], SheetRows._line
    monkeypatch.setattr(SheetRows, "_line", lambda *given: made.append(1) or line(*given))
    table = rowmill.tabulate(path, long=True)
    assert len(made) < 1_000
    assert [form.value for form in table.to_sheet().forms[-1]] == [float(row[-1]) for row in table.rows]
    assert all_of(table) == as_if_judged(monkeypatch, path, long=True)


@pytest.mark.parametrize("moved", [1, 900])
def test_saved_cuts_are_given_up_where_a_few_or_many_later_rows_have_moved(tmp_path, moved):
    rows = orders(3_000)
    recipe = rowmill.tabulate(printed(tmp_path, [HEADER, *rows])).recipe
    assert "cuts" in recipe.layout
    for row in rows[1_501 : 1_501 + moved]:
        row[1] = "sycamore-maple "
    table = rowmill.tabulate(printed(tmp_path, [HEADER, *rows]), recipe=recipe)
    assert table.rows[1_501][1] == "sycamore-maple"
    assert any("layout does not fit" in note for note in table.notes)


def test_a_long_text_with_no_gaps_is_cut_in_bulk(monkeypatch):
    rows = [[f"{at:05}", TREES[at % 4], f"{at * 7:06}"] for at in range(3_000)]
    cut, by_characters = [], cuts._by_characters
    monkeypatch.setattr(cuts, "_by_characters", lambda *given: cut.append(1) or by_characters(*given))
    table = rowmill.tabulate(text="\n".join(map("".join, rows)), layout={"cuts": [5, 8], "header_lines": 0})
    assert table.rows == rows
    assert len(cut) < 1_000


def test_a_clipped_name_outside_the_sample_is_read_whole(tmp_path):
    names = [" ".join(own) for own in product(TREES, repeat=4)][:1_200]
    shown = [name[:9] + "..." if at == MIDDLE else name for at, name in enumerate(names)]
    rows = [f"<td>{at}<td title='{name}'>{text}" for at, (name, text) in enumerate(zip(names, shown, strict=True))]
    assert [row[1] for row in rowmill.tabulate(paged(tmp_path, [["Order", "Wood"], *rows])).rows] == names
