"""Turns the lists in a page's embedded data into drafts."""

import re

from rowmill.finish.draft import Draft, DraftField, Role
from rowmill.layouts.pages.sample_statistics import share
from rowmill.lazy import lazy_regex
from rowmill.page.embedded import EmbeddedList, EmbeddedValue
from rowmill.table import NodeOrigin
from rowmill.text.excerpts import Excerpt, joined

_FOR_PROGRAMS = lazy_regex(r"^_|(?:^|_)(?:id|uuid|slug|key|hash|position|index|width|height)$|[a-z]Id$|typename|track")
_IMAGE = lazy_regex(r"image|img|thumb|photo|picture|logo|avatar", re.I)
_TAGS = lazy_regex(r"(?:\s?</?(?:p|br|div|span|ul|ol|li|b|i|em|strong|a|h[1-6])(?:\s[^<>]{0,300})?/?>)+\s?")
_ADDRESS = lazy_regex(r"(?:https?:)?/\S*")

_MOST_KEYS = 100
_TOO_FEW_FOR_A_CONSTANT = 3
_RARE_KEY_SHARE = 0.2
_DECLARED_SCORE = 0.9
_UNDECLARED_SCORE = 0.7


def _origin(value: EmbeddedValue, start: int, end: int) -> NodeOrigin:
    return value.origin


def embedded_draft(found: EmbeddedList) -> Draft:
    """Draft an embedded list, with a column for each key. Ids, flags, constants and further addresses are spare."""
    fields: list[DraftField] = []
    for keys in list(dict.fromkeys(keys for row in found.rows for keys in row))[:_MOST_KEYS]:
        values = [row.get(keys, []) for row in found.rows]
        texts = [own[0].text for own in values if own]
        role = Role.TEXT
        if share(_ADDRESS.fullmatch(text) and "schema.org" not in text for text in texts) > 0.5:
            role = Role.IMAGE if any(map(_IMAGE.search, keys)) else Role.LINK
            values = [own[:1] for own in values]
        cells = [
            joined((Excerpt.of(value.text, value).without(_TAGS, " ").stripped() for value in own), ", ")
            if own
            else None
            for own in values
        ]
        name = "_".join(keys)
        field = DraftField(cells, role, header=name, hints=[f"@{key}" for key in reversed(keys)], key=name)
        is_flat = len(set(texts)) == 1 and len(texts) > _TOO_FEW_FOR_A_CONSTANT and found.syntax == "state"
        is_second = role != Role.TEXT and any(other.role == role and not other.spare for other in fields)
        is_copy = any(other.cells and other.texts == field.texts for other in fields)
        is_code = bool(_FOR_PROGRAMS.search(keys[-1])) or set(texts) <= {"true", "false"}
        field.spare = is_flat or is_second or is_copy or is_code or len(texts) <= _RARE_KEY_SHARE * len(values)
        fields.append(field)
    if all(field.spare for field in fields):
        for field in fields:
            field.spare = False
    return Draft(fields, _DECLARED_SCORE if found.declared else _UNDECLARED_SCORE, title=found.title, locate=_origin)
