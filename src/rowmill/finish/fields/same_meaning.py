"""Whether a header or caption says what a user's name says.

Word vectors put "buyer" as near to "seller" as "customer" to "client", so here they count only where they nearly agree.
"""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

from rowmill.finish.naming.likeness import NARROWER_LABEL, WIDER_LABEL, kinship
from rowmill.finish.naming.vectors import UNSPACED_SCRIPTS, phrase_vector, plain_words
from rowmill.finish.naming.vocabulary import entry_of, listed
from rowmill.lazy import lazy_regex
from rowmill.text.kinds import kind_of
from rowmill.text.tokens import letters

_JOINING_WORDS = frozenset("of in per for by to de du del di da des der von van".split())
_ARTICLES = frozenset("the a s and la".split())
# A label may add one of these to a name and mean the same, as "Tax amount" does. A group's words stand for each other.
_FILLERS = ({"name"}, {"number", "id", "code"}, {"total", "amount", "value", "count"})
_NUMBER_OF = lazy_regex(r"\b(?:number|no|num)\W+of\b", re.I)
_VOWELS = lazy_regex(r"(?<=.)[aeiou]")
_BRACKETED = lazy_regex(r"[(\[（].*")
_DIGITS = lazy_regex(r"\d+")
_MOST_WORDS, _LONGEST_WORD = 24, 30
_LONG_NAME, _MOST_SHARED = 4, 0.8  # Words, and the share of the shorter text's.
_SAME_WORD = 0.86  # The cosine of two vectors. That of opposites, such as "sunrise" and "sunset", is up to 0.84.
_SHORTEST_STEM, _SHORTEST_ENDING, _LONGEST_ABBREVIATION, _SHORTEST_SKELETON = 3, 4, 4, 4


class Relation(IntEnum):
    """Of a label to a name, from the worst."""

    OTHER = 0  # It is known to mean something else: "start date" for "date of birth".
    UNRELATED = 1
    WIDER = 2  # It leaves open which is meant: "date" for "date of birth".
    SHORTER = 3  # It leaves out the kind of value, as "received" for "received date", or little of a long name.
    SAME = 4  # Or it is one kind of what was asked for: "home phone" for "phone".


@lru_cache(maxsize=1 << 15)
def relation(name: str, label: str) -> Relation:
    mine, theirs = _words(name), _words(label)
    my_numbers, their_numbers = ({own.lstrip("0") for own in _DIGITS.findall(text)} for text in (name, label))
    if letters(name) == letters(label) or "".join(word[0] for word in plain_words(name)) == letters(label) != "":
        return Relation.SAME
    if my_numbers - their_numbers and their_numbers - my_numbers:
        return Relation.OTHER
    if _is_copied(mine, theirs):
        return Relation.SAME
    if not theirs and not their_numbers and label in name:
        return Relation.WIDER
    if not theirs or not mine:  # A year says nothing against a name.
        return Relation.SAME if their_numbers and (not theirs or my_numbers) else Relation.UNRELATED
    if listed(name) is not None and listed(label) is not None and not (len(mine) == 1 and f"{mine[0]}s" in theirs):
        kin = kinship(name, label)
        return Relation.SAME if kin >= NARROWER_LABEL else Relation.WIDER if kin >= WIDER_LABEL else Relation.OTHER
    return _by_words(mine, theirs, _head(mine), _head(_words(_BRACKETED.sub("", label)) or theirs))


def _is_copied(mine: Sequence[str], theirs: Sequence[str]) -> bool:
    """A long name was read off the source, so it may hold more levels of the header than the label, or a slip."""
    shared = set(mine) & set(theirs)
    is_long = len(_telling(mine)) >= _LONG_NAME
    return is_long and len(shared) >= _MOST_SHARED * min(len(set(mine)), len(set(theirs))) > 0


def _by_words(mine: Sequence[str], theirs: Sequence[str], my_head: str, their_head: str) -> Relation:
    if their_head not in mine and kinship(" ".join(mine), their_head) >= NARROWER_LABEL:
        return Relation.SAME
    if len(groups := {_filler_group(my_head), _filler_group(their_head)}) > 1 and None not in groups:
        return Relation.OTHER
    is_of_another_kind = listed(their_head) is not None and not any(_says(word, their_head) for word in mine)
    is_unit = kind_of(f"1 {their_head}") == "measure" and their_head.endswith("s")
    is_quoted = len(mine) > 1 and set(mine) <= set(theirs)  # A note or a unit may have run into the header.
    if is_of_another_kind and _filler_group(their_head) is None and not (is_unit or is_quoted):
        return Relation.OTHER  # "Author email" is no author, but "Sun hours" are the sun's.
    entry = entry_of(" ".join(mine))
    needed = mine[:1] if entry and entry == entry_of(mine[0]) else _telling(mine)  # "Phone number" is only "phone".
    unmet = [word for word in needed if not any(_says(word, other) for other in theirs)]
    if not unmet:
        return Relation.SAME
    if all(any(_says(word, other) and _says(other, word) for word in mine) for other in _telling(theirs)):
        return Relation.SHORTER if unmet == [my_head] or len(_telling(theirs)) > 1 else Relation.WIDER
    return Relation.OTHER if len(unmet) < len(needed) else Relation.UNRELATED


def is_said_by(name: str, texts: Sequence[str]) -> bool:
    """Whether the texts between them have each word of the name, as the title "Orders" and the header "Date" do."""
    theirs = [word for text in texts for word in _words(text)]
    return all(any(_says(word, other) for other in theirs) for word in _telling(_words(name)))


@lru_cache(maxsize=1 << 13)
def _words(text: str) -> list[str]:
    words = plain_words(_NUMBER_OF.sub("count of", text))[:_MOST_WORDS]
    return [part for word in words for part in _parts(word[:_LONGEST_WORD])]


def _parts(word: str) -> list[str]:
    """A compound that ends in a word of the vocabulary is two words, as "Bestelldatum" is."""
    stem, ending = (2, 2) if word[0] >= UNSPACED_SCRIPTS else (_SHORTEST_STEM, _SHORTEST_ENDING)
    cuts = range(stem, len(word) - ending + 1) if listed(word) is None else ()
    return next(([word[:at], word[at:]] for at in cuts if listed(word[at:]) is not None), [word])


def _telling(words: Sequence[str]) -> Sequence[str]:
    """The words that tell one field from another. The "in" of "check in" does."""
    idle = (_JOINING_WORDS | _ARTICLES).intersection(words[:-1]) | {"s"}
    return [word for word in words if word not in idle] or words


def _head(words: Sequence[str]) -> str:
    """The word that says what kind of thing is named: "date" in "order date" and in "date of order"."""
    return words[next((at for at, word in enumerate(words) if at and word in _JOINING_WORDS), len(words)) - 1]


def _filler_group(word: str) -> int | None:
    entry = entry_of(word)
    return next((at for at, group in enumerate(_FILLERS) if entry in map(entry_of, group)), None)


@lru_cache(maxsize=1 << 16)
def _says(word: str, other: str) -> bool:
    """Whether a label's word says a name's: in the plural, cut short, in another spelling or as another word."""
    short, long = sorted((word, other), key=len)
    if long in (short, f"{short}s"):
        return True
    if (group := _filler_group(word)) is not None and (own := _filler_group(other)) is not None:
        return group == own
    if listed(word) is not None and listed(other) is not None:
        return kinship(word, other) >= NARROWER_LABEL
    is_short_for = short not in _JOINING_WORDS and listed(short) is None and _is_short_for(short, long)
    return is_short_for or float(phrase_vector(word).dot(phrase_vector(other))) >= _SAME_WORD


def _is_short_for(short: str, long: str) -> bool:
    """As "dep" is for "departure", "amt" for "amount" and "flavor" for "flavour"."""
    skeleton, rest = _VOWELS.sub("", short), iter(long)
    if len(short) <= _LONGEST_ABBREVIATION and short == skeleton and short[0] == long[0]:
        return all(mark in rest for mark in short)
    is_clipped = len(short) >= _SHORTEST_STEM and long.startswith(short)
    return is_clipped or (len(skeleton) >= _SHORTEST_SKELETON and skeleton == _VOWELS.sub("", long))
