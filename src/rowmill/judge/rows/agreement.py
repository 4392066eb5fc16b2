"""The forest judges each row alone. Here rows that play one part in a table are given one role."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from rowmill.fitted import Numbers
from rowmill.judge.grid import GridRow, RowRole, sampled
from rowmill.judge.habits import USUALLY
from rowmill.judge.headers import counts_columns
from rowmill.judge.rows.evidence import LETTERS, RowEvidence
from rowmill.judge.rows.totals import ONLY_TOTAL, says_total
from rowmill.lazy import lazy_regex
from rowmill.text.kinds import kind_of
from rowmill.text.paging import NAMED_PAGE, ends_in_a_page_number
from rowmill.text.placed import phrases
from rowmill.text.tokens import collapse

_LOOSE = (RowRole.ASIDE, RowRole.HEADING, RowRole.LEAD)
_AMOUNTS = ("decimal", "money")
_DIGITS = lazy_regex(r"\d+")
_FEWEST_TWINS, _WEIGHT_OF_TWINS = 3, 4
_MOST_HEAD_LINES, _MOST_PARTS = 20, 3
_FEWEST_RECORDS, _FEWEST_COLUMNS = 8, 3


def pooled(rows: Sequence[GridRow], chances: Numbers, places: Sequence[int]) -> Numbers:
    """The chances, shared among those rows at `places` that say the same but for their figures, or are one total."""
    twins: dict[object, list[int]] = defaultdict(list)
    for at in places:
        twins[_total_label(rows[at]) or _wording(rows[at])].append(at)
    found = chances.copy()
    for own in (own for key, own in twins.items() if key and len(own) >= _FEWEST_TWINS):
        mixed = (chances[own] + _WEIGHT_OF_TWINS * chances[own].mean(axis=0)) * (chances[own] > 0)
        found[own] = mixed / mixed.sum(axis=1, keepdims=True)
    return found


def _total_label(row: GridRow) -> object:
    """The column and text of the cell that only says "total"."""
    if says_total(row.line.text):
        return next(((at, text) for at in row.filled if ONLY_TOTAL.fullmatch(text := row.texts[at] or "")), None)
    return None


def _wording(row: GridRow) -> object:
    """The first column, and the row's words without its figures. None where it has no words."""
    words = LETTERS.findall(row.line.text)
    return (*row.filled[:1], len(row.filled) > 1, *words) if words else None


def agreed(evidence: RowEvidence, roles: Sequence[RowRole]) -> list[RowRole]:
    """What the user or the markup told stays."""
    rows, guessed = evidence.rows, list(roles)
    _settle_first_record(evidence, guessed)
    _end_header_at_figures(evidence, guessed)
    _complete_header(evidence, guessed)
    _head_all_sections(rows, guessed)
    _follow_the_first_head(evidence, guessed)
    guessed = [own if role in row.barred else role for row, role, own in zip(rows, guessed, roles, strict=True)]
    return [role if row.told is None else row.told for row, role in zip(rows, guessed, strict=True)]


def _first_record(roles: Sequence[RowRole]) -> int:
    return roles.index(RowRole.RECORD) if RowRole.RECORD in roles else 0


def _settle_first_record(evidence: RowEvidence, roles: list[RowRole]) -> None:
    """A first record with cells, or letters, in columns where no other has any belongs to the top of the table."""
    top, rows = _first_record(roles), evidence.rows
    others = [rows[at] for at in sampled(range(top + 1, len(rows))) if roles[at] is RowRole.RECORD]
    if len(others) < _FEWEST_RECORDS or evidence.header is False or roles[top] is not RowRole.RECORD:
        return
    filled = {at for row in others for at in row.filled}
    is_guessed = not evidence.grid.is_exact and RowRole.HEADER not in roles[:top]
    if is_guessed and len(set(rows[top].filled) - filled) > 1 and not evidence.usual.issubset(rows[top].filled):
        roles[top] = RowRole.ASIDE
        return
    unlike = [at for at in rows[top].filled if _is_a_name_over_figures(rows[top], others, at)]
    is_all_words = is_guessed and len(unlike) > 1 and not _DIGITS.search(rows[top].line.text)
    if is_all_words or len(unlike) >= max(_FEWEST_COLUMNS, USUALLY * len(rows[top].filled)):
        if RowRole.HEADER not in roles[:top]:
            roles[top] = RowRole.HEADER
        elif roles[top - 1] is RowRole.ASIDE:
            roles[top] = RowRole.ASIDE


def _is_a_name_over_figures(top: GridRow, rows: Sequence[GridRow], column: int) -> bool:
    """Among the figures, one other word may stand for a figure, as "unlimited" does."""
    name, texts = top.texts[column] or "", {cell.text for row in rows if (cell := row.cells[column])}
    words = {text for text in (name, *texts) if any(map(str.isalpha, text))}
    return name in words - texts and len(words) <= 1 + (len(texts) > 2)


def _end_header_at_figures(evidence: RowEvidence, roles: list[RowRole]) -> None:
    """Amounts above a row that names every column are a summary's, and so are the lines above them."""
    rows, is_whole, is_over = evidence.rows, False, False
    for at in reversed(range(_first_record(roles))):
        is_over = is_over or (is_whole and any(kind_of(cell.text) in _AMOUNTS for cell in rows[at].own_cells))
        if roles[at] is RowRole.HEADER:
            is_whole = is_whole or evidence.usual.issubset(rows[at].filled)
            roles[at] = RowRole.ASIDE if is_over else RowRole.HEADER


def _complete_header(evidence: RowEvidence, roles: list[RowRole]) -> None:
    """A row is part of the header if the two share a merged cell, or if it adds the names that the header lacks."""
    rows, top = evidence.rows, _first_record(roles)
    if top and roles[top - 1] is RowRole.HEADER and counts_columns(rows[top]):
        roles[top] = RowRole.HEADER if rows[top].shares_a_cell_with(rows[top - 1]) else roles[top]
    for at in range(1, top):
        is_named = roles[at - 1] is RowRole.HEADER and all(evidence.words_for_numbers(rows[at]))
        roles[at] = RowRole.HEADER if is_named and rows[at].shares_a_cell_with(rows[at - 1]) else roles[at]
    for at in reversed(range(top - 1)):
        row, under = rows[at], rows[at + 1]
        is_merged = row.shares_a_cell_with(under)
        is_named = _fills_the_gaps(row, under, at == 0) and all(evidence.words_for_numbers(row))
        if roles[at + 1] is RowRole.HEADER and (is_merged or (evidence.grid.is_exact and is_named)):
            roles[at] = RowRole.HEADER


def _fills_the_gaps(row: GridRow, header: GridRow, is_first: bool) -> bool:
    """Whether a row right above a header names all but its first column, or the first where the header does not."""
    if header.gap or len(row.filled) < 2 or not header.filled:
        return False
    names_the_stub = row.filled[0] == 0 < header.filled[0] and not row.own_cells[0].text.endswith(":")
    return row.filled == header.filled[1:] or (names_the_stub and (row.gap or is_first))


def _head_all_sections(rows: Sequence[GridRow], roles: list[RowRole]) -> None:
    """Lines that differ, each right above the same header, are all headings if some are.

    To set one aside would give its records the heading of the section before.
    """
    above: dict[str, list[int]] = defaultdict(list)
    for at, (role, below) in enumerate(pairwise(roles)):
        if role in (RowRole.HEADING, RowRole.ASIDE) and below is RowRole.HEADER and len(rows[at].filled) < 2:
            above[collapse(rows[at + 1].line.text)].append(at)
    for places in above.values():
        is_varied = len({_said(rows[at]) for at in places}) > max(_FEWEST_TWINS - 1, len(places) / 2)
        if is_varied and any(roles[at] is RowRole.HEADING for at in places):
            for at in places:
                roles[at] = RowRole.HEADING


def _follow_the_first_head(evidence: RowEvidence, roles: list[RowRole]) -> None:
    """The lines above the first record may come again for each page or group.

    One that stays the same is a title. One that changes, as a precinct does, heads the records after it.
    """
    rows, top = evidence.rows, _first_record(roles)
    titles = [at for at in range(top) if roles[at] is RowRole.ASIDE]
    loose = [
        at
        for at in (range(top, len(rows)) if titles else ())
        if roles[at] in _LOOSE or not evidence.usual.issubset(rows[at].filled)
    ]
    forms = {at: _form(rows[at]) for at in (*range(top), *loose)}
    alike: dict[str, list[int]] = defaultdict(list)
    for at in loose:
        alike[forms[at]] += [at] * (roles[at] not in (RowRole.HEADER, RowRole.TOTAL))
    last = len(roles) - _first_record(roles[::-1])
    for title in titles[-_MOST_HEAD_LINES:]:
        beside = [
            [at - step for at in alike[forms[title + step]] if at - step in forms and roles[at - step] in _LOOSE]
            for step in (-1, 1)
            if title + step in titles and any(map(str.isalpha, forms[title + step]))
        ]
        again = max(alike[forms[title]], *beside, [], key=len)
        texts = [_said(rows[at]) for at in (title, *again) if at < last]
        if len(set(texts)) == 1:
            changed = [at for at in again if roles[at] in _LOOSE and _said(rows[at]) == texts[0]]
            role = RowRole.ASIDE
        else:
            is_context = all(len(phrases(rows[at].words)) <= _MOST_PARTS for at in (title, *again))
            changed = [title, *again] if is_context and not any(map(ends_in_a_page_number, texts)) else []
            role = RowRole.HEADING
        for at in changed:
            roles[at] = role


def _said(row: GridRow) -> str:
    return NAMED_PAGE.sub("", collapse(row.line.text))


def _form(row: GridRow) -> str:
    return _DIGITS.sub("9", collapse(row.line.text))
