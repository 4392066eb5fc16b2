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
from rowmill.text.tokens import letters

_JOINING_WORDS = frozenset("of in per for by to de du del di da des der von van".split())
# These, and the words for a name or a number, add nothing to another word: "order" is the same as "order number".
_FILLERS = frozenset("the a s and la total amount value count".split())
_BRACKETED = re.compile(r"[(\[（].*")
_DIGITS = re.compile(r"\d+")
_MOST_WORDS, _LONGEST_WORD = 16, 30
_SAME_WORD = 0.86  # The cosine of two vectors. That of opposites, such as "sunrise" and "sunset", is up to 0.84.
_SHORTEST_STEM, _SHORTEST_ENDING, _LONGEST_ABBREVIATION = 3, 4, 4


class Relation(IntEnum):
    """Of a label to a name, from the worst."""

    OTHER = 0  # It is known to mean something else: "start date" for "date of birth".
    UNRELATED = 1
    WIDER = 2  # It leaves open which is meant: "date" for "date of birth".
    SAME = 3  # Or it is one kind of what was asked for: "home phone" for "phone".


@lru_cache(maxsize=1 << 15)
def relation(name: str, label: str) -> Relation:
    mine, theirs = _words(name), _words(label)
    my_numbers, their_numbers = (set(_DIGITS.findall(text)) for text in (name, label))
    if letters(name) == letters(label) or "".join(word[0] for word in plain_words(name)) == letters(label):
        return Relation.SAME
    if my_numbers - their_numbers and their_numbers - my_numbers:
        return Relation.OTHER
    if not theirs:  # A year or a mark says nothing against a name.
        return Relation.SAME
    if listed(name) is not None and listed(label) is not None:
        kin = kinship(name, label)
        return Relation.SAME if kin >= NARROWER_LABEL else Relation.WIDER if kin >= WIDER_LABEL else Relation.OTHER
    unmet = [word for word in _telling(mine) if not any(_says(word, other) for other in theirs)]
    head = _head(label)
    if head and (len(mine) == 1 or head not in mine) and kinship(name, head) >= NARROWER_LABEL:
        return Relation.SAME
    if listed(head) is not None and not _is_filler(head) and not any(_says(word, head) for word in mine):
        return Relation.OTHER  # "Author email" is no author.
    if not unmet:
        return Relation.SAME if mine or my_numbers & their_numbers else Relation.UNRELATED
    if all(any(_says(word, other) and _says(other, word) for word in mine) for other in _telling(theirs)):
        return Relation.WIDER
    return Relation.OTHER if len(unmet) < len(_telling(mine)) else Relation.UNRELATED


def is_said_by(name: str, texts: Sequence[str]) -> bool:
    """Whether the texts between them have each word of the name, as the title "Orders" and the header "Date" do."""
    theirs = [word for text in texts for word in _words(text)]
    return all(any(_says(word, other) for other in theirs) for word in _telling(_words(name)))


@lru_cache(maxsize=1 << 13)
def _words(text: str) -> list[str]:
    return [part for word in plain_words(text)[:_MOST_WORDS] for part in _parts(word[:_LONGEST_WORD])]


def _parts(word: str) -> list[str]:
    """A compound that ends in a word of the vocabulary is two words, as "Bestelldatum" is."""
    stem, ending = (2, 2) if word[0] >= UNSPACED_SCRIPTS else (_SHORTEST_STEM, _SHORTEST_ENDING)
    cuts = range(stem, len(word) - ending + 1) if listed(word) is None else ()
    return next(([word[:at], word[at:]] for at in cuts if listed(word[at:]) is not None), [word])


def _telling(words: list[str]) -> list[str]:
    """The words that tell one field from another. The "in" of "check in" does."""
    joining = _JOINING_WORDS.intersection(words[:-1])
    return [word for word in words if word not in joining and not _is_filler(word)] or words


def _is_filler(word: str) -> bool:
    return word in _FILLERS or entry_of(word) in (entry_of("name"), entry_of("number"))


def _head(label: str) -> str:
    """The word that says what kind of thing the label names: "date" in "order date" and in "date of order"."""
    words = _words(_BRACKETED.sub("", label))
    end = next((at for at, word in enumerate(words) if at and word in _JOINING_WORDS), len(words))
    return words[end - 1] if words else ""


@lru_cache(maxsize=1 << 16)
def _says(word: str, other: str) -> bool:
    """Whether a label's word says a name's: in the plural, cut short, or as another word for it."""
    short, long = sorted((word, other), key=len)
    if long in (short, f"{short}s"):
        return True
    if listed(word) is not None and listed(other) is not None:
        return kinship(word, other) >= NARROWER_LABEL
    rest = iter(long)
    is_clipped = len(short) >= _SHORTEST_STEM and long.startswith(short)
    is_abbreviated = len(short) <= _LONGEST_ABBREVIATION and short[0] == long[0] and all(mark in rest for mark in short)
    is_telling = short not in _JOINING_WORDS and not _is_filler(short)
    if is_telling and (is_clipped or (is_abbreviated and not set(short[1:]) & set("aeiou"))):
        return True
    return float(phrase_vector(word).dot(phrase_vector(other))) >= _SAME_WORD
