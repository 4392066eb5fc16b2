"""Records of several lines with keys. They start at the kind of line that makes them most alike."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations, groupby
from math import log2
from typing import NamedTuple

from rowmill.judge.grid import sampled
from rowmill.layouts.layout import Layout
from rowmill.layouts.templates.further_lines import FurtherLines, caption_pattern, has_columns
from rowmill.layouts.templates.keys import NUMBER, Key, keys_of
from rowmill.layouts.templates.sample import Sample
from rowmill.lazy import lazy_regex
from rowmill.lists.templates.growing import template_of
from rowmill.lists.templates.parts import NEARLY_ALL, Kind, Part, literal
from rowmill.lists.templates.writing import group_name, pattern_of

_STARTS_TRIED = 40
_USUAL, _RARE = 0.8, 0.1
_FEWEST_FIELDS = 3
_COVERED = 0.5
# In bits: a key that its record already has, and what a blank line above a start saves.
_AGAIN, _GAP = 4.0, 2.0
_IN_ORDER, _KEYS_COMPARED = 0.9, 30
_MARK = lazy_regex(r"[^\w\s]")
_CONSTANT = lazy_regex(r"[A-Z]+:[A-Z]+")
_FLUSH = Key(r"(?!\s)\W*\w")


class _Start(NamedTuple):
    """A kind of line that each record has at its start, or after some `leading` keys. Then `firsts` differ."""

    key: Key
    lines: list[int]
    firsts: list[int]
    leading: list[Key]


def blocks_of(sample: Sample) -> Layout | None:
    """The template, if most of the text is such records."""
    keys = keys_of(sample.texts)
    telling = _telling(keys)
    starts = [_with_leading_lines(sample, keys, *kind) for kind in _kinds_of_start(sample, keys)]
    set_off = [start for start in starts if _is_set_off(sample, start.firsts)]
    costs = [(round(_cost(sample, telling, start.lines)), start) for start in set_off or starts]
    if not costs:
        return None
    _, start = min(costs, key=lambda pair: (pair[1].key == _FLUSH and bool(set_off), pair[0], pair[1].lines[0]))
    is_irregular = not set_off and not _keep_their_order(sample.records(start.firsts), telling)
    return None if is_irregular or sample.is_parted_otherwise(start.firsts) else _layout(sample, keys, start)


def _layout(sample: Sample, keys: Sequence[Key | None], start: _Start) -> Layout | None:
    taken: set[str] = set()
    records = sample.records(start.firsts)
    if start.leading:
        first = rf"\s*(?:{'|'.join(key.pattern for key in (*start.leading, start.key))})"
    else:
        first, records = _first_line(sample, start, taken), [record[1:] for record in records]
    heads = _heads(sample, keys, records)
    more = FurtherLines(sample, keys, heads or records)
    covered = sum(map(len, records)) if heads else more.covered
    covered += len(records) * (not start.leading)
    if not more.are_fields(bool(start.key.spelling)) or covered < _COVERED * len(sample.texts):
        return None
    is_wordy = start.key == _FLUSH or sample.texts[start.lines[0]].replace(" ", "").isalpha()
    if is_wordy and not start.key.spelling and not more.are_indented:
        if not more.has_options:
            return None  # Titles over captions, as people write them, are the line model's.
        first = "".join(f"(?!{key.pattern})" for key in more.keys) + first
    elif start.key.pattern in (NUMBER, _FLUSH.pattern) and more.are_few_captions:
        return None  # It cuts a title into its parts too.
    patterns = more.patterns(taken)
    body = group_name("text", taken) if heads else None
    layout = Layout(records=first, more_lines=tuple(patterns), wraps=more.wraps, body=body)
    return layout if len(taken) >= _FEWEST_FIELDS else None


def _heads(sample: Sample, keys: Sequence[Key | None], records: Sequence[range]) -> list[range]:
    """The records' lines up to a blank one, if those are captions and what follows is written text."""
    heads = [range(own.start, next((at for at in own if sample.gaps[at]), own.stop)) for own in records]
    bodies = [at for head, own in zip(heads, records, strict=True) for at in range(head.stop, own.stop)]

    def captioned(lines: Sequence[int]) -> int:
        return sum(bool((key := keys[at]) and key.spelling) for at in lines)

    lines = [at for head in heads for at in head]
    deepest = max(map(sample.indent, lines), default=0)
    beside = [at for at in bodies if sample.indent(at) <= deepest]
    fields = captioned(beside) + sum(has_columns(sample.texts[at]) for at in bodies)
    openers = [head.stop for head, own in zip(heads, records, strict=True) if head.stop < own.stop]
    quoted = sum(sample.indent(at) > deepest and not has_columns(sample.texts[at]) for at in openers)
    is_text = (
        2 * len(bodies) >= len(records)
        and (fields <= (1 - _USUAL) * len(bodies) or (quoted == len(records) and not beside))
        and captioned(bodies) < len(bodies) / 2
    )
    return heads if is_text and captioned(lines) >= max(_USUAL * len(lines), len(records)) else []


def _telling(keys: Sequence[Key | None]) -> list[Key | None]:
    """The captions that recur, and the first words that do so often."""
    counts = Counter(key for key, _ in groupby(keys) if key)
    fewest = max(counts.values(), default=0) * _RARE
    return [key if key and counts[key] > max(1, 0 if key.spelling else fewest) else None for key in keys]


def _kinds_of_start(sample: Sample, keys: Sequence[Key | None]) -> list[tuple[Key, list[int]]]:
    """Lines of the same capitals, with one key or with one first mark, and all that have no indent and no caption."""
    counts = Counter(keys)
    kinds: dict[Key, list[int]] = defaultdict(list)
    for at, (text, key) in enumerate(zip(sample.texts, keys, strict=True)):
        is_caption = bool(key and key.spelling and counts[key] > 1)
        is_outer = not text[0].isspace() or (at + 1 < len(keys) and sample.indent(at) < sample.indent(at + 1))
        own = [
            Key(f"{literal(text)}$") if _CONSTANT.fullmatch(text) else None,
            key if (keys[at - 1 : at] != [key] if is_caption else is_outer) else None,
            Key(literal(text[0])) if _MARK.match(text) else None,
            _FLUSH if not is_caption and re.match(_FLUSH.pattern, text) else None,
        ]
        for kind in filter(None, dict.fromkeys(own)):
            kinds[kind].append(at)
    found = [(key, lines) for key, lines in kinds.items() if len(lines) > 1]
    found.sort(key=lambda kind: -len(kind[1]) - sum(sample.gaps[at] for at in kind[1]))
    return sorted(found[:_STARTS_TRIED], key=lambda kind: kind[0] == _FLUSH)


def _cost(sample: Sample, keys: Sequence[Key | None], starts: Sequence[int]) -> float:
    """The bits that it takes to say which keys each record has, and which it has again."""
    records = sample.records(starts)
    listed = [[key for key, _ in groupby(filter(None, keys[own.start : own.stop]))] for own in records]
    known = {key for own in listed for key in own}
    again = sum(len(own) - len(set(own)) for own in listed)
    again += sum(key in known for key, _ in groupby(keys[: starts[0]]))
    # The last record of a stretch may be cut off.
    whole = [set(own) for own, record in zip(listed, records, strict=True) if record.stop not in sample.ends]
    shares = (count / len(whole) for count in Counter(key for own in whole for key in own).values())
    which = -len(records) * sum(share * log2(share) + (1 - share) * log2(1 - share) for share in shares if share < 1)
    bare = sum(len(record) < 2 for record in records)
    return which + _AGAIN * (again + 2 * bare) - _GAP * sum(sample.gaps[at] for at in starts)


def _keep_their_order(records: Sequence[range], keys: Sequence[Key | None]) -> bool:
    """Whether several keys come in the same order in each record. Speakers and levels come in any."""
    listed = [list(dict.fromkeys(filter(None, keys[own.start : own.stop]))) for own in records]
    counts = Counter(key for own in listed for key in own)
    usual = {key for key, count in counts.most_common(_KEYS_COMPARED) if 3 * count > len(records)}
    pairs = Counter(pair for own in listed for pair in combinations([key for key in own[1:] if key in usual], 2))
    kept = sum(count for (one, other), count in pairs.items() if count > max(1, pairs[other, one]))
    return (
        kept >= _IN_ORDER * pairs.total()
        if 2 * pairs.total() > len(records)
        else sum(map(bool, keys)) <= 2 * len(records)
    )


def _with_leading_lines(sample: Sample, keys: Sequence[Key | None], key: Key, lines: list[int]) -> _Start:
    """Captions lead if they stand between a blank line, or the top, and the line that all records have."""
    starts = set(lines)
    before: Counter[Key | None] = Counter()
    for at in lines if key.spelling else ():
        first = at
        while not sample.gaps[first] and first - 1 not in starts and (own := keys[first - 1]) and own.spelling:
            first -= 1
        before.update(keys[first:at] if sample.gaps[first] else ())
    counts, is_parted = Counter(keys), sum(sample.gaps) >= _USUAL * len(starts)
    leading = [own for own, count in before.items() if own and (not is_parted or count >= _USUAL * counts[own])]
    opens = [at in starts or own in leading for at, own in enumerate(keys)] if leading else []
    firsts = [at for at, own in enumerate(opens) if own and (sample.gaps[at] or not opens[at - 1])]
    if len(firsts) < len(lines) or opens[-1] or all(counts[own] < 2 for own in leading):
        return _Start(key, lines, lines, [])
    return _Start(key, lines, firsts, leading)


def _is_set_off(sample: Sample, starts: Sequence[int]) -> bool:
    """Whether all through the text these lines, and few others, follow a blank line; or else have no indent."""
    span = range(starts[0] + 1, starts[-1] + 1)
    if len(span) * len(starts) / (len(starts) - 1) < _COVERED * len(sample.texts):
        return False
    for marked in (sample.gaps, [bool(re.match(_FLUSH.pattern, text)) for text in sample.texts]):
        own = sum(marked[at] for at in starts[1:])
        if own >= NEARLY_ALL * (len(starts) - 1) and own >= _USUAL * sum(marked[at] for at in span):
            return 2 * own <= len(span)
    return False


def _first_line(sample: Sample, start: _Start, taken: set[str]) -> str:
    """The pattern of a block's first line. What follows a caption or a number stays whole."""
    key, rest = start.key, Part(Kind.REST, ".*", values=[""])
    if key.spelling:
        return caption_pattern(key, [sample.texts[at] for at in start.lines], taken)
    if _CONSTANT.fullmatch(key.pattern[:-1]):
        return key.pattern
    if key.pattern == NUMBER or key.pattern.endswith(r"\d+[.):]"):
        parts = [Part(Kind.TOKEN, r"[^\d]*\d+", after=r"[.):]\s*", values=["1"]), rest]
    else:
        parts = template_of([sample.texts[at].strip() for at in sampled(start.lines)])
    return r"\s*" * bool(sample.indent(start.lines[0])) + f"(?={key.pattern})" + pattern_of(parts, taken, anchored=0)
