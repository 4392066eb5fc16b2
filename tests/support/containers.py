"""One table, saved in each kind of file that states its cells."""

import csv
import io
import re
from html import escape

import xlsxwriter

from support.office import Pdf, docx, paragraph


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode()


def as_workbook(rows):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(rows):
            for column, text in enumerate(row):
                if text:
                    sheet.write_string(at, column, text)
    return stream.getvalue()


def as_word(rows):
    lines = ("".join(f"<w:tc>{paragraph(text or '')}</w:tc>" for text in row) for row in rows)
    return docx(f"<w:tbl>{''.join(f'<w:tr>{line}</w:tr>' for line in lines)}</w:tbl>")


def as_markdown(rows):
    lines = [" | ".join(re.sub(r"[\\|*_`<\[&~]", r"\\\g<0>", text or "") for text in row) for row in rows]
    lines.insert(1, " | ".join(["---"] * len(rows[0])))
    return "".join(f"| {line} |\n" for line in lines).encode()


def as_page(rows):
    lines = ("".join(f"<t{'dh'[not at]}>{escape(text or '')}" for text in row) for at, row in enumerate(rows))
    return f"<!doctype html><meta charset=utf-8><table><tr>{'<tr>'.join(lines)}</table>".encode()


def as_aligned_text(rows):
    widths = [max(len(text or "") for text in column) + 3 for column in zip(*rows, strict=True)]
    return "\n".join("".join(map(str.ljust, [text or "" for text in row], widths)) for row in rows).encode()


def as_ruled_pdf(rows):
    pdf = Pdf()
    pdf.boxed([40 + 130 * at for at in range(len(rows[0]) + 1)], 60, rows, height=20)
    return pdf.saved()


STATED = {
    "a.csv": as_csv,
    "a.tsv": lambda rows: as_csv(rows, "\t"),
    "a.xlsx": as_workbook,
    "a.docx": as_word,
    "a.md": as_markdown,
    "a.html": as_page,
}
EVERY = STATED | {"a.txt": as_aligned_text, "a.pdf": as_ruled_pdf}
