"""The naming network, run on fields and on names. `training/meaning/network.py` defines it."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rowmill.finish.naming.evidence import Evidence, surroundings
from rowmill.finish.naming.vectors import SIZE, WEIGHTS, phrase_vector
from rowmill.fitted import Numbers, check_features
from rowmill.networks import Network

FIELDS_FILE, NAMES_FILE = "fields.onnx", "names.onnx"

_NEIGHBOURS_SEEN = 12  # On each side.


class FieldPlace(NamedTuple):
    """A field, and those that stand before and after it, each by its place in a list of evidence."""

    own: int
    before: Sequence[int] = ()
    after: Sequence[int] = ()


class Meanings(NamedTuple):
    chances: Numbers  # For each field, the chance of each name of the vocabulary.
    directions: Numbers  # For each field, a vector that is near the `name_direction` of any good name.


def in_a_row(count: int) -> list[FieldPlace]:
    return [FieldPlace(at, range(at), range(at + 1, count)) for at in range(count)]


@cache
def _network(path: Path) -> Network:
    return Network(path)


def meanings(evidence: Sequence[Evidence], settings: Sequence[FieldPlace], context: Numbers) -> Meanings:
    network = _network(WEIGHTS / FIELDS_FILE)
    families = frozenset().union(*(item.families for item in evidence))
    check_features(network.path, families, network.lists["families"], sparse=True)
    return Meanings(**network.run(inputs_of(evidence, settings, context)))


def inputs_of(
    evidence: Sequence[Evidence], settings: Sequence[FieldPlace], context: Numbers
) -> dict[str, NDArray[Any]]:
    """The network's inputs by name. `context` is one vector, or a row for each setting.

    A field's neighbours start with the one on each side, and one past the last evidence stands for none.
    """
    none, neighbours, places = len(evidence), [], []
    for own, all_before, all_after in settings:
        before, after = all_before[-_NEIGHBOURS_SEEN:], all_after[:_NEIGHBOURS_SEEN]
        neighbours.append([before[-1] if before else none, after[0] if after else none, *before[:-1], *after[1:]])
        places.append(surroundings(evidence[own], [evidence[at] for at in before], [evidence[at] for at in after]))
    most = max(map(len, neighbours))
    return {
        "vectors": np.stack([item.vectors for item in evidence], dtype=np.float32),
        "slots": np.concatenate([item.slots for item in evidence], dtype=np.int64),
        "weights": np.concatenate([item.weights for item in evidence], dtype=np.float32),
        "owners": np.repeat(np.arange(len(evidence), dtype=np.int64), [len(item.slots) for item in evidence]),
        "own": np.array([setting.own for setting in settings], np.int64),
        "neighbours": np.array([own + [none] * (most - len(own)) for own in neighbours], np.int64),
        "surroundings": np.hstack([np.broadcast_to(context, (len(places), SIZE)), places], dtype=np.float32),
    }


@lru_cache(maxsize=1 << 12)
def name_direction(name: str) -> Numbers:
    """Where the fields lie that a name in any words would suit."""
    return np.asarray(_network(WEIGHTS / NAMES_FILE).run({"vectors": phrase_vector(name)[None]})["directions"][0])
