"""Write what the wheel ships: the network in ONNX with 8-bit weights, its words, lexicon and calibration."""

import copy
import io
import json
from pathlib import Path

import numpy as np
import onnx
import torch
from sklearn.linear_model import LogisticRegression

from benchmarks.common import split_f
from rowmill.lists.layout import cells_of
from rowmill.lists.learned.model import Model
from rowmill.lists.learned.passes import Pass, PassLine, Reader
from rowmill.lists.learned.pieces import cut_line
from rowmill.lists.learned.scoring import EVIDENCE
from training.quick import amount
from training.splitter.material import Material
from training.splitter.network import HASHED_SLOTS, MEASURES, Network
from training.splitter.quantising import quantised
from training.splitter.sampling import Sampler

# Made-up patterns are left out: the network knows their habits too well to show its doubt on them.
_CALIBRATION_KINDS = (
    "real_as_is",
    "real_as_is",
    "real_as_is",
    "written",
    "web_records",
    "joined",
    "joined",
    "separated",
)
_CALIBRATION_LISTS = amount(1_000, quick=40)


def export(network: Network, material: Material, words: list[list[str]], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    onnx.save(quantised(_as_onnx(network)), folder / "network.onnx")
    (folder / "words.txt").write_text("\n".join(" ".join(table) for table in words), encoding="utf-8")
    np.save(folder / "lexicon.npy", material.lexicons[-1])
    calibration = folder / "calibration.json"
    calibration.write_text(json.dumps(dict.fromkeys(EVIDENCE, 0)))
    calibration.write_text(json.dumps(_calibrate(Model(folder), material), indent=1) + "\n")


def _as_onnx(trained: Network) -> onnx.ModelProto:
    network = copy.deepcopy(trained).eval()
    network.bake_vectors()
    inputs = {
        "hashed": torch.zeros(1, 9, HASHED_SLOTS, dtype=torch.int64),
        "vocabulary_rows": torch.zeros(1, 9, 2, dtype=torch.int64),
        "measures": torch.zeros(1, 9, MEASURES),
    }
    written = io.BytesIO()
    axes = {name: {1: "pieces"} for name in inputs}
    torch.onnx.export(
        network, tuple(inputs.values()), written, input_names=list(inputs), dynamic_axes=axes, dynamo=False
    )
    return onnx.load_from_string(written.getvalue())


def _calibrate(model: Model, material: Material) -> dict[str, float]:
    """Fit the weights that turn a row's evidence into its expected F, on lists held out of training."""
    sampler, reader = Sampler(material, seed=0, held_out=True), Reader(model)
    evidence, shares, weights = [], [], []
    for number in range(_CALIBRATION_LISTS):
        case = sampler.labelled(_CALIBRATION_KINDS[number % len(_CALIBRATION_KINDS)])
        model.lexicon = material.lexicons[case.fold]
        lines = [
            PassLine(cut_line(text), at, row=case.rows[at] if at in case.shown else None)
            for at, text in enumerate(case.lines)
        ]
        [splits] = reader.split([Pass(lines, case.width or None)])
        unshown = sorted(set(range(len(lines))) - set(case.shown))
        for at in unshown:
            evidence.append(splits[at].evidence)
            shares.append(
                split_f([cells_of(case.lines[at], splits[at].row)], [cells_of(case.lines[at], case.rows[at])])
            )
            weights.append(1 / len(unshown))  # The figure to match is a mean over lists.
    right = np.array(shares)
    fitted = LogisticRegression(fit_intercept=False, C=3).fit(
        evidence * 2, [1] * len(right) + [0] * len(right), np.concatenate([right * weights, (1 - right) * weights])
    )
    return dict(zip(EVIDENCE, fitted.coef_[0].astype(float).round(4).tolist(), strict=True))
