"""How like some known values a list is (the survey's section 3)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import exp, log, sqrt

from rowmill.text.shapes import shape_of
from rowmill.text.tokens import fold, letters, words

_MOST_COMPARED = 300
_FEW = 5


def _grams(text: str) -> set[str]:
    padded = f"  {fold(text[:200])} "
    return {padded[at : at + 3] for at in range(len(padded) - 2)} | set(words(padded))


def _look(text: str) -> tuple[str, int, bool]:
    parts = text.split()
    return (
        shape_of(text),
        round(1.5 * log(len(parts) + 0.5)),
        2 * sum(part[0].isupper() for part in parts) > len(parts),
    )


class Seeds:
    def __init__(self, values: Iterable[object]) -> None:
        texts = list(dict.fromkeys(text for value in values if value is not None and letters(text := str(value))))
        self._keys = set(map(letters, texts))
        self._words = [set(words(fold(text))) for text in texts[:_MOST_COMPARED]]
        self._looks = Counter(map(_look, texts))
        self._grams = Counter(gram for text in texts for gram in _grams(text))
        self._length = sum(log(len(text)) for text in texts) / max(1, len(texts))

    def __bool__(self) -> bool:
        return bool(self._keys)

    def likeness(self, items: Sequence[str]) -> float:
        """Seeds that are in the list count most; then those nearly in it; then how alike the two look."""
        present = len(
            self._keys.intersection(letters(item) for item in items if len(item) < 5_000 or len(self._keys) < _FEW)
        )
        sample = items[:: 1 + len(items) // _MOST_COMPARED]
        found = present / min(len(self._keys), len(items))
        if len(self._keys) < _FEW and present < len(self._keys):
            theirs = [set(words(fold(item))) for item in sample]
            found = (
                0.9
                * sum(max(len(own & other) / len(own | other) for other in theirs) ** 2 for own in self._words)
                / len(self._words)
            )
        sample = sample[:: 1 + len(sample) // 40]
        looks = Counter(map(_look, sample))
        alike = sum(
            sqrt(count / len(sample) * self._looks[look] / self._looks.total()) for look, count in looks.items()
        )
        length = sum(exp(-abs(log(len(item)) - self._length)) for item in sample) / len(sample)
        grams = [_grams(item) for item in dict.fromkeys(sample)]
        shared = sum(sum(gram in self._grams for gram in own) / len(own) for own in grams) / len(grams)
        variety = len(grams) / len(sample) * len(items) / (len(items) + 3)
        return (2 * found + (0.2 * alike + 0.2 * length + 0.6 * shared) * variety) / 3
