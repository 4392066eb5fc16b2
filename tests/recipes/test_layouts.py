"""A layout by hand, and the layout that a recipe keeps."""

import json
from pathlib import Path

import pytest
from support.office import Pdf, statement, xlsx

from rowmill import Page, Recipe, tabulate
from rowmill.errors import InputError, LimitError
from rowmill.recipes import NamedBytes

FAULTS = Path(__file__).parents[1] / "faults"
STOCK = [
    ["Oak plank", "12", "4.50"],
    ["Pine beam", "7", "11.00"],
    ["Ash dowel", "140", "0.35"],
    ["Elm board", "3", "9.75"],
]


def hits(*names, extra=""):
    items = (
        f'<li class="hit"><h3>{name} <small>new</small></h3><span class="by">Ann {name}son</span>'
        f'<a class="doc" href="/{name}.pdf">PDF</a>{extra}</li>'
        for name in names
    )
    return Page.from_html(
        f"<nav><ul><li>Home</li><li>Help</li></ul></nav><ul>{''.join(items)}</ul>", "https://x.example/a"
    )


def two_tables():
    pdf = Pdf()
    pdf.row([50, -250, -330], 100, ["Item", "Count", "Price"], bold=True)
    pdf.row([400, 480], 100, ["Depot", "Keeper"], bold=True)
    for at, row in enumerate(STOCK):
        pdf.row([50, -250, -330, 400, 480], 120 + 14 * at, [*row, f"Yard {at}", "Tom"])
    pdf.text(50, 400, "Printed for the auditors")
    return NamedBytes(pdf.saved(), "stock.pdf")


def test_selectors_give_the_columns():
    select = {"title": "h3::text", "whole": "h3", "pdf": "a.doc::attr(href)", "by": "> span", "none": "em"}
    table = tabulate(hits("Elm", "Oak"), layout={"records": "li.hit", "select": select})
    assert table.columns == list(select)
    assert table.rows[1] == ["Oak", "Oak new", "https://x.example/Oak.pdf", "Ann Oakson", None]
    assert "layout select: no record has a match of 'em'" in table.notes


def test_either_half_of_a_pages_layout_is_guessed():
    assert tabulate(hits("Elm", "Oak", "Ash"), layout={"records": "nav li"}).rows == [["Home"], ["Help"]]
    assert tabulate(hits("Elm", "Oak"), layout={"select": {"by": ".by"}}).rows == [["Ann Elmson"], ["Ann Oakson"]]


def test_selectors_hold_on_the_next_pages(site):
    site.add("/2", hits("Ash", "Yew").html)
    first = site.add("/1", hits("Elm", "Oak").html + '<a rel="next" href="/2">Next</a>')
    table = tabulate(first, follow=3, delay=0, layout={"records": "li.hit", "select": {"title": "h3::text"}})
    assert table.rows == [["Elm"], ["Oak"], ["Ash"], ["Yew"]]


def test_named_groups_are_the_columns_and_further_lines_join_the_last():
    text = "Report\n1 May WARN disk is\n  nearly full\n2 May INFO fine"
    table = tabulate(text=text, layout={"records": r"(?P<day>\d+ \w+) (?P<level>[A-Z]+) (?P<message>.*)"})
    assert table.to_dicts() == [
        {"day": "1 May", "level": "WARN", "message": "disk is nearly full"},
        {"day": "2 May", "level": "INFO", "message": "fine"},
    ]
    assert [piece[:2] for piece in table.set_aside] == [("Report", "preamble")]


def test_a_pattern_with_no_group_only_says_where_records_start():
    text = "Minutes\n* Ann\nrows\n* Tom\nsails\n* Li\nswims\n* Eva\ndives"
    rows = tabulate(text=text, layout={"records": r"\* "}).rows
    assert [" ".join(filter(None, row)) for row in rows] == ["Ann rows", "Tom sails", "Li swims", "Eva dives"]


def test_a_pattern_reads_a_pdfs_lines_from_their_first_word():
    table = tabulate(two_tables(), layout={"records": r"(?P<wood>\w+) \w+ +(?P<count>\d+) ", "wraps": "none"})
    assert table.rows == [["Oak", "12"], ["Pine", "7"], ["Ash", "140"], ["Elm", "3"]]


def test_an_area_of_a_pdf():
    table = tabulate(two_tables(), layout={"area": "40,80,350,300"})
    assert (table.columns, table.rows) == (["Item", "Count", "Price"], STOCK)
    assert {piece.reason for piece in table.set_aside} == {"header", "outside the area"}


def test_cuts_of_a_pdf_join_and_part_columns():
    table = tabulate(two_tables(), layout={"area": [40, 80, 350, 300], "cuts": [280], "header_lines": 0})
    assert table.rows[-2:] == [["Ash dowel 140", "0.35"], ["Elm board 3", "9.75"]]


def test_cuts_part_a_text_with_no_gaps():
    text = "".join(f"{2031 + at}{code}{at * 7:04}\n" for at, code in enumerate(["OAK", "ELM", "ASH", "YEW"]))
    assert tabulate(text=text, layout={"cuts": [4, 7], "header_lines": 0}).rows[3] == ["2034", "YEW", "0021"]


def test_lines_of_a_text():
    text = "a,b\n1,2\n3,4\n\nc,d,e\n5,6,7\n8,9,10\n11,12,13\n"
    table = tabulate(text=text, layout={"area": "1-3"})
    assert (table.columns, table.rows) == (["a", "b"], [["1", "2"], ["3", "4"]])


def test_a_range_of_a_sheet_with_a_header_of_two_lines_in_long_form():
    rows = [
        ["Harvest"],
        [],
        [None, "Farm", "2030", None, "2031", None, "note"],
        [None, None, "Hay", "Oats", "Hay", "Oats"],
    ]
    rows += [[None, "Hill", 1, 2, 3, 4, "wet"], [None, "Dale", 5, 6, 7, 8, "dry"], [None, "Source: us"]]
    book = NamedBytes(xlsx({"Data": rows}), "book.xlsx")
    table = tabulate(book, layout={"area": "B3:F6", "header_lines": 2}, long=True)
    assert table.rows[3:5] == [["Hill", "2031", "Oats", "4"], ["Dale", "2030", "Hay", "5"]]
    assert len(table) == 8


@pytest.mark.parametrize("count", [0, 1, 2])
def test_header_lines_hold_in_a_plain_table(count):
    rows = [["wood", "count"], ["kind", "pieces"], ["oak", "many"], ["elm", "few"], ["ash", "none"]]
    assert (
        tabulate(NamedBytes("\n".join(map(",".join, rows)).encode(), "a.csv"), layout={"header_lines": count}).rows
        == rows[count:]
    )


@pytest.mark.parametrize(
    ("source", "layout", "said"),
    [
        (hits("Elm"), {"records": "li["}, "is no CSS selector"),
        (hits("Elm"), {"records": "li.hit", "select": {"a": "::nonsense("}}, "is no CSS selector"),
        (hits("Elm"), {"records": "table"}, "nothing that"),
        (hits("Elm"), {"cuts": [3]}, "cuts does not apply to a page"),
        (NamedBytes(b"a b\nc d", "a.txt"), {"records": "(?P<a>"}, "is no regular expression"),
        (NamedBytes(b"a b\nc d", "a.txt"), {"records": "(?P<a>x)"}, "no line starts with"),
        (NamedBytes(b"a b\nc d", "a.txt"), {"select": {"a": "b"}}, "select does not apply"),
        (NamedBytes(b"a b\nc d", "a.txt"), {"area": "B2:C3"}, "give lines from 1 to 2"),
        (NamedBytes(b"a b\nc d", "a.txt"), {"cuts": [2, 1]}, "each larger than the last"),
        (NamedBytes(b"a b\nc d", "a.txt"), {"cuts": [90]}, "no text lies on both sides"),
        (NamedBytes(b"a b\nc d", "a.txt"), {"header_lines": -1}, "header_lines: expected a whole number"),
        (NamedBytes(b"a b\nc d", "a.txt"), {"rows": 1}, "there is no key 'rows'"),
        (NamedBytes(b"a,b\nc,d", "a.csv"), {"cuts": [1]}, "states its own cells"),
        (two_tables(), {"area": "1-5"}, "give left, top, right and bottom"),
        (two_tables(), {"area": "0,600,100,700"}, "there is no text in"),
        (["a b", "c d"], {"cuts": [1]}, "does not apply to a list of items"),
    ],
)
def test_a_bad_layout_gets_one_line(source, layout, said):
    with pytest.raises(InputError, match=said) as raised:
        tabulate(source, layout=layout)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize("pattern", [r"(?P<a>(a|aa)+)$", r"(?P<a>((a{999}){999}){999})"])
def test_a_pattern_cannot_hang(pattern, monkeypatch):
    monkeypatch.setattr("rowmill.limits.PATTERN_SECONDS", 0.05)
    with pytest.raises(LimitError, match="layout records"):
        tabulate(text="a" * 80 + "!", layout={"records": pattern})


@pytest.mark.parametrize("option", [{"header_row": True}, {"roles": {1: "aside"}}])
def test_a_page_refuses_what_speaks_of_lines(option):
    with pytest.raises(InputError, match=f"{next(iter(option))} speaks of a text's lines"):
        tabulate(hits("Elm", "Oak"), **option)


def test_the_command_has_a_flag_for_each_key(run):
    Path("a.txt").write_text("Stock\nwood n\noak 12\nelm  7\nash 30\n")
    assert run("a.txt --area 2-4 --cuts 4 --header-lines 1").stdout == "wood,n\noak,12\nelm,7\n"
    Path("a.html").write_text(hits("Elm", "Oak").html)
    assert run("a.html --records li.hit --select by=.by").stdout == "by\nAnn Elmson\nAnn Oakson\n"


GUESSERS = (
    "rowmill.layouts.documents.template_of_text",
    "rowmill.layouts.documents.listings_beside",
    "rowmill.layouts.grids.finding.aligned_tables",
    "rowmill.layouts.pages.tables.page_drafts.page_drafts",
)


@pytest.mark.parametrize(
    ("source", "keys"),
    [
        (FAULTS / "statement.pdf", ["cuts", "header_lines", "way"]),
        (NamedBytes(statement(1)[0], "a.pdf"), ["cuts", "header_lines", "way"]),
        (FAULTS / "layouts" / "log-line-unsplit.log", ["records", "wraps"]),
        (FAULTS / "layouts" / "metadata-rows.xlsx", ["header_lines", "way"]),
        (FAULTS / "jobs.html", ["records", "select"]),
    ],
)
def test_a_recipe_gives_the_table_back_with_guessing_switched_off(source, keys, monkeypatch):
    table = tabulate(source)
    saved = json.dumps(table.recipe.to_dict())
    assert list(table.recipe.layout) == keys
    for guesser in GUESSERS:
        monkeypatch.setattr(guesser, pytest.fail)
    again = tabulate(source, recipe=saved)
    assert (again.columns, again.rows, again.problems) == (table.columns, table.rows, [])


def test_an_edited_layout_is_the_users_own():
    page = hits("Elm", "Oak", "Ash")
    stored = tabulate(page).recipe.to_dict()
    stored["layout"]["select"] = {"file": "a::attr(href)"}
    assert tabulate(page, recipe=stored).to_dicts()[0] == {"file": "https://x.example/Elm.pdf"}


def test_another_option_takes_the_guesses_out_of_a_layout():
    recipe = tabulate(two_tables(), layout={"area": "40,80,350,300"}).recipe
    assert "cuts" in recipe.layout
    assert recipe.changed(fields=["Item"]).layout == {"area": "40,80,350,300"}
    assert Recipe.from_dict(recipe.to_dict()) == recipe


def test_selectors_that_fail_give_way_to_a_guess_with_a_word():
    first = tabulate(hits("Elm", "Oak", "Ash"))
    changed = Page.from_html(hits("Fir", "Yew", "Box").html.replace('"hit"', '"result"'), "https://x.example/b")
    table = tabulate(changed, recipe=first.recipe)
    assert (table.columns, len(table), table.problems) == (first.columns, 3, [])
    assert any("layout does not fit" in note for note in table.notes)


def test_saved_cuts_never_go_through_a_word():
    def listing(width):
        return "".join(f"{a:{width}}{b:>6}{c:>8}\n" for a, b, c in [["Item", "Count", "Price"], *STOCK])

    table = tabulate(
        text=listing(14).replace("Ash dowel     ", "Ash dowel rods"), recipe=tabulate(text=listing(10)).recipe
    )
    assert table.rows[2] == ["Ash dowel rods", "140", "0.35"]


def test_a_column_under_a_new_header_keeps_its_values_and_is_a_problem_unless_it_was_renamed():
    def year(number):
        return NamedBytes(f"Farm,Hay {number},Oats\nHill,1,2\nDale,3,4\n".encode(), "a.csv")

    table = tabulate(year(2032), recipe=tabulate(year(2031)).recipe)
    assert table.rows == [["Hill", "1", "2"], ["Dale", "3", "4"]]
    assert table.problems == ["the column 'Hay 2031' is headed 'Hay 2032' in a.csv"]
    renamed = tabulate(year(2032), recipe=tabulate(year(2031), rename={"Hay 2031": "Hay"}).recipe)
    assert (renamed.columns, renamed.rows, renamed.problems) == (["Farm", "Hay", "Oats"], table.rows, [])


def test_a_range_leaves_out_the_rows_below_it():
    book = NamedBytes(xlsx({"Data": [["Wood", "Count"], ["oak", 1], ["elm", 2], ["ash", 3]]}), "book.xlsx")
    assert tabulate(book, layout={"area": "A1:B3"}).rows == [["oak", "1"], ["elm", "2"]]


@pytest.mark.parametrize("told", [{"header_row": True}, {"layout": {"header_lines": 1}}])
def test_saying_that_there_is_a_header_keeps_the_pages_together(told):
    data, records = statement(3)
    assert tabulate(data, **told).rows == records


def test_cuts_leave_the_sentences_above_a_table_out_of_it():
    pdf = Pdf()
    pdf.text(50, 60, "All of it is in so we do as we go on up to it as is")
    pdf.text(50, 72, "So it is as it is to us or to me if we go on up to it")
    rows = [["Wood", "Cut", "Place", "Count"], *([f"Oak {at}", "plank", "North yard", f"{at}0"] for at in range(1, 9))]
    for at, row in enumerate(rows):
        pdf.row((50, 120, 190, 400), 100 + 14 * at, row)
    table = tabulate(NamedBytes(pdf.saved(), "wood.pdf"), layout={"cuts": [115, 185, 390]})
    assert [table.columns, *table.rows] == rows


@pytest.mark.parametrize("hiding", ["hidden", "style='display: none'"])
def test_a_selector_reaches_a_table_that_is_hidden(hiding):
    rows = "".join(f"<tr><td>{name}<span hidden>0</span><td>{count}" for name, count, _ in STOCK)
    page = Page.from_html(f"<p>Pick a tab.<div {hiding}><table id=stock><tr><th>Item<th>Count{rows}</table></div>")
    table = tabulate(page, layout={"records": "#stock tr"})
    assert (table.columns, table.rows) == (["Item", "Count"], [row[:2] for row in STOCK])
    assert tabulate(page, recipe=table.recipe).rows == table.rows
    assert page.text == "Pick a tab."


def test_hidden_matches_stay_out_beside_those_that_are_shown():
    page = Page.from_html("<ul><li hidden>{{name}}<li>Oak<li>Elm</ul>")
    assert tabulate(page, layout={"records": "li", "select": {"name": "::text"}}).rows == [["Oak"], ["Elm"]]
