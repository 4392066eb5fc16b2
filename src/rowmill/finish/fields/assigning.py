"""Give each name its best candidate, or none, so that no text answers two names."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rowmill.finish.fields.name_features import Choice, Features, lead
from rowmill.finish.fields.parts import BESIDE_LIMITS, LIMIT_PARTS, PERSON_PARTS, SELDOM_PARTS, UNCUT_PARTS
from rowmill.fitted import Forest, Numbers

WEIGHTS = Path(__file__).parent

# The share of right cells that a candidate must promise. Below it, an empty column is the better answer.
LEAST_PROMISE = 0.15
_CLASH = 0.3  # The share of a candidate's text that another may also have, where they were cut differently.
_EXACT_PROMISE, _NEARLY_ALL, _MOST_OF_A_DATE = 0.45, 0.8, 0.4
_SOME_PEOPLE = 0.2
_SKIPPED_FIELD = 0.5  # What an order's weight is multiplied by for each field that it leaves out.
_LEAST_ODDS = 0.03
_TINY = 1e-200
_BEAM, _TRIED = 16, 5


class Assignment(NamedTuple):
    picks: list[int | None]  # For each name, its candidate.
    promises: list[float]  # For each name, the expected share of right cells.


def assign(choice: Choice) -> Assignment:
    """A first forest judges each pair alone, and a second again in the light of the first one's answer."""
    first = within_rules(choice, promises(Forest.load(WEIGHTS / "alone.npz"), choice.features))
    second = promises(Forest.load(WEIGHTS / "together.npz"), in_the_light_of(choice, first))
    return best_assignment(choice, _beside_limits(choice, within_rules(choice, second)))


def within_rules(choice: Choice, promised: Numbers) -> Numbers:
    """Rule out what is not allowed. A part that its form proves, such as a date, displaces the text around it."""
    promised = promised * choice.is_allowed
    parts = np.array([way.part for way in choice.ways])
    is_usual = (choice.features["filled_of_its_field"] >= _NEARLY_ALL) | np.isin(parts, SELDOM_PARTS)
    is_exact = choice.is_exact * is_usual
    displaces = _displaced(choice, parts, is_exact.max(axis=0) > 0)
    inherited = np.stack([(row * displaces).max(axis=1) for row in promised])
    least = _EXACT_PROMISE * choice.is_allowed * (~np.isin(parts, PERSON_PARTS) | (choice.people > _SOME_PEOPLE))
    kept = promised * (is_exact @ displaces == 0)
    return np.asarray(np.where(is_exact, np.maximum(inherited, least), kept), np.float32)


def _beside_limits(choice: Choice, promised: Numbers) -> Numbers:
    """A column that was cut through a range is spoilt, and the text beside the range takes its place."""
    parts = np.array([way.part for way in choice.ways])
    is_limit = np.isin(parts, LIMIT_PARTS) & (choice.features["filled_of_its_field"] >= _NEARLY_ALL)
    is_spoilt = choice.overlap[is_limit].any(axis=0) & ~np.isin(parts, UNCUT_PARTS)
    rest = (promised * is_spoilt).max(axis=1, keepdims=True) * (parts == BESIDE_LIMITS)
    return np.asarray(np.maximum(promised * ~is_spoilt, rest), np.float32)


def _displaced(choice: Choice, parts: NDArray[np.str_], is_exact: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """[part, candidate] says whether the part, if it is exact for a name, is a better answer than the candidate."""
    features = choice.features
    starts, stops = (np.array([way[at] for way in choice.ways]) for at in (1, 2))
    is_within = (stops[:, None] > starts) & (starts[:, None] < stops)
    # A time belongs to its date unless it is asked for too, so a date displaces only a text that is mostly another's.
    is_dated = (parts == "date") & ~is_within[(parts == "time") & is_exact].any(axis=0)
    displaces = is_within & (~is_dated[:, None] | (features["is_field"] == 0) | (choice.overlap.T < _MOST_OF_A_DATE))
    return np.asarray(displaces & ((features["is_join"] == 0) | np.isin(parts, UNCUT_PARTS)[:, None]))


def matrix_of(features: Features, keys: list[str]) -> Numbers:
    shape = features["direction"].shape
    return np.stack([np.broadcast_to(features[key], shape).ravel() for key in keys], axis=1).astype(np.float32)


def promises(forest: Forest, features: Features) -> Numbers:
    forest.check(features)
    return forest.chances(matrix_of(features, forest.features)).reshape(features["direction"].shape)


def _clashes(choice: Choice) -> Numbers:
    clashes = np.maximum(choice.overlap, choice.overlap.T) > _CLASH
    return np.asarray(clashes | np.eye(len(clashes), dtype=bool), np.float32)


def best_assignment(choice: Choice, promised: Numbers) -> Assignment:
    clashes = _clashes(choice)
    beam: list[tuple[float, dict[int, int]]] = [(0.0, {})]
    for name in np.argsort(-promised.max(axis=1), kind="stable").tolist():
        gains = promised[name] - LEAST_PROMISE
        options = [at for at in np.argsort(-gains, kind="stable")[:_TRIED].tolist() if gains[at] > 0]
        beam += [
            (total + float(gains[at]), {**picks, name: at})
            for total, picks in beam
            for at in options
            if not clashes[at, list(picks.values())].any()
        ]
        beam = sorted(beam, key=lambda entry: -entry[0])[:_BEAM]
    picks = [beam[0][1].get(name) for name in range(len(promised))]
    return Assignment(picks, [0.0 if at is None else float(promised[name, at]) for name, at in enumerate(picks)])


def _in_order(choice: Choice, promised: Numbers) -> Numbers:
    """Each pair's chance if the names were asked for in the source's order, by the forward-backward algorithm."""
    before, after = choice.shown_before, choice.shown_after
    skipped = np.maximum(before - (before + after).max() - 1 + after[:, None], 0)
    steps = (choice.places[:, None] < choice.places) * (1 - _clashes(choice)) * _SKIPPED_FIELD**skipped
    odds = (promised.astype(float) + _LEAST_ODDS * choice.is_allowed * choice.features["is_field"]) / _LEAST_ODDS

    def reached(rows: Numbers, steps: Numbers, edge: Numbers) -> Numbers:
        """For each name, the weight of the ways to come to each candidate by the names before it."""
        sums = [edge.astype(float)]
        for row in rows[:-1]:
            sums.append((own := sums[-1] + (sums[-1] * row) @ steps) / max(own.max(), _TINY))
        return np.array(sums)

    forward = reached(odds, steps, _SKIPPED_FIELD**before)
    weights = forward * odds * reached(odds[::-1], steps.T, _SKIPPED_FIELD**after)[::-1]
    return np.asarray(weights / np.maximum(weights.sum(axis=1, keepdims=True), _TINY), np.float32)


def in_the_light_of(choice: Choice, promised: Numbers) -> Features:
    """The features, with how each pair sits among the other names' answers."""
    picks, sure = best_assignment(choice, promised)
    clashes, places = _clashes(choice), choice.places
    taken = np.zeros_like(promised)
    for name, at in enumerate(picks):
        if at is not None:
            taken[name, at] = 1
    others = taken.sum(axis=0) - taken
    order = np.arange(len(picks))
    their_places = taken @ places
    is_found = taken.sum(axis=1)
    # [name, other, candidate]: whether the two would stand in another order than they were asked for.
    crossed = (order[:, None] - order)[:, :, None] * (places - their_places[:, None]) < 0
    disorder = (crossed * is_found[:, None]).sum(axis=1)
    all_disorder = (disorder * taken).sum() / 2
    covered = (others @ (choice.sizes * (1 - choice.features["is_address"])))[:, None]
    free = others @ clashes == 0
    return choice.features | {
        "promise": promised,
        "is_picked": taken,
        "in_order": (in_order := _in_order(choice, promised)),
        "order_agrees": ((in_order * taken).sum() - (in_order * taken).sum(axis=1, keepdims=True))
        / max(1, len(picks) - 1),
        "promise_over_names": lead(promised),
        "promise_over_candidates": lead(promised.T).T,
        "promise_over_free": promised - (promised * free).max(axis=1, keepdims=True),
        "clashing_promise": ((taken * promised).sum(axis=0) - taken * promised) @ clashes,
        "others_found": (is_found.sum() - is_found)[:, None] / max(1, len(picks) - 1),
        "others_missing": (len(picks) - 1 - is_found.sum() + is_found)[:, None],
        "others_promise": (sum(sure) - np.array(sure, np.float32))[:, None] / max(1, len(picks) - 1),
        "disorder": disorder,
        "others_disorder": all_disorder - (disorder * taken).sum(axis=1, keepdims=True),
        "text_left": 1 - covered - choice.sizes,
        "fields_left": (free * choice.features["is_field"] * (1 - choice.features["is_spare"])) @ (1 - clashes),
    }
