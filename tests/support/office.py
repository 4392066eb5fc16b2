"""Small PDF, Word and spreadsheet files, made for a test."""

import io
import zipfile
from xml.sax.saxutils import escape

import xlsxwriter
from reportlab.pdfgen.canvas import Canvas

HEIGHT = 842
_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


class Pdf:
    """Places are in points from the top left corner."""

    def __init__(self, **options):
        self.stream = io.BytesIO()
        self.canvas = Canvas(self.stream, pagesize=(595, HEIGHT), **options)

    def text(self, x, y, text, *, size=10, bold=False, right=False):
        self.canvas.setFont("Helvetica-Bold" if bold else "Helvetica", size)
        (self.canvas.drawRightString if right else self.canvas.drawString)(x, HEIGHT - y, text)

    def row(self, xs, y, texts, **style):
        """A negative place is the right edge of its text."""
        for x, text in zip(xs, texts, strict=False):
            for at, line in enumerate((text or "").splitlines()):
                self.text(abs(x), y + 12 * at, line, right=x < 0, **style)

    def line(self, left, top, right, bottom):
        self.canvas.line(left, HEIGHT - top, right, HEIGHT - bottom)

    def boxed(self, xs, top, rows, height=30):
        for at, texts in enumerate(rows):
            self.row([x + 4 for x in xs], top + at * height + 12, texts)
        for at in range(len(rows) + 1):
            self.line(xs[0], top + at * height, xs[-1], top + at * height)
        for x in xs:
            self.line(x, top, x, top + len(rows) * height)

    def next_page(self):
        self.canvas.showPage()

    def saved(self):
        self.canvas.save()
        return self.stream.getvalue()


def statement(pages, rows_each=30):
    """A bank statement with no rules, whose left and right pages have margins of their own; and its records."""
    pdf, records, balance = Pdf(), [], 90_000
    for page in range(pages):
        left = 50 + 17 * (page % 2)
        xs = [left, left + 70, -left - 330, -left - 400, -left - 480]
        pdf.text(left, 40, "Harbour Savings, current account")
        pdf.row(xs, 80, ["Date", "Details", "Paid out", "Paid in", "Balance"], bold=True)
        y = 100
        for at in range(page * rows_each, (page + 1) * rows_each):
            amount, is_paid_in = 3 + at * 37 % 190, at % 7 == 3
            balance += amount if is_paid_in else -amount
            details = ["Grocer on the quay", "Ferry ticket", "Standing order to\nthe rowing club", "Bookshop"][at % 4]
            paid = [None, f"{amount}.00"] if is_paid_in else [f"{amount}.00", None]
            record = [f"{at % 28 + 1:02} Mar 2031", details, *paid, f"{balance:,}.00"]
            pdf.row(xs, y, record)
            y += 14 + 12 * details.count("\n")
            records.append([cell and cell.replace("\n", " ") for cell in record])
        pdf.text(270, 800, f"Page {page + 1} of {pages}")
        pdf.next_page()
    return pdf.saved(), records


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content, zipfile.ZIP_STORED if name == "mimetype" else None)
    return stream.getvalue()


def xlsx(sheets, merges=(), hidden=()):
    """`merges` are ranges of the first sheet."""
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"default_date_format": "dd/mm/yyyy"}) as book:
        for number, (name, rows) in enumerate(sheets.items()):
            sheet = book.add_worksheet(name)
            for merged in () if number else merges:
                sheet.merge_range(merged, "")
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
            if name in hidden:
                sheet.hide()
    return stream.getvalue()


def ods(rows, repeated=1):
    cell = '<table:table-cell office:value-type="string" table:number-columns-repeated="{}"><text:p>{}</text:p>'
    body = "".join(
        f'<table:table-row table:number-rows-repeated="{repeated}">'
        + "".join(cell.format(repeated, text) + "</table:table-cell>" for text in row)
        + "</table:table-row>"
        for row in rows
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Trees">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


def paragraph(text, style="", bold=False):
    """The style "item" makes it one of a list."""
    numbered = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>'
    own = numbered if style == "item" else f'<w:pStyle w:val="{style}"/>' if style else ""
    return f"<w:p><w:pPr>{own}</w:pPr><w:r><w:rPr>{'<w:b/>' * bold}</w:rPr><w:t>{escape(text)}</w:t></w:r></w:p>"


def word_table(rows):
    """A cell "^" is merged with the one above, and one that ends in "<" with the next."""

    def cell(text):
        down = "<w:vMerge/>" if text == "^" else '<w:vMerge w:val="restart"/>'
        across = '<w:gridSpan w:val="2"/>' * text.endswith("<")
        return f"<w:tc><w:tcPr>{across}{down}</w:tcPr>{''.join(map(paragraph, text.strip('^<').split('/')))}</w:tc>"

    return "<w:tbl>" + "".join(f"<w:tr>{''.join(map(cell, row))}</w:tr>" for row in rows) + "</w:tbl>"


def docx(*blocks):
    numbering = (
        '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="bullet"/></w:lvl></w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    return zipped(
        {
            "word/document.xml": f'<w:document xmlns:w="{_WORD}"><w:body>{"".join(blocks)}</w:body></w:document>',
            "word/numbering.xml": f'<w:numbering xmlns:w="{_WORD}">{numbering}</w:numbering>',
        }
    )
