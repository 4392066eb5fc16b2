"""A line that names the columns of a list."""

from collections.abc import Sequence

from rowmill.finish.draft import DraftField
from rowmill.judge.rows.header_likeness import ROWS_LOOKED_AT, header_chance
from rowmill.lazy import lazy_regex

_BETWEEN_NAMES = lazy_regex(r"\s*(?:\t|\s\s|[|;,:()]|\s[-–—/]\s)\s*")
_OF_A_RECORD = lazy_regex(r"\d{4}\.|\b[A-Z]\.|\s(?:=>?|::|/{2,3})\s")  # As in a citation, or a pair.
_SURE = 0.8  # To lose a record is worse than to leave a header among the rows.
_LONGEST_NAME_WORDS = 4


def header_names(line: str, fields: Sequence[DraftField], is_header: bool) -> list[str]:
    """The line cut into one name for each field, if it is known or likely to be their header.

    Words that only spaces part are as likely a title, unless each has a capital.
    """
    text = line.strip(" \t|#")
    readings = [[name for name in _BETWEEN_NAMES.split(text) if name]]
    readings += [text.split()] * (is_header or text.istitle() or text.isupper())
    names = next((names for names in readings if len(names) == len(fields)), [])
    if is_header or not names:
        return names
    rows = [
        [cell and cell.text for cell in row]
        for row in zip(*(field.cells[:ROWS_LOOKED_AT] for field in fields), strict=True)
    ]
    are_short = all(len(name.split()) <= _LONGEST_NAME_WORDS and not _OF_A_RECORD.search(name) for name in names)
    return names if len(names) > 1 and are_short and header_chance(names, rows) > _SURE else []
