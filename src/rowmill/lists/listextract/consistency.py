"""The field-to-field consistency score (section 4.4)."""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

from rowmill.corpus.counts import spelling
from rowmill.corpus.lookup import Corpus, cell_counts
from rowmill.lists.listextract.fields import Field, Line
from rowmill.lists.listextract.settings import Settings


class Traits(NamedTuple):
    kind: str | None
    columns: int  # How many of the corpus's columns hold the field.
    signature: Sequence[int]
    syntax: Sequence[float]
    delimiters: tuple[str, str]


def syntax_of(text: str) -> tuple[float, ...]:
    """Its length, and its shares of lower case, upper case, digits and punctuation."""
    lower, upper, digits, spaces = (
        sum(map(test, text)) for test in (str.islower, str.isupper, str.isdigit, str.isspace)
    )
    punctuation = len(text) - spaces - sum(map(str.isalnum, text))
    return (len(text), *(count / len(text) for count in (lower, upper, digits, punctuation)))


def syntax_consistency(one: Sequence[float], other: Sequence[float]) -> float:
    return sum(1.0 if a == b else a / b if a < b else b / a for a, b in zip(one, other, strict=True)) / len(one)


def corpus_consistency(one: Traits, other: Traits) -> float:
    """The mean of Pr(f1|f2) and Pr(f2|f1), with the shared columns estimated from their signatures."""
    if not one.columns or not other.columns:
        return 0.0
    jaccard = sum(a == b for a, b in zip(one.signature, other.signature, strict=True)) / len(one.signature)
    shared = min(jaccard / (1 + jaccard) * (one.columns + other.columns), one.columns, other.columns)
    return (shared / one.columns + shared / other.columns) / 2


class Consistency:
    def __init__(self, lines: Sequence[Line], corpus: Corpus, settings: Settings) -> None:
        self._lines, self._corpus, self._settings = lines, corpus, settings
        self._traits: dict[Field, Traits] = {}
        parts = ("type_consistency", "corpus_consistency", "syntax_consistency", "delimiter_consistency")
        self._total: float = sum(getattr(settings, part) for part in parts) or 1

    def prepare(self, fields: Sequence[Field]) -> None:
        """Look many fields up at once, which costs little more than one."""
        fields = [field for field in fields if field not in self._traits]
        texts = [self._lines[at].text[slice(*self._lines[at].span(start, stop))] for at, start, stop in fields]
        counts, signatures = cell_counts(self._corpus, [crc32(spelling(text)) for text in texts])
        for field, text, count, signature in zip(fields, texts, counts.tolist(), signatures.tolist(), strict=True):
            line = self._lines[field.line]
            delimiters = line.delimiter(field.start), line.delimiter(field.stop)
            self._traits[field] = Traits(
                line.kind(field.start, field.stop), count, signature, syntax_of(text), delimiters
            )

    def of_fields(self, first: Field, second: Field) -> float:
        """Equation 6."""
        one, other, weights = self._traits[first], self._traits[second], self._settings
        sides = (one.delimiters[0] == other.delimiters[0]) + (one.delimiters[1] == other.delimiters[1])
        return (
            weights.type_consistency * (one.kind == other.kind)
            + weights.corpus_consistency * corpus_consistency(one, other)
            + weights.syntax_consistency * syntax_consistency(one.syntax, other.syntax)
            + weights.delimiter_consistency * sides / 2
        ) / self._total

    def with_column(self, field: Field, summary: Sequence[Field]) -> float:
        """Equation 5, against the column's field summary."""
        return sum(self.of_fields(field, other) for other in summary) / len(summary) if summary else 0.0
