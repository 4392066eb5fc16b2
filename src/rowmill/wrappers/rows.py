"""Extracts a row from each record of a page, and mends or marks the gaps."""

from collections.abc import Sequence
from typing import NamedTuple

from rowmill.layouts.pages.outline import steady_classes
from rowmill.page.visibility import HEADINGS
from rowmill.wrappers.applying import answers_for_records
from rowmill.wrappers.gaps import in_heading, missed_by_cut, stand_ins
from rowmill.wrappers.predicates.filters import is_body_row
from rowmill.wrappers.rules import FieldAnswer, FieldRules
from rowmill.wrappers.spots import Spot, has_word

_MOST_ODD = 3  # More unmatched siblings than this are a kind of their own, such as dividers.
_FEWEST_FIELDS = 2
_MOST_LEADS = 3


class AnsweredRows(NamedTuple):
    """The records' rows, and the elements that have one of their fields and none of the rest, as a subheading has."""

    rows: dict[Spot, list[FieldAnswer]]
    fragments: list[Spot]


def answer_rows(fields: Sequence[FieldRules], scopes: Sequence[Spot], renamed: bool, whole_list: bool) -> AnsweredRows:
    """Extract a row for each record that has a value, or should have one.

    In a `whole_list`, an element among the records that their rule missed is one too, if it has all the usual fields.
    """
    usual = [at for at, field in enumerate(fields) if field.usual and not field.above]
    mixed, odd = _with_odd_siblings(scopes) if whole_list and len(usual) >= _FEWEST_FIELDS else (scopes, set())
    columns = [answers_for_records(field, mixed, renamed) for field in fields]
    rows = [list(row) for row in zip(*columns, strict=True)]
    _mend(fields, mixed, rows, usual, odd)

    def is_record(scope: Spot, row: list[FieldAnswer]) -> bool:
        if scope in odd:
            return all(row[at].spots and fields[at].fits(row[at].spots[0].text) for at in usual)
        return any(answer.spots or answer.doubt for field, answer in zip(fields, row, strict=True) if not field.above)

    found = {scope: row for scope, row in zip(mixed, rows, strict=True) if is_record(scope, row)}
    if whole_list:
        # An element around the records reads its first one's values again. The innermost comes last.
        keys = {scope: _sources(fields, row) or scope for scope, row in found.items()}
        innermost = {key: scope for scope, key in keys.items()}
        found = {scope: row for scope, row in found.items() if innermost[keys[scope]] is scope}
    sparse = {scope: None for scope, row in found.items() if sum(bool(a.spots or a.doubt) for a in row) == 1}
    if not whole_list or len(usual) <= _FEWEST_FIELDS or 2 * len(sparse) >= len(found):
        return AnsweredRows(found, [])
    builds = {_build(scope) for scope in found if scope not in sparse}
    fragments = {scope: None for scope in sparse if _build(scope) not in builds}
    return AnsweredRows({scope: row for scope, row in found.items() if scope not in fragments}, list(fragments))


def _mend(
    fields: Sequence[FieldRules],
    scopes: Sequence[Spot],
    rows: list[list[FieldAnswer]],
    usual: list[int],
    odd: set[Spot],
) -> None:
    """Fill a lead record's gaps with stand-ins. Elsewhere mark a doubt, since a stand-in may differ in meaning."""
    offers: dict[int, dict[int, Spot]] = {}
    for at, field in enumerate(fields):
        if field.always and not field.above:
            for number in missed_by_cut(field, scopes, [row[at] for row in rows]):
                rows[number][at] = FieldAnswer([], "missed")
            for number, spot in stand_ins(field, scopes, rows, at).items():
                offers.setdefault(number, {})[at] = spot
    plain = {_style(scope) for number, scope in enumerate(scopes) if number not in offers} if offers else set()
    for number, spots in offers.items():
        scope, row = scopes[number], rows[number]
        is_whole = bool(usual) and all(row[at].spots or at in spots for at in usual)
        stands_out = _style(scope) not in plain or any(map(in_heading, spots.values()))
        is_lead = is_whole and (scope in odd or (number < _MOST_LEADS and stands_out))
        if is_lead or is_whole or any(answer.spots for answer in row):
            for at, spot in spots.items():
                row[at] = FieldAnswer([spot], "other markup") if is_lead and at in usual else FieldAnswer([], "missed")


def _sources(fields: Sequence[FieldRules], row: Sequence[FieldAnswer]) -> tuple[tuple[int, str], ...]:
    own = (spot for field, answer in zip(fields, row, strict=True) if not field.above for spot in answer.spots[:1])
    return tuple((spot.nodes[0].mem_id, spot.shown) for spot in own if spot.element.tag != "script")


def _style(scope: Spot) -> tuple[object, ...]:
    return scope.element.tag, steady_classes(scope.element.attributes.get("class") or "")


def _build(scope: Spot) -> tuple[object, ...]:
    return _style(scope), *(child.tag for child in scope.element.iter() if child.is_element_node)


def _with_odd_siblings(scopes: Sequence[Spot]) -> tuple[Sequence[Spot], set[Spot]]:
    """The records with the elements that stand just before them, as a lead record in markup of its own does."""
    if not scopes or any(scope.run or scope.item for scope in scopes):
        return scopes, set()
    known = {scope.nodes[0].mem_id for scope in scopes}
    mixed: list[Spot] = []
    odd: set[Spot] = set()
    for scope in scopes:
        before = scope.nodes[0].prev
        while before is not None and not before.is_element_node:
            before = before.prev
        is_new = before is not None and before.mem_id not in known and before.tag not in HEADINGS
        if before is not None and is_new and is_body_row(before) and has_word(before):
            if len(odd) == _MOST_ODD:
                return scopes, set()
            if not any(inner.mem_id in known for inner in before.css("*")):
                mixed.append(Spot(scope.page, (before,)))
                odd.add(mixed[-1])
        mixed.append(scope)
    return mixed, odd
