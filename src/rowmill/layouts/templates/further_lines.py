"""Patterns for the lines that follow a record's first, where each record has much the same ones."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from rowmill.layouts.templates.openings import OPTION, key_of
from rowmill.lists.templates.growing import template_of
from rowmill.lists.templates.parts import Kind, Part, literal
from rowmill.lists.templates.writing import group_name, pattern_of
from rowmill.text.placed import is_rule

_USUAL = 0.8
_NEARLY_ALL = 0.9
_MOST_LINES = 80  # Of a record, that are looked at.
_MOST_FREE_LINES = 6
_MOST_KEY_WORDS = 3
_FEWEST_KEYS = 4
_VALUE = re.compile(r"\d|[\"=;]|: *\S")
_TAG = re.compile(r"([A-Z][A-Z\d-]+)(?: *- |(?:;[^\s:]+)?:)")
_IN_BRACES = re.compile(r"([\w-]+)\s*=\s*\{.*\}[;,]?")
_SENTENCE = re.compile(r"\s*\W?[^\W\d_a-z][^\W\d]*,? [^:=]*$|.*\?$")
_CAPTION = re.compile(r"[:=]\\s\+\(\?P<")  # In a pattern.
_ONE_CAPTION = re.compile(r"\s*\w[\w -]*?\s*:(?:\s(?!.*  \w[\w ]*:).*)?")
_OPTION_MARK = re.compile(r"\s*(?:[-*] \[[ xX]\] |[~=+*-](?=\w|\s))")

Record = Sequence[str]  # Its lines after the first.


class FurtherLines(NamedTuple):
    """`keyed` is the share of lines with a key, up to each record's last one. `wraps` says that a cell runs on."""

    patterns: list[str]
    keys: int
    keyed: float
    are_captions: bool  # Most are one caption and its value, as people write them.
    wraps: bool


def further_lines(records: Sequence[Record], taken: set[str]) -> FurtherLines:
    """A pattern for each key that records have once, and for each line of free text that they have in one place."""
    records = [[text for text in record[:_MOST_LINES] if not is_rule(text)] for record in records]
    keys = _keys(records)
    slots: dict[tuple[str, int], list[str]] = defaultdict(list)
    order: list[tuple[str, int]] = []
    runs: dict[str, list[int]] = defaultdict(list)
    for record, own in sorted(zip(records, keys, strict=True), key=lambda pair: -sum(map(bool, pair[1]))):
        place, last, free = 0, "", 0
        for text, key in [*zip(record, own, strict=True), ("", "end")]:
            if key:
                runs[last] += [free] * bool(free)
            last, free = (key, 0) if key else (last, free + 1)
            if text and free <= _MOST_FREE_LINES:
                order[place:place] = [(last, free)] * ((last, free) not in slots)
                slots[last, free].append(text)
                place = order.index((last, free)) + 1
    fields = {key: _free_fields(counts, len(records)) for key, counts in runs.items()}
    patterns = [
        _keyed_pattern(key, slots[key, free], taken) if not free else _free_pattern(slots[key, free], taken)
        for key, free in order
        if free <= fields.get(key, 0)
    ]
    valued = {key for (key, free), texts in slots.items() if not free and _has_values(texts)}
    lines = sum(max((at for at, key in enumerate(own, 1) if key), default=len(own)) for own in keys)
    wraps = any(fields[key] and max(counts) > fields[key] for key, counts in runs.items() if counts)
    captions = sum(max(0, len(_CAPTION.findall(pattern)) - 1) for pattern in patterns)
    firsts = [texts[0] for (_, free), texts in slots.items() if not free]
    are_captions = 2 * sum(bool(_ONE_CAPTION.fullmatch(text)) for text in firsts) > len(firsts)
    keyed = sum(key in valued for own in keys for key in own) / (lines or 1)
    return FurtherLines(patterns, len(valued) + captions, keyed, are_captions, wraps)


def _has_values(texts: Sequence[str]) -> bool:
    """A button's words recur too, but hold no value."""
    return len(set(texts)) > 1 or bool(_VALUE.search(texts[0]))


def _keys(records: Sequence[Record]) -> list[list[str | None]]:
    """A key that a record has several times is told apart by its next word. A rare one counts in a block of keys."""
    keys = [list(map(key_of, record)) for record in records]
    for _ in range(_MOST_KEY_WORDS):
        repeated = _repeated(keys)
        keys = [
            [_longer(key, text) if key and key in repeated else key for key, text in zip(own, record, strict=True)]
            for own, record in zip(keys, records, strict=True)
        ]
    counts = Counter(key for own in keys for key in set(own) if key)
    repeated = {key for key in _repeated(keys) if not key.removesuffix(r"\b").isupper()}
    usual = {key for key, count in counts.items() if count >= max(2, _USUAL * len(records)) and key not in repeated}

    def is_key(key: str | None, text: str, in_block: bool) -> bool:
        return key in usual or (in_block and counts[key or ""] > 1 and not _SENTENCE.match(text))

    found = []
    for own, record in zip(keys, records, strict=True):
        in_block = len(usual) >= _FEWEST_KEYS and len(set(own)) <= 2 * len(usual)
        found.append([key if is_key(key, text, in_block) else None for key, text in zip(own, record, strict=True)])
    return found


def _repeated(keys: Sequence[Sequence[str | None]]) -> set[str]:
    counts = Counter(key for own in keys for key, count in Counter(own).items() if key and count > 1)
    return {key for key, count in counts.items() if count >= len(keys) / 2}


def _longer(key: str, text: str) -> str | None:
    word = re.match(rf"\s*{key}(\s+[^\W\d][\w-]*)", text)
    return key + literal(word[1]) + r"(?![\w-])" if word else key


def _free_fields(counts: Sequence[int], records: int) -> int:
    """Free lines are a field each if there are always as many. Otherwise they are one text."""
    if len(counts) < _USUAL * records:
        return 0
    usual, times = Counter(counts).most_common(1)[0]
    return usual if times >= _NEARLY_ALL * len(counts) and usual <= _MOST_FREE_LINES else 1


def _keyed_pattern(key: str, texts: Sequence[str], taken: set[str]) -> str:
    """What follows the key is one value, unless the line has further captions or is a sentence."""
    stripped = [text.strip() for text in texts]
    if option := OPTION.match(stripped[0]):
        return rf"\s*{key}\s*(?P<{group_name(option[1].upper(), taken)}>.*)"
    if (tag := _TAG.match(stripped[0])) and all(text.startswith(tag[0]) for text in stripped):
        value = "" if tag[1] == "END" else rf"\s*(?P<{group_name(tag[1], taken)}>.*)"
        return rf"\s*{literal(tag[0].rstrip())}{value}"
    if all(braced := [_IN_BRACES.fullmatch(text) for text in stripped]) and braced[0]:
        return rf"\s*{key}\s*=\s*\{{?(?P<{group_name(braced[0][1], taken)}>.*?)\}}?[;,]?$"
    parts = template_of(stripped)
    first = next(at for at, part in enumerate(parts) if part.is_field)
    if parts[first].kind is not Kind.ENCLOSED and not any(part.kind is Kind.WORDS for part in parts[first:]):
        ending = Part(Kind.MARKS, "[;,]", values=[";"])
        parts[first:] = [Part(Kind.REST, ".*?", values=stripped), ending]
    pattern = pattern_of(parts, taken)
    return rf"\s*{pattern}" if pattern.startswith(key.removesuffix(r"\b")) else rf"\s*(?={key}){pattern}"


def _free_pattern(texts: Sequence[str], taken: set[str]) -> str:
    """A line of words stays whole, but for the mark of an option or a code before a colon."""
    parts = [Part(Kind.REST, ".*", values=list(texts))]
    if all(map(_OPTION_MARK.match, texts)):
        return _OPTION_MARK.pattern + pattern_of(parts, taken)
    grown = list(_up_to_a_colon(template_of([text.strip() for text in texts])))
    return r"\s*" + pattern_of([*grown, *parts], taken, anchored=0 if grown else None)


def _up_to_a_colon(parts: Sequence[Part]) -> Iterator[Part]:
    is_code = parts[0].kind is Kind.TOKEN and fmean(any(map(str.isdigit, value)) for value in parts[0].values) == 1
    yield from parts[:2] if is_code and parts[1].body == ":" else ()
