"""Examples as they are typed on a command line, or saved in a file."""

import re

from rowmill.cli.output import note
from rowmill.errors import InputError
from rowmill.lazy import lazy_regex

_BAR = lazy_regex(r"(?<!\\)\|")
_NAMED = lazy_regex(r"\s*([^\W\d][\w .#/%()-]{0,60}?)\s*=(.*)", re.S)


def typed_example(text: str) -> dict[str, str] | list[str]:
    """'Soup|4.50' as a list, and 'dish=Soup|price=4.50' as a dict. A bar in a value is written with a backslash."""
    parts = [part.replace("\\|", "|").strip() for part in _BAR.split(text)]
    named = [match for part in parts if (match := _NAMED.fullmatch(part)) and "://" not in match[1]]
    return {match[1]: match[2].strip() for match in named} if len(named) == len(parts) else parts


def example_rows(path: str, encoding: str | None) -> list[dict[str, str]]:
    """The rows of a table file, under the names in its header."""
    from rowmill.sources.tables import read_table

    table = read_table(path, encoding=encoding)
    for remark in table.notes:
        note(remark)
    if not table.rows:
        raise InputError(f"{path} holds no examples; it needs a header, and then a row or two as you want them")
    return [{name: cell for name, cell in zip(table.header, row, strict=True) if name} for row in table.rows]
