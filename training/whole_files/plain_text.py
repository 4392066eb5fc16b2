"""All the text of a file as one string, for labels to point into. It owes nothing to rowmill's readers."""

import datetime
import io
import zipfile
from xml.etree import ElementTree

import pypdfium2
from python_calamine import CalamineWorkbook
from selectolax.lexbor import LexborHTMLParser

WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def plain_text(content: bytes, suffix: str, encoding: str | None = None) -> str:
    """The text of a file of this suffix, in the order in which the file holds it."""
    if suffix == ".pdf":
        # PDFium writes U+FFFE for a hyphen at the end of a line.
        pages = (page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content))
        return "\f".join(pages).replace("\ufffe", "-\n")
    if suffix in WORKBOOKS:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        rows = (row for name in book.sheet_names for row in book.get_sheet_by_name(name).to_python())
        return "\n".join("\t".join(map(stored_value, row)) for row in rows)
    if suffix == ".docx":
        body = ElementTree.fromstring(zipfile.ZipFile(io.BytesIO(content)).read("word/document.xml"))
        return "\n".join("".join(run.text or "" for run in block.iter(WORD + "t")) for block in body.iter(WORD + "p"))
    text = content.decode(encoding or "utf-8-sig", "replace")
    return _page_text(text) if suffix == ".html" else text


def stored_value(value: object) -> str:
    """A sheet's cell as the labels write it: a number to 15 digits, a date as in ISO 8601."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return str(value)


def _page_text(html: str) -> str:
    tree = LexborHTMLParser(html)
    tree.strip_tags(["script", "style"])
    pieces = []
    for node in tree.root.traverse(include_text=True):
        if node.is_text_node:
            pieces.append(node.text_content or "")
        elif node.is_element_node:
            pieces += [node.attributes.get(name) or "" for name in ("title", "alt", "aria-label", "datetime", "value")]
    return "\n".join(filter(None, pieces))
