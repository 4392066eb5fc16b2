"""The network: layer by layer, each line hears from its neighbours, its twins and the lines of its kind."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from rowmill.documents.roles.beat import Indexes
from rowmill.documents.roles.describing import Description, describe
from rowmill.documents.roles.features import LineFeatures, features_of
from rowmill.documents.roles.kinds import CLUES, LineRole
from rowmill.fitted import Numbers, softmax
from rowmill.sources.lines import SourceLine

WEIGHTS = Path(__file__).with_name("weights.npz")
LAYERS = (
    ("-1", "+1", "-2", "+2", "all"),
    ("-1", "+1", "twin before", "twin after", "layout"),
    ("-1", "+1", "opening", "shape", "paragraph", "since"),
    ("-1", "+1", "-3", "+3", "-6 chunk", "+6 chunk"),
    ("twin before", "twin after", "follower", "-30 chunk", "+30 chunk", "all"),
    ("-1", "+1", "since", "until", "bar"),
    ("-1", "+1", "-2", "+2", "-5", "+5"),
    ("-1", "+1", "opening", "layout", "shape", "until"),
    ("-1", "+1", "twin before", "twin after", "-2"),
)
PLACE_SIZE = 16

# A long document is read in windows, so that time and memory grow with its length and no faster.
_WINDOW = 1_500
_OVERLAP = 100
_FAINT_BEAT = 0.6  # Lines in a random order reach about half of this.


@dataclass
class Judgement:
    """What the network makes of each line."""

    roles: Numbers  # The chance of each `LineRole`.
    several: Numbers  # The chance that its text, with the lines that go on from it, holds several cells.
    places: Numbers  # With `keys`: two lines hold the same field at the log-odds of their vectors' product,
    keys: Indexes  # plus `key_weights` for the keys that they share, plus `base`.
    key_weights: Numbers
    base: float
    beats: Indexes  # The lines of the kind that seems to come once in each record.
    by_template: bool = False  # Whether the records were found from those, because the network was in doubt.


def judge(lines: Sequence[SourceLine], gaps: Sequence[int], clues: Mapping[int, Collection[int]]) -> Judgement:
    """`lines` are not blank, and `gaps` count the blank ones above each. `clues` are roles and `Clue`s, by line."""
    weights, terms = _shipped()
    known = np.zeros((len(lines), CLUES), np.float32)
    for at, given in clues.items():
        known[at, list(given)] = 1
    outputs, keys, beats = [], [], []
    for first in range(0, len(lines), _WINDOW):
        start, stop = max(0, first - _OVERLAP), first + _WINDOW + _OVERLAP
        described = list(map(describe, lines[start:stop], gaps[start:stop]))
        features = features_of(described)
        if features.beat.strength > _FAINT_BEAT:
            beats += [at for at in (features.beat.lines + start).tolist() if first <= at < first + _WINDOW]
        found = _forward(weights, features, term_numbers(described, terms), known[start:stop])
        own = slice(first - start, first - start + _WINDOW)
        outputs.append(found[own])
        keys.append(np.array([list(map(hash, line.keys)) for line in described[own]]))
    logits, several, places = np.split(np.concatenate(outputs), [len(LineRole), len(LineRole) + 1], axis=1)
    return Judgement(
        softmax(logits),
        1 / (1 + np.exp(-several[:, 0])),
        places,
        np.concatenate(keys),
        weights["pair.weight"][0],
        float(weights["pair.bias"][0]),
        np.array(beats, np.intp),
    )


def term_numbers(lines: Sequence[Description], terms: Mapping[str, int]) -> Indexes:
    """0 stands for a term that is not known."""
    return np.array([[terms.get(term, 0) for term in line.terms] for line in lines], np.intp)


@cache
def _shipped() -> tuple[dict[str, Numbers], dict[str, int]]:
    with np.load(WEIGHTS) as stored:
        terms = stored["terms"].tobytes().decode().split("\n")
        weights = {name: stored[name].astype(np.float32) for name in stored.files if name != "terms"}
    return weights, {term: number for number, term in enumerate(terms, 1)}


def _forward(weights: Mapping[str, Numbers], features: LineFeatures, terms: Indexes, clues: Numbers) -> Numbers:
    def linear(name: str, *inputs: np.ndarray) -> Numbers:
        return np.asarray(np.hstack(inputs) @ weights[f"{name}.weight"].T + weights[f"{name}.bias"])

    states = linear("entry", features.numbers, clues, weights["terms.weight"][terms].sum(axis=1))
    for number, relations in enumerate(LAYERS):
        own = _normalised(states)
        heard = [_heard(own, features.reads[name], features.groups.get(name)) for name in relations]
        states += linear(f"say.{number}", np.maximum(linear(f"hear.{number}", own, *heard), 0))
    return linear("exit", _normalised(states))


def _normalised(states: Numbers) -> Numbers:
    return np.asarray(states / np.sqrt(np.square(states).mean(axis=1, keepdims=True) + 1e-5))


def _heard(states: Numbers, reads: Indexes, groups: Indexes | None) -> Numbers:
    if groups is not None:
        sizes = np.bincount(groups)
        sums = np.add.reduceat(states[np.argsort(groups, kind="stable")], np.cumsum(sizes) - sizes)
        states = np.divide(sums, sizes[:, None], dtype=np.float32)
    return np.asarray(np.vstack([states, np.zeros_like(states[:1])])[reads])
