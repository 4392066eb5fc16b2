"""A document's tables, as drafts: those that are laid out in columns, and those that its lines' roles make."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from rowmill.documents.asides import places_of
from rowmill.documents.casting import Written, cast, roles_of
from rowmill.documents.clues import Clues, clues_of
from rowmill.documents.entries import contents_of
from rowmill.documents.grouping import tables_among
from rowmill.documents.listing import TextListing
from rowmill.documents.roles.kinds import LineRole
from rowmill.documents.tables import table_drafts
from rowmill.errors import NoTableError
from rowmill.finish.draft import Draft, DraftField
from rowmill.finish.splitting import split_field
from rowmill.lazy import OnDemand
from rowmill.sources.lines import Document, SourceLine
from rowmill.text.excerpts import Excerpt

_SURE_OF_COLUMNS = 0.9  # An exact format is taken at its word, and the model is not asked.
# The score of columns is also the chance that there are any, so it runs low where the lines are plainly padded.
_COLUMNS_ADVANTAGE = 0.05
_PADDED_ADVANTAGE = 0.25
_PADDING = re.compile(r"[^\s.]\s\s+\S|\S\t")
_SMALLER_TABLE = 2  # One that has so many times fewer lines than the list must be that much likelier.
_FEWEST_OTHER_RECORDS = 3
_SECOND_LOOKS = 2


def document_drafts(
    document: Document,
    *,
    header: bool | None = None,
    roles: Mapping[int, str] | None = None,
    examples: Sequence[Sequence[str | None]] = (),
) -> Sequence[Draft]:
    """The document's tables, the main one first.

    `roles` overrules lines of the source, each as "record", "continuation", "heading", "header" or "aside".
    `examples` show which lines make a record. With them, the other reading of the same lines is offered too.
    """
    roles = roles or {}
    document = _without_asides(document, roles) if roles else document
    written = Written.of(document.lines)
    if not written.lines:
        raise NoTableError("the text is empty; give a list, a table or a page")
    header = True if "header" in roles.values() else header
    # Columns cannot be told what a line is, so any other role is for the model.
    laid_out = table_drafts(document, header=header) if set(roles.values()) <= {"aside", "header"} else []
    listings: list[TextListing] = []
    if examples or not laid_out or laid_out[0].score < _SURE_OF_COLUMNS:
        # Rows whose cells the format states are their table's, and no items of a list around it.
        tabled = set().union(*map(Draft.places, laid_out)) if not examples else set()
        loose = [at for at, line in enumerate(written.lines) if not line.cells or tabled.isdisjoint(places_of(line))]
        own = written.only(loose) if 0 < len(loose) < len(written.lines) else written
        listings = listings_of(document, own, clues_of(own.lines, roles, examples))
    ready = _ranked(laid_out, listings[0].draft(header) if listings else None, bool(examples))
    if not ready:
        raise NoTableError(
            "the text is prose, with no list or table in it; give just the list, or one of its rows as an example"
        )
    later = [*listings[1:], *_second_looks(document, written, ready, listings)]
    return OnDemand(
        len(ready) + len(later), lambda at: ready[at] if at < len(ready) else later[at - len(ready)].draft()
    )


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
    if not contents.entries:  # A few lines give the model too little to go on.
        judgement.roles[:] = [float(role == LineRole.START) / 2 for role in LineRole]
        contents = contents_of(written.lines, [LineRole.START] * len(written.lines))
    tables = tables_among(contents.entries, judgement) if contents.entries else []
    found = [TextListing(document, written, judgement, replace(contents, entries=entries)) for entries in tables]
    return [listing for listing in found if clues or not listing.is_prose]


def _ranked(laid_out: list[Draft], listed: Draft | None, keep_both: bool) -> list[Draft]:
    """Of two readings of the same lines, the likelier one."""
    if not listed or not laid_out:
        return [listed] if listed else laid_out
    own, theirs = listed.places(), [draft.places() for draft in laid_out]
    are_rivals = [2 * len(own & places) > min(len(own), len(places)) for places in theirs]
    shares = len(theirs[0]) / max(1, len(own))
    padded = sum(bool(_PADDING.search(listed.source[place])) for place in own) / max(1, len(own))
    padded *= len(laid_out[0].fields) > 2  # Two padded columns are as often the lines of longer records.
    if (laid_out[0].score + _COLUMNS_ADVANTAGE + _PADDED_ADVANTAGE * padded) * min(
        1, _SMALLER_TABLE * shares
    ) >= listed.score:
        return [*laid_out, listed] if keep_both or not any(are_rivals) else laid_out
    return [listed, *(draft for draft, is_rival in zip(laid_out, are_rivals, strict=True) if keep_both or not is_rival)]


def _second_looks(
    document: Document, written: Written, ready: Sequence[Draft], listings: Sequence[TextListing]
) -> Iterator[TextListing]:
    """The model finds the main list and takes all else for asides, so it is shown what is left."""
    taken = set().union(*map(Draft.places, ready), *map(_places_listed, listings))
    taken |= {place for draft in ready for place, reason in draft.reasons.items() if reason in ("header", "total")}
    for _ in range(_SECOND_LOOKS):
        left = written.only([at for at, line in enumerate(written.lines) if taken.isdisjoint(places_of(line))])
        if len(left.lines) < _FEWEST_OTHER_RECORDS:
            return
        judgement = cast(left, {})
        contents = contents_of(left.lines, roles_of(judgement))
        listing = TextListing(document, left, judgement, contents)
        if len(contents.entries) < _FEWEST_OTHER_RECORDS or listing.is_prose:
            return
        yield listing
        taken |= _places_listed(listing)


def _places_listed(listing: TextListing) -> set[int]:
    return {piece.place for entry in listing.entries for part in entry.parts for piece in part.excerpt.pieces}
