"""What the forests know of each name beside each candidate."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rowmill.finish.draft import Draft, DraftField, Role
from rowmill.finish.fields.allowed import allowed, relations_of
from rowmill.finish.fields.candidates import Way
from rowmill.finish.fields.parts import HALVES, exact_parts, finders_for
from rowmill.finish.fields.same_meaning import Relation
from rowmill.finish.naming.evidence import context_vector, evidence_of
from rowmill.finish.naming.likeness import UNLIKE, Likeness, likeness
from rowmill.finish.naming.model import FieldPlace, meanings
from rowmill.finish.naming.suiting import suiting
from rowmill.fitted import Numbers

Features = dict[str, Numbers]  # Each has a row for each name and a column for each candidate, or spreads to that.

_ROWS_COMPARED = 10
_HINTS_COMPARED = 8
_GRAIN = 2  # Characters. Two candidates clash where they take the same ones.


@dataclass
class Choice:
    """The names and candidates of one draft."""

    ways: list[Way]
    features: Features
    overlap: Numbers  # [one, other] is the share of the one's text that the other has too.
    places: Numbers  # Where each candidate stands, in fields from the left.
    sizes: Numbers  # Each candidate's share of the text of the draft's fields.
    shown_before: Numbers  # How many of the shown fields stand before each candidate,
    shown_after: Numbers  # and how many after.
    people: Numbers  # The chance that its field holds people.
    # By name and candidate, as the features are, but for a rule and not for the forests.
    is_allowed: Numbers
    is_exact: Numbers


def choice_of(draft: Draft, names: Sequence[str], candidates: dict[Way, DraftField]) -> Choice:
    ways, fields = list(candidates), list(candidates.values())
    evidence = [evidence_of(field) for field in fields]
    shown = [way.start for way in ways if way.kind == "field" and not candidates[way].spare]
    found = meanings(evidence, [_setting(ways, at, shown) for at in range(len(ways))], context_vector(draft))
    features = suiting(names, found)
    are_people = suiting(["person"], found)
    people = (are_people["is_it"] + are_people["is_a_kind_of_it"] + are_people["is_more_general"])[0]
    people = people[[way.start for way in ways]]
    labels = [
        draft.fields[way.start].header or field.caption or draft.fields[way.start].caption
        for way, field in candidates.items()
    ]
    features |= label_features(names, labels)
    hints = [[hint for hint in field.hints if hint[:1] in ".@"][:_HINTS_COMPARED] for field in fields]
    features["hint"] = best_likeness(names, hints)
    features["recurring"] = best_likeness(names, [item.recurring for item in evidence])
    is_base = np.array([way.kind == "field" for way in ways])
    for key in ("is_it", "is_of_its_family", "direction", "label", "hint"):
        features[f"{key}_over_names"] = lead(features[key])
        features[f"{key}_over_fields"] = features[key] - features[key][:, is_base].max(axis=1, keepdims=True)
    features["direction_over_its_field"] = features["direction"] - features["direction"][:, [way.start for way in ways]]
    overlap, sizes = _overlap(fields, shown)
    places = np.array([_place(way) for way in ways], np.float32)
    before = np.array([sum(n < way.start for n in shown) for way in ways], np.float32)
    after = np.array([sum(n >= way.stop for n in shown) for way in ways], np.float32)
    features |= _of_candidates(draft, candidates, labels) | _of_places(len(names), ways, before, after, len(shown))
    features["is_its_part"] = np.array(
        [[way.part in own for way in ways] for own in (finders_for([name], with_rest=False) for name in names)],
        np.float32,
    )
    features["size"] = sizes
    relations = relations_of(draft, names, ways)
    features["label_agrees"] = np.isin(relations, (Relation.SHORTER, Relation.SAME)).astype(np.float32)
    is_exact = np.array([[way.part in own for way in ways] for own in map(exact_parts, names)], np.float32)
    is_allowed = allowed(names, candidates, evidence, relations, features).astype(np.float32)
    return Choice(ways, features, overlap, places, sizes, before, after, people, is_allowed, is_exact)


def lead(figures: Numbers) -> Numbers:
    """How far each row's figure is above the best of the other rows', or above 0 if there are none."""
    ranked = np.sort(np.vstack([figures, np.zeros_like(figures[:1])]), axis=0)
    return np.asarray(figures - np.where(figures >= ranked[-1], ranked[-2], ranked[-1]))


def _setting(ways: Sequence[Way], at: int, shown: Sequence[int]) -> FieldPlace:
    way = ways[at]
    before, after = [n for n in shown if n < way.start], [n for n in shown if n >= way.stop]
    if way.kind == "recut":
        fellows = [n for n, other in enumerate(ways) if other._replace(at=way.at) == way]
        place_of = {ways[n].at: n for n in fellows}
        # A part that came out as it was is not among the fellows, so the field in its place stands in.
        before += [place_of.get(n, min(way.start + n, way.stop - 1)) for n in range(way.at)]
        after[:0] = [place_of.get(n, max(way.stop - way.width + n, way.start)) for n in range(way.at + 1, way.width)]
    elif way.kind == "part":
        before, after = (
            (before, [way.start, *after]) if _place(way) < way.start + 0.5 else ([*before, way.start], after)
        )
    return FieldPlace(at, before, after)


def _place(way: Way) -> float:
    if way.kind == "part":
        is_early = way.part.startswith(("before", "first", "quantity", "from", "least", "salutation"))
        return way.start + (
            0.2
            if is_early
            else 0.8
            if way.part.startswith(("after", "last", "measured", "to", "most", "suffix"))
            else 0.5
        )
    return way.start + (way.stop - way.start) * (way.at + 0.5) / way.width


def label_features(names: Sequence[str], labels: Sequence[str | None]) -> Features:
    """How like each name each candidate's header or caption is."""
    pairs = [[likeness(name, label) if label else UNLIKE for label in labels] for name in names]
    parts = zip(Likeness._fields, np.array(pairs, np.float32).transpose(2, 0, 1), strict=True)
    overall = np.array([[pair.overall for pair in row] for row in pairs], np.float32)
    return {"label": overall, **{f"label_{part}": figures for part, figures in parts}}


def best_likeness(names: Sequence[str], labels: Sequence[Sequence[str]]) -> Numbers:
    best = [[max((likeness(name, label).overall for label in own), default=0) for own in labels] for name in names]
    return np.array(best, np.float32)


def _overlap(fields: Sequence[DraftField], shown: Sequence[int]) -> tuple[Numbers, Numbers]:
    count = len(fields[0].cells)
    rows = range(0, count, -(-count // _ROWS_COMPARED))
    bit_of: dict[object, int] = {}
    masks = []
    for field in fields:
        mask = 0
        own_rows = rows if any(field.cells[row] for row in rows) else range(count)
        for row in own_rows:
            for _, length, place, start in cell.pieces[:8] if (cell := field.cells[row]) else ():
                first = bit_of.setdefault((row, field.role, place if place.__hash__ else id(place)), 256 * len(bit_of))
                low = min(start // _GRAIN, 255)
                mask |= ((1 << max(1, min((start + length) // _GRAIN, 256) - low)) - 1) << (first + low)
        masks.append(mask)
    shared = np.array([[(one & other).bit_count() for other in masks] for one in masks], np.float32)
    own: Numbers = np.maximum(shared.diagonal(), 1)
    total = max(1, sum(own[at] for at in shown if fields[at].role == Role.TEXT))
    return np.asarray(shared / own[:, None], np.float32), np.asarray(own / total, np.float32)


def _of_candidates(draft: Draft, candidates: dict[Way, DraftField], labels: Sequence[str | None]) -> Features:
    rows = []
    for (way, field), label in zip(candidates.items(), labels, strict=True):
        texts, source = field.texts, draft.fields[way.start]
        letters = "".join(texts)
        rows.append({
            **{f"is_{kind}": way.kind == kind for kind in ("field", "join", "part", "recut")},
            "is_rest": way.part.startswith(("before", "after")),
            "half": list(HALVES).index(way.part) + 1 if way.part in HALVES else 0,
            "span": way.stop - way.start,
            "more_columns": (way.width - (way.stop - way.start)) * (way.kind == "recut"),
            "is_spare": field.spare,
            "is_heading": field.role == Role.HEADING,
            "is_address": field.role in (Role.LINK, Role.IMAGE),
            "has_label": bool(label),
            "has_header": bool(source.header),
            "has_markup": bool(field.hints),
            "was_cut": bool(source.whole),
            "cut_score": field.score,
            "cut_score_gain": field.score - source.score,
            "filled": len(texts) / len(draft),
            "filled_of_its_field": len(texts) / max(1, len(source.texts)),
            "least_filled": min(len(own.texts) for own in draft.fields[way.start : way.stop]) / len(draft),
            "distinct": len(set(texts)) / max(1, len(texts)),
            "length": len(letters) / max(1, len(texts)),
            "digits": sum(map(str.isdecimal, letters[:400])) / max(1, len(letters[:400])),
        })  # fmt: skip
    return {key: np.array([row[key] for row in rows], np.float32) for key in rows[0]}


def _of_places(count: int, ways: Sequence[Way], before: Numbers, after: Numbers, shown: int) -> Features:
    """People tend to ask for fields in the source's order."""
    order = np.arange(count, dtype=np.float32)[:, None]
    before = np.array(before + [way.at for way in ways], np.float32)
    after = np.array(after + [way.width - 1 - way.at for way in ways], np.float32)
    figures = {
        "names": count,
        "more_names": count - shown,
        "more_names_then": count - (before + after + 1),
        "left_shift": before - order,
        "right_shift": after - (count - 1 - order),
        "distance": np.abs((before + 0.5) / (before + after + 1) - (order + 0.5) / count),
    }
    return {key: np.asarray(figure, np.float32) for key, figure in figures.items()}
