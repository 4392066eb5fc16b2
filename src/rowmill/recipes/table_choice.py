"""A source's tables, and which of them a recipe means."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice

from rowmill.errors import InputError, NoTableError
from rowmill.finish.draft import Draft, DraftField
from rowmill.finish.finishing import tidied
from rowmill.finish.long_form import long_form
from rowmill.judge.checks import checked
from rowmill.layouts.data import data_drafts
from rowmill.layouts.documents import document_drafts, item_draft
from rowmill.lazy import OnDemand
from rowmill.page import Page
from rowmill.recipes.asked_columns import asked, taught, wanted_by
from rowmill.recipes.column_changes import with_saved_headers
from rowmill.recipes.column_prints import prints_of
from rowmill.recipes.draft_columns import named
from rowmill.recipes.inputs import Items, Opened
from rowmill.recipes.like_sources import conformed
from rowmill.recipes.line_roles import overruled_lines, without_lines
from rowmill.recipes.recipe import ColumnPrint, Recipe, layout_of
from rowmill.sources.data import Data
from rowmill.sources.lines import Document
from rowmill.table.display import counted
from rowmill.text.tokens import fold, letters

_TABLES_TRIED = 8  # For a recipe's columns. A like source seldom ranks them lower.
_READINGS_TRIED = 4
_SURE_FIT = 0.75
_BETTER_FIT = 0.15  # What another table must gain over the one in the recipe's own place.


class SourceTables:
    """A source's tidied drafts. A page that is about one thing has that record first, before its lists."""

    def __init__(self, source: Opened, recipe: Recipe) -> None:
        self.source, self.recipe = source, recipe
        self.notes: list[str] = []
        self._refusal: NoTableError | None = None
        self.layout = layout_of(recipe)

    @cached_property
    def _untidied(self) -> Sequence[Draft]:
        return self._found()

    @cached_property
    def lists(self) -> Sequence[Draft]:
        """The tables of several records."""
        return OnDemand(len(self._untidied), lambda at: self._shaped(self._untidied[at]))

    @property
    def _is_one_table(self) -> bool:
        """Whether the layout says where the table is, so that there is none to choose by number."""
        return bool(self.layout.records or self.layout.select or self.layout.cuts)

    def _shaped(self, draft: Draft) -> Draft:
        draft = draft if self.recipe.as_is else tidied(draft)
        return long_form(checked(draft)) if self.recipe.long else draft

    def _found(self) -> Sequence[Draft]:
        content = self.source.content
        if isinstance(content, Items):
            self.layout.refuse("a list of items", *self.recipe.layout)
            if self.recipe.as_is:
                raise InputError("as_is needs a table that is laid out in columns, and a list of items has none")
            is_blank = not any(text.strip() for text in content.texts)
            return [
                Draft([DraftField([None] * len(content.texts), name="text")], 1)
                if is_blank
                else item_draft(content.texts)
            ]
        if isinstance(content, Data):
            self._refuse_what_has_no_lines()
            return data_drafts(content, self.layout)
        if not isinstance(content, Page):
            try:
                return self._of_document(content)
            except NoTableError as error:
                if not self.recipe.examples or self.recipe.layout:
                    raise
                self._refusal = error
                return []
        from rowmill.layouts.pages.tables.page_drafts import page_drafts, page_grids

        self._refuse_what_has_no_lines()
        if self.recipe.layout:
            from rowmill.layouts.pages.selectors import selected_draft

            return [selected_draft([content], self.layout, is_guess=bool(self.recipe.learned))]
        if self.recipe.as_is:
            return page_grids(content)
        try:
            return page_drafts(content, doubtful=self._is_told_what_to_find)
        except NoTableError as error:
            if content.is_shell or not content.text.strip():
                raise
            self._refusal = error
            return []

    def _of_document(self, document: Document, examples: Sequence[Sequence[str | None]] = ()) -> Sequence[Draft]:
        recipe = self.recipe
        roles = overruled_lines(recipe.roles, document.source, self.notes)
        roles = {line: role for line, role in roles.items() if line not in self._shown_asides}
        guess = partial(
            document_drafts, layout=self.layout, header=recipe.header_row, roles=roles, examples=examples,
            as_is=recipe.as_is,
        )  # fmt: skip
        kept, key = {} if document.guesses is None else document.guesses, repr(guess.keywords)
        drafts: Sequence[Draft] = kept.pop(key, None) or guess(document)
        kept[key] = drafts  # The last used is last.
        return drafts

    @cached_property
    def _shown_asides(self) -> set[int]:
        """Lines that were set aside although an example shows them. They are read, and their rows are then left out."""
        content = self.source.content
        if not (isinstance(content, Document) and self.recipe.roles and self.recipe.examples):
            return set()
        asides = [
            line for line, role in overruled_lines(self.recipe.roles, content.source, []).items() if role == "aside"
        ]
        examples = [letters("".join(filter(None, row))) for row in wanted_by(self.recipe).rows]
        return {
            line
            for line in asides
            if (own := letters(content.source[line])) and any(own in row or row in own for row in examples)
        }

    def _readings(self, drafts: Sequence[Draft]) -> Iterator[Draft]:
        """The table that the user saw, then what the examples make of the same lines, then the source's others."""
        yield from drafts[:1]
        if isinstance(document := self.source.content, Document) and document.lines:
            with suppress(NoTableError):
                yield from map(self._shaped, self._of_document(document, wanted_by(self.recipe).rows)[:_READINGS_TRIED])
        yield from islice(drafts, 1, _TABLES_TRIED)

    def _refuse_what_has_no_lines(self) -> None:
        """A saved recipe may be of a text, or of a release that took these on a page and passed over them."""
        for option, is_given in (("header_row", self.recipe.header_row is not None), ("roles", self.recipe.roles)):
            fault = f"{option} speaks of a text's lines; give {self.source.name} a layout with select, or drop its rows"
            if is_given and not self.recipe.learned:
                raise InputError(fault)
            self.notes += [fault] * bool(is_given)

    @property
    def _is_told_what_to_find(self) -> bool:
        recipe = self.recipe
        return any((recipe.fields, recipe.examples, recipe.table, recipe.match, recipe.learned, recipe.follow))

    def record(self, names: Sequence[str] = ()) -> Draft | None:
        """The page's one record, if it is about one thing."""
        page = self.source.content
        if not isinstance(page, Page) or self.recipe.layout:
            return None
        if (self.recipe.follow or self.recipe.as_is or self.recipe.long) and self.lists:
            return None
        from rowmill.layouts.pages.facts import detail_draft, is_detail

        return detail_draft(page, names) if is_detail(page, self.lists, names) else None

    @cached_property
    def drafts(self) -> Sequence[Draft]:
        """Every table, in the order that numbers them."""
        record = self.record()
        if record is not None and any(field.texts for field in record.fields if not field.spare):
            return OnDemand(len(self.lists) + 1, lambda at: self.lists[at - 1] if at else record)
        if not self.lists and self._refusal:
            raise self._refusal
        return self.lists

    def chosen(self) -> Draft:
        """The table that the recipe means, with the columns that it asks for."""
        recipe = self.recipe
        if recipe.learned and "select" in recipe.learned.guessed:  # The selectors are those of the asked columns.
            return self.lists[0]
        if (
            recipe.learned
            and recipe.learned.columns
            and not self.layout.select
            and not (recipe.fields or recipe.examples)
        ):
            return self._most_like(recipe.learned.columns)
        if recipe.table or recipe.match:
            return asked([self.drafts[at] for at in self._allowed()], recipe)
        if recipe.examples:
            is_page = isinstance(self.source.content, Page)
            draft = taught(self._readings(self.lists or (self.drafts if is_page else ())), recipe)
            return without_lines(draft, self._shown_asides) if self._shown_asides else draft
        if not recipe.fields:
            return self.drafts[0]
        record = self.record(recipe.fields)
        return asked(self.lists or self.drafts, recipe) if record is None else record

    def of_pages(self, number: int, pages: Sequence[Page]) -> Draft:
        """One of the source's lists, with the like records of further pages under it. The first page is the source."""
        from rowmill.layouts.pages.selectors import selected_draft
        from rowmill.layouts.pages.tables.page_drafts import site_drafts

        return selected_draft(pages, self.layout) if self.recipe.layout else site_drafts(pages, number)

    def verbatim(self) -> Draft:
        """The table that the recipe means, with its cells as they stand."""
        place = next(self._allowed()) - (len(self.drafts) - len(self.lists))
        return self._untidied[max(0, place)] if self._untidied else self.drafts[0]

    def _allowed(self) -> Iterator[int]:
        number, match, name = None if self._is_one_table else self.recipe.table, self.recipe.match, self.source.name
        if number and number > len(self.drafts):
            raise NoTableError(f"there is no table {number}; {name} has {counted(len(self.drafts), 'table')}")
        places = [number - 1] if number else range(len(self.drafts))
        holding = (at for at in places if not match or holds(self.drafts[at], match))
        if (first := next(holding, None)) is None:
            raise NoTableError(
                f"table {number} of {name} does not hold {match!r}" if number else f"no table of {name} holds {match!r}"
            )
        yield first
        if self.recipe.fields or self.recipe.examples:
            yield from holding

    def _most_like(self, saved: Sequence[ColumnPrint]) -> Draft:
        """On a like source the tables may rank otherwise, so the saved columns decide."""
        is_gone = (self.recipe.table or 0) > len(self.drafts) and not self.recipe.match
        own = 0 if is_gone else next(self._allowed())
        if prints_of(draft := named(self.drafts[own])) == tuple(saved):
            return draft
        best = conformed(self.drafts[own], saved)
        reheaded, headers = with_saved_headers(draft, saved)
        for at, other in enumerate(islice(self.drafts, 0 if self.recipe.match else _TABLES_TRIED)):
            if best.fit + _BETTER_FIT >= 1:
                break
            if at != own and (rival := conformed(other, saved)).fit > best.fit + _BETTER_FIT:
                best = rival
        page = self.source.content
        if isinstance(page, Page) and best.fit + _BETTER_FIT < 1 and not (self.recipe.follow or self.recipe.layout):
            from rowmill.layouts.pages.facts import detail_draft

            # Whether a page is about one thing is a guess, and may have gone the other way on the saved one.
            if (rival := conformed(detail_draft(page), saved)).fit > best.fit + _BETTER_FIT and rival.fit > _SURE_FIT:
                best = rival
        is_reheaded = headers and conformed(reheaded, saved).fit > best.fit
        return draft if is_reheaded else best.draft

    def place_of(self, draft: Draft, among: Sequence[Draft]) -> int | None:
        """Which of some tables a chosen draft was made from."""
        if self.recipe.table and among is self.drafts and not self.recipe.learned:
            return self.recipe.table - 1
        if among and draft is among[0]:
            return 0
        places = replace(draft, fields=[field for field in draft.fields if not field.spare]).places()
        nearest, most = None, 0.0
        for at, other in enumerate(among):
            shared = len(places & other.places()) / max(1, len(places))
            if shared == 1 and len(other) == len(draft):
                return at
            if shared > most:
                nearest, most = at, shared
        return nearest


def holds(draft: Draft, text: str) -> bool:
    """Whether a table's title, header or cells hold the text, whatever its case and spacing."""
    wanted = fold(text)
    labels = [draft.title, *(label for field in draft.fields for label in (field.header, field.caption))]
    cells = (cell for field in draft.fields if not field.spare for cell in field.texts)
    return any(wanted in fold(label) for label in labels if label) or any(wanted in fold(cell) for cell in cells)
