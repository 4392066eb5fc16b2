"""The names that the model can give, how they relate, and which of them a user's word means."""

from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rowmill.finish.naming.vectors import phrase_vector, plain_words
from rowmill.fitted import Numbers


class NameVocabulary(NamedTuple):
    names: list[str]
    general: Numbers  # [name, other] is 1 where the other name is also true of it.
    by_word: dict[str, int]  # Each name and each other word for it.
    sense: dict[str, int]  # For each of those words, 0 if it means the name itself, or else which kind of it.


def spelled(name: str) -> str:
    """A name's words and figures, however they were joined."""
    return " ".join([*plain_words(name), *filter(str.isdecimal, name.replace("_", " ").split())])


def _entries(file: str) -> list[list[str]]:
    lines = Path(__file__).with_name(file).read_text(encoding="utf-8").splitlines()
    return [line.split(": ") for line in lines if not line.startswith("#")]


@cache
def vocabulary() -> NameVocabulary:
    entries = [(*head.partition(" < ")[::2], words) for head, words in _entries("names.txt")]
    names = [name for name, _, _ in entries]
    place = {name: at for at, name in enumerate(names)}
    general = np.zeros((len(names), len(names)), np.float32)
    for at, (_, wider, _) in enumerate(entries):
        general[at, [place[name] for name in wider.split(", ") if name]] = 1
    senses = {
        word: (at, sense)
        for at, (_, _, words) in enumerate(entries)
        for sense, group in enumerate(words.split("; "))
        for word in group.split(", ")
        if word not in place
    }
    senses |= {name: (at, 0) for name, at in place.items()}
    translated = {word: senses[own] for own, words in _entries("translations.txt") for word in words.split(", ")}
    entry = translated | senses
    by_word = {word: at for word, (at, _) in entry.items()}
    return NameVocabulary(names, general, by_word, {word: sense for word, (_, sense) in entry.items()})


@lru_cache(maxsize=1 << 14)
def entry_of(name: str) -> tuple[int, int] | None:
    """The place of the name that this is a word for, in the singular or the plural, and the word's sense."""
    _, _, by_word, sense = vocabulary()
    words = spelled(name)
    forms = (words, words.removesuffix("s"), f"{words}s") if len(words) > 3 else (words,)
    return next(((by_word[form], sense[form]) for form in forms if form in by_word), None)


def listed(name: str) -> int | None:
    """The place of the name that this is a word for."""
    return entry[0] if (entry := entry_of(name)) else None


@cache
def _word_vectors() -> tuple[Numbers, list[int]]:
    by_word = vocabulary().by_word
    return np.stack([phrase_vector(word) for word in by_word]), list(by_word.values())


@lru_cache(maxsize=1 << 12)
def nearness(name: str) -> Numbers:
    """For each name of the vocabulary, from 0 to 1, how nearly a name in any words means it."""
    vectors, places = _word_vectors()
    near = np.zeros(len(vocabulary().names), np.float32)
    np.maximum.at(near, places, vectors @ phrase_vector(name))
    near = np.minimum(near, 0.95)
    if (exact := listed(name)) is not None:
        near[exact] = 1
    elif len(words := plain_words(name)) > 1:
        # "lecture date" is a date, and "date of issue" too.
        head = words[words.index("of") - 1] if "of" in words[1:] else words[-1]
        if (kind := listed(head)) is not None:
            near[kind] = max(near[kind], 0.9)
    return near
