"""The naming network. It reads each field alone, and then again beside its neighbours."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from rowmill.finish.naming.evidence import Evidence, surroundings
from rowmill.finish.naming.vectors import WEIGHTS, phrase_vector, unit
from rowmill.fitted import Numbers, softmax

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
def _weights() -> dict[str, Numbers]:
    with np.load(WEIGHTS / "network.npz") as stored:
        return {name: stored[name] if name == "marks" else stored[name].astype(np.float32) for name in stored.files}


def _layer(name: str, values: Numbers) -> Numbers:
    weights = _weights()
    # Row by row, since the threads of one large product cost more than they save.
    return np.asarray((weights[f"{name}.weight"] @ values[:, :, None])[:, :, 0] + weights[f"{name}.bias"])


def meanings(evidence: Sequence[Evidence], settings: Sequence[FieldPlace], context: Numbers) -> Meanings:
    weights = _weights()
    marks = np.stack([np.array(item.weights, np.float32) @ weights["marks"][item.slots] for item in evidence])
    inputs = np.hstack([np.stack([item.vectors for item in evidence]), marks * weights["mark_scale"]])
    alone = np.maximum(_layer("alone", inputs), 0)
    shown = np.maximum(_layer("shown", alone), 0)
    shown = np.vstack([shown, np.zeros_like(shown[:1])])  # The last row stands for no neighbour.
    rows = []
    for own, all_before, all_after in settings:
        before, after = all_before[-_NEIGHBOURS_SEEN:], all_after[:_NEIGHBOURS_SEEN]
        place = surroundings(evidence[own], [evidence[at] for at in before], [evidence[at] for at in after])
        sides = shown[before[-1] if before else -1], shown[after[0] if after else -1]
        rows.append(np.concatenate([alone[own], *sides, shown[[*before, *after, -1]].max(axis=0), context, place]))
    together = np.maximum(_layer("together", np.array(rows, np.float32)), 0)
    logits = _layer("names", together)
    return Meanings(softmax(logits), unit(_layer("direction", together)))


@lru_cache(maxsize=1 << 12)
def name_direction(name: str) -> Numbers:
    """Where the fields lie that a name in any words would suit."""
    vector = phrase_vector(name)[None]
    return np.asarray(unit(vector + _layer("name_out", np.maximum(_layer("name_in", vector), 0)))[0])
