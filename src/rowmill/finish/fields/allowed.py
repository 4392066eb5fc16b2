"""Which candidates may answer a name at all, whatever the forests make of them."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from rowmill.finish.draft import Draft, DraftField
from rowmill.finish.fields.candidates import Way
from rowmill.finish.fields.parts import could_be, own_parts
from rowmill.finish.fields.same_meaning import Relation, is_said_by, relation
from rowmill.finish.naming import own_name
from rowmill.finish.naming.evidence import Evidence
from rowmill.finish.naming.vocabulary import entry_of
from rowmill.fitted import Numbers

_HEADINGS_COMPARED = 2
_UNLABELLED = Relation.SAME + 1
_PLAINLY, _FAIRLY = 0.6, 0.5  # The network's chances.
_NEARLY_THE_SAME = 0.8
_MANY_UNMATCHED = 6


def relations_of(draft: Draft, names: Sequence[str], ways: Sequence[Way]) -> Numbers:
    """How what the source calls each candidate relates to each name, or `_UNLABELLED`. A join has its worst part's."""
    labels = [own_name(field) for field in draft.fields[: max(way.stop for way in ways)]]
    around = [draft.title or "", *draft.context[:_HEADINGS_COMPARED]]

    def judged(name: str, label: str | None) -> int:
        found = relation(name, label) if label else _UNLABELLED
        # A header that several columns have is only a part of theirs.
        is_settled = found == Relation.WIDER and (labels.count(label) > 1 or is_said_by(name, [label or "", *around]))
        return Relation.SAME if is_settled else found

    by_field = np.array([[judged(name, label) for label in labels] for name in names], np.float32)
    if _has_misread_header(draft, by_field):
        by_field[by_field < Relation.SHORTER] = _UNLABELLED
    return np.stack([by_field[:, way.start : way.stop].min(axis=1) for way in ways], axis=1)


def _has_misread_header(draft: Draft, relations: Numbers) -> bool:
    """Whether there is about a name for each column and yet many find no header, which then is no ground to refuse."""
    unmatched = np.count_nonzero(~np.isin(relations, (Relation.SHORTER, Relation.SAME)).any(axis=1))
    columns = sum(not field.spare for field in draft.fields)
    return bool(unmatched >= _MANY_UNMATCHED and columns / 2 <= len(relations) <= columns + 1)


def allowed(
    names: Sequence[str],
    candidates: Mapping[Way, DraftField],
    evidence: Sequence[Evidence],
    relations: Numbers,
    features: Mapping[str, Numbers],
) -> NDArray[np.bool_]:
    """What the source names answers only a name of that meaning, or one that its values plainly show.

    And what lacks the name's form, as an email has one, answers it only if its header says so.
    """
    # The network knows a date, but not a deadline from a release date.
    is_known = np.array([[entry is not None and not entry[1]] for entry in map(entry_of, names)])
    is_its_kind = np.array([[entry_of(name) == entry_of(item.plain_name) for item in evidence] for name in names])
    is_shown = is_its_kind | (is_known & (features["is_it"] + features["is_a_kind_of_it"] >= _PLAINLY))
    is_open = (relations > Relation.OTHER) | (features["is_field"] == 0)
    is_own_part = np.array([[way.part in own for way in candidates] for own in map(own_parts, names)])
    is_completed = (relations == Relation.SHORTER) & (
        (features["is_of_its_family"] >= _FAIRLY) | (features["name_is_known"] < _NEARLY_THE_SAME)
    )
    fits_label = (relations >= Relation.SAME) | is_completed | is_own_part | (is_shown & is_open)
    texts = [field.texts for field in candidates.values()]
    has_form = np.array([[could_be(name, own) for own in texts] for name in names])
    return np.asarray(fits_label & (has_form | (features["label"] >= _NEARLY_THE_SAME)))
