"""Records of `key: value` and `key=value`, which are read by rule: a key that recurs decides its value's field."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from rowmill.layouts.lines.parts import Part
from rowmill.layouts.lines.roles.kinds import LineRole
from rowmill.lists.punctuation import bullet_end
from rowmill.text.captions import MARK, SUBJECT_MARKS, caption_of
from rowmill.text.tokens import collapse

_MARK = re.compile(rf'"[^"]{{0,2000}}"|(?<=[\w)#%.]){MARK}\s*+')
_NAME = r"[^\W\d][\w.#%/()-]{0,30}"
# Inside a line, a key of several words needs a separator before it, or else one capital at its start.
_LATER_KEY = re.compile(
    rf"(?:[,;|\t·•]|  | [-–] )\s*+({_NAME}(?: {_NAME}){{0,3}})$|(?<![^\s&])([A-Z][a-z]+(?: [a-z]+){{1,2}}|{_NAME})$"
)
_LONGEST_KEY = 60
_BETWEEN_PAIRS = " \t,;|&·•"
_INNER_SHARE = 0.25  # Of the records. A rarer key inside a line is a colon in someone's sentence.
_KEYED_SHARE = 0.7  # Of the lines, for the keys alone to say where a record starts.


class Key(NamedTuple):
    name: str
    start: int
    end: int


def keys_in(text: str) -> Iterator[Key]:
    """Everything in the text that looks like a key."""
    if ":" not in text and "=" not in text and "：" not in text:
        return
    at = bullet_end(text)
    caption = caption_of(text[at:])
    if caption and "  " not in text[at : at + len(caption.name)] and caption.name.lower() not in SUBJECT_MARKS:
        yield Key(caption.name, 0, at + caption.end)
        at += caption.end
    for mark in _MARK.finditer(text, at):
        if mark[0][0] != '"' and (key := _LATER_KEY.search(text, max(at, mark.start() - _LONGEST_KEY), mark.start())):
            if key.start(key.lastindex or 0) > at:
                yield Key(collapse(key[key.lastindex or 0]), key.start(key.lastindex or 0), mark.end())
            at = mark.end()


def keyed(records: Sequence[list[Part]]) -> list[list[Part]]:
    """The records with a part for each pair. A line's only caption, as in a chat, is a value and no key."""
    found = [[list(keys_in(part.text)) for part in parts] for parts in records]
    counts = Counter(name for record in found for name in {key.name for keys in record for key in keys})
    usual = {name for name, count in counts.items() if count >= max(2, _INNER_SHARE * len(records))}
    pairs = sum(key.name in usual for record in found for keys in record for key in keys)
    several_lines = sum(len(parts) > 1 for parts in records) > len(records) / 2
    if not usual or (not several_lines and (len(usual) < 2 or pairs < 1.5 * len(records) or not _open_alike(found))):
        return list(records)
    fewest = 1 if pairs > _KEYED_SHARE * sum(map(len, records)) else 2

    def is_key(key: Key, first: bool) -> bool:
        if key.start > 0 or (fewest == 1 and not several_lines):
            return key.name in usual or (fewest == 1 and not several_lines)
        # A title with a colon in it may well recur, so a record's first line needs more.
        return counts[key.name] >= (_KEYED_SHARE * len(records) if first and fewest > 1 else fewest)

    return [
        [
            pair
            for at, (part, keys) in enumerate(zip(parts, record, strict=True))
            for pair in _pairs(part, [key for key in keys if is_key(key, at == 0)])
        ]
        for parts, record in zip(records, found, strict=True)
    ]


def _open_alike(found: Sequence[Sequence[Sequence[Key]]]) -> bool:
    """Whether most records start with a key, and so are no sentences that end in some."""
    return sum(bool(record[0]) and record[0][0].start == 0 for record in found) > len(found) / 2


def _pairs(part: Part, keys: list[Key]) -> Iterator[Part]:
    if not keys or keys[0].start > 0:
        keys = [Key("", 0, 0), *keys]
    for key, following in pairwise([*keys, None]):
        if key:
            value = part.excerpt.part(key.end, following and following.start)
            value = value.stripped(_BETWEEN_PAIRS) if following else value
            yield replace(part, excerpt=value, key=key.name or None) if len(keys) > 1 or key.name else part


def keyed_roles(texts: Sequence[str], gaps: Sequence[int]) -> dict[int, LineRole]:
    """The roles of the keyed lines, in a text that is mostly such lines.

    Where blank lines part blocks that repeat no key, a block is a record. Otherwise one starts when a key returns.
    """
    names = [(key.name if (key := next(keys_in(text), None)) and key.start == 0 else None) for text in texts]
    counts = Counter(filter(None, names))
    lines = [at for at, name in enumerate(names) if name and counts[name] > 1]
    if len(lines) < _KEYED_SHARE * len(texts) or len(recurring := {names[at] for at in lines}) < 2:
        return {}
    if opened := _opened_blocks(texts, names):
        return opened
    if any(names[above] is None and gaps[above] and not gaps[above + 1] for above in range(lines[1], lines[-1])):
        return {}  # A record starts with a line of another kind.
    parted = [above == at or any(gaps[above + 1 : at + 1]) for above, at in pairwise([lines[0], *lines])]
    blocks = sum(parted)
    if blocks < 2 or blocks * len(recurring) < len(lines) / 1.5 or sum(parted) > 1.5 * max(counts.values()):
        first = names[lines[0]]
        parted = [names[at] == first for at in lines]
        if not _are_fields(lines, names, parted):
            return {}
    return {at: LineRole.START if starts else LineRole.FIELD for at, starts in zip(lines, parted, strict=True)}


def _opened_blocks(texts: Sequence[str], names: Sequence[str | None]) -> dict[int, LineRole]:
    """Where each run of keyed lines is indented under a line of its own, as in BibTeX, that line starts a record."""
    runs = [list(run) for is_keyed, run in groupby(range(len(texts)), lambda at: bool(names[at])) if is_keyed]

    def is_opened(run: list[int]) -> bool:
        is_under = run[0] > 0 and _indent(texts[run[0] - 1]) < _indent(texts[run[0]])
        return is_under and len({names[at] for at in run}) == len(run)

    opened = list(filter(is_opened, runs))
    if len(opened) < max(2, _KEYED_SHARE * len(runs)):
        return {}
    return {at: LineRole.FIELD for run in runs for at in run} | {run[0] - 1: LineRole.START for run in opened}


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _are_fields(lines: Sequence[int], names: Sequence[str | None], starts: Sequence[bool]) -> bool:
    """Speakers take turns in any order and repeat, where a record's keys come once each and mostly all."""
    records: list[list[str | None]] = []
    for at, starting in zip(lines, starts, strict=True):
        records += [[]] * starting
        records[-1] = [*records[-1], names[at]][:99]
    return sum(len(set(keys)) == len(keys) > 2 for keys in records) > _KEYED_SHARE * len(records)
