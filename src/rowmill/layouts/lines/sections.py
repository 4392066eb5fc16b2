"""Sections that are a record each: a term over its paragraphs, or a question over its choices."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from string import ascii_uppercase

from rowmill.layouts.lines.entries import Entry
from rowmill.layouts.lines.roles.kinds import LineRole
from rowmill.layouts.lines.roles.network import Judgement
from rowmill.lazy import lazy_regex
from rowmill.sources.lines import SourceLine
from rowmill.text.captions import caption_of

_FEWEST_QUESTIONS, _FEWEST_TERMS = 4, 10
_CHOICES = range(3, 7)
_MOST_PARAGRAPHS = 4
_USUAL = 0.7
_TICK = lazy_regex(r"\[[xX]\] ")
_SENTENCE = lazy_regex(r".{50}|.*[.!?。]$")


def section_roles(lines: Sequence[SourceLine]) -> dict[int, LineRole]:
    """The roles of the lines, if most sections of the commonest rank are such records."""
    rank = max(Counter(line.heading for line in lines if line.heading).most_common(1), default=(0, 0))[0]
    edges = [at for at, line in enumerate(lines) if 0 < line.heading <= rank]
    bodies = {at: range(at + 1, stop) for at, stop in pairwise([*edges, len(lines)]) if lines[at].heading == rank}
    choices = {at: [own for own in body if lines[own].item] for at, body in bodies.items()}
    asked = sum(
        len(own) in _CHOICES and ("?" in lines[at].text or sum(bool(_TICK.match(lines[n].text)) for n in own) == 1)
        for at, own in choices.items()
    )
    higher = [
        at for at in edges if at not in bodies and (at or sum(line.heading == lines[0].heading for line in lines) > 1)
    ]
    roles = dict.fromkeys(range(len(lines)), LineRole.ASIDE) | dict.fromkeys(higher, LineRole.HEADING)
    if asked >= max(_FEWEST_QUESTIONS, _USUAL * len(bodies)):
        for at, own in choices.items():
            roles |= {at: LineRole.START} | dict.fromkeys(own, LineRole.FIELD) if own else {}
        return roles
    if not _are_definitions([[lines[at] for at in body] for body in bodies.values()]):
        return {}
    for at, body in bodies.items():
        roles |= {at: LineRole.START} | {own: LineRole.WRAP if own > at + 1 else LineRole.FIELD for own in body}
    return roles


def _are_definitions(bodies: Sequence[Sequence[SourceLine]]) -> bool:
    """Whether they are a few paragraphs of running text, and seldom have a list, a table or a caption."""
    plain = sum(
        all(_SENTENCE.match(line.text) for line in (body[0], body[-1]))
        and len(body) <= _MOST_PARAGRAPHS
        and not any(line.item or line.cells or line.heading or caption_of(line.text) for line in body)
        for body in bodies
        if body
    )
    listed = sum(bool(line.item or line.cells) for body in bodies for line in body)
    return plain >= max(_FEWEST_TERMS, len(bodies) / 2, listed / 2)


def with_keys(entry: Entry, judgement: Judgement) -> Entry:
    """A section with a key for its text, or a letter for each choice. One that is ticked is the answer as well."""
    title, *others = entry.parts
    choices = [part for part in others if judgement.roles[part.at, LineRole.FIELD] == 1]
    if not title.lines[0].heading or all(caption_of(part.text) for part in choices):
        return entry
    if len(choices) == 1:
        return replace(entry, parts=[title, replace(choices[0], key="description")])
    bare = [
        replace(part, excerpt=part.excerpt.part(tick.end())) if (tick := _TICK.match(part.text)) else part
        for part in choices
    ]
    ticked = [replace(own, key="answer") for own, part in zip(bare, choices, strict=True) if own is not part]
    lettered = [replace(part, key=letter) for part, letter in zip(bare, ascii_uppercase, strict=False)]
    return replace(entry, parts=[title, *lettered, *ticked])
