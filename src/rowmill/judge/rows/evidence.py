"""The roles that a row may be given. A guess that takes a row out of the records needs evidence from the source."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from rowmill.judge.grid import Form, Grid, GridRow, RowRole, sampled
from rowmill.judge.habits import USUALLY, ColumnHabit, habits_of, likely_records, look_of
from rowmill.judge.headers import counts_columns
from rowmill.judge.rows.header_likeness import ROWS_LOOKED_AT, header_chance
from rowmill.judge.rows.totals import ONLY_TOTAL, Sum, closing_totals, says_total, sums_of, what_is_totalled, wording_of
from rowmill.lazy import lazy_regex
from rowmill.table.typed.units import is_currency, is_unit
from rowmill.text.captions import caption_of
from rowmill.text.tokens import letters

Roles = frozenset[RowRole]
ANY_ROLE: Roles = frozenset(RowRole)
ONLY = {role: frozenset([role]) for role in RowRole}

_OF_RECORDS: Roles = frozenset([RowRole.RECORD, RowRole.WRAP, RowRole.LEAD])
_TOP_ROWS, _LAST_ROWS = 25, 3
_SHORT_GRID = 60  # Rows. In a longer one, those that are like all the others are records with no further look.
_LONG_GRID = 2_000  # The same, even with no numbers to tell a record from a wrapped line.
_RARELY = 0.2
_SURELY_NO_HEADER, _SURELY_A_HEADER = 0.01, 0.99
_NOTE_WORDS, _FEWEST_FIGURES = 5, 3
LEADER = lazy_regex(r"(?: ?[.…·]){4,}\s*$")
_YEAR = lazy_regex(r"(?:19|20)\d\d(?:\W\d{2,4})?")
LETTERS = lazy_regex(r"[^\W\d_]{2,}")
_BRACKETED = lazy_regex(r"[(\[].{1,16}[)\]]|deg ?[CF]|[^\W\d_]{1,4}/[^\W\d_]{1,4}\d?")


def _as_told(row: GridRow, roles: Roles) -> Roles:
    if row.told is not None:
        return ONLY[row.told]
    if not row.barred:
        return roles
    return roles - row.barred or ONLY[RowRole.WRAP if RowRole.RECORD in row.barred else RowRole.RECORD]


class RowEvidence:
    """What a grid shows of its rows. `header` is the user's word on whether it has one."""

    def __init__(self, grid: Grid, header: bool | None) -> None:
        self.grid, self.rows, self.header = grid, grid.rows, header
        self.typical = likely_records(grid.rows)
        self.habits: list[ColumnHabit] = habits_of(self.typical, grid.width)
        self.usual = {at for at, habit in enumerate(self.habits) if habit.filled >= USUALLY}
        self.numeric = {at for at, habit in enumerate(self.habits) if habit.is_numeric and habit.count}
        count = len(self.typical) or 1
        self.bold_share = sum(row.is_bold for row in self.typical) / count
        self.shaded_share = sum(row.is_shaded for row in self.typical) / count
        self.ruled_share = sum(row.ruled for row in self.typical) / count

    def permitted(self) -> list[Roles]:
        """For each row."""
        plain = self.at_its_word
        roles = [ONLY[role] for role in plain] if plain else list(map(self._by_evidence, range(len(self.rows))))
        for at in () if plain else closing_totals(self.rows, self.habits):
            roles[at] = ONLY[RowRole.TOTAL]
        if self.header is False:
            roles = [own - ONLY[RowRole.HEADER] or ONLY[RowRole.RECORD] for own in roles]
        return list(map(_as_told, self.rows, roles))

    def is_styled(self, row: GridRow) -> bool:
        """Whether the row is set in another way than the records are."""
        is_merged = len(row.filled) == 1 < row.span
        return is_merged or (row.is_bold and self.bold_share < 0.5) or (row.is_shaded and self.shaded_share < _RARELY)

    def words_for_numbers(self, row: GridRow) -> list[bool]:
        """For each of the row's cells in a column of numbers, whether it holds words."""
        return [look_of(text).is_words for at in row.filled if at in self.numeric and (text := row.texts[at])]

    @cached_property
    def unusual(self) -> set[int]:
        """The places of the rows that could be anything but records."""
        if len(self.rows) <= _SHORT_GRID or not (self.numeric & self.usual or len(self.rows) > _LONG_GRID):
            return set(range(len(self.rows)))
        tops = {row.line.text for row in self.rows[:_TOP_ROWS]}
        found = {at for at, row in enumerate(self.rows) if row.line.text in tops or not self._is_ordinary(row)}
        return found | {*range(len(self.rows) - _LAST_ROWS, len(self.rows))}

    def _is_set_as_a_record(self, row: GridRow) -> bool:
        return not row.misfit and len(row.filled) > 1 and self.usual.issubset(row.filled) and not self.is_styled(row)

    def _is_ordinary(self, row: GridRow) -> bool:
        cells = row.cells
        if not self._is_set_as_a_record(row):
            return False
        has_words = any((cell := cells[at]) and look_of(cell.text).is_words for at in islice(self.numeric, 3))
        return not has_words and not says_total(row.line.text[:200])

    @cached_property
    def sums(self) -> dict[int, Sum]:
        def is_suspect(at: int, row: GridRow) -> bool:
            is_odd = (
                not self.usual.issubset(row.filled) or self.is_styled(row) or (row.ruled and self.ruled_share < 0.5)
            )
            return is_odd or at >= len(self.rows) - _LAST_ROWS or wording_of(row).has_total

        return sums_of(self.rows, self.habits, {at for at in self.unusual if is_suspect(at, self.rows[at])})

    def _by_evidence(self, at: int) -> Roles:
        if at not in self.unusual:
            return ONLY[RowRole.RECORD]
        row = self.rows[at]
        always = {column for column in self.usual if self.habits[column].filled > 0.95}
        is_apart = self.is_styled(row) or (row.ruled and self.ruled_share < 0.5) or not always.issubset(row.filled)
        is_apart = is_apart or any(self.words_for_numbers(row)) or (row.gap and wording_of(row).has_total)
        roles = ANY_ROLE if is_apart or self.sums.get(at, Sum()).columns else ANY_ROLE - ONLY[RowRole.TOTAL]
        roles -= {role for role in (RowRole.WRAP, RowRole.LEAD) if not self._may_join(at, role)}
        if len(row.filled) == 1 and row.span == self.grid.width > 2:  # It tells no column from another.
            roles -= {RowRole.HEADER, RowRole.RECORD} if row.line.cells else {RowRole.HEADER}
        if self._has_amounts(row):
            is_total = wording_of(row).has_total or self.sums.get(at, Sum()).holds
            roles -= {RowRole.HEADER} if at > _TOP_ROWS or is_total else set()
            roles -= {RowRole.HEADING} if row.span == 1 else set()
        if self._goes_on_with_figures(at):
            roles -= {RowRole.ASIDE}
        if self._is_plainly_a_total(at) or self._is_between_totals(at):
            roles = roles - _OF_RECORDS | ONLY[RowRole.TOTAL]
        if self._is_cut_by_the_page(at):
            return ONLY[RowRole.WRAP]
        return roles if row.cells else roles - {RowRole.RECORD, RowRole.HEADER, RowRole.LEAD}

    def _has_amounts(self, row: GridRow) -> bool:
        """Whether it has cells in the later columns of numbers, which all look like those and are no years."""
        pairs = [(text, self.habits[at]) for at in row.filled if at and at in self.numeric and (text := row.texts[at])]
        are_alike = all(habit.likeness(text) > 0 and not _YEAR.fullmatch(text) for text, habit in pairs)
        return bool(pairs) and are_alike and not counts_columns(row)

    def _goes_on_with_figures(self, at: int) -> bool:
        """Whether it has a name and figures, right under an ordinary row and set like it. Their kind may differ."""
        row = self.rows[at]
        if not at or row.gap or not self._is_set_as_a_record(row):
            return False
        looks = [look_of(text) for column in self.numeric if column and (text := row.texts[column])]
        has_figures = sum(look.is_value and not look.is_year for look in looks) >= _FEWEST_FIGURES
        is_named = has_figures and bool(LETTERS.search(row.own_cells[0].text)) and not any(wording_of(row))
        return is_named and not counts_columns(row) and self._is_ordinary(self.rows[at - 1])

    def _is_plainly_a_total(self, at: int) -> bool:
        """Whether it says "total" and adds up, is set in bold or names another row; or has no name and adds up."""
        own, row = self.sums.get(at, Sum()), self.rows[at]
        adds_up = own.holds and not own.is_above
        has_words = any(self.words_for_numbers(row)[1:]) and own.columns < 2
        if len(row.filled) < 2 or has_words or self.numeric.isdisjoint(row.filled):
            return False
        if wording_of(row).has_total:
            is_bold = row.is_bold and self.bold_share < 0.5
            label = row.own_cells[0].text
            is_bare = own.holds and ONLY_TOTAL.fullmatch(label) is not None
            return adds_up or is_bold or is_bare or what_is_totalled(label) in self._labels
        is_unnamed = row.filled[0] > min(self.usual, default=0) not in self.numeric
        return adds_up and is_unnamed and own.share >= USUALLY and own.columns > 1 and not LETTERS.search(row.line.text)

    def _is_between_totals(self, at: int) -> bool:
        """Whether it is a tax or the like, right under a subtotal and above the total."""
        if not (at and wording_of(self.rows[at]).is_summary and wording_of(self.rows[at - 1]).is_only_total):
            return False
        return any(wording_of(row).has_total for row in self.rows[at + 1 : at + 1 + _LAST_ROWS])

    @cached_property
    def _labels(self) -> set[str]:
        """The letters of each first cell, among the rows that are judged."""
        return {letters(self.rows[at].own_cells[0].text) for at in self.unusual} - {""}

    def _is_cut_by_the_page(self, at: int) -> bool:
        """Whether a page's first ruled row holds only text that goes on from the last row of the page before."""
        rows, row = self.rows, self.rows[at]
        if self.grid.form is not Form.RULED or not row.cells or row.cells[0] or self.is_styled(row):
            return False
        if 0 not in self.usual or not self.numeric.isdisjoint(row.filled) or self.usual - {0} <= set(row.filled):
            return False
        earlier = [other for other in rows[max(0, at - _TOP_ROWS) : at] if other.cells]
        heads = {other.line.text for other in rows[:_TOP_ROWS] if other.page < row.page}
        last = next((other for other in reversed(earlier) if other.page < row.page), None)
        is_first = all(other.line.text in heads for other in earlier if other.page == row.page)
        return last is not None and is_first and row.line.text not in heads and set(row.filled) <= set(last.filled)

    def _may_join(self, at: int, role: RowRole) -> bool:
        """Whether nothing parts the row from the one that it would be joined to. Stated cells only go on with text."""
        row, form = self.rows[at], self.grid.form
        lower = at + (role is RowRole.LEAD)
        if form is Form.MARKUP or not 0 < lower < len(self.rows):
            return False
        if self.grid.is_exact:
            return (
                role is RowRole.WRAP
                and not row.gap
                and all(self.words_for_numbers(row))
                and len(row.filled) == row.span
            )
        return not self.rows[lower].ruled or self.rows[lower].page != self.rows[lower - 1].page

    @cached_property
    def at_its_word(self) -> list[RowRole] | None:
        """The roles of a plain table: stated cells, perhaps a title, one header row, and records. Else None."""
        rows, width = self.rows, self.grid.width
        first = next((at for at, row in enumerate(rows) if len(row.filled) >= min(2, width)), None)
        if not self.grid.is_exact or first is None or self._has_leaders():
            return None
        stop = first + self._has_header(first)
        if stop > first and not self._is_whole_header(first):
            return None
        is_all_records = self.grid.form is Form.STATED and not any(any(self.words_for_numbers(row)) for row in rows[:2])
        is_merged = len(rows[0].filled) < rows[0].span
        if stop == first and self.header is None and (first or is_merged or not is_all_records):
            return None
        roles = [*[RowRole.ASIDE] * first, *[RowRole.HEADER] * (stop - first), *[RowRole.RECORD] * (len(rows) - stop)]
        lone = [at for at in range(stop, len(rows)) if len(rows[at].filled) < min(2, width)]
        if self._are_headings(lone, stop) or self._has_notes(lone, first > 0) or self._has_further_header(first, stop):
            return None
        labelled = {at for at in range(stop, len(rows)) if says_total(rows[at].line.text)}
        labelled = {at for at in labelled if wording_of(rows[at]).has_total}
        sums = sums_of(rows[stop:], self.habits, {at - stop for at in labelled})
        totals = {at + stop for at, own in sums.items() if own.holds and not own.is_above}
        if any(self.is_styled(rows[at]) for at in labelled - totals) or totals - {len(rows) - 1}:
            return None
        roles[-1] = RowRole.TOTAL if totals else roles[-1]
        return roles

    def _has_leaders(self) -> bool:
        """Dots that lead the eye from the names to their figures show a table that was set for print."""
        names = [row.own_cells[0].text for row in sampled(self.typical, _TOP_ROWS)]
        return sum(bool(LEADER.search(name[-20:])) and name[0].isalnum() for name in names) > max(2, len(names) / 2)

    def _has_header(self, first: int) -> bool:
        """A file's first row names its columns, unless it is plainly one more of the records."""
        row, below = self.rows[first], self.rows[first + 1 : first + 1 + ROWS_LOOKED_AT]
        if self.header is not None or row.is_declared_header or (below and below[0].ruled):
            return self.header is not False
        if row.is_bold and not all(other.is_bold for other in below):
            return True
        chance = header_chance(row.texts, [other.texts for other in below if other.cells]) if below else 1.0
        if self.grid.form is not Form.STATED:
            return chance > 0.5
        habits = habits_of(below, self.grid.width)
        pairs = [(text, habit) for text, habit in zip(row.texts, habits, strict=True) if text and habit.count]
        if any(habit.is_numeric and look_of(text).is_words for text, habit in pairs):
            return True
        has_value = any(any(map(str.isdigit, text)) and habit.likeness(text) > 0.5 for text, habit in pairs)
        is_alike = any(" " in text or text in habit.texts for text, habit in pairs) and len(below) > 2
        return chance > (0.5 if has_value else _SURELY_NO_HEADER if is_alike else 0)

    def _is_whole_header(self, first: int) -> bool:
        """Whether the row names all the columns by itself."""
        row, under = self.rows[first], self.rows[first + 1 : first + 2]
        unnamed = {at for at, habit in enumerate(self.habits) if habit.filled > _RARELY and not row.cells[at]}
        if len(row.filled) < row.span or unnamed - {0}:
            return False
        if not under or not under[0].cells:
            return not under
        second = under[0]
        if second.shares_a_cell_with(row):
            return False
        is_styled_alike = second.is_declared_header or (row.is_bold and second.is_bold and self.bold_share < 0.5)
        words = self.words_for_numbers(second)
        texts = [text for at, text in enumerate(second.texts) if text and at in self.numeric]
        units = sum(is_unit(text) or is_currency(text) or bool(_BRACKETED.fullmatch(text)) for text in texts)
        is_partial = bool(unnamed) or len(set(row.texts)) < len(row.texts)
        may_be_chance = len(self.typical) < _NOTE_WORDS and len(second.filled) > len(texts)
        has_units = 2 * units > len(texts) > may_be_chance
        is_of_words = all(words) and (has_units or (is_partial and len(words) > 1))
        return not (is_styled_alike or is_of_words or (unnamed and 0 in self.numeric and words[:1] == [True]))

    def _are_headings(self, lone: Sequence[int], stop: int) -> bool:
        """Whether rows of one cell are set apart from the records, by their type, their place or their kind of text."""
        rows = self.rows
        if any(not rows[at].cells or self.is_styled(rows[at]) for at in lone):
            return True
        if len(lone) < 2 or lone[0] != stop or len(self.typical) < len(lone):
            return False

        def stands_out(at: int) -> bool:
            row, text, habit = rows[at], rows[at].own_cells[0].text, self.habits[rows[at].filled[0]]
            is_unlike = not habit.count or (habit.values == 1 and habit.count > 3 and look_of(text).is_words)
            is_outdented = at + 1 < len(rows) and row.indent < rows[at + 1].indent
            return is_unlike or is_outdented or row.gap or (text.isupper() and len(text) > 3 and not habit.upper)

        return sum(map(stands_out, sampled(lone[1:]))) >= USUALLY * len(sampled(lone[1:]))

    def _has_notes(self, lone: Sequence[int], has_title: bool) -> bool:
        """Whether remarks stand under the table, apart from it."""
        ending = [self.rows[at] for at in lone if at >= len(self.rows) - _TOP_ROWS]
        for row in ending if has_title or any(row.gap for row in ending) else ():
            text = row.own_cells[0].text
            is_long = len(text.split()) >= _NOTE_WORDS and len(text) > self.habits[row.filled[0]].longest
            if is_long or caption_of(text):
                return True
        return False

    def _has_further_header(self, first: int, stop: int) -> bool:
        """Whether the header comes again, or after an empty row another."""
        header = self.rows[first]
        for at, row in enumerate(self.rows[stop:] if stop > first and self.grid.width > 1 else (), stop):
            if row.line.text == header.line.text or row.is_declared_header:
                return True
            if (
                any(own.gap for own in self.rows[max(stop + 1, at - _LAST_ROWS) : at + 1])
                and len(row.filled) > 1
                and at > stop
            ):
                below = [other.texts for other in self.rows[at + 1 : at + 1 + ROWS_LOOKED_AT] if other.cells]
                words = self.words_for_numbers(row)
                is_odd = (words and all(words)) or self.is_styled(row) or not self.usual.issubset(row.filled)
                is_titled = len(self.rows[at - 1].filled) == 1 and bool(words) and all(words)
                if (
                    is_odd
                    and len(below) > 1
                    and (row.is_bold or is_titled or header_chance(row.texts, below) > _SURELY_A_HEADER)
                ):
                    return True
        return False
