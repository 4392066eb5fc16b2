"""Measures how like some known values a list is (the survey's section 3)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import exp, log, sqrt
from statistics import fmean

from rowmill.text.shapes import shape_of
from rowmill.text.tokens import fold, letters, words

_SEARCHED = 300  # Items in which a seed is looked for word by word.
_COMPARED = 40  # Items whose look is compared with the seeds'. More would not change a rank.
_FEW_SEEDS = 5  # So few are typed by hand, and may be spelt otherwise than on the page.
_TEXT_READ = 240
_NEAR_MATCH_WEIGHT = 0.9
_SHORT_LIST = 3  # A list of so many items counts half.
_TRIGRAM_WEIGHT = 3


def _grams(text: str) -> set[str]:
    padded = f"  {fold(text[:_TEXT_READ])} "
    return set(map("".join, zip(padded, padded[1:], padded[2:], strict=False))) | set(words(padded))


def _look(text: str) -> tuple[str, int, bool]:
    parts = text.split()
    return shape_of(text), len(parts).bit_length(), 2 * sum(part[0].isupper() for part in parts) > len(parts)


class Seeds:
    """Values of a wanted kind, which may or may not be on the page."""

    def __init__(self, values: Iterable[object]) -> None:
        texts = list(dict.fromkeys(text for value in values if value is not None and letters(text := str(value))))
        self._keys = set(map(letters, texts))
        self._words = [set(words(fold(text))) for text in texts[:_SEARCHED]]
        self._looks = Counter(map(_look, texts))
        self._grams = Counter(gram for text in texts for gram in _grams(text))
        self._length = sum(log(len(text)) for text in texts) / max(1, len(texts))

    def __bool__(self) -> bool:
        return bool(self._keys)

    def likeness(self, items: Sequence[str]) -> float:
        """Score a list against the seeds. Holding them, or nearly, counts twice as much as looking like them."""
        found = self._found(items)
        return fmean([found, found, self._resemblance(items)])

    def _found(self, items: Sequence[str]) -> float:
        present = len(self._keys.intersection(map(letters, items)))
        if len(self._keys) >= _FEW_SEEDS or present == len(self._keys):
            return present / min(len(self._keys), len(items))
        theirs = [set(words(fold(item))) for item in items[:: 1 + len(items) // _SEARCHED]]
        nearest = (max(len(own & other) / len(own | other) for other in theirs) for own in self._words)
        return _NEAR_MATCH_WEIGHT * fmean(overlap**2 for overlap in nearest)

    def _resemblance(self, items: Sequence[str]) -> float:
        sample = items[:: 1 + len(items) // _COMPARED]
        looks = Counter(map(_look, sample))
        alike = sum(sqrt(n / len(sample) * self._looks[look] / self._looks.total()) for look, n in looks.items())
        length = fmean(exp(-abs(log(len(item)) - self._length)) for item in sample)
        grams = [_grams(item) for item in dict.fromkeys(sample)]
        shared = fmean(sum(gram in self._grams for gram in own) / len(own) for own in grams)
        variety = len(grams) / len(sample) * len(items) / (len(items) + _SHORT_LIST)
        return fmean([alike, length, *[shared] * _TRIGRAM_WEIGHT]) * variety
