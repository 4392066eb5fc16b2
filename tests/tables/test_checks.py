"""A table is checked against its source, and a check that fails says where."""

from pathlib import Path

import pytest
from support.office import statement

from rowmill import Page, tabulate
from rowmill.finish.draft import Draft, DraftField, PrintedTotal
from rowmill.judge.checks import checks_of
from rowmill.recipes import NamedBytes
from rowmill.text.excerpts import Excerpt

FAULTS = Path(__file__).parents[1] / "faults"
ITEMS = [
    ["Rope", "3", "4.20", "12.60"],
    ["Cleat", "2", "1.95", "3.90"],
    ["Shackle", "6", "2.39", "14.34"],
    ["Oar", "4", "7.50", "30.00"],
]
LEDGER = [
    ["1 May", "Dues", "", "40.00", "140.00"],
    ["2 May", "Paint", "12.50", "", "127.50"],
    ["3 May", "Rope", "7.25", "", "120.25"],
]
LEDGER += [
    ["4 May", "Gift", "", "5.00", "125.25"],
    ["5 May", "Tea", "3.10", "", "122.15"],
    ["6 May", "Nails", "2.15", "", "120.00"],
]


def aligned(*rows):
    return "".join(f"{row[0]:12}" + "".join(f"{cell:>12}" for cell in row[1:]) + "\n" for row in rows)


def invoice(items=ITEMS, *ending):
    return aligned(["Item", "Count", "Price", "Amount"], *items, *(ending or [["Total", "", "", "60.84"]]))


def csv(header, rows, **options):
    return tabulate(NamedBytes("\n".join(map(",".join, [header.split(), *rows])).encode(), "a.csv"), **options)


def found(table, kind):
    return [(check.passed, check.rows) for check in table.checks if check.kind == kind]


def changed(rows, row, column, text):
    return [[text if (at, n) == (row, column) else cell for n, cell in enumerate(own)] for at, own in enumerate(rows)]


def test_a_total_and_the_products_agree():
    table = tabulate(text=invoice())
    assert (found(table, "total"), found(table, "product")) == ([(True, [])], [(True, [])])
    assert "1 total and the products agree" in repr(table)
    assert table.score >= 0.9


def test_a_total_that_a_lost_row_breaks_is_a_note_and_lowers_the_score():
    table = tabulate(text=invoice(ITEMS[:2] + ITEMS[3:]))
    assert table.notes[0] == "'Amount' in rows 1 to 3 adds up to 46.50, and not to the 60.84 of 'Total 60.84'"
    assert table.score < 0.9
    assert not table.problems


def test_a_line_that_would_mend_a_sum_is_named_and_no_figure_is_changed():
    table = tabulate(text=invoice(), roles={3: "aside"})
    assert table.notes[0].endswith("it would with 'Shackle 6 2.39 14.34', which was set aside")
    assert table.rows == ITEMS[:2] + ITEMS[3:]


def test_a_product_names_its_row():
    items = [*ITEMS, ["Buoy", "5", "3.10", "15.50"], ["Flag", "7", "2.20", "16.40"]]
    assert found(csv("Item Count Price Amount", items), "product") == [(False, [5])]


def test_a_total_may_follow_from_a_subtotal_and_its_tax():
    ending = [["Subtotal", "", "", "60.84"], ["VAT", "", "", "12.17"], ["Total", "", "", "73.01"]]
    assert found(tabulate(text=invoice(ITEMS, *ending)), "total") == [(True, [])] * 2


def test_a_subtotal_suspects_its_own_group():
    rows = [["Ann", "12"], ["Tom", "30"], ["Total", "42"], ["Eva", "5"], ["Li", "8"], ["Omar", "9"], ["Total", "23"]]
    rows += [["Sam", "4"], ["Ida", "7"], ["Total", "11"]]
    table = csv("Rower Points", rows)
    [wrong] = [check for check in table.checks if not check.passed]
    assert [table.rows[row][0] for row in wrong.rows] == ["Eva", "Li", "Omar"]


def test_rounding_is_allowed_for_and_a_mean_is_no_sum():
    rows = [["North", "10.4", "3.5"], ["South", "20.4", "4.5"], ["East", "30.4", "2.5"], ["Total", "61.3", "3.4"]]
    assert found(csv("Area Tonnes Yield", rows), "total") == [(True, [])]


def test_a_total_across_and_a_share_name_their_rows():
    rows = [
        [f"Ward {at}", f"{20 + at}", f"{31 + 3 * at}", f"{51 + 4 * at}", f"{100 * (20 + at) / (51 + 4 * at):.1f}%"]
        for at in range(8)
    ]
    assert (
        found(csv("Ward Yes No Total Share", rows), "total"),
        found(csv("Ward Yes No Total Share", rows), "product"),
    ) == ([(True, [])], [(True, [])])
    table = csv("Ward Yes No Total Share", changed(rows, 4, 1, "84"))
    assert (found(table, "total"), found(table, "product")) == ([(False, [4])], [(False, [4])])


@pytest.mark.parametrize("step", [1, -1])
def test_a_running_balance_in_either_order(step):
    header, wrong = "Date Details Out In Balance", range(len(LEDGER))[::step].index(4)
    assert found(csv(header, LEDGER[::step]), "balance") == [(True, [])]
    table = csv(header, changed(LEDGER, 4, 2, "8.10")[::step])
    assert found(table, "balance") == [(False, [wrong])]
    assert table.row_scores[wrong] < 0.5 < table.row_scores[0]


def test_one_wrong_balance_suspects_one_row():
    data, records = statement(1)
    assert found(tabulate(NamedBytes(data, "a.pdf")), "balance") == [(True, [])]
    rows = [[(cell or "").replace(",", "") for cell in record] for record in records]
    assert found(csv("Date Details Out In Balance", changed(rows, 9, 4, "1.00")), "balance") == [(False, [9])]


@pytest.mark.parametrize(("closing", "passed"), [("120.00", True), ("100.00", False)])
def test_amounts_lead_from_the_opening_balance_to_the_closing_one(closing, passed):
    rows = aligned(["Date", "Details", "Out", "In"], *(row[:4] for row in LEDGER))
    table = tabulate(text=f"Opening balance: 100.00\n\n{rows}\nClosing balance: {closing}\n")
    assert found(table, "balance") == [(passed, [])]


@pytest.mark.parametrize(
    ("said", "result"), [("4 results", [(True, [])]), ("5 results", [(False, [])]), ("Showing 1-4 of 50 results", [])]
)
def test_a_count_is_checked_where_the_source_claims_to_be_whole(said, result):
    assert (
        found(tabulate(text=f"{said}\n\n" + aligned(["Item", "Count", "Price", "Amount"], *ITEMS)), "count") == result
    )


@pytest.mark.parametrize(("pager", "result"), [("", [(False, [])]), ('<a rel="next" href="?page=2">Next</a>', [])])
def test_a_pages_count_is_checked_if_it_has_no_next_page(pager, result):
    items = "".join(f"<li><b>{row[0]}</b> <i>£{row[2]}</i></li>" for row in ITEMS)
    page = Page.from_html(f"<p>9 results</p><ul>{items}</ul>{pager}", "https://x.example/")
    assert found(tabulate(page), "count") == result


@pytest.mark.parametrize(
    ("numbers", "result"),
    [
        ("1 2 3 4 5 6 7 8", [(True, [])]),
        ("1 2 3 5 6 7 8 9", [(False, [3])]),
        ("1 2 3 4 5 6 7 8 9 10 10 12 13", [(True, [])]),
        ("3 9 4 70 2 8", []),
    ],
)
def test_numbering_has_no_gaps_but_for_ties(numbers, result):
    assert found(csv("No Name", [[number, "Ann"] for number in numbers.split()]), "sequence") == result


def test_shifted_and_cut_off_rows_are_named():
    table = tabulate(FAULTS / "broken-rows.csv")
    assert found(table, "shape") == [(False, [2, 4, 6])]
    assert [row for row, score in enumerate(table.row_scores) if score < 0.5] == [2, 4, 6]


def test_a_line_like_the_records_that_is_in_no_row_is_missed():
    rows = "".join(f"2031-03-0{day} 10:00:01 INFO pump {day} ran 12 min\n" for day in range(1, 8))
    pattern = r"(?P<time>\S+[^4] \S+) (?P<level>\w+) (?P<message>.*)"
    assert found(tabulate(text=rows, layout={"records": pattern, "wraps": "none"}), "coverage") == [(False, [3])]


def test_a_failure_is_a_problem_if_strict_or_if_the_check_held_when_the_recipe_was_saved():
    broken = invoice(ITEMS[1:])
    [failure] = [check.message for check in tabulate(text=broken).checks if not check.passed]
    assert tabulate(text=broken, strict=True).problems == [failure]
    assert tabulate(text=broken, recipe=tabulate(text=invoice()).recipe).problems == [failure]
    assert tabulate(text=broken, recipe=tabulate(text=broken).recipe).problems == []


def test_an_edit_that_mends_a_figure_mends_its_checks():
    text = invoice(changed(ITEMS, 1, 3, "8.90"))
    assert found(tabulate(text=text), "total") == [(False, [])]
    assert found(tabulate(text=text, edits=[{"edit": "set", "row": 1, "column": "Amount", "to": "3.90"}]), "total") == [
        (True, [])
    ]


def test_each_of_several_sources_is_checked_against_itself():
    sources = [NamedBytes(invoice(items).encode(), name) for name, items in (("a.txt", ITEMS), ("b.txt", ITEMS[1:]))]
    table = tabulate(sources)
    assert [(check.passed, check.message[:6]) for check in table.checks if check.kind == "total"] == [
        (True, "a.txt:"),
        (False, "b.txt:"),
    ]
    assert table.score < 0.9


def test_the_command_says_what_agrees_and_explains(run):
    assert "1 total and the products agree" in run("-", invoice()).stderr
    failed = run("- --strict --explain", invoice(ITEMS[1:]))
    assert failed.exit_code == 1
    assert all(said in failed.stderr for said in ("layout cuts (guessed)", "FAILED total", "passed product", "try: "))


def test_a_notebook_shows_a_failure_as_text():
    html = csv("Item <b>Amount</b>", [["a", "5"], ["b", "6"], ["c", "8"], ["Total", "20"]])._repr_html_()
    assert "1 check fails" in html
    assert "<b>" not in html


def test_a_total_that_is_far_out_is_laid_to_the_column_nearest_in_proportion():
    text = (Path(__file__).parents[2] / "examples" / "invoice.txt").read_text().replace("19.20", "91.20")
    [total] = [check for check in tabulate(text=text).checks if check.kind == "total"]
    assert total.message.startswith("'Amount' in rows 1 to 5 adds up to 215.25")


def test_three_ragged_rows_of_a_short_csv_are_named():
    rows = [f"Lamp {at},Ann Lee,{at}.50" for at in range(8)]
    rows[2:7:2] = "Bed,Di,Fox,8,00", "Bed", "Bed,8.00"
    table = tabulate(NamedBytes("\n".join(["item,maker,price", *rows]).encode(), "a.csv"))
    assert found(table, "shape") == [(False, [2, 4, 6])]


TREES = "Oak Elm Ash Yew Fir Birch Alder Rowan Hazel Willow".split()
PLANTED = [[name, str(100 + 37 * at), str(20 + at * at)] for at, name in enumerate(TREES)]


@pytest.mark.parametrize(("text", "result"), [("Lombardy poplar", (False, [4])), ("DNF", (True, []))])
def test_words_in_the_place_of_a_rows_number_are_a_gap_and_a_mark_is_none(text, result):
    rows = [[str(at), *row[:2]] for at, row in enumerate(PLANTED, 1)]
    assert found(csv("No Tree Count", changed(rows, 4, 0, text)), "sequence") == [result]


@pytest.mark.parametrize(("figure", "passed"), [("211", True), ("251", False)])
def test_a_total_above_the_table_is_checked(figure, passed):
    text = "Total planted: 2665\n\n" + aligned(["Tree", "Planted", "Lost"], *changed(PLANTED, 3, 1, figure))
    assert found(tabulate(text=text), "total") == [(passed, [])]


def test_a_figure_that_agrees_shows_the_columns_of_the_others_in_its_line():
    rows = aligned(["Tree", "Planted", "Lost"], *changed(PLANTED, 3, 2, "39"))
    table = tabulate(text=rows + "\nTotal for the whole of the estate: 2665 / 485\n")
    assert table.notes[0].startswith("'Lost' in rows 1 to 10 adds up to 495, and not to the 485 of")


def test_a_row_with_none_of_a_products_figures_does_not_fail_it():
    rows = [[*row, str(at + 7)] for at, row in enumerate([*ITEMS[:2], ["Gift", "", "", ""], *ITEMS[2:]])]
    assert found(csv("Item Count Price Amount Shelf", rows), "product") == [(True, [])]


@pytest.mark.parametrize(("count", "totals"), [(2, 1), (6, 0)])
def test_one_of_a_lines_many_figures_that_is_a_sum_by_chance_is_no_total(count, totals):
    columns = [[Excerpt.of(f"{row * 3 + at + 1}.{at}", row) for row in range(3)] for at in range(count)]
    figures = ["12.0", "-2.1", "0.4", "3.3", "-1.2", "0.9"][:count]
    cells = {str(at): Excerpt.of(text, 3) for at, text in enumerate(figures)}
    draft = Draft([DraftField(own, header="ABCDEF"[at], key=str(at)) for at, own in enumerate(columns)], 1)
    draft.totals = [PrintedTotal(3, Excerpt.of(f"Change {' '.join(figures)}", 3), cells)]
    assert sum(check.kind == "total" for check in checks_of(draft)) == totals


def test_figures_that_were_each_rounded_to_ten_digits_add_up():
    pairs = [(at / 7, 1 / (at + 6)) for at in range(1, 30)] + [(-15.415123366, 11.959666564)]
    rows = [[f"{value:.10g}" for value in (one, other, one + other)] for one, other in pairs]
    assert found(csv("Attack Defence Total", rows), "total") == [(True, [])]
    assert found(csv("Attack Defence Total", changed(rows, 9, 0, "1.428571529")), "total") == [(False, [9])]
