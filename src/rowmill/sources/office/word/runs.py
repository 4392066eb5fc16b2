"""What a reader sees of a Word paragraph, run by run."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element

from rowmill.sources.office.archives import is_on
from rowmill.sources.office.word.styles import Styles, value_of

# Deleted text, a field's instructions, reading aids, formatting, and the second copy of a drawing.
_UNSEEN = frozenset("del moveFrom instrText rt rubyPr rPr pPr sdtPr Fallback txbxContent ctrlPr".split())
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_WINGDINGS = {0xFC: "✓", 0xFB: "✗", 0xFE: "☑", 0xFD: "☒", 0xA8: "☐", 0x6F: "☐", 0x71: "☐", 0x78: "☒"}
_SYMBOLS = {0x6D: "µ", 0xB0: "°", 0xB1: "±", 0xA3: "≤", 0xB3: "≥", 0xB4: "×", 0x2D: "−", 0xB7: "•", 0xD6: "√"}
_GREEK = dict(zip(b"abgdezhqiklnxprstufcywDSW", "αβγδεζηθικλνξπρστυφχψωΔΣΩ", strict=True))


class WordRun(NamedTuple):
    """Text of one format."""

    text: str
    is_raised: bool = False
    is_struck: bool = False
    is_bold: bool = False
    is_marked: bool = False  # Bold, in italics, underlined or a link.
    address: str = ""


def runs_of(paragraph: Element, styles: Styles, addresses: Mapping[str, str]) -> Iterator[WordRun]:
    """The paragraph's visible runs. Fields, content controls and formulas give the text that they show."""
    waiting = [(child, WordRun("")) for child in reversed(paragraph)]
    while waiting:
        element, run = waiting.pop()
        if element.tag in _UNSEEN or (element.tag == "r" and is_on(styles.of_run(element, paragraph, "vanish"))):
            continue
        if element.tag == "sdt" and element.find("sdtPr/showingPlcHdr") is not None:
            continue
        if text := _text_of(element):
            yield run._replace(text=text)
            continue
        if element.tag == "r":
            run = _formatted(run, element, paragraph, styles)
        elif element.tag == "hyperlink":
            run = run._replace(is_marked=True, address=addresses.get(element.get("id", ""), ""))
        elif element.tag == "sup":  # Of a formula.
            run = run._replace(is_raised=True)
        elif element.tag == "den":
            yield run._replace(text="/")
        waiting += [(child, run) for child in reversed(element)]


def _formatted(outer: WordRun, run: Element, paragraph: Element, styles: Styles) -> WordRun:
    def has(name: str) -> bool:
        return is_on(styles.of_run(run, paragraph, name))

    height = styles.of_run(run, paragraph, "vertAlign")
    is_emphasised = any(is_on(run.find(f"rPr/{name}")) for name in "biu") or value_of(run, "rPr/rStyle") == "Strong"
    return outer._replace(
        is_raised=outer.is_raised or (height is not None and height.get("val") == "superscript"),
        is_struck=has("strike") or has("dstrike"),
        is_bold=has("b"),
        is_marked=outer.is_marked or is_emphasised,
    )


def _text_of(element: Element) -> str:
    if element.tag == "t":
        return element.text or ""
    if element.tag == "checkBox":
        state = element.find("checked")
        return "☒" if is_on(element.find("default") if state is None else state) else "☐"
    if element.tag == "ddList":
        entries = [entry.get("val", "") for entry in element.iterfind("listEntry")]
        return "".join(entries[int(value_of(element, "result") or 0) :][:1])
    if element.tag == "sym":
        code, font = int(element.get("char", "20"), 16), element.get("font", "")
        known = _WINGDINGS if font == "Wingdings" else _SYMBOLS | _GREEK if font == "Symbol" else {}
        return known.get(code & 0xFF, chr(code))
    return _CHARACTERS.get(element.tag, "")
