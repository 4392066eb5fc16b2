"""The marks around a whole cell that are not its own: brackets, quotes, an attribution's dash, a closing semicolon."""

from dataclasses import replace

from rowmill.finish.draft import DraftField, Role
from rowmill.lazy import lazy_regex
from rowmill.lists.punctuation import unbalanced
from rowmill.lists.signs import have_signs, is_number
from rowmill.text.captions import USUAL_SHARE
from rowmill.text.excerpts import Excerpt
from rowmill.text.tokens import WORD

_ENCLOSED = lazy_regex(
    r'\((.+)\)|\[(.+)\]|\{(.+)\},?|"(.+)"|“(.+)”|«\s?(.+?)\s?»|„(.+)[“”]|<([^<>]+)>'
    r"|【(.+)】|（(.+)）|《(.+)》|_([^_]+)_|\*([^*]+)\*|'(.+)'"
)
_OPENING = lazy_regex(r"(?:[-–—―=#*~>▪►]{1,9}\s+|[-–—―=#*~]{2,9}|[—―](?=\w)|\.{4,}\s*|\.\s+)")
_CLOSING = lazy_regex(
    r"(?:\s+[-–—=#*~{]{1,9}|[=*~-]{2,9}|\s*[:;,：—]|(?<=[A-Z]{4})\.|(?<=^\d)[.)]|(?<=^\d\d)[.)]|(?<=^\d{3})[.)])$"
)
_LONGEST_ENDING = 20


def trimmed_field(field: DraftField) -> DraftField:
    """A heading loses such marks whenever it has them, and another cell if most of its field do. A sign stays."""
    cells = field.cells
    for trim in (_without_opening, _without_closing, _unenclosed):
        trimmed = [cell and trim(cell) for cell in cells]
        if trim is _unenclosed and trimmed != cells and have_signs([cell.text for cell in cells if cell]):
            trimmed = [old if old and is_number(old.text) else new for new, old in zip(trimmed, cells, strict=True)]
        changed = sum(new is not old for new, old in zip(trimmed, cells, strict=True))
        if changed and (field.role == Role.HEADING or changed >= USUAL_SHARE * len(field.texts)):
            cells = [new if new and WORD.search(new.text) else old for new, old in zip(trimmed, cells, strict=True)]
    return field if cells is field.cells else replace(field, cells=cells, whole=field)


def _without_opening(cell: Excerpt) -> Excerpt:
    return cell.part(match.end()) if (match := _OPENING.match(cell.text)) else cell


def _without_closing(cell: Excerpt) -> Excerpt:
    match = _CLOSING.search(cell.text, max(0, len(cell.text) - _LONGEST_ENDING))
    return cell.part(0, match.start()) if match else cell


def _unenclosed(cell: Excerpt) -> Excerpt:
    match = _ENCLOSED.fullmatch(cell.text)
    inner = match[match.lastindex or 0] if match else ""
    return cell.part(*match.span(match.lastindex or 0)).stripped() if match and unbalanced(inner) == (0, 0) else cell
