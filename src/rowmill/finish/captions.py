"""Captions and connectives, out of a field's cells and into what is known of it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from rowmill.finish.draft import DraftField, Role
from rowmill.finish.edges import trimmed_field
from rowmill.lazy import lazy_regex
from rowmill.text.captions import SUBJECT_MARKS, USUAL_SHARE, Caption, caption_of
from rowmill.text.kinds import find, kind_of

_PREPOSITIONS = (
    "by at in on as from with for to of via aka alias feat featuring ft vs v versus def beat born died von mit bei als "
    "aus um am vom seit gegen zu zum zur par avec à chez dans depuis sur por con en em desde di da door met op av "
    "przez от автор"
).split()
_ABBREVIATIONS = "b d p pp vol no nr tel fax ed eds dir geb gest fig s t éd hrsg trad coll".split()
_CONNECTIVE = lazy_regex(
    rf"((?:[^\W\d_][a-zß-ÿ]+ ){{0,2}}?(?:{'|'.join(_PREPOSITIONS)})(?: by)?\.?|(?i:(?:{'|'.join(_ABBREVIATIONS)})\.)"
    r"|By|Von|Par|Por|In|From|With|@)(?:\s+|(?<=\.)(?=\d))(?=\S)"
)
_OPTION_LETTER = lazy_regex(r"\(?([A-Fa-f])(?:[)、．）]\s*|(?<![bd])\.\s+|\.\s+(?!\d))(?=\S)")
_WORDS = r"[^\W\d_]{2,20}\.?(?:(?:[ -]| / )[^\W\d_]{1,20}\.?){0,3}?"
_BEFORE_NUMBER = lazy_regex(
    rf"({_WORDS})\s+(?:# )?(?=[-+#\"$€£(]?\w*\d|[IVXLC]+\b|[ivx]+\b)|([\u3040-\u9fff]{{2,6}})\s?(?=#?\d)"
)
_PHRASE = lazy_regex(r"([^\W\d_][^\d:–—]{2,50}?)(\s?:|\s[-–—])\s+(?=\S)")
_TITLE_HINT = lazy_regex(r"a|h\d|.*(?:title|name|head).*", re.I)
_PROGRAM_KEY = lazy_regex(r"([a-z][a-z_-]+(?: [a-z][a-z_-]+){0,3})\s+(?=[\w\"]|/\w)")
_PART_OF_A_NAME = lazy_regex(r"(?i:the|a|an|le|la|les|el|los|der|die|das|il|de|not|no|new|st\.?|per|over|under|up to)")
_NUMBER_AND_NOUN = lazy_regex(r"\W?\d[\d.,:/-]*\W?(?:\s?\S+){0,7}|\w*\d\S*|[IVXLCivx]+\b\S*|\".*")
_INSIDE_A_NAME = lazy_regex(r" (?:of|for|to|vs?|versus|di|da|en|zu[mr]?)\.?$")
_NEARLY_ALL = 0.85
_LONGEST_VALUE = 150  # A longer text is prose, which may start as it likes.
_SAMPLE = 200
_MOST_CAPTIONS = 2  # As in "Figure: No. 4".


class _Reading(NamedTuple):
    read: Callable[[str], Caption | None]
    share: float  # Of the cells that must start with the same words,
    fewest: int  # and how many at least.


def without_caption(field: DraftField) -> DraftField:
    """The field without the words that its cells start with, if those only say what the rest is.

    They are a caption with a colon, an option's letter, a connective such as "by" or "b.", or the same words before
    every number. The cells of a file's table with a header stay as they are; a page's may repeat their caption.
    """
    if field.is_stated or (field.header and not field.hints):
        return field
    readings = [_Reading(caption_of, USUAL_SHARE, 2), _Reading(_letter, _NEARLY_ALL, 2)]
    readings += [_Reading(_connective, USUAL_SHARE, 3 if field.header else 1)]
    if not field.header:
        before_number = _before_lone_number if field.hints else _before_number
        readings += [_Reading(before_number, _NEARLY_ALL, 2 if field.role == Role.HEADING else 3)]
        readings += [_Reading(_program_key, 1, 3)] * (not field.caption and not field.hints)
    if field.hints and field.role == Role.TEXT and not field.caption and not field.header:
        is_title = any(map(_TITLE_HINT.fullmatch, field.hints))  # Titles may all start with a brand and a dash.
        readings += [_Reading(partial(_phrase, ":" if is_title else ":-–—"), _NEARLY_ALL, 3)]
    for _ in range(_MOST_CAPTIONS):
        texts = field.first_texts(_SAMPLE)
        texts = list(dict.fromkeys(texts)) if field.role == Role.HEADING else texts
        found = next(((reading, name) for reading in readings if (name := _usual(reading, texts, field))), None)
        if not found:
            break
        field = trimmed_field(_taken_out(field, found[0].read, found[1]))
        readings[0] = _Reading(caption_of, 1, 2)  # After a caption, values may well start alike: "Tokyo: Iwanami".
    return field


def _usual(reading: _Reading, texts: Sequence[str], field: DraftField) -> str | None:
    captions = [(caption, text) for text in texts if (caption := reading.read(text))]
    names = Counter(caption.name.lower() for caption, _ in captions)
    name, count = names.most_common(1)[0] if names else ("", 0)
    if count < max(reading.fewest, reading.share * len(texts)) or name in SUBJECT_MARKS:
        return None
    rests, spelling = [text[caption.end :] for caption, text in captions], captions[0][0].name
    if reading.read is _connective:
        return None if _is_a_phrase(spelling, rests) else name
    if reading.read in (_before_number, _before_lone_number, _program_key):
        is_constant = len(set(rests)) < 2 and reading.read is not _program_key
        if reading.read is _before_lone_number and _are_names(spelling, rests, field):
            return None
        return None if is_constant or _PART_OF_A_NAME.fullmatch(name) or _is_counted(spelling, rests) else name
    return name if any(rests) else None


def _are_names(words: str, rests: Sequence[str], field: DraftField) -> bool:
    """Such as "iPhone 16 Pro" and "iPhone 15 Plus", or the heading "Meeting Schedule 2019"."""
    ends = {end for rest in rests if (end := rest.partition(" ")[2])[:1].isupper() and not kind_of(rest)}
    return len(ends) > 2 or (field.role == Role.HEADING and " " in words)


def _is_a_phrase(words: str, rests: Sequence[str]) -> bool:
    """Such as "Court of Appeals", or "In stock" in every row."""
    if words[0].isupper() and _INSIDE_A_NAME.search(words):
        return True
    is_title = words.istitle() or (words.count(" ") > 1 and words.rpartition(" ")[0].istitle())
    return len(set(rests)) < 2 and (is_title or rests[0][0].islower() or (len(words) > 4 > len(rests)))


def _is_counted(word: str, rests: Sequence[str]) -> bool:
    """One calls a round "Round 1", and not "1"."""
    numbers = [int(rest) for rest in rests if rest.isdecimal() and len(rest) < 4]
    return word.isalpha() and word.istitle() and len(numbers) == len(rests) and numbers == sorted(numbers)


def _letter(text: str) -> Caption | None:
    return Caption(match[1], match.end()) if (match := _OPTION_LETTER.match(text)) else None


def _phrase(marks: str, text: str) -> Caption | None:
    """A looser caption, as "Screen size, in inches:" and "Language -" are."""
    return Caption(match[1], match.end()) if (match := _PHRASE.match(text)) and match[2][-1] in marks else None


def _connective(text: str) -> Caption | None:
    match = _CONNECTIVE.match(text) if len(text) < _LONGEST_VALUE else None
    return Caption(match[1], match.end()) if match else None


def _before_number(text: str) -> Caption | None:
    match = _BEFORE_NUMBER.match(text)
    if not match or not _NUMBER_AND_NOUN.fullmatch(text, match.end()) or _starts_a_value(text):
        return None
    is_sentence = " " in match[0].strip() and text.endswith((".", "!", "?")) and text[-2].isdigit()
    return None if is_sentence else Caption(match[1] or match[2], match.end())


def _before_lone_number(text: str) -> Caption | None:
    """On a page the markup has parted the fields, so "Depot 1 - Old Mill" and "Spring Cup round 2" are each one."""
    caption = _before_number(text)
    rest = text[caption.end :] if caption else ""
    is_name = caption is not None and " " in caption.name and rest.isdecimal() and len(rest) <= 2
    goes_on = " - " in rest or ": " in rest or (rest[:1].isalpha() and not rest[0].isascii())
    return None if is_name or goes_on else caption


def _starts_a_value(text: str) -> bool:
    return bool(kind_of(text)) or any(start == 0 for start, _ in find("date", text[:40]))


def _program_key(text: str) -> Caption | None:
    return Caption(match[1], match.end()) if len(text) < 80 and (match := _PROGRAM_KEY.match(text)) else None


def _taken_out(field: DraftField, read: Callable[[str], Caption | None], name: str) -> DraftField:
    cells, spelling = [], name
    for cell in field.cells:
        caption = read(cell.text) if cell else None
        if cell and caption and caption.name.lower() == name:
            spelling, cell = caption.name, cell.part(caption.end)
        cells.append(cell if cell and cell.text else None)
    return replace(field, cells=cells, caption=field.caption or spelling, whole=field)


def is_connective(field: DraftField) -> bool:
    """Whether a field is only the word that led to the next, and no cell that the source or its markup states."""
    texts = set(field.first_texts(_SAMPLE))
    return (
        bool(field.whole or not (field.hints or field.is_stated))
        and len(texts) == 1
        and (caption := _connective(f"{min(texts)} x")) is not None
        and caption.name == min(texts)
    )
