import pytest
from support.office import Pdf, statement

from rowmill.errors import InputError, LimitError, NoTableError
from rowmill.sources.formats import open_content

HEADER = ["Boat", "Harbour", "Seats"]
BOATS = [["Heron", "Port Averill", "42"], ["Puffin", "Tilby", "8"], ["Sea Gannet", "Dunmere", "120"]]
XS = [50, 160, 280, 360]


def test_a_statement_over_pages_with_margins_of_their_own(opened):
    content, records = statement(4)
    table = opened("a.pdf", content)
    assert (table.columns, table.rows) == (["Date", "Details", "Paid out", "Paid in", "Balance"], records)
    assert {item.reason for item in table.set_aside} >= {"header", "page header", "page footer"}


def test_pages_are_chosen_and_origins_give_page_and_box(opened):
    content, records = statement(4, rows_each=5)
    table = opened("a.pdf", content, pages="2,4-")
    assert table.rows == records[5:10] + records[15:]
    page, left, top, right, bottom = table.origins[0][0]
    assert (page, left) == (2, 67)
    assert top < 100 < bottom < 104 and right < 137


@pytest.mark.parametrize("pages", ["0", "5", "3-2", "two", ""])
def test_pages_that_are_not_there(opened, pages):
    with pytest.raises(InputError, match="pages"):
        opened("a.pdf", statement(4, rows_each=3)[0], pages=pages)


def test_a_ruled_table_goes_on_over_a_page_with_no_header_and_an_empty_column(opened):
    pdf = Pdf()
    pdf.boxed(XS, 100, [HEADER, ["Heron", "Port Averill, by the\nold light", "42"], *BOATS[1:]])
    pdf.next_page()
    pdf.boxed(XS, 60, [["Tern", "", "16"], ["Curlew", "", "9"]])
    table = opened("a.pdf", pdf.saved())
    assert table.columns == HEADER
    assert table.rows[::4] == [["Heron", "Port Averill, by the old light", "42"], ["Curlew", None, "9"]]


def test_a_ruled_column_with_a_header_and_no_value_is_kept(opened):
    pdf = Pdf()
    pdf.boxed(XS, 100, [HEADER, *([name, "", seats] for name, _, seats in BOATS)])
    table = opened("a.pdf", pdf.saved())
    assert (table.columns, table.rows) == (HEADER, [[name, None, seats] for name, _, seats in BOATS])


def test_merged_cells_are_filled_and_join_the_header(opened):
    pdf = Pdf()
    rows = [["Harbour", "Boats", ""], ["", "Name", "Seats"], ["Tilby", "Heron", "42"], ["", "Tern", "8"]]
    for at, row in enumerate(rows):
        pdf.row([x + 4 for x in XS], 114 + 20 * at, row)
    for at in range(5):
        pdf.line(XS[at % 2], 100 + 20 * at, 360, 100 + 20 * at)
    for x in XS:
        pdf.line(x, 120 if x == 280 else 100, x, 180)
    table = opened("a.pdf", pdf.saved())
    assert table.columns == ["Harbour", "Boats Name", "Boats Seats"]
    assert table.rows == [["Tilby", "Heron", "42"], ["Tilby", "Tern", "8"]]


def test_columns_that_are_ruled_though_rows_are_not(opened):
    pdf = Pdf()
    pdf.boxed(XS, 100, [HEADER])
    for at, row in enumerate([BOATS[0], ["", "by the light", ""], *BOATS[1:]]):
        pdf.row([x + 4 for x in XS], 145 + 13 * at, row)
    for x in XS:
        pdf.line(x, 100, x, 220)
    pdf.line(50, 220, 360, 220)
    assert opened("a.pdf", pdf.saved()).rows == [["Heron", "Port Averill by the light", "42"], *BOATS[1:]]


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_turned_page(opened, angle):
    pdf = Pdf()
    pdf.canvas.translate(300, 420)
    pdf.canvas.rotate(angle)
    pdf.canvas.translate(-200, -700)
    pdf.boxed(XS, 100, [HEADER, *BOATS])
    assert opened("a.pdf", pdf.saved()).rows == BOATS


def test_a_footnote_mark_is_no_digit_of_its_number(opened):
    pdf = Pdf()
    pdf.boxed(XS, 100, [HEADER, *BOATS])
    pdf.text(300.8, 198, "1", size=6)
    table = opened("a.pdf", pdf.saved())
    assert table.rows == BOATS
    assert ("1", "footnote mark") in [item[:2] for item in table.set_aside]


def test_a_page_of_two_columns_is_read_down_each():
    pdf = Pdf()
    lines = [f"Author {name} ({1990 + at}). A long study of the tides." for at, name in enumerate("ABCDEFGHIJKLMNOP")]
    pdf.text(200, 50, "Works that were consulted here", size=16)
    for at, line in enumerate(lines):
        pdf.text(50 + 260 * (at // 8), 100 + 14 * (at % 8), line)
    document = open_content(pdf.saved(), "a.pdf")
    assert [line.text for line in document.lines if line.text][1:] == lines
    assert document.lines[0].heading == 1


def test_a_table_that_goes_on_beside_itself(opened):
    pdf = Pdf()
    rows = [[f"Boat {name}", str(11 * at + 3)] for at, name in enumerate("ABCDEFGHIJKL")]
    for at, (left, right) in enumerate([(["Name", "Seats"],) * 2, *zip(rows[:6], rows[6:], strict=True)]):
        pdf.row([50, -200, 300, -450], 100 + 14 * at, [*left, *right])
    assert opened("a.pdf", pdf.saved()).rows == rows


def test_a_scan_and_a_locked_file_say_what_to_do(opened):
    scan, locked = Pdf(), Pdf(encrypt="secret")
    scan.line(0, 0, 9, 9)
    locked.text(50, 50, "Heron")
    with pytest.raises(NoTableError, match="has no text"):
        opened("a.pdf", scan.saved())
    with pytest.raises(InputError, match="password"):
        opened("a.pdf", locked.saved())


def test_a_page_with_no_text_is_counted(opened):
    pdf = Pdf()
    pdf.line(10, 10, 500, 500)
    pdf.next_page()
    pdf.boxed(XS, 100, [HEADER, *BOATS])
    assert any("1 page with no text (1)" in note for note in opened("a.pdf", pdf.saved()).notes)


@pytest.mark.parametrize("limit", ["PDF_PAGES", "PDF_WORDS"])
def test_limits(opened, monkeypatch, limit):
    monkeypatch.setattr(f"rowmill.limits.{limit}", 2)
    with pytest.raises(LimitError, match="choose some pages"):
        opened("a.pdf", statement(3, rows_each=3)[0])


def test_a_ruled_row_that_a_page_cuts_is_one_record(opened):
    pdf = Pdf()
    pdf.boxed(XS, 640, [HEADER, *BOATS, ["Tern", "Old Quay, by the\nsteps under the", "16"]])
    pdf.next_page()
    pdf.boxed(XS, 60, [HEADER, ["", "old light", ""], ["Curlew", "Westmere", "9"], ["Skua", "Brill", "31"]])
    assert opened("a.pdf", pdf.saved()).rows[3:5] == [
        ["Tern", "Old Quay, by the steps under the old light", "16"],
        ["Curlew", "Westmere", "9"],
    ]


@pytest.mark.parametrize("empty", [2, 4])
def test_a_column_with_a_header_and_no_values_is_kept(opened, empty):
    names, pdf = ["Date", "Team", "Age", "Fee", "Ground"], Pdf()
    rows = [
        [f"{at} May 2031", f"Oakfield {'ABCDEFGHI'[at]}", "U16", f"{at}.50", f"Pitch {at % 3}"] for at in range(1, 9)
    ]
    rows = [[None if at == empty else cell for at, cell in enumerate(row)] for row in rows]
    for at, row in enumerate([names, *rows]):
        pdf.row((50, 150, 300, 380, 460), 80 + 16 * at, row, bold=not at)
    table = opened("games.pdf", pdf.saved())
    assert (table.columns, table.rows) == (names, rows)
