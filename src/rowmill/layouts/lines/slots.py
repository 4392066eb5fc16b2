"""Which parts of different records hold the same field: each record is aligned with a profile of the others."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, combinations
from typing import TypeAlias

import numpy as np

from rowmill.fitted import Numbers
from rowmill.layouts.lines.parts import Part
from rowmill.layouts.lines.roles.kinds import LineRole
from rowmill.layouts.lines.roles.network import Judgement

# Log-odds, beside those that the network gives for two lines being the same field.
_SAME_KEY = 8.0
_NEW_SLOT = -3.0
_REPEAT = -2.5  # A part joins the one before it in its slot; more if it may be wrapped.
_SKIP = -1.5  # For a slot that every record has; less for a rarer one.

# The last part's slot, whether that is a new one, and the path before it, which is shared and not copied.
_Path: TypeAlias = "tuple[int, bool, _Path] | None"

_RECORDS_IN_PROFILE = 48
_MOST_SLOTS = 80
_PASSES = 2
_PARTS_AT_ONCE = 100


@dataclass(eq=False)
class Slot:
    """A field's place in the records, and the parts that it holds, by record."""

    key: str | None = None
    parts: dict[int, list[Part]] = field(default_factory=dict)

    @property
    def lines(self) -> list[int]:
        return [parts[0].at for parts in self.parts.values()]


def likeness(judgement: Judgement, lines: Sequence[int], others: Sequence[int]) -> Numbers:
    """For each of `lines` and each of `others`, the log-odds that they hold the same field."""
    shared = judgement.keys[lines][:, None] == judgement.keys[others][None]
    return np.asarray(
        judgement.places[lines] @ judgement.places[others].T + shared @ judgement.key_weights + judgement.base
    )


def align(records: Sequence[list[Part]], judgement: Judgement) -> list[Slot]:
    """The slots in their order. The profile is settled on a sample, and the other records are fitted to it."""
    if all(len(parts) == 1 and not parts[0].key for parts in records):
        return [Slot(None, dict(enumerate(records)))]
    sample = list(range(0, len(records), -(-len(records) // _RECORDS_IN_PROFILE)))
    lengths = Counter(len(records[row]) for row in sample)
    sample.sort(key=lambda row: (-lengths[len(records[row])], -len(records[row])))
    profile = _Profile(judgement, sample)
    for _ in range(_PASSES):
        for row in sample:
            profile.forget(row)
            profile.place(row, records[row], learn=True)
        profile.merge()
    settled = set(sample)
    for row, parts in enumerate(records):
        if row not in settled:
            profile.place(row, parts, learn=False)
    return profile.slots


class _Profile:
    def __init__(self, judgement: Judgement, sample: Sequence[int]) -> None:
        self.slots: list[Slot] = []
        self._judgement, self._sample = judgement, sample
        self._lines: list[int] = []  # The first of each sampled record in each slot, however many follow it there.
        self._shares: Numbers | None = None

    def forget(self, row: int) -> None:
        for slot in self.slots:
            slot.parts.pop(row, None)
        self.slots = [slot for slot in self.slots if slot.parts]
        self._shares = None

    def place(self, row: int, parts: list[Part], *, learn: bool) -> None:
        fits = self._fits([part.at for part in parts]).tolist()
        for part, fit in zip(parts, fits, strict=True):
            for at, slot in enumerate(self.slots):
                if part.key or slot.key:
                    fit[at] = _SAME_KEY if part.key == slot.key else -_SAME_KEY
        most = max((len(slot.parts) for slot in self.slots), default=1)
        chances = self._judgement.roles[[part.at for part in parts]] + 1e-3
        odds = np.log(chances[:, LineRole.WRAP] / (chances[:, LineRole.FIELD] + chances[:, LineRole.START]))
        repeats = [
            -_SAME_KEY if part.key else max(_REPEAT, own) for part, own in zip(parts, odds.tolist(), strict=True)
        ]
        path = _best_path(fits, repeats, [_SKIP * len(slot.parts) / most for slot in self.slots])
        before = list(self.slots)
        last = None
        for part, (at, is_new) in zip(parts, path, strict=True):
            own = next((slot for slot in self.slots if slot.key == part.key), None) if part.key else None
            if not own and is_new and len(self.slots) < _MOST_SLOTS:
                own = Slot(part.key)
                self.slots.insert(self.slots.index(before[at]) if at < len(before) else len(self.slots), own)
                self._shares = None
            last = own or (last if is_new else None) or before[min(at, len(before) - 1)]
            last.parts.setdefault(row, []).append(part)
        self._shares = None if learn else self._shares

    def merge(self) -> None:
        """Slots that are alike, and that no record has both of, are one field that comes in two places."""
        for one, other in combinations(list(self.slots), 2):
            apart = one.parts and other.parts and one.parts.keys().isdisjoint(other.parts)
            if apart and not (one.key or other.key) and likeness(self._judgement, one.lines, other.lines).mean() > 1:
                smaller, larger = sorted((one, other), key=lambda slot: len(slot.parts))
                larger.parts |= smaller.parts
                smaller.parts = {}
        self.forget(-1)

    def _fits(self, lines: list[int]) -> Numbers:
        """Each line's mean likeness to the sampled lines of each slot."""
        if self._shares is None:
            members = [[slot.parts[row][0].at for row in self._sample if row in slot.parts] for slot in self.slots]
            self._lines = sorted(set().union(*members))
            self._shares = np.zeros((len(self._lines), len(self.slots)), np.float32)
            for at, own in enumerate(members):
                self._shares[np.searchsorted(self._lines, own), at] = 1 / max(1, len(own))
        some = (lines[first : first + _PARTS_AT_ONCE] for first in range(0, len(lines), _PARTS_AT_ONCE))
        return np.concatenate([likeness(self._judgement, own, self._lines) @ self._shares for own in some])


def _best_path(fits: list[list[float]], repeats: list[float], skips: list[float]) -> list[tuple[int, bool]]:
    """For each part its slot, or with True the slot that a new one is to stand before. Order is kept."""
    count = len(skips)
    # scores[n]: the best so far with n slots behind. `held` is the same, where the last part went to slot n - 1.
    scores = list(accumulate(skips, initial=0.0))
    held = [-np.inf] * (count + 1)
    paths: list[_Path] = [None] * (count + 1)
    held_paths = list(paths)
    for fit, repeat in zip(fits, repeats, strict=True):
        new_scores: list[float] = []
        new_paths: list[_Path] = []
        for behind in range(count + 1):
            score = scores[behind] + _NEW_SLOT
            path: _Path = (behind, True, paths[behind])
            if behind:
                joining = repeat + min(fit[behind - 1], 0) * (repeat <= _REPEAT)
                if held[behind] + joining > scores[behind - 1] + fit[behind - 1]:
                    held[behind] += joining
                else:
                    held[behind], held_paths[behind] = scores[behind - 1] + fit[behind - 1], paths[behind - 1]
                held_paths[behind] = (behind - 1, False, held_paths[behind])
                if held[behind] > score:
                    score, path = held[behind], held_paths[behind]
                if new_scores[-1] + skips[behind - 1] > score:
                    score, path = new_scores[-1] + skips[behind - 1], new_paths[-1]
            new_scores.append(score)
            new_paths.append(path)
        scores, paths = new_scores, new_paths
    steps, path = [], paths[-1]
    while path:
        at, is_new, path = path
        steps.append((at, is_new))
    return steps[::-1]
