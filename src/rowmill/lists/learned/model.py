"""The shipped network, run by ONNX Runtime."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from rowmill.fitted import check_features
from rowmill.lists.learned.alignment import Reading
from rowmill.lists.learned.pieces import Pieces
from rowmill.lists.learned.scoring import EVIDENCE
from rowmill.lists.learned.token_features import Hints, featurize
from rowmill.lists.learned.vocabulary import Vocabulary
from rowmill.networks import session_for

WEIGHTS = Path(__file__).with_name("weights")


class Model:
    def __init__(self, folder: Path) -> None:
        self._session = session_for(folder / "network.onnx")
        self._vocabulary = Vocabulary(*map(str.split, (folder / "words.txt").read_text("utf-8").split("\n")))
        self.lexicon = np.asarray(np.load(folder / "lexicon.npy", mmap_mode="r"))
        calibration = folder / "calibration.json"
        weights = json.loads(calibration.read_text("utf-8"))
        check_features(calibration, EVIDENCE, weights)
        self.calibration = np.array([weights[name] for name in EVIDENCE], np.float32)

    def read(self, pieces: Pieces, hints: Hints) -> Iterator[Reading]:
        """One reading for each list. The network runs on each alone: padding would cost more than it saves."""
        features = vars(featurize(pieces, hints, self._vocabulary, self.lexicon))
        for own, part in zip(pieces.lists(), pieces.parts(), strict=True):
            logits, vectors = self._session.run(None, {name: array[None, own] for name, array in features.items()})
            yield Reading(part, logits[0], vectors[0])


@cache
def shipped_model() -> Model:
    return Model(WEIGHTS)
