"""What the naming model sees of a field: its words' vectors, and marks of its shapes, sizes and markup."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rowmill.finish.draft import Draft, DraftField
from rowmill.finish.naming.plain_names import plain_name
from rowmill.finish.naming.vectors import key_of, mean_vector, plain_words, unit
from rowmill.finish.naming.vocabulary import listed, vocabulary
from rowmill.fitted import Numbers
from rowmill.lazy import lazy_regex
from rowmill.text.kinds import kind_of

SLOTS = 1 << 14  # Marks are hashed to these.
VECTORS = 6
SURROUNDINGS = 20

_CELLS_SEEN = 12
_CHARACTERS_SEEN = 100
_HINTS_SEEN = 10
_CLASS_NAMES_SEEN = 3
_NUMBER = lazy_regex(r"\d+(?:[., ]\d{3}(?!\d))*")
_RUN = lazy_regex(r"([Aa字])\1+|(9999)9+")
_WORD_RUN = lazy_regex(r"(Aa?|a|字)(?: \1)+")


class Evidence(NamedTuple):
    vectors: Numbers  # Of all words, first words, last words, recurring words, the caption and the markup.
    slots: list[int]
    weights: list[float]
    shape: str  # The commonest, by which two fields of one kind are known.
    sizes: dict[int, float]  # The first number in each cell that was seen, by its row.
    recurring: Sequence[str] = ()  # The words that most cells have, such as a counted noun.
    families: frozenset[str] = frozenset()  # The marks' first words. Hashed, a mark of a new family would pass unseen.
    plain_name: str = ""


class _CharacterClasses(dict[int, str]):
    def __missing__(self, code: int) -> str:
        mark = chr(code)
        kind = "9" if mark.isdecimal() else "A" if mark.isupper() else "a" if mark.islower() else None
        return self.setdefault(code, kind or ("字" if mark.isalpha() else " " if mark.isspace() else mark))


_CLASSES = _CharacterClasses()


def rows_seen(field: DraftField) -> list[int]:
    """Some of the rows in which the field has a cell, evenly spread."""
    rows = [at for at, text in enumerate(field.values) if text]
    return rows if len(rows) <= _CELLS_SEEN else [rows[n * len(rows) // _CELLS_SEEN] for n in range(_CELLS_SEEN)]


def evidence_of(field: DraftField) -> Evidence:
    whole = {at: cell.text for at in rows_seen(field) if (cell := field.cells[at])}
    texts = [text[:_CHARACTERS_SEEN] for text in whole.values()]
    words = [plain_words(text) for text in texts]
    counts = Counter(word for own in words for word in dict.fromkeys(own))
    recurring = [word for word, count in counts.items() if count > max(1, len(texts) / 2)]
    caption = plain_words(field.header or field.caption or "")
    hints = [word for hint in field.hints[:_HINTS_SEEN] if hint[:1] in ".@" for word in plain_words(hint)]
    groups = (
        [word for own in words for word in own[:8]],
        [own[0] for own in words if own],
        [own[-1] for own in words if own],
        recurring[:8],
        caption[:8],
        list(dict.fromkeys(hints)),
    )
    marks: Counter[str] = Counter()
    shapes = Counter(_mark_cell(marks, text, own) for text, own in zip(whole.values(), words, strict=True))
    weights = {mark: count / len(texts) for mark, count in marks.items()}
    sizes = {at: float(re.sub(r"\D", "", n[0])) for at, text in whole.items() if (n := _NUMBER.search(text[:30]))}
    plain = plain_name(texts, field.role)
    own_marks = [f"role {field.role}", f"plain {plain}", *_spread(field, texts, list(sizes.values()))]
    own_marks += [f"caption {word}" for word in caption[:4]] + [f"recurs {word}" for word in recurring[:4]]
    own_marks += [f"called {name}" for name in _names_in([" ".join(caption), *recurring[:4]])]
    weights |= dict.fromkeys(own_marks, 1.0)
    classes = _names_in([hint for hint in field.hints if hint[:1] in ".@"])
    weights |= {f"class {name}": 1 / (1 + at) for at, name in enumerate(classes[:_CLASS_NAMES_SEEN])}
    for at, hint in reversed(list(enumerate(field.hints[:_HINTS_SEEN]))):
        parts = [f"hint {word}" for word in plain_words(hint)[-3:]] if hint[:1] in ".@" else [f"tag {hint}"]
        weights |= dict.fromkeys(parts, 1 / (1 + at / 4))
    vectors = np.stack([mean_vector(group) for group in groups])
    vectors[3:] = unit(vectors[3:])
    shape = shapes.most_common(1)[0][0] if shapes else ""
    slots, families = [key_of(mark) % SLOTS for mark in weights], frozenset(mark.partition(" ")[0] for mark in weights)
    return Evidence(vectors.ravel(), slots, list(weights.values()), shape, sizes, recurring[:3], families, plain)


def _names_in(phrases: Sequence[str]) -> list[str]:
    """The vocabulary's names that the phrases' words are for, each phrase's last first: "item-prize" is a prize."""
    runs = [
        " ".join(words[max(0, end - length) : end])
        for words in map(plain_words, phrases)
        for end in range(len(words), 0, -1)
        for length in (2, 1)
    ]
    places = (listed(run) for run in runs if len(run) > 2)
    return list(dict.fromkeys(vocabulary().names[at] for at in places if at is not None))


def _mark_cell(marks: Counter[str], text: str, words: list[str]) -> str:
    """Count one cell's marks, and give its coarse shape."""
    fine = _RUN.sub(lambda run: run[1] or run[2], text[:_CHARACTERS_SEEN].translate(_CLASSES))
    coarse = _WORD_RUN.sub(r"\1+", re.sub(r"9+", "9", fine))
    own = [
        f"length {round(2 * math.log2(len(text) + 1))}",
        f"starts {fine[:3]}",
        f"ends {text[-1:].translate(_CLASSES)}",
        f"opens {coarse[:6]}",
        f"closes {coarse[-4:]}",
    ]
    own += [f"has {mark}" for mark in sorted(set(coarse))]
    if len(fine) <= 20:
        own += [f"fine {fine}", f"coarse {coarse}"]
    if len(text) <= 4:
        own.append(f"is {text}")
    if "9" in coarse or "." in coarse:
        own.append(f"kind {kind_of(text) if len(text) < _CHARACTERS_SEEN else None}")
    if words:
        own += [f"words {min(len(words), 8)}", f"ending {words[-1][-3:]}"]
    if not text[:1].isalpha():
        own.append(f"first {text[:3]}")
    if number := _NUMBER.search(text[:30]):
        size = int(re.sub(r"\D", "", number[0]))
        own.append(f"year {size // 25}" if 1500 <= size < 2050 else f"size {round(3 * math.log10(size + 1))}")
    marks.update(own)
    return re.sub(r"9(?:[., ]9)+", "9", coarse)[:6]


def _spread(field: DraftField, texts: list[str], sizes: list[float]) -> list[str]:
    """How full the field is, how varied, and whether its numbers rise."""
    if len(field.cells) < 2:
        return ["alone"]
    marks = [f"filled {round(3 * len(field.texts) / len(field.cells))}"]
    if len(texts) > 2:
        marks.append(f"distinct {round(4 * (len(set(texts)) - 1) / (len(texts) - 1))}")
    if len(sizes) > 2:
        steps = [after - before for before, after in pairwise(sizes)]
        marks.append(f"rises {min(steps) >= 0} {max(steps) <= 0} {min(steps) > 0} {sizes[0] <= 1}")
    return marks


def surroundings(own: Evidence, before: Sequence[Evidence], after: Sequence[Evidence]) -> list[float]:
    """Where a field stands, and how it compares with others of its shape: an old price is the higher one."""
    alike = [[other for other in side if other.shape == own.shape] for side in (before[::-1], after)]
    figures = [float(min(len(side), 3) == count) for side in (before, after) for count in range(4)]
    for side, same in zip((before[::-1], after), alike, strict=True):
        pairs = [(size, same[0].sizes[at]) for at, size in own.sizes.items() if same and at in same[0].sizes]
        figures += [
            float(bool(same)),
            min(len(same), 4) / 4,
            float(bool(same) and same[0] is side[0]),
            sum(mine > theirs for mine, theirs in pairs) / max(len(pairs), 1),
            sum(mine < theirs for mine, theirs in pairs) / max(len(pairs), 1),
            min(len(side), 12) / 12,
        ]
    return figures


def context_vector(draft: Draft) -> Numbers:
    """What the title and the nearest headings are about."""
    texts = [draft.title or "", *draft.context[:3]]
    return unit(mean_vector(word for text in texts for word in plain_words(text[:_CHARACTERS_SEEN])[:10]))
