import datetime
import io
import sys

import pytest
import xlsxwriter
from support.office import docx, ods, paragraph, statement, word_table, xlsx, zipped

import rowmill
from rowmill.errors import InputError, LimitError, MissingExtraError
from rowmill.layouts.grids.whole_sheet import plain_table
from rowmill.sources.formats import InputKind, kind_of_input, open_content
from rowmill.table.origins import SheetOrigin

HEADER = ["Tree", "Height"]
TREES = [["oak", "12"], ["Ölweide", "30"], ["ash", "9"]]
CSV = "Tree,Height\noak,12\nÖlweide,30\nash,9\n"
BOOK = xlsx({"Trees": [HEADER, *TREES]})
LETTER = docx(word_table([HEADER, *TREES]))
SAVED_PAGE = (
    b'From: <Saved by a browser>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\ttype="text/html";\r\n'
    b'\tboundary="--b"\r\n\r\n----b\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n'
    b"Content-Location: https://shop.test/trees\r\n\r\n<meta charset=3Dutf-8><table><tr><th>Tree<th>Height"
    b"<tr><td>oak<td>1=\r\n"
    b"2<tr><td>=C3=96lweide<td>30<tr><td>ash<td>9</table>\r\n----b--\r\n"
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xlsx", BOOK),
        ("a.ods", ods([HEADER, *TREES])),
        ("a.docx", LETTER),
        ("a.mhtml", SAVED_PAGE),
        ("a.csv", CSV.encode()),
        ("a.csv", f"```csv\n{CSV}```\n".encode()),
        ("a.CSV", CSV.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.csv", f"sep=;\n{CSV.replace(',', ';')};\n;\n".encode()),
        ("a.csv", CSV.replace("\n", "\r").encode()),
        ("a.txt", CSV.replace(",", "\t").encode("utf-16")),
        ("wrong.csv", BOOK),
        ("wrong.pdf", LETTER),
        ("wrong.xls", CSV.replace(",", "\t").encode("utf-16")),
        ("wrong.xls", b"<table><tr><th>Tree<th>Height<tr><td>oak<td>12<tr><td>&Ouml;lweide<td>30<tr><td>ash<td>9"),
        ("download", ods([HEADER, *TREES])),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_table_in_any_file(opened, name, content):
    table = opened(name, content)
    assert (table.columns, table.rows) == (HEADER, TREES)


def test_a_file_on_standard_input(run):
    assert run("tabulate -", BOOK).stdout == CSV


def test_a_saved_page_keeps_its_address_and_is_read_by_read(here):
    (here / "a.mht").write_bytes(SAVED_PAGE)
    assert rowmill.Page.load("a.mht").url == "https://shop.test/trees"
    assert rowmill.read("a.mht")[0].rows == TREES


@pytest.mark.parametrize(
    ("content", "name", "content_type", "kind"),
    [
        (b"a;b", "https://a.test/get?id=1", "text/csv; charset=utf-8", InputKind.CSV),
        (b"a;b", "https://a.test/a.csv?raw=1", "text/plain", InputKind.CSV),
        (b"<p>a,b", "a.csv", None, InputKind.CSV),
        (b"<!DOCTYPE html><p>a", "", None, InputKind.HTML),
        (b"<ann> hello\n<bo> hi", "", None, InputKind.TEXT),
        (b"- [a](http://a.test)\n" * 3, "", None, InputKind.MARKDOWN),
        (b"%PDF-1.7", "a.html", "text/html", InputKind.PDF),
    ],
)
def test_the_kind_of_input(content, name, content_type, kind):
    assert kind_of_input(content, name, content_type) is kind


def test_a_legacy_encoding_is_named_as_the_cause(opened):
    with pytest.raises(InputError, match="encoding"):
        opened("a.csv", CSV.encode("cp1252"))
    assert opened("a.csv", CSV.encode("cp1252"), encoding="cp1252").rows == TREES


def test_quotes_are_undone_only_where_they_enclose_a_cell(opened):
    table = opened("a.tsv", b'Name\tSize\n"Weird Al" Yankovic\t12" disc\n"Say ""hi"""\t7\nBo\t"9')
    assert table.rows == [['"Weird Al" Yankovic', '12" disc'], ['Say "hi"', "7"], ["Bo", '"9']]


def test_a_row_with_only_its_first_cell_is_a_record(opened):
    assert opened("a.csv", b"Tree,Height\noak,12\nelm,\nash,9\n").rows[1] == ["elm", None]


def test_missing_values_of_an_export_are_not_filled(opened):
    text = b"Title,Name\nMr,Ash\n,Birch\nMs,Cole\n,Dunn\nMr,Eze\n,Fox\nMs,Gray\n,Hale\n"
    assert [row[0] for row in opened("a.csv", text).rows[:4]] == ["Mr", None, "Ms", None]


def test_an_invoice_loses_what_stands_above_and_below_its_items(opened):
    items = [["lamp", "2", "3.5"], ["Total eclipse glasses", "1", "120"], ["chair", "4", "45"]]
    sums = [["Subtotal", None, 168.5], ["VAT", None, 33.7], ["Total", None, 202.2], ["Prices exclude delivery."]]
    rows = [["Client:", "Varn Ltd"], ["Date:", "3 May"], [], ["Item", "Qty", "Price"], *items, [], *sums]
    assert opened("a.xlsx", xlsx({"Order": rows, "Longer": [HEADER, *TREES, *TREES]})).rows == items


REPORT = [
    ["Stock of the nursery"],
    [],
    ["Tree", "Spring", None, "Planted"],
    [None, "Sold", "Left"],
    ["Broadleaf"],
    ["oak", 12, 0.1 + 0.2, datetime.date(2031, 3, 4)],
    ["elm", 30, 2, datetime.date(2031, 3, 5)],
    [],
    ["Conifer"],
    ["fir", 7, 1.5, datetime.date(2031, 4, 1)],
    ["Total", 49, 3.8],
]


def test_a_sheet_as_people_lay_it_out(opened):
    table = opened("a.xlsx", xlsx({"Stock": REPORT}, merges=["A1:D1", "A3:A4", "B3:C3", "D3:D4"]))
    assert table.columns[1:] == ["Tree", "Spring Sold", "Spring Left", "Planted"]
    assert table.rows[::2] == [
        ["Broadleaf", "oak", "12", "0.3", "2031-03-04"],
        ["Conifer", "fir", "7", "1.5", "2031-04-01"],
    ]
    assert (table.title, table.origins[2][2]) == ("Stock of the nursery", SheetOrigin("Stock", "B10"))


def test_the_plain_table_keeps_every_row_in_its_place():
    rows = [["Trees"], HEADER, ["oak", 12], [], ["Conifer"], ["Total", 12]]
    names, cells, notes = plain_table(open_content(xlsx({"Notes": [["a", "b"]], "S": rows}), "a.xlsx"), column="tree")
    assert (names, [row[0] and row[0].text for row in cells]) == (HEADER, ["oak", None, "Conifer", "Total"])
    assert "'Trees' aside" in notes[0]


def test_tables_one_under_another_and_side_by_side(opened):
    boats = [["Boat", "Seats"], ["Heron", 42], ["Tern", 8]]
    under = [HEADER, *TREES, [], *boats]
    beside = [[*tree, None, *boat] for tree, boat in zip([HEADER, *TREES], [*boats, []], strict=True)]
    for rows in (under, beside):
        table = opened("a.xlsx", xlsx({"S": rows}))
        assert (table.rows, table.others[0].columns) == (TREES, ["Boat", "Seats"])


def test_sheets_are_chosen_by_name_or_number(opened):
    book = xlsx({"Trees": [HEADER, *TREES], "Old": [HEADER, ["yew", 3], ["box", 1]]}, hidden=["Old"])
    assert any("hidden sheet 'Old'" in note for note in opened("a.xlsx", book).notes)
    assert opened("a.xlsx", book, sheet="old").rows[0] == opened("a.xlsx", book, sheet="2").rows[0] == ["yew", "3"]
    with pytest.raises(InputError, match="one of 'Trees', 'Old'"):
        opened("a.xlsx", book, sheet="New")
    with pytest.raises(InputError, match="only in a PDF"):
        opened("a.xlsx", book, pages="1")


def test_a_word_table_with_merged_cells(opened):
    rows = [["Bed", "Tree<"], ["^", "Name", "Height"], ["North", "silver/birch", "12"], ["^", "elm", "30"]]
    table = opened("a.docx", docx(paragraph("The beds", "Heading1"), word_table(rows)))
    assert table.columns == ["Bed", "Tree Name", "Tree Height"]
    assert table.rows == [["North", "silver birch", "12"], ["North", "elm", "30"]]


def test_word_lists_keep_their_headings_items_and_marks():
    blocks = paragraph("Trees", "Heading2"), paragraph("oak & elm", "item"), paragraph(""), paragraph("Ash", bold=True)
    lines = open_content(docx(*blocks), "a.docx").lines
    assert [(line.text, line.heading, line.item, list(line.marks)) for line in lines] == [
        ("Trees", 2, 0, []),
        ("oak & elm", 0, 1, []),
        ("", 0, 0, []),
        ("Ash", 0, 0, [(0, 3)]),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xlsx", BOOK[:-200], "cut short"),
        ("a.docx", LETTER[:100], "cut short"),
        ("a.pdf", statement(1)[0][:600], "cut short"),
        ("a.pdf", b"", "empty or damaged"),
        ("a.csv", b"Tree,Height\n", "just one row"),
        ("a.docx", zipped({"word/document.xml": "<w:"}), "damaged"),
        ("a.xlsx", zipped({"xl/workbook.xml": "<"}), "damaged"),
        ("a.zip", zipped({"a.txt": "oak"}), "unpack it"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + "WordDocument".encode("utf-16-le"), "save it as .docx"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(opened, name, content, message):
    with pytest.raises(InputError, match=message):
        opened(name, content)


@pytest.mark.parametrize(
    ("member", "limit"), [("word/document.xml", "WORD_TEXT_BYTES"), ("xl/a.xml", "OFFICE_UNPACKED_BYTES")]
)
def test_a_zip_bomb_is_refused_whatever_size_it_states(opened, monkeypatch, member, limit):
    monkeypatch.setattr(f"rowmill.limits.{limit}", 1_000_000)
    bomb = zipped({member: b" " * 3_000_000})
    with pytest.raises(LimitError, match="unpacks to more than 1 MB"):
        opened("a", bomb)
    with pytest.raises(InputError, match="damaged"):
        opened("a", bomb.replace((3_000_000).to_bytes(4, "little"), (9).to_bytes(4, "little")))


def test_few_cells_that_span_a_vast_sheet_are_refused(opened):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "oak")
        sheet.write("XFD1048576", "elm")
    for content in (stream.getvalue(), ods([["oak"]], repeated=9_000)):
        with pytest.raises(LimitError, match="cells"):
            opened("a", content)


def test_a_missing_library_names_its_extra(opened, monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(MissingExtraError, match=r"rowmill\[documents\]"):
        opened("a.xlsx", BOOK)
