"""A draft with exactly the fields that were asked for."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from rowmill.finish.draft import Draft, DraftField, Role
from rowmill.finish.fields.assigning import assign
from rowmill.finish.fields.candidates import Maker, Way, some_rows
from rowmill.finish.fields.name_features import choice_of
from rowmill.finish.naming import name_fields, own_name
from rowmill.finish.naming.choosing import is_told_apart
from rowmill.finish.naming.vocabulary import spelled
from rowmill.table.result import distinct_names
from rowmill.text.tokens import fold, letters

ROWS_JUDGED = 40
_DRAFTS_TRIED = 5
_SURE = 0.85  # With every name answered so well, no other cut or table is tried.
_MAIN_TABLE_LEAD = 0.3  # How much better than the main table another must answer.
_ROLE_OF_NAME = {
    **dict.fromkeys(("link", "url", "href", "permalink"), Role.LINK),
    **dict.fromkeys(("image", "picture", "photo", "thumbnail", "img", "image url", "image link"), Role.IMAGE),
}
_MOST_LISTED = 20


class NamesAnswer(NamedTuple):
    """For each name, how its field is made, and the share of its cells that are expected to be right."""

    ways: list[Way | None]
    promises: list[float]

    @property
    def promise(self) -> float:
        return fmean(self.promises)


def pick_fields(drafts: Sequence[Draft], names: Sequence[str]) -> Draft:
    """The tidied draft that answers the names best: first a field for each name, then its other fields as spare.

    A name that nothing answers gets an empty field, and a note says what there is.
    """
    draft, best = drafts[0], answer(drafts[0], names)
    to_beat = best.promise + _MAIN_TABLE_LEAD
    for at in range(1, 1 if all(best.ways) else min(len(drafts), _DRAFTS_TRIED)):
        if to_beat < 1 and (found := answer(drafts[at], names)).promise > to_beat and min(found.promises) > 0.5:
            draft, best, to_beat = drafts[at], found, found.promise + _MAIN_TABLE_LEAD / 2
    maker = Maker(draft, names)
    asked = [
        replace(maker.made(way), name=name, spare=False) if way else DraftField([None] * len(draft), name=name)
        for name, way in zip(names, best.ways, strict=True)
    ]
    used = {at for way in best.ways if way and way.kind in ("field", "join") for at in range(way.start, way.stop)}
    rest = [replace(field, name=None, spare=True) for at, field in enumerate(draft.fields) if at not in used]
    missing = [name for name, way in zip(names, best.ways, strict=True) if not way]
    notes = list(draft.notes)
    if missing:
        shown = replace(draft, fields=[field for field in draft.fields if not field.spare])
        notes.append(missing_note(missing, name_fields(shown)))
    # A doubt about a name weighs less than it seems, since the cut cells' doubt is in the draft's score already.
    sureness = fmean([promise**0.5 for promise in best.promises if promise] or [0])
    row_scores = [score * sureness for score in draft.row_scores]
    return replace(draft, fields=[*asked, *rest], notes=notes, score=draft.score * sureness, row_scores=row_scores)


def missing_note(missing: Sequence[str], present: Sequence[str]) -> str:
    listing = ", ".join(present[:_MOST_LISTED]) + ", …" * (len(present) > _MOST_LISTED)
    return f"nothing was found for {', '.join(map(repr, missing))}; " + (
        f"the fields here are {listing}" if present else "there are no fields here"
    )


def answer(draft: Draft, names: Sequence[str], *, recut: bool = True) -> NamesAnswer:
    """The best that one draft can do for the names."""
    stated = _stated(draft, names)
    if len(stated) == len(names) or not any(any(field.cells) for field in draft.fields):
        return NamesAnswer(
            [stated.get(at) for at in range(len(names))], [float(at in stated) for at in range(len(names))]
        )
    sample = some_rows(draft, ROWS_JUDGED)
    maker = Maker(sample, names)
    for is_recut in dict.fromkeys((False, recut)):
        choice = choice_of(sample, names, maker.candidates(recut=is_recut))
        picks, promises = assign(choice)
        ways = [None if at is None else choice.ways[at] for at in picks]
        if min(promise for at, promise in enumerate(promises) if at not in stated) >= _SURE:
            break
    cut = Counter(way.start for way in ways if way and way.kind in ("part", "recut"))
    for at, way in enumerate(ways):
        # "Author" heads "Ann <ann@example.org>", but not all of it is the author once the email is asked for too.
        if at in stated and not (way and way.start == stated[at].start and cut[way.start] > 1):
            ways[at], promises[at] = stated[at], 1.0
        elif at not in stated and way in stated.values():
            ways[at], promises[at] = None, 0.0
    return NamesAnswer(ways, promises)


def _stated(draft: Draft, names: Sequence[str]) -> dict[int, Way]:
    """The names that need no judgement: a field's own header or caption, and the record's own link or image.

    So are those that tell like columns apart in the table without `fields`, such as "Price_2" or "second_date".
    """
    labels = [own_name(field) or "" for field in draft.fields]
    shown = [n for n, field in enumerate(draft.fields) if not field.spare]
    apart = {}
    if any(map(is_told_apart, names)):
        given = distinct_names(name_fields(replace(draft, fields=[draft.fields[n] for n in shown])))
        apart = {letters(name): n for n, name in zip(shown, given, strict=True) if is_told_apart(name)}
    stated: dict[int, Way] = {}
    for form in (fold, letters):
        for at, name in enumerate(names):
            headed = [n for n, label in enumerate(labels) if form(name) == form(label) != ""]
            numbered = [apart[form(name)]] if form is letters and form(name) in apart else []
            by_role = [n for n, field in enumerate(draft.fields) if field.role == _ROLE_OF_NAME.get(spelled(name))]
            places = headed + numbered + sorted(by_role, key=lambda n: draft.fields[n].spare)
            ways = [Way("field", n, n + 1) for n in places]
            if at not in stated and (way := next((way for way in ways if way not in stated.values()), None)):
                stated[at] = way
    return stated
