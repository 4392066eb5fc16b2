"""Records of `key: value` and `key=value`, which are read by rule: a key that recurs decides its value's field."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from rowmill.layouts.lines.parts import Part
from rowmill.layouts.lines.roles.kinds import LineRole
from rowmill.lazy import lazy_regex
from rowmill.lists.punctuation import bullet_end
from rowmill.text.captions import MARK, SUBJECT_MARKS, caption_of
from rowmill.text.tokens import collapse

_MARK = lazy_regex(rf'"[^"]{{0,2000}}"|(?<=[\w)#%.]){MARK}\s*+')
_NAME = r"[^\W\d][\w.#%/()-]{0,30}"
# Inside a line, a key of several words needs a separator before it, or else one capital at its start.
_LATER_KEY = lazy_regex(
    rf"(?:[,;|\t·•]|  | [-–] )\s*+({_NAME}(?: {_NAME}){{0,3}})$|(?<![^\s&])([A-Z][a-z]+(?: [a-z]+){{1,2}}|{_NAME})$"
)
_LONGEST_KEY = 60
_BETWEEN_PAIRS = " \t,;|&·•"
_INNER_SHARE = 0.25  # Of the records. A rarer key inside a line is a colon in someone's sentence.
_NEARLY_ALL = 0.9
_MANY_RECORDS = 20  # Among so many, two titles with a colon may start alike.
_KEYED_SHARE = 0.7  # Of the lines, in a text that is all keys.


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
    fewest = 1 if pairs > _KEYED_SHARE * sum(map(len, records)) else 2 + (len(records) >= _MANY_RECORDS)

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
    """Where nearly all lines have keys, in any order, the blocks that blank lines part are the records."""
    names = [(key.name if (key := next(keys_in(text), None)) and key.start == 0 else None) for text in texts]
    counts = Counter(filter(None, names))
    lines = [at for at, name in enumerate(names) if name and counts[name] > 1]
    starts = {at for at in lines if gaps[at] or at == lines[0]}
    if len(lines) < max(_NEARLY_ALL * len(texts), 2 * len(starts), 1) or len(starts) != max(counts.values()):
        return {}
    return {at: LineRole.START if at in starts else LineRole.FIELD for at in lines}
