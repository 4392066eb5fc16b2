"""How nearly a header, caption or class says what a user's name says."""

from functools import lru_cache
from typing import NamedTuple

from rowmill.finish.naming.vectors import phrase_vector, plain_words
from rowmill.finish.naming.vocabulary import entry_of, vocabulary
from rowmill.lazy import lazy_regex
from rowmill.text.tokens import letters

NARROWER_LABEL = 0.7  # The least kinship of a name with a label for one kind of it, such as "date" with "born".
WIDER_LABEL = 0.5  # And the least the other way round.
OTHER_KIND = 0.25  # The kinship of two kinds of one thing, such as wins and losses.

_DIGITS = lazy_regex(r"\d+")
_MOST_WORDS = 8
_STEM = 5  # "director" and "directed", "developer" and "developed".


class Likeness(NamedTuple):
    same: float  # 1 for the same letters, and a little less for a plural.
    whole: float  # Of their vectors.
    recall: float  # How well each of the name's words is met.
    precision: float  # How well each of the label's words is met.
    kin: float  # 1 where the vocabulary has them as one name, and less where one is the more general.

    @property
    def overall(self) -> float:
        return max(self.same, 0.9 * self.kin, 0.9 * self.whole, 0.6 * self.recall + 0.3 * self.precision)


UNLIKE = Likeness(0, 0, 0, 0, 0)


@lru_cache(maxsize=1 << 15)
def likeness(name: str, label: str) -> Likeness:
    (mine, words), (theirs, others) = _forms(name), _forms(label)
    same = 1.0 if mine == theirs else 0.95 if mine.rstrip("s") == theirs.rstrip("s") else 0.0
    if not words or not others:
        return Likeness(same * bool(mine), 0, 0, 0, 0)
    pairs = [[_word_likeness(one, other) for other in others] for one in words]
    recall, precision = sum(map(max, pairs)) / len(words), sum(map(max, zip(*pairs, strict=True))) / len(others)
    found = same, float(phrase_vector(name).dot(phrase_vector(label))), recall, precision, kinship(name, label)
    # The words are all that the vectors see, and "ISBN-10" is not "ISBN-13".
    numbers = _DIGITS.findall(mine), _DIGITS.findall(theirs)
    return (
        Likeness(*(figure / 2 for figure in found)) if all(numbers) and numbers[0] != numbers[1] else Likeness(*found)
    )


@lru_cache(maxsize=1 << 13)
def _forms(text: str) -> tuple[str, list[str]]:
    return letters(text), plain_words(text)[:_MOST_WORDS]


@lru_cache(maxsize=1 << 16)
def _word_likeness(one: str, other: str) -> float:
    return max(float(phrase_vector(one).dot(phrase_vector(other))), _spelled_alike(one, other))


def _spelled_alike(one: str, other: str) -> float:
    short, long = sorted((one, other), key=len)
    if long in (short, f"{short}s"):
        return 1.0
    if len(short) >= _STEM and short[:_STEM] == long[:_STEM]:
        return 0.85
    if (len(short) > 2 and long.startswith(short)) or (len(short) > 3 and long.endswith(short)):
        return 0.7
    return 0.85 if entry_of(one) and entry_of(one) == entry_of(other) else 0.0


def kinship(name: str, label: str) -> float:
    """How the vocabulary relates the two: 1 for one meaning, less where one is the more general, 0 for not at all."""
    one, other = entry_of(name), entry_of(label)
    if one is None or other is None:
        return 0.0
    (mine, my_sense), (theirs, their_sense) = one, other
    if mine == theirs:
        return 1.0 if my_sense == their_sense else 0.8 if not my_sense else 0.6 if not their_sense else OTHER_KIND
    general = vocabulary().general
    if general[theirs, mine] and not my_sense:
        return NARROWER_LABEL
    if general[mine, theirs] and not their_sense:
        return WIDER_LABEL
    return OTHER_KIND * ({vocabulary().names[at] for at in (mine, theirs)} == {"phone", "fax"})
