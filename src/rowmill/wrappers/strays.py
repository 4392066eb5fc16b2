"""Finds header rows that have the records' own markup."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from rowmill.lazy import lazy_regex
from rowmill.text.tokens import letters
from rowmill.wrappers.rules import FieldAnswer, FieldRules
from rowmill.wrappers.spots import Spot

_HEADER_NAME = lazy_regex(r"(?<![a-z])(?:t?head(?:er|ing)?s?|hdr|labels|captions)(?![a-z])", re.I)
_LONGEST_HEADER = 200
_MOST_HEADERS = 10


def header_texts(
    fields: Sequence[FieldRules], rows: Mapping[Spot, Sequence[FieldAnswer]], examples: set[int]
) -> list[str]:
    """The texts of the records that are headers. `examples` are the elements that start the examples' records.

    Words where the others have a number are not enough, since a product may be "Sold out". The markup must say so
    too, or the words must be the fields' names, stand in the place of several numbers, or recur as a row.
    """
    models = [scope for scope in rows if scope.nodes[0].mem_id in examples]
    first = next(iter(rows), None)
    counts = Counter(scope.text for scope in rows if scope.element.tag == "tr")
    texts = []
    for scope, row in rows.items():
        if scope.nodes[0].mem_id in examples or scope.item:
            continue
        pairs = [(field, answer.spots[0].text) for field, answer in zip(fields, row, strict=True) if answer.spots]
        typed = [field.fits(text) for field, text in pairs if field.looks and "text" not in field.looks]
        if any(typed) or not models:
            continue
        named = sum(letters(field.name) == letters(text) for field, text in pairs) > len(pairs) / 2
        is_first_row = scope is first and scope.element.tag == "tr"
        marked = _is_marked(scope, models, is_first_row) and (typed or is_first_row or named)
        recurs = bool(typed) and scope.element.tag == "tr" and len(pairs) > 2 and counts[scope.text] > 1
        is_header = (
            recurs or (named and (is_first_row or len(pairs) > 1)) or marked or (is_first_row and len(typed) > 1)
        )
        if is_header and len(scope.text) < _LONGEST_HEADER and not any(map(str.isdigit, scope.text)):
            texts.append(scope.text)
    return list(dict.fromkeys(texts))[:_MOST_HEADERS]


def _is_marked(scope: Spot, models: Sequence[Spot], is_first_row: bool) -> bool:
    """Whether it is called a header, or is a table's first row and all bold, unlike the examples."""

    def is_named(spot: Spot) -> bool:
        elements = [spot.element, *(child for child in spot.element.iter() if child.is_element_node)]
        return any(_HEADER_NAME.search(element.attributes.get("class") or "") for element in elements[:2])

    def is_bold(spot: Spot) -> bool:
        return letters("".join(element.text() for element in spot.select("b, strong, th"))) == letters(spot.text)

    tests = [is_named, is_bold] if is_first_row else [is_named]
    return any(test(scope) and not any(map(test, models)) for test in tests)
