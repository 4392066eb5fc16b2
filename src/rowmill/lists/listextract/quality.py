"""The field quality score of every candidate in a list (section 3.1)."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from rowmill.corpus.counts import spelling
from rowmill.corpus.lookup import Corpus, cell_counts
from rowmill.lists.listextract.fields import Field, Line
from rowmill.lists.listextract.language_model import LineModel
from rowmill.lists.listextract.settings import Settings


def field_qualities(lines: Sequence[Line], corpus: Corpus, settings: Settings) -> list[dict[Field, float]]:
    """Equation 1, for each line's candidates. Each part is scaled by length, then by its best in the list."""
    fields: list[Field] = []
    keys: list[int] = []
    parts: list[tuple[bool, float, float]] = []
    for number, line in enumerate(lines):
        words = [spelling(line.text[start:end]) for start, end in line.words]
        model = LineModel.of(words, [line.is_spaced(at) for at in range(1, len(words))], corpus)
        for start in range(len(words)):
            key = 0
            for stop in range(start + 1, len(words) + 1):
                keys.append(key := crc32(words[stop - 1], key))
                fields.append(Field(number, start, stop))
                typed = line.kind(start, stop) is not None
                phrase = model.is_phrase(start, stop)
                parts.append(
                    (typed, phrase * model.cohesiveness(start, stop), phrase * model.incohesiveness(start, stop))
                )
    supported = cell_counts(corpus, keys)[0] >= [
        settings.min_word_support if stop - start == 1 else settings.min_corpus_support for _, start, stop in fields
    ]
    scores = np.column_stack([np.array(parts), supported]) * [[stop - start] for _, start, stop in fields]
    scores /= np.maximum(scores.max(axis=0), 1e-12)
    language = settings.language_model
    weights = np.array(
        [
            settings.type_support,
            language * settings.cohesiveness,
            language * (1 - settings.cohesiveness),
            settings.corpus_support,
        ]
    )
    qualities: list[dict[Field, float]] = [{} for _ in lines]
    for field, quality in zip(fields, (scores @ weights / (weights.sum() or 1)).tolist(), strict=True):
        qualities[field.line][field] = quality
    return qualities
