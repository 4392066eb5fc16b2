"""How well a user's name suits fields, by what the naming model makes of them."""

from collections.abc import Sequence

import numpy as np

from rowmill.finish.naming.model import Meanings, name_direction
from rowmill.finish.naming.vocabulary import nearness, vocabulary
from rowmill.fitted import Numbers

_SHARPNESS = 10  # A nearness of 0.9 then counts a third, and one of 0.7 next to nothing.


def suiting(names: Sequence[str], found: Meanings) -> dict[str, Numbers]:
    """Several measures, each with a row for each name and a column for each field."""
    general = vocabulary().general
    near = np.stack([nearness(name) for name in names])
    meant = near**_SHARPNESS
    meant /= np.maximum(meant.max(axis=1, keepdims=True), 1e-9)
    wider = np.minimum(meant @ general, 1)
    chances = found.chances.T
    return {
        "is_it": meant @ chances,
        "is_a_kind_of_it": np.minimum(meant @ general.T, 1) @ chances,
        "is_more_general": wider @ chances,
        "is_of_its_family": np.minimum(wider @ general.T + wider + meant + meant @ general.T, 1) @ chances,
        "is_near": near @ chances,
        "direction": np.stack([name_direction(name) for name in names]) @ found.directions.T,
        "name_is_known": near.max(axis=1, keepdims=True) * np.ones_like(chances[:1]),
        "model_is_sure": chances.max(axis=0, keepdims=True) * np.ones_like(near[:, :1]),
    }
