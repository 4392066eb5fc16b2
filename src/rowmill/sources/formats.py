"""What kind of input some bytes are, and the document or page that they hold."""

import io
import re
import zipfile
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress
from enum import StrEnum
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from rowmill import files, limits
from rowmill.errors import InputError, LimitError
from rowmill.lazy import lazy_regex
from rowmill.page import Page
from rowmill.page.parsing import decode_html, too_large
from rowmill.sources.data import json_data, xml_data
from rowmill.sources.lines import Document, Progress, plain_document
from rowmill.sources.mhtml import is_mhtml, mhtml_page
from rowmill.sources.office.archives import damaged, locked


class InputKind(StrEnum):
    """Each value is what a message calls it."""

    PDF = "a PDF"
    IMAGE = "an image"
    WORD = "a Word file"
    SHEETS = "a spreadsheet"
    CSV = "a CSV file"
    TSV = "a TSV file"
    MARKDOWN = "Markdown"
    MHTML = "a saved page"
    HTML = "a page"
    JSON = "JSON"
    XML = "XML"
    TEXT = "text"


_OFFICE_TYPE = "application/vnd.openxmlformats-officedocument"
_LABELS = {
    InputKind.PDF: ".pdf application/pdf",
    InputKind.IMAGE: ".png .jpg .jpeg .tif .tiff .webp .gif .bmp image/png image/jpeg image/tiff image/webp",
    InputKind.WORD: f".docx .docm {_OFFICE_TYPE}.wordprocessingml.document",
    InputKind.SHEETS: f".xlsx .xlsm .xlsb .xls .ods {_OFFICE_TYPE}.spreadsheetml.sheet",
    InputKind.CSV: ".csv text/csv application/csv",
    InputKind.TSV: ".tsv .tab text/tab-separated-values",
    InputKind.MARKDOWN: ".md .markdown text/markdown text/x-markdown",
    InputKind.MHTML: ".mhtml .mht multipart/related",
    InputKind.HTML: ".html .htm .xhtml .shtml text/html application/xhtml+xml",
    InputKind.JSON: ".json .jsonl .ndjson .geojson application/json application/x-ndjson application/jsonl",
    InputKind.XML: ".xml .rss .atom application/xml text/xml",
    InputKind.TEXT: ".txt .text .log .rst .srt",
}
_KIND_OF_LABEL = {label: kind for kind, labels in _LABELS.items() for label in labels.split()}
_PAGED = (InputKind.PDF, InputKind.IMAGE)
_BINARY = (*_PAGED, InputKind.WORD, InputKind.SHEETS)

IMAGE_SUFFIXES = tuple(label for label in _LABELS[InputKind.IMAGE].split() if label.startswith("."))
SUFFIXES = tuple(label for label in _KIND_OF_LABEL if label.startswith(".") and label not in IMAGE_SUFFIXES)

_FIRST_BYTES = 4_096
_PDF = lazy_regex(rb"%PDF-\d\.\d")
_PDF_START = 1_024  # Readers accept a header this far into the file.
_IMAGE = lazy_regex(
    rb"\x89PNG\r\n|\xff\xd8\xff|II[*+]\0|MM\0[*+]|RIFF.{4}WEBP|GIF8[79]a.{0,8}[\0-\x08\x80-\xff]|BM.{4}\0{4}.{4}[\x0c(8l|]\0{3}",
    re.S,
)
_PHONE_PHOTO = lazy_regex(rb"\0\0..ftyp(?:hei[cx]|mif1|avif)", re.S)
_ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"  # Office before 2007, and any Office file with a password.
_PAGE_START = lazy_regex(
    r"[\s\ufeff]*+(?:<\?xml[^>]*+>\s*+)?(?:<!--.*?-->\s*+)*+<(?:!doctype\s+html|(?:html|head|body|meta|title|link|script"
    r"|style|table|tbody|thead|tr|div|section|main|article|nav|form|ul|ol|dl|li|p|h[1-6]|a|span|select)[\s>])",
    re.I | re.S,
)
_XML_START = lazy_regex(r"[\s\ufeff]*+<(?:\?xml|rss|feed|urlset|sitemapindex)[\s>]")
_JSON_START = lazy_regex(r'\s*+(?:\{\s*+"|\[\s*+[\[{"])')
_MARKDOWN_SIGN = lazy_regex(
    r"^#{1,6} +\S.*\n\s*?\n|\[[^\[\]\n]{1,300}\]\((?:https?://|[#./])|\*\*\w[^*\n]{0,200}\*\*", re.M
)
_FEWEST_MARKDOWN_SIGNS = 3
_MARKDOWN_SAMPLE = 20_000


def open_content(
    data: bytes,
    name: str,
    *,
    content_type: str | None = None,
    url: str | None = None,
    pages: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    ocr: bool | None = None,
    progress: Progress | None = None,
) -> Document | Page:
    """The document or page in a file's bytes.

    `pages`, such as "3-7,9", are a PDF's or a TIFF file's, and `sheet` is a workbook's. Text is recognised in images
    and in a PDF's pages that have none; with `ocr` in all its pages, and if that is False nowhere. `progress` is told
    of each page while that goes on.
    """
    kind = kind_of_input(data, name, content_type)
    options = ("pages", pages, _PAGED), ("a sheet", sheet, (InputKind.SHEETS,)), ("ocr", ocr or None, _PAGED)
    for option, value, owners in options:
        if value is not None and kind not in owners:
            raise InputError(f"{option} can be chosen only in {' or '.join(owners)}, and {name} is {kind}")
    limit = limits.OFFICE_FILE_BYTES if kind in (*_BINARY, InputKind.MHTML) else limits.DOCUMENT_BYTES
    if len(data) > limit:
        raise LimitError(f"{name} is larger than the limit of {limit // limits.MB} MB; cut it into parts")
    if kind is InputKind.PDF:
        from rowmill.sources.office.pdf.reading import pdf_document

        return pdf_document(data, name, pages, ocr, progress)
    if kind is InputKind.IMAGE:
        from rowmill.sources.scans.images import image_document

        if ocr is False:
            raise InputError(f"{name} is an image, so it needs text recognition; leave that on")
        return image_document(data, name, pages, progress)
    if kind is InputKind.WORD:
        from rowmill.sources.office.word import word_document

        return word_document(data, name)
    if kind is InputKind.SHEETS:
        from rowmill.sources.office.sheets import sheets_document

        return sheets_document(data, name, sheet)
    if kind is InputKind.MHTML:
        return mhtml_page(data, name, encoding)
    if kind is InputKind.HTML:
        if len(data) > limits.PAGE_BYTES:
            raise too_large(name)
        return Page(decode_html(data, name, encoding, content_type), url, name)
    if kind is InputKind.XML and not encoding:
        return xml_data(data, name, url)
    text = files.decode(data, encoding or _charset(content_type), name)
    return _text_document(text, kind, name, url)


def open_text(text: str) -> Document | Page:
    """The document or page in a text that has no file name, such as a pasted one."""
    kind = _kind_of_text(text)
    return Page.from_html(text) if kind is InputKind.HTML else _text_document(text, kind, "the text")


def kind_of_input(data: bytes, name: str, content_type: str | None = None) -> InputKind:
    """The bytes of a binary format overrule its name, since many a ".xls" download is a page or a TSV file."""
    if signed := _signed_kind(data, name):
        return signed
    named = _named_kind(name, content_type)
    if named and named not in (*_BINARY, InputKind.MHTML):
        return named
    start = data[:_MARKDOWN_SAMPLE].replace(b"\0", b"").decode("utf-8", "ignore")
    found = _kind_of_text(start)
    is_binary = b"\0" in data[:_FIRST_BYTES] and not data.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    if named and (is_binary or not start.strip()):
        raise InputError(f"{name} is named as {named}, but is empty or damaged; save or download it again")
    return InputKind.CSV if named is InputKind.SHEETS and found is InputKind.TEXT else found


def refuse_other_kinds(data: bytes, name: str, content_type: str | None = None, *, page: bool = False) -> None:
    """For the commands that take only text, or only a `page`: point to the one that takes the rest."""
    kind = _signed_kind(data, name)
    if page and not kind and not _PAGE_START.match(data[:_FIRST_BYTES].decode("utf-8", "ignore")):
        kind = _named_kind(name, content_type)
    if kind not in (None, InputKind.HTML, InputKind.MHTML, InputKind.TEXT):
        raise InputError(f"{name} is {kind}, not {'a page' if page else 'text'}; read it with rowmill tabulate")


def _text_document(text: str, kind: InputKind, name: str, url: str | None = None) -> Document:
    if kind is InputKind.XML:
        return xml_data(text.lstrip(), name, url)
    if kind is InputKind.JSON:
        return json_data(text, name, url)
    if kind is InputKind.TEXT and _JSON_START.match(text):
        with suppress(InputError):  # A log may only start like JSON.
            return json_data(text, name, url)
    if kind is InputKind.MARKDOWN:
        from rowmill.sources.markdown import markdown_document

        return markdown_document(text)
    if kind in (InputKind.CSV, InputKind.TSV):
        from rowmill.sources.delimited import delimited_document

        return delimited_document(text, is_tsv=kind is InputKind.TSV)
    return plain_document(text)


def _kind_of_text(text: str) -> InputKind:
    if _PAGE_START.match(text, 0, _FIRST_BYTES):
        return InputKind.HTML
    if _XML_START.match(text):
        return InputKind.XML
    if _JSON_START.match(text):
        return InputKind.TEXT
    signs = _MARKDOWN_SIGN.findall(text[:_MARKDOWN_SAMPLE].replace("\r\n", "\n"))
    return InputKind.MARKDOWN if len(signs) >= _FEWEST_MARKDOWN_SIGNS else InputKind.TEXT


def _named_kind(name: str, content_type: str | None) -> InputKind | None:
    """A server knows better than an address what it sends, unless all it says is that this is text or bytes."""
    path = urlsplit(name).path if name.lower().startswith(("http://", "https://")) else name
    media_type = (content_type or "").partition(";")[0].strip().lower()
    media_type = media_type if media_type in _KIND_OF_LABEL else re.sub(r"/.*\+", "/", media_type)  # As in rss+xml.
    return _KIND_OF_LABEL.get(media_type) or _KIND_OF_LABEL.get(PurePosixPath(path).suffix.lower())


def _charset(content_type: str | None) -> str | None:
    from w3lib.encoding import http_content_type_encoding

    return http_content_type_encoding(content_type)


def _signed_kind(data: bytes, name: str) -> InputKind | None:
    if _PDF.match(data) or (_PDF.search(data, 0, _PDF_START) and b"%%EOF" in data[-_PDF_START:]):
        return InputKind.PDF
    if _IMAGE.match(data):
        return InputKind.IMAGE
    if _PHONE_PHOTO.match(data):
        raise InputError(f"{name} is a HEIC or AVIF image; save it as JPEG or PNG, and read that with rowmill tabulate")
    if data.startswith(_ZIP):
        return _kind_of_archive(data, name)
    if data.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise locked(name)
        if "WordDocument".encode("utf-16-le") in data:
            raise InputError(f"{name} is in Word's old format; save it as .docx, and read that with rowmill tabulate")
        return InputKind.SHEETS
    if data.startswith(b"{\\rtf"):
        raise InputError(f"{name} is in Rich Text Format; save it as .docx, and read that with rowmill tabulate")
    return InputKind.MHTML if is_mhtml(data) else None


def _kind_of_archive(data: bytes, name: str) -> InputKind:
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).namelist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise damaged(name) from None
    folders = {member.partition("/")[0] for member in members}
    if "word" in folders:
        return InputKind.WORD
    if "xl" in folders or b"opendocument.spreadsheet" in data[:_FIRST_BYTES]:
        return InputKind.SHEETS
    raise InputError(f"{name} is an archive, but no Word file or spreadsheet; unpack it, or save it as .docx or PDF")
