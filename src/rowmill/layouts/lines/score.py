"""The share of a listed table's cells that are expected to be right."""

import json
from collections.abc import Sequence
from functools import cache
from math import exp, log
from pathlib import Path

import numpy as np

from rowmill.finish.doubt import scores_by_row
from rowmill.finish.draft import DraftField, Role
from rowmill.fitted import check_features
from rowmill.layouts.lines.entries import Entry
from rowmill.layouts.lines.roles.kinds import LineRole
from rowmill.layouts.lines.roles.network import Judgement
from rowmill.layouts.lines.slots import Slot, likeness

WEIGHTS = Path(__file__).with_name("score.json")

_LINES_COMPARED = 24


def evidence_of(
    judgement: Judgement, entries: Sequence[Entry], slots: Sequence[Slot], fields: Sequence[DraftField]
) -> dict[str, float]:
    """Named signs of trouble, each of which is 0 in a table that leaves no doubt."""
    chances, count = judgement.roles, len(entries)
    kept = [field for field in fields if not field.spare and field.role != Role.LINK] or fields
    sizes = np.array([len(field.texts) for field in kept]) + 1e-9
    lines = [at for slot in slots for at in slot.lines]
    starts = chances[:, LineRole.START]
    fits = [
        likeness(judgement, own, own).ravel()
        for slot in slots
        if (own := slot.lines[:: -(-len(slot.parts) // _LINES_COMPARED)])
    ]
    weights = [len(slot.parts) for slot in slots]
    lengths = np.array([len(entry.parts) for entry in entries])
    return {
        "doubtful roles": float(np.sqrt(np.mean(1 - chances[lines].max(axis=1)))),
        "doubtful starts": float(min(1, np.sqrt(np.minimum(starts, 1 - starts).sum() / count))),
        "doubtful cuts": float(np.sqrt(np.average([1 - min(1, field.score) for field in kept], weights=sizes))),
        "unlike lines": float(np.average([np.mean(1 / (1 + np.exp(fit))) for fit in fits], weights=weights)),
        "empty cells": float(1 - sizes.sum() / (count * len(kept))),
        "uneven records": float(min(1, lengths.std() / lengths.mean())),
        "lines of a record": log(lengths.mean()),
        "few records": 1 / count,
        "text aside": float(np.mean(chances.argmax(axis=1) == LineRole.ASIDE)),
        "by template": judgement.by_template,
        "one field": len(kept) == 1,
    }


def expected_share(evidence: dict[str, float]) -> float:
    weights = _weights()
    check_features(WEIGHTS, ["base", *evidence], weights)
    return 1 / (1 + exp(-weights["base"] - sum(weights[name] * value for name, value in evidence.items())))


def row_scores(
    score: float, judgement: Judgement, entries: Sequence[Entry], fields: Sequence[DraftField]
) -> list[float]:
    """The table's score, lowered for each record whose lines or cuts are less sure than the usual one's."""
    sure = judgement.roles.max(axis=1).tolist()
    return scores_by_row(score, [sure[entry.parts[0].at] for entry in entries], fields)


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_text("utf-8")))
