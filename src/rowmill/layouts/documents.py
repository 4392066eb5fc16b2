"""A document's tables, as drafts: those that are laid out in columns, and those that its lines' roles make."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from rowmill.errors import InputError, NoTableError
from rowmill.finish.draft import Draft, DraftField
from rowmill.finish.leftovers import OTHER_TABLE
from rowmill.finish.splitting import split_field
from rowmill.judge.choosing import SURE, Candidate, ranked
from rowmill.judge.drafting import grid_draft
from rowmill.judge.grid import Form, GridRow, RowRole, sampled
from rowmill.judge.habits import USUALLY
from rowmill.judge.rows.roles import JudgedGrid
from rowmill.layouts.area import cropped
from rowmill.layouts.grids.abridging import Abridgement
from rowmill.layouts.grids.cuts import cut_block, cuts_of
from rowmill.layouts.grids.finding import parts_of
from rowmill.layouts.grids.long_blocks import FIRST_ROWS, is_long
from rowmill.layouts.grids.shown_roles import as_shown
from rowmill.layouts.grids.told import tables_as_told
from rowmill.layouts.layout import GUESSED, Layout
from rowmill.layouts.lines.asides import places_of
from rowmill.layouts.lines.assigned_roles import Written, cast, roles_of
from rowmill.layouts.lines.clues import NO_START, Clues, clues_of
from rowmill.layouts.lines.entries import contents_of
from rowmill.layouts.lines.listing import TextListing
from rowmill.layouts.lines.record_groups import tables_among
from rowmill.layouts.lines.roles.kinds import LineRole
from rowmill.layouts.lines.sections import with_keys
from rowmill.layouts.templates.guessing import template_of_text
from rowmill.layouts.templates.running import has_columns, record_starts, template_draft
from rowmill.lazy import OnDemand
from rowmill.lists.regular.logs import split_log
from rowmill.lists.regular.pairs import split_pairs
from rowmill.lists.templates.parts import LEVEL_MARK
from rowmill.sources.lines import Block, Document, PlacedLine, Reasons, SourceLine, StatedLines, TextLines
from rowmill.text.captions import caption_of
from rowmill.text.excerpts import Excerpt
from rowmill.text.placed import phrases

_TOLD = {
    "record": RowRole.RECORD,
    "continuation": RowRole.WRAP,
    "heading": RowRole.HEADING,
    "header": RowRole.HEADER,
}
_LONG_TEXT, _TRIALS, _TRIAL_LINES = 5_000, 5, 200
_TRIAL_ENTRIES = 40
_PROMISING = 0.5
_RECORDS_LOOKED_AT = 200
_FEWEST_OTHER_RECORDS = 3
_SECOND_LOOKS = 2
_LONGER = 3


def document_drafts(
    document: Document,
    *,
    layout: Layout = GUESSED,
    header: bool | None = None,
    roles: Mapping[int, str] | None = None,
    examples: Sequence[Sequence[str | None]] = (),
    as_is: bool = False,
) -> Sequence[Draft]:
    """The document's tables, the main one first. What the `layout` leaves out is guessed.

    `roles` overrules lines of the source, each as "record", "continuation", "heading", "header" or "aside".
    `examples` show which lines make a record. With them, every other reading of those lines is offered.
    `as_is` gives only grids, with every row under the header as it stands.
    """
    layout.refuse("a source that is no page", "select")
    roles = roles or {}
    document = cropped(document, layout.area) if layout.area else document
    document = _without_asides(document, roles) if roles else document
    if not any(line.text.strip() and not line.aside for line in document.lines):
        raise NoTableError("the text is empty; give a list, a table or a page")
    header = True if "header" in roles.values() else header
    if has_columns(layout):
        layout.refuse("records whose named groups are the columns", "cuts")
        return [template_draft(document, layout, roles)]
    layout.refuse("records with no named group", "more_lines", "headings", "body", "wraps")
    if layout.records:
        roles = {**record_starts(document, layout.records), **roles}
    is_free = not (as_is or header or layout.records or layout.cuts or layout.header_lines or layout.way)
    if is_free and not examples and "heading" not in roles.values() and (template := _guessed_template(document)):
        return [replace(template_draft(document, template, roles), is_guessed=True)]
    return _guessed_drafts(document, layout, header, roles, examples, as_is)


def _guessed_template(document: Document) -> Layout | None:
    """A text's template, unless its lines are the rows of a table that has a header or a delimiter."""
    lines = document.lines
    if isinstance(lines, TextLines):
        template = template_of_text(lines.texts)
    elif any(line.cells or line.heading or line.item or isinstance(line, PlacedLine) for line in lines):
        return None
    else:
        template = template_of_text([line.text for line in lines if not line.aside])
    if template is None:
        return None
    first = next(line.text for line in lines if line.text.strip() and not line.aside)
    entry = re.match(template.records or "", first)
    if entry and _is_logged(entry):
        return template
    top = replace(document, lines=lines[: _TRIAL_ENTRIES if entry else _TRIAL_LINES])
    return None if any(_outweighs(one, template) for one in grid_candidates(top)) else template


def _is_logged(entry: re.Match[str]) -> bool:
    """Whether the line has a level that no delimiter sets off. Then it is no header, and no row of a CSV file."""
    level = entry.groupdict().get("level") or ""
    return bool(LEVEL_MARK.fullmatch(level)) and entry.string[: entry.start("level")][-1:] in " [</:"


def _outweighs(candidate: Candidate, template: Layout) -> bool:
    """Keys and their values line up as two or three columns, and a log's first entry is no header."""
    judged = candidate.grid
    if not judged or candidate.score <= _PROMISING or 2 * len(candidate.places) <= len(candidate.lines):
        return False
    if (template.more_lines or template.headings) and judged.grid.width <= 3:
        return False
    if judged.grid.form is not Form.ALIGNED and judged.grid.width > 2:
        return True
    entries = (re.match(template.records or "", row.line.text) for row in judged.rows_of(RowRole.HEADER))
    return not all(entry and _is_logged(entry) for entry in entries)


def _guessed_drafts(
    document: Document,
    layout: Layout,
    header: bool | None,
    roles: Mapping[int, str],
    examples: Sequence[Sequence[str | None]],
    as_is: bool,
) -> Sequence[Draft]:
    def grids_of(own: Document) -> list[Candidate]:
        return [] if layout.way == "lines" else list(grid_candidates(own, header, roles, as_is, layout, examples))

    is_grid = as_is or bool(layout.cuts) or layout.way == "grid"
    abridged = None if examples or roles else Abridgement.of(document, _long_blocks(document, layout, grids_of))
    candidates = abridged.in_full(grids_of(abridged.short)) if abridged else []
    # The line model is asked only about a whole text.
    if abridged and candidates and (isinstance(document.lines, StatedLines) or is_grid or _are_settled(candidates)):
        document = abridged.short
    else:
        candidates = grids_of(document)
    written = Written.of(document.lines)
    only_grids = is_grid or bool(candidates and layout.header_lines)
    if only_grids and not candidates:
        needs = "as_is needs" if as_is else "the layout is that of"
        raise (InputError if as_is else NoTableError)(
            f"{needs} a table that is laid out in columns, and this source has none"
        )
    listings: list[TextListing] = []
    if not only_grids and (examples or not _are_settled(candidates) or _has_a_longer_list(candidates, written)):
        if (layout.header_lines or 0) > 1:
            raise InputError("layout header_lines: the text is not laid out in columns, so give its cuts too")
        header = header if layout.header_lines is None else bool(layout.header_lines)
        listings = listings_beside(candidates, document, written, roles, examples)
        if listings and listings[0].judgement.by_outline:  # Wrapped and indented text lines up by chance.
            candidates = [one for one in candidates if one.score >= SURE or any(line.cells for line in one.lines)]
        candidates += [Candidate(one.draft(header), written.lines, grids=tuple(candidates)) for one in listings[:1]]
    ready = ranked(candidates, keeps_rivals=bool(examples))
    if not ready:
        raise NoTableError(
            "the text is prose, with no list or table in it; give just the list, or one of its rows as an example"
        )
    grids = [one.grid for one in candidates if one.grid and one.score > _PROMISING]
    later = [
        *listings[1:],
        *(() if only_grids or layout.records else _second_looks(document, written, ready, listings, grids)),
    ]
    tabled: Reasons = {
        place: OTHER_TABLE
        for grid in (grids if len(ready) > 1 else ())
        for row in grid.rows_of(RowRole.HEADER, RowRole.LEAD, RowRole.RECORD, RowRole.WRAP)
        for place in places_of(row.line)
    }
    for draft in ready if len(ready) > 1 else ():
        tabled.update(dict.fromkeys(draft.places() if draft.fields[0].bulk else (), OTHER_TABLE))
        draft.reasons = ChainMap(draft.reasons, tabled)
    return OnDemand(
        len(ready) + len(later), lambda at: ready[at] if at < len(ready) else later[at - len(ready)].draft()
    )


def _long_blocks(
    document: Document, layout: Layout, grids_of: Callable[[Document], list[Candidate]]
) -> Sequence[Block]:
    """Those that the format states, or a text's lines in the columns of the largest table in a sample of them."""
    lines = document.lines
    if not is_long(len(lines)) or not isinstance(lines, StatedLines | TextLines):
        return ()
    if isinstance(lines, StatedLines):
        return lines.blocks()
    cuts = layout.cuts
    if not cuts:
        sample = [*lines[:FIRST_ROWS], *map(lines.__getitem__, sampled(range(FIRST_ROWS, len(lines)), FIRST_ROWS))]
        main = max(grids_of(replace(document, lines=sample)), key=lambda one: len(one.draft), default=None)
        cuts = main.draft.layout().get("cuts", ()) if main and main.score > _PROMISING else ()
    return [block] if cuts and (block := cut_block(lines, cuts)) else ()


def _are_settled(grids: Sequence[Candidate]) -> bool:
    return any(one.score >= SURE or _is_evident(one) for one in grids)


def grid_candidates(
    document: Document,
    header: bool | None = None,
    roles: Mapping[int, str] = {},
    as_is: bool = False,
    layout: Layout = GUESSED,
    examples: Sequence[Sequence[str | None]] = (),
) -> Iterator[Candidate]:
    """The document's delimited, boxed, aligned and stated tables."""
    parts = list(parts_of(document.lines, {line: _TOLD[role] for line, role in roles.items() if role in _TOLD}))
    if (
        header is not False
        and layout.header_lines != 0
        and [len(rows) for _, rows in parts] == [1]
        and len(parts[0][1][0].line.cells) > 1
    ):
        raise NoTableError(
            "the table has just one row, perhaps its header; to keep it, say that there is no header row"
        )
    reasons = dict(document.reasons)
    reasons.update((place, line.aside) for line in document.lines if line.aside for place in places_of(line))
    for sheet, (title, rows) in enumerate(parts):
        lines = [row.line for row in rows]
        for row in rows if layout.records else ():
            row.barred = frozenset([RowRole.RECORD])
        is_told = bool(layout.cuts) or layout.way == "grid"
        for judged in (
            tables_as_told(rows, document, layout, header) if is_told or _is_promising(rows, document) else ()
        ):
            judged.grid.title = title
            judged = as_shown(judged, examples, header) if examples else judged
            if (draft := grid_draft(judged.as_is() if as_is else judged)) and (
                layout.cuts or _is_a_table(judged, draft)
            ):
                draft.layout = partial(_layout_of, judged, document)
                draft.locate, draft.source, draft.separator = document.locate, document.source, document.separator
                draft.confidence = document.confidence
                draft.reasons = ChainMap(draft.reasons, reasons)
                draft.notes += document.notes
                yield Candidate(draft, lines, judged, sheet)


def _layout_of(judged: JudgedGrid, document: Document) -> dict[str, Any]:
    cuts = cuts_of(judged, document) if judged.grid.form is Form.ALIGNED else ()
    return Layout(cuts=cuts, header_lines=len(judged.header), way="grid").to_dict()


def _is_evident(candidate: Candidate) -> bool:
    """Whether the text is nothing but records, which a delimiter parts evenly; or a header and wide gaps alone do."""
    judged, lines = candidate.grid, candidate.lines
    if judged and judged.grid.form is not Form.ALIGNED and judged.grid.width > 2 and len(candidate.draft) == len(lines):
        return not any(candidate.draft.misfits)
    if not judged or not judged.header or len(judged.header) + judged.roles.count(RowRole.RECORD) < len(lines):
        return False
    return all(len(phrases(row.words)) == len(row.filled) and not row.misfit for row in sampled(judged.grid.rows))


def _has_a_longer_list(grids: Sequence[Candidate], written: Written) -> bool:
    """Whether the format marks several times as many items of lists as the tables have rows."""
    return sum(bool(line.item) for line in written.lines) > _LONGER * sum(len(one.draft) for one in grids)


def _is_promising(rows: Sequence[GridRow], document: Document) -> bool:
    """A long text is tried in a few places first, so that one with no table is soon left to the line model."""
    if len(rows) < _LONG_TEXT or rows[0].is_placed or any(row.line.cells for row in rows):
        return True
    for first in range(0, len(rows), len(rows) // _TRIALS + 1):
        trial = replace(document, lines=[row.line for row in rows[first : first + _TRIAL_LINES]])
        if any(candidate.score > _PROMISING for candidate in grid_candidates(trial)):
            return True
    return False


def _is_a_table(judged: JudgedGrid, draft: Draft) -> bool:
    """One column with no header is a list. Logs, keys with their values and a list's items line up only by chance."""
    if judged.grid.form is Form.STATED or (judged.header and judged.is_plain):
        return len(draft.fields) > 1 or (judged.is_plain and bool(judged.header))
    rows = judged.rows_of(RowRole.HEADER, RowRole.RECORD)[:_RECORDS_LOOKED_AT]
    keys = [caption.name for row in rows if len(row.filled) <= 3 and (caption := caption_of(row.line.text))]
    is_keyed = len(keys) >= USUALLY * len(rows) and (len(rows) <= 2 or 1 < len(set(keys)) <= len(keys) / 2)
    texts = [row.line.text for row in rows]
    is_list = not judged.header and (all(row.line.item for row in rows) or split_pairs(texts) or split_log(texts))
    return len(draft.fields) > 1 and not is_keyed and not is_list


def listings_beside(
    grids: Sequence[Candidate],
    document: Document,
    written: Written,
    roles: Mapping[int, str] = {},
    examples: Sequence[Sequence[str | None]] = (),
) -> list[TextListing]:
    """The line model's tables. Rows whose cells the format states are their grid's, not items of a list."""
    tabled = set[int]().union(*(one.places for one in grids if not examples))
    loose = [at for at, line in enumerate(written.lines) if not line.cells or tabled.isdisjoint(places_of(line))]
    own = written.only(loose) if len(loose) < len(written.lines) else written
    if NO_START in roles.values():  # What stands above the first record is no part of one.
        first = min(line for line, role in roles.items() if role == "record")
        roles = {line: "aside" if role == NO_START and line < first else role for line, role in roles.items()}
    return listings_of(document, own, clues_of(own.lines, roles, examples)) if loose else []


def item_draft(items: Sequence[str]) -> Draft:
    """One record for each item, an empty one too."""
    cells = [Excerpt.of(item, at).stripped() if item.strip() else None for at, item in enumerate(items)]
    fields = split_field(DraftField(cells), alone=True)
    return Draft(fields, sum(field.score for field in fields) / len(fields), fields[0].cell_scores, source=items)


def _without_asides(document: Document, roles: Mapping[int, str]) -> Document:
    def is_aside(line: SourceLine) -> bool:
        return "aside" in map(roles.get, places_of(line))

    return replace(
        document,
        lines=[replace(line, aside="set aside by hand") if is_aside(line) else line for line in document.lines],
    )


def listings_of(document: Document, written: Written, clues: Clues) -> list[TextListing]:
    judgement = cast(written, clues)
    contents = contents_of(written.lines, roles_of(judgement))
    contents.entries = [with_keys(entry, judgement) for entry in contents.entries]
    if not contents.entries:  # A few lines give the model too little to go on.
        judgement.roles[:] = [float(role == LineRole.START) / 2 for role in LineRole]
        contents = contents_of(written.lines, [LineRole.START] * len(written.lines))
    tables = tables_among(contents.entries, judgement) if contents.entries else []
    found = [TextListing(document, written, judgement, replace(contents, entries=entries)) for entries in tables]
    return [listing for listing in found if clues or not listing.is_prose]


def _second_looks(
    document: Document,
    written: Written,
    ready: Sequence[Draft],
    listings: Sequence[TextListing],
    grids: Sequence[JudgedGrid],
) -> Iterator[TextListing]:
    """The model finds the main list and takes all else for asides, so it is shown what is left."""
    taken = set().union(*map(Draft.places, ready), *map(_places_listed, listings))
    taken |= {place for draft in ready for place, reason in draft.reasons.items() if reason in ("header", "total")}
    around = {place for one in grids for row in one.grid.rows for place in places_of(row.line)}
    for _ in range(_SECOND_LOOKS):
        left = written.only([at for at, line in enumerate(written.lines) if taken.isdisjoint(places_of(line))])
        if len(left.lines) < _FEWEST_OTHER_RECORDS:
            return
        judgement = cast(left, {})
        contents = contents_of(left.lines, roles_of(judgement))
        listing = TextListing(document, left, judgement, contents)
        if len(contents.entries) < _FEWEST_OTHER_RECORDS or listing.is_prose:
            return
        if not around.issuperset(places := _places_listed(listing)):  # Else it is a table's titles and notes.
            yield listing
        taken |= places


def _places_listed(listing: TextListing) -> set[int]:
    return {piece.place for entry in listing.entries for part in entry.parts for piece in part.excerpt.pieces}
