"""Labelled documents as arrays, and batches of them with the clues that users might give."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from rowmill.layouts.lines.roles.kinds import CLUES, Clue, LineRole
from rowmill.layouts.lines.roles.line_features import LineFeatures, features_of
from rowmill.layouts.lines.roles.line_traits import describe
from training.documents.blocks import LabelledLine

_TERMS = 6_000
_PAIRS_A_LINE = 3
_FARTHEST_PAIR = 60


@dataclass
class Encoded:
    features: LineFeatures
    terms: np.ndarray  # Numbers in a growing vocabulary, until `renumbered`.
    roles: np.ndarray
    slots: np.ndarray
    several: np.ndarray


def encode(lines: Sequence[LabelledLine], vocabulary: dict[str, int]) -> Encoded:
    described = [describe(line.line, line.gap) for line in lines]
    features = features_of(described)
    features.numbers = features.numbers.astype(np.float16)
    features.keys = features.keys.astype(np.int16)
    features.reads = {name: reads.astype(np.int16) for name, reads in features.reads.items()}
    features.groups = {name: groups.astype(np.int16) for name, groups in features.groups.items()}
    terms = np.array([[vocabulary.setdefault(term, len(vocabulary)) for term in line.terms] for line in described])
    return Encoded(features, terms, *np.array([(line.role, line.slot, line.several) for line in lines]).T)


def common_terms(documents: Sequence[Encoded], vocabulary: Mapping[str, int]) -> tuple[list[str], np.ndarray]:
    """The terms that most documents have, and each old number's place among them, from 1."""
    counts = Counter(term for document in documents for term in np.unique(document.terms).tolist())
    chosen, names = [term for term, _ in counts.most_common(_TERMS)], list(vocabulary)
    places = np.zeros(len(vocabulary), np.int64)
    places[chosen] = np.arange(1, len(chosen) + 1)
    return [names[term] for term in chosen], places


def clues_for(document: Encoded, rng: Random) -> np.ndarray:
    """Most often none; else two example rows that leave some fields out, or a few lines' roles."""
    roles, slots = document.roles, document.slots
    clues = np.zeros((len(roles), CLUES), np.float32)
    starts, chance = np.flatnonzero(roles == LineRole.START).tolist(), rng.random()
    if chance < 0.06:
        for at in rng.choices(range(len(roles)), k=rng.randint(1, 4)):
            clues[at, roles[at]] = roles[at] >= 0
    elif chance < 0.3 and starts:
        left_out = {slot for slot in np.unique(slots).tolist() if rng.random() < 0.25}
        for first in rng.choices(starts, k=rng.choice((1, 2, 2, 2))):
            stop = next((at for at in starts if at > first), len(roles))
            own = [at for at in range(first, stop) if roles[at] >= LineRole.START]
            above = {slots[at]: at for at in range(first) if roles[at] == LineRole.HEADING}
            shown = [at for at in sorted([*above.values(), *own]) if slots[at] not in left_out] or own
            clues[shown, Clue.SHOWN] = clues[shown[0], Clue.FIRST] = clues[shown[-1], Clue.LAST] = 1
            clues[shown, Clue.RUNS_ON] = roles[shown] == LineRole.WRAP
    return clues


def pairs_of(document: Encoded, generator: np.random.Generator) -> np.ndarray:
    """Pairs of lines near each other. One may be an aside that is in no slot, and so not in the other's."""
    slots, roles = document.slots, document.roles
    known = np.flatnonzero(((slots >= 0) & (roles != LineRole.WRAP)) | (roles == LineRole.ASIDE))
    if len(known) < 2:
        return np.zeros((0, 2), np.int64)
    firsts = np.repeat(np.arange(len(known)), _PAIRS_A_LINE)
    seconds = (firsts + generator.integers(1, min(len(known), _FARTHEST_PAIR), len(firsts))) % len(known)
    pairs = known[np.column_stack([firsts, seconds])]
    return pairs[slots[pairs].max(axis=1) >= 0]
