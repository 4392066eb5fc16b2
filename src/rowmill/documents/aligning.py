"""Which parts of different records hold the same field: each record is aligned with a profile of the others."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from rowmill.documents.parts import Part
from rowmill.documents.roles.kinds import LineRole
from rowmill.documents.roles.network import Judgement
from rowmill.fitted import Numbers

# Log-odds, beside those that the network gives for two lines being the same field.
_SAME_KEY = 8.0
_NEW_SLOT = -3.0
_REPEAT = -2.5  # A part joins the one before it in its slot; more if it may be wrapped.
_SKIP = -1.5  # For a slot that every record has; less for a rarer one.

_Path = tuple[tuple[int, bool], ...]

_RECORDS_IN_PROFILE = 48
_MOST_SLOTS = 80
_PASSES = 2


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
    lines = sorted({part.at for row in sample for part in records[row]})
    profile = _Profile(judgement, lines)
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
    def __init__(self, judgement: Judgement, lines: list[int]) -> None:
        self.slots: list[Slot] = []
        self._judgement, self._lines = judgement, lines
        self._column = {line: column for column, line in enumerate(lines)}
        self._members: dict[Slot, list[int]] = {}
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
            if not own and is_new and (len(self.slots) < _MOST_SLOTS or not last):
                own = Slot(part.key)
                self.slots.insert(self.slots.index(before[at]) if at < len(before) else len(self.slots), own)
                self._shares = None
            last = own or (last if is_new else before[at])
            if last:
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
            self._shares = np.zeros((len(self._lines), len(self.slots)), np.float32)
            for at, slot in enumerate(self.slots):
                columns = [self._column[line] for line in slot.lines if line in self._column]
                self._shares[columns, at] = 1 / max(1, len(columns))
        return likeness(self._judgement, lines, self._lines) @ self._shares


def _best_path(fits: list[list[float]], repeats: list[float], skips: list[float]) -> list[tuple[int, bool]]:
    """For each part its slot, or with True the slot that a new one is to stand before. Order is kept."""
    count = len(skips)
    # scores[n]: the best so far with n slots behind. `held` is the same, where the last part went to slot n - 1.
    scores = list(np.cumsum([0.0, *skips]))
    held = [-np.inf] * (count + 1)
    paths: list[_Path] = [()] * (count + 1)
    held_paths = list(paths)
    for fit, repeat in zip(fits, repeats, strict=True):
        new_scores: list[float] = []
        new_paths: list[_Path] = []
        for behind in range(count + 1):
            score, path = scores[behind] + _NEW_SLOT, (*paths[behind], (behind, True))
            if behind:
                joining = repeat + min(fit[behind - 1], 0) * (repeat <= _REPEAT)
                if held[behind] + joining > scores[behind - 1] + fit[behind - 1]:
                    held[behind] += joining
                else:
                    held[behind], held_paths[behind] = scores[behind - 1] + fit[behind - 1], paths[behind - 1]
                held_paths[behind] = (*held_paths[behind], (behind - 1, False))
                if held[behind] > score:
                    score, path = held[behind], held_paths[behind]
                if new_scores[-1] + skips[behind - 1] > score:
                    score, path = new_scores[-1] + skips[behind - 1], new_paths[-1]
            new_scores.append(score)
            new_paths.append(path)
        scores, paths = new_scores, new_paths
    return list(paths[-1])
