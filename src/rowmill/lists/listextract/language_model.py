"""The language model score's two parts (Equations 2 and 3)."""

from collections.abc import Sequence
from itertools import chain

from rowmill.corpus.counts import ngram_keys
from rowmill.corpus.lookup import Corpus, ngram_counts

# Equation 3 divides by probabilities, and a small corpus has never seen most pairs.
LEAST_PROBABILITY = 0.02
_UNSEEN_CONTEXTS = 2
# The corpus's n-grams ignore punctuation, so this stands in: a mere space makes any next word likelier.
AFTER_SPACE = 0.05


class LineModel:
    """The probability of each word of a line after one word, and after two."""

    def __init__(self, after_one: Sequence[float], after_two: Sequence[float]) -> None:
        self.after_one = [0.0, *after_one, 0.0]
        self.after_two = [0.0, 0.0, *after_two]

    @classmethod
    def of(cls, words: list[bytes], spaced: Sequence[bool], corpus: Corpus) -> "LineModel":
        """`spaced` tells, for each word but the first, whether only a space stands before it."""
        keys = ngram_keys(words)
        counts = ngram_counts(corpus, list(chain(*keys)))
        ones, twos, threes = (
            counts[: len(words)],
            counts[len(words) :][: len(keys[1])],
            counts[len(words) + len(keys[1]) :],
        )
        after_one = (twos / (ones[:-1] + _UNSEEN_CONTEXTS) + AFTER_SPACE).clip(max=1) * spaced
        after_two = (threes / (twos[:-1] + _UNSEEN_CONTEXTS) + AFTER_SPACE).clip(max=1) * spaced[1:]
        return cls(after_one.tolist(), after_two.tolist())

    def is_phrase(self, start: int, stop: int) -> bool:
        """Whether the words can follow one another at all. The model has no score for those that cannot."""
        return all(self.after_one[start + 1 : stop])

    def cohesiveness(self, start: int, stop: int) -> float:
        """Internal cohesiveness: the mean probability of each word after those before it in the field."""
        if stop - start < 2:
            return 0.0
        return (self.after_one[start + 1] + sum(self.after_two[start + 2 : stop])) / (stop - start - 1)

    def incohesiveness(self, start: int, stop: int) -> float:
        """External in-cohesiveness: how unlikely the field's edge words are beside their neighbours."""
        return 2 / (max(self.after_one[start], LEAST_PROBABILITY) + max(self.after_one[stop], LEAST_PROBABILITY))
