"""The formatting and merged cells of an ods file (OpenDocument 1.3, part 3, sections 9 and 16)."""

import zipfile
from collections.abc import Iterator
from itertools import product
from xml.etree.ElementTree import Element

from rowmill.sources.office.archives import parsed_member
from rowmill.sources.office.sheets.formatting import PLAIN, CellStyle, SheetFormatting, StyledText, check_span

_NO_SHADE = (None, "transparent", "#ffffff")


class OdsFormatting:
    """Calamine reads all the sheets of such a file at once, so all are checked before that."""

    def __init__(self, archive: zipfile.ZipFile, name: str) -> None:
        content = parsed_member(archive, "content.xml")
        self.properties = {
            style.get("name"): {key: value for part in style for key, value in part.attrib.items()}
            for style in content.iterfind("automatic-styles/style")
        }
        self.sheets = {table.get("name"): self._read(table, name) for table in content.iterfind("body/*/table")}

    def of_sheet(self, title: str, name: str) -> SheetFormatting:
        return self.sheets.get(title, SheetFormatting())

    def _read(self, table: Element, name: str) -> SheetFormatting:
        found, top, width = SheetFormatting(), 0, 0
        for row in table.iter("table-row"):
            rows, left = int(row.get("number-rows-repeated", 1)), 0
            for cell in row:
                columns = int(cell.get("number-columns-repeated", 1))
                if "value-type" in cell.attrib:
                    width = max(width, left + columns)
                    check_span(name, (top + rows) * width)
                    for place in product(range(top, top + rows), range(left, left + columns)):
                        self._note(cell, place, found)
                left += columns
            top += rows
        return found

    def _note(self, cell: Element, place: tuple[int, int], found: SheetFormatting) -> None:
        own = self.properties.get(cell.get("style-name"), {})
        style = CellStyle(
            _number_format(cell),
            own.get("font-weight") == "bold",
            own.get("background-color") not in _NO_SHADE,
            _is_struck(own),
            int(own.get("margin-left", "0").strip("0.incmpt") != ""),
        )
        if style != PLAIN:
            found.styles[place] = style
        texts = [text for paragraph in cell.iterfind("p") for text in (*self._texts(paragraph), StyledText("\n"))]
        if any(text.is_raised or text.is_struck for text in texts):
            found.texts[place] = texts
        down, across = (int(cell.get(f"number-{way}-spanned", 1)) - 1 for way in ("rows", "columns"))
        if down or across:
            found.merges.append((place, (place[0] + down, place[1] + across)))

    def _texts(self, paragraph: Element) -> Iterator[StyledText]:
        yield StyledText(paragraph.text or "")
        for part in paragraph:
            own = self.properties.get(part.get("style-name"), {})
            is_raised = own.get("text-position", "0")[0] in "123456789" or "super" in own.get("text-position", "")
            yield StyledText("".join(part.itertext()) or " ", is_raised, _is_struck(own))
            yield StyledText(part.tail or "")


def _is_struck(properties: dict[str, str]) -> bool:
    return properties.get("text-line-through-style", "none") != "none"


def _number_format(cell: Element) -> str | int:
    """The file holds each cell's text as it is shown, from which the formats that matter can be told."""
    shown = cell.findtext("p", "")
    if cell.get("value-type") == "percentage":
        return "0.00%"
    return "0" * len(shown) if cell.get("value-type") == "float" and shown.isdecimal() and shown[0] == "0" else 0
