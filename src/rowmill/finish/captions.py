"""Captions and connectives, out of a field's cells and into what is known of it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from rowmill.finish.draft import DraftField, Role
from rowmill.finish.edges import trimmed_field
from rowmill.text.captions import USUAL_SHARE, Caption, caption_of
from rowmill.text.kinds import kind_of

_PREPOSITIONS = (
    "by at in on as from with for to via aka alias feat featuring ft vs v versus born died von mit bei als aus um am "
    "vom seit gegen par avec à chez dans depuis por con en em desde di da door met av przez от автор"
).split()
_ABBREVIATIONS = "b d p pp vol no nr tel fax ed eds dir geb gest fig s t éd hrsg trad coll".split()
_CONNECTIVE = re.compile(
    rf"((?:[^\W\d_][a-zß-ÿ]+ ){{0,2}}?(?:{'|'.join(_PREPOSITIONS)})(?: by)?\.?|(?i:(?:{'|'.join(_ABBREVIATIONS)})\.)"
    r"|By|Von|Par|Por|In|From|With)\s+(?=\S)"
)
_FIXED_WORDS = re.compile(r"([^\W\d_]{2,20}\.?(?: [^\W\d_]{1,20}\.?){0,3}?)\s+(?=[#\"$€£(]?\w*\d|[IVXLC]+\b|[ivx]+\b)")
_LOWER_CASE_WORDS = re.compile(r"([a-z][a-z_-]+(?: [a-z][a-z_-]+){0,3})\s+(?=\S)")
_SMALL_NUMBER = re.compile(r"\w{1,3}")
_NEARLY_ALL = 0.9
_SAMPLE = 200


def without_caption(field: DraftField) -> DraftField:
    """The field without the words that its cells start with, if those only say what the rest is.

    They are a caption with a colon, a connective such as "by" or "b.", or the same words before every number.
    A table with a header has its names already, so its cells stay as they are.
    """
    texts = list(dict.fromkeys(field.texts[:_SAMPLE])) if field.role == Role.HEADING else field.texts[:_SAMPLE]
    if field.header or not texts:
        return field
    readings: list[tuple[Callable[[str], Caption | None], float, int]] = [
        (caption_of, USUAL_SHARE, 2),
        (_connective, USUAL_SHARE, 1),
        (_before_number, _NEARLY_ALL, 2 if field.role == Role.HEADING else 3),
    ]
    for read, share, fewest in readings[: 2 if field.caption else None]:
        names = Counter(caption.name.lower() for text in texts if (caption := read(text)))
        name, count = names.most_common(1)[0] if names else ("", 0)
        if count >= max(fewest, share * len(texts)) and not _is_part_of_value(name, read, texts, field.role):
            return trimmed_field(_taken_out(field, read, name))
    return field


def _connective(text: str) -> Caption | None:
    return Caption(match[1], match.end()) if (match := _CONNECTIVE.match(text)) else None


def _before_number(text: str) -> Caption | None:
    match = _FIXED_WORDS.match(text) or _LOWER_CASE_WORDS.match(text)
    return Caption(match[1], match.end()) if match and not kind_of(text) else None


def _is_part_of_value(name: str, read: Callable[[str], Caption | None], texts: Sequence[str], role: Role) -> bool:
    """ "Re:" belongs to a subject, and "Round 1" is what one calls the round."""
    rests = [text[caption.end :] for text in texts if (caption := read(text))]
    counted = read is _before_number and role == Role.HEADING and all(rest.isdigit() for rest in rests)
    return name in ("re", "aw") or (counted and all(map(_SMALL_NUMBER.fullmatch, rests)))


def _taken_out(field: DraftField, read: Callable[[str], Caption | None], name: str) -> DraftField:
    cells, spelling = [], name
    for cell in field.cells:
        caption = read(cell.text) if cell else None
        if cell and caption and caption.name.lower() == name:
            spelling, cell = caption.name, cell.part(caption.end)
        cells.append(cell if cell and cell.text else None)
    return replace(field, cells=cells, caption=field.caption or spelling, whole=field)
