"""What the row judge knows of a row: its own traits, those of its neighbours, and the grid's."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median

import numpy as np

from rowmill.fitted import Numbers
from rowmill.judge.grid import Form, GridRow, sampled
from rowmill.judge.habits import ColumnHabit, look_of
from rowmill.judge.headers import counts_columns
from rowmill.judge.rows.evidence import RowEvidence
from rowmill.judge.rows.header_likeness import ROWS_LOOKED_AT, header_chance, header_odds
from rowmill.judge.rows.surroundings import Columns, between_records, in_sums, recurrence
from rowmill.judge.rows.totals import Sum, names_a_statistic, what_is_totalled, wording_of
from rowmill.lazy import lazy_regex
from rowmill.sources.lines import PlacedLine
from rowmill.text.captions import caption_of
from rowmill.text.paging import is_page_number
from rowmill.text.tokens import collapse, letters

_MOST_CELLS = 24  # Of one row, that are looked at.
_MOST_HEADER_TESTS = 12
_REACH = 6  # Counts of rows stop here, since more tell no more.
_RARE = 0.1
_DIGITS = lazy_regex(r"\d+")
_NOTE_START = lazy_regex(r"[*†‡]|\(?[a-z\d]\)\s|\d/?\s?[A-Z]|(?i:sources?|notes?|quelle|fuente|fonte|nota)\b|©|注")
_OF_NEIGHBOURS = (
    "cells", "span", "first column", "lacks", "numbers in place", "words for numbers", "likeness", "bold", "size",
    "indent", "upper", "gap", "ruled", "step", "new page", "loose", "header chance", "total word", "adds up", "length",
    "ends in colon", "header words", "merged down", "recurs", "texts in its slot", "rows in its slot",
    "statistic word", "first likeness", "rare cells", "starts low", "letters where none are", "says the top again",
    "its name recurs more than most",
)  # fmt: skip
_OF_FARTHER_ROWS = ("cells", "lacks", "numbers in place", "ruled", "gap")


class RowTraits:
    """Describes the rows at `places`."""

    def __init__(self, evidence: RowEvidence, places: Sequence[int]) -> None:
        self.evidence, self.rows, self.places = evidence, evidence.rows, np.array(places)
        near = {at + step for at in places for step in range(-2, 3)}
        self.described = sorted(at for at in near if 0 <= at < len(self.rows))
        typical = evidence.typical
        self.size = median([row.size for row in typical] or [0]) or 1.0
        self.step = median([step for row in typical if (step := _step(row))] or [1.0])
        self.edges = _column_edges(typical, evidence.grid.width)
        self.said = Counter(collapse(self.rows[at].line.text) for at in self.described)
        self.patterns = Counter(_DIGITS.sub("0", text) for text in self.said.elements())
        firsts = [self.rows[at].own_cells[0].text for at in self.described]
        self.labels = Counter(filter(None, map(letters, firsts)))
        names = [row.own_cells[0].text for row in sampled(evidence.typical, 40)]
        self.are_all_statistics = 2 * sum(map(names_a_statistic, names)) > len(names)  # Then they are the records.
        self.totalled = Counter(filter(None, map(what_is_totalled, firsts)))
        self.keys = [_style(self.rows[at], self.edges) for at in self.described]
        self.header_chances = self._header_chances()

    def features(self) -> Columns:
        """The traits, with how each row and its neighbours keep to the columns' habits."""
        habits = self.evidence.habits
        own = _as_columns([self._own(at) | self._against(at, habits) for at in self.described])
        own |= self._across_lines(habits)
        full = (own["lacks"] < 0.34) & (own["words for numbers"] < 0.5) & (own["cells"] > 1)
        is_full = np.ones(len(self.rows), bool)
        is_full[self.described] = full
        own |= self._counts("full rows", is_full)
        own["rows of its style"] = self._by_style(np.ones(len(full)), total=True) / (is_full.sum() + 1)
        own["its style's variety"] = self._by_style(
            1 / np.array([self.said[collapse(self.rows[at].line.text)] for at in self.described])
        )
        places = np.flatnonzero(np.append(is_full, True))
        own["rows to the next full one"] = np.minimum(
            places[np.searchsorted(places, self.described)] - self.described, _REACH + 2
        )
        # A slot has the rows of one style that stand equally far above a full row.
        slots = list(zip(self.keys, own["rows to the next full one"].tolist(), strict=True))
        said = Counter(zip(slots, (collapse(self.rows[at].line.text) for at in self.described), strict=True))
        texts, sizes = Counter(slot for slot, _ in said), Counter(slots)
        own["texts in its slot"] = np.array([min(texts[slot], _REACH) for slot in slots])
        own["rows in its slot"] = np.array([min(sizes[slot], _REACH) for slot in slots])
        own["its style's new pages"] = self._by_style(own["rows down the page"] < _REACH)
        own["its style's records below"] = self._by_style(np.append(full[1:], False))
        own["its style before the records"] = self._by_style(own["full rows before"] < 2, total=True)
        own["its style's gaps"] = self._by_style(own["gap"])
        own["its style's records above"] = self._by_style(np.append(False, full[:-1]))
        own |= between_records(self.rows, self.described, is_full, own) | recurrence(self.rows, self.described)
        own |= in_sums(self.evidence.sums.values(), self.described, len(self.rows))
        found = self._shifted(own, 0, "")
        for step, name in ((-1, "above "), (1, "below ")):
            found |= self._shifted({key: own[key] for key in _OF_NEIGHBOURS}, step, name)
            found |= self._shifted({key: own[key] for key in _OF_FARTHER_ROWS}, 2 * step, f"second {name}")
        found["nearer to below"] = found["step"] - found["below step"]
        found["larger than below"] = found["size"] - found["below size"]
        found["larger than above"] = found["size"] - found["above size"]
        found["outdented"] = found["below indent"] - found["indent"]
        return found | {
            name: np.full(len(self.places), value, np.float32) for name, value in self._of_grid(habits).items()
        }

    def _counts(self, name: str, weights: Numbers | np.ndarray) -> Columns:
        running = np.cumsum(weights)
        before, after = (running - weights)[self.described], (running[-1] - running)[self.described]
        return {f"{name} before": np.minimum(before, _REACH), f"{name} after": np.minimum(after, _REACH)}

    def _by_style(self, values: np.ndarray, total: bool = False) -> Numbers:
        keys = self.keys
        numbers = {key: at for at, key in enumerate(dict.fromkeys(keys))}
        groups = np.array([numbers[key] for key in keys])
        sums = np.bincount(groups, values)
        return np.asarray((sums if total else sums / np.bincount(groups))[groups], np.float32)

    def _shifted(self, columns: Columns, step: int, prefix: str) -> Columns:
        """The values of the row so many steps from each judged one; -1 past the grid's ends."""
        wanted = self.places + step
        inside = (wanted >= 0) & (wanted < len(self.rows))
        at = np.searchsorted(self.described, np.where(inside, wanted, self.places))
        return {prefix + name: np.where(inside, values[at], -1) for name, values in columns.items()}

    def _header_chances(self) -> dict[int, float]:
        """Of the first full rows, and of those that follow a break and hold no number where the records do."""
        evidence, rows, found = self.evidence, self.rows, dict[int, float]()
        for at in self.described:
            row = rows[at]
            is_new = len(found) < 3 or row.gap or len(rows[at - 1].filled) < 2 or evidence.is_styled(row)
            is_wordy = not found or all(evidence.words_for_numbers(row)[1:]) or _year_share(row) > 0.5
            if len(row.filled) >= max(2, len(evidence.usual) / 2) and is_new and is_wordy:
                later = (other for other in rows[at + 1 : at + 2 * ROWS_LOOKED_AT] if len(other.filled) > 1)
                found[at] = header_chance(row.texts, [other.texts for other in later if other.texts != row.texts])
                if len(found) == _MOST_HEADER_TESTS:
                    break
        by_text = {rows[at].line.text: chance for at, chance in reversed(found.items())}
        return {at: by_text[rows[at].line.text] for at in self.described if rows[at].line.text in by_text}

    def _own(self, at: int) -> dict[str, float]:
        row, width = self.rows[at], self.evidence.grid.width
        above = self.rows[at - 1] if at else row
        texts = [cell.text for cell in row.own_cells[:_MOST_CELLS]]
        said, first, last = collapse(row.line.text), texts[0] or " ", texts[-1] or " "
        column = row.filled[0] if row.filled else 0
        wording, summed = wording_of(row), self.evidence.sums.get(at, Sum())
        return {
            "cells": min(len(row.filled), _REACH),
            "span": row.span / width,
            "merged": (row.span - len(row.filled)) / width,
            "merged down": at and row.shares_a_cell_with(above),
            "first column": min(column, 3),
            "last column": (row.filled[-1] + 1) / width if row.filled else 0,
            "loose": not row.cells,
            "misfit": row.misfit,
            "values": fmean([look_of(text).is_value for text in texts]),
            "years": _year_share(row),
            "counts the columns": counts_columns(row),
            "repeated cells": 1 - len(set(texts)) / len(texts),
            "length": min(max(map(len, texts)), 150),
            "words": min(first.count(" "), 20),
            "upper": first.isupper(),
            "starts low": first[0].islower(),
            "starts with a mark": 0 if first[0].isalnum() else 2 if first[0] in "([" else 1,
            "starts as a note": bool(_NOTE_START.match(first)),
            "ends in colon": first[-1] in ":：",
            "ends in stop": last[-1] in ".。",
            "caption": bool(caption_of(first)),
            "page number": is_page_number(said),
            "header words": fmean([*map(header_odds, texts)]),
            "header chance": self.header_chances.get(at, -1),
            "declared": row.is_declared_header,
            "heading level": row.line.heading,
            "bold": row.is_bold,
            "first cell bold": row.own_cells[0].facts.is_bold
            or (bool(row.line.marks) and row.line.marks[0][0] <= len(row.line.text) - len(row.line.text.lstrip())),
            "shaded": row.is_shaded,
            "size": row.size / self.size if row.size else 1,
            "indent": max(-20, min(row.indent - self.edges[column], 20)),
            "gap": row.gap,
            "ruled": row.ruled,
            "step": min(_step(row) / self.step, 4) or 1 + row.gap,
            "new page": row.page != above.page,
            "recurs": min(self.said[said], 4),
            "recurs but for numbers": min(self.patterns[_DIGITS.sub("0", said)] - self.said[said], 4),
            "total word": wording.has_total + wording.is_only_total,
            "summary word": wording.is_summary,
            "statistic word": names_a_statistic(first) and not self.are_all_statistics,
            "total of a name": min(self.labels[what_is_totalled(first)], 2),
            "name of a total": min(self.totalled[letters(first)], 2),
            "adds up": summed.share if summed.parts > 1 else summed.share / 4,
            "sums": min(summed.columns, 3),
            "above its parts": summed.is_above,
            "rows down the page": sum(other.page == row.page for other in self.rows[max(0, at - 2 * _REACH) : at])
            if row.page
            else -1,
            "rows above": min(at, _REACH),
            "rows below": min(len(self.rows) - 1 - at, _REACH),
        }

    def _against(self, at: int, habits: Sequence[ColumnHabit]) -> dict[str, float]:
        row = self.rows[at]
        pairs = [(cell.text, habits[n]) for n, cell in zip(row.filled[:_MOST_CELLS], row.own_cells, strict=False)]
        numeric = [look_of(text) for text, habit in pairs if habit.values > 0.5]
        wordy = [look_of(text) for text, habit in pairs if habit.values <= 0.5]
        expected = sum(habit.filled for habit in habits[:_MOST_CELLS] if habit.values > 0.5)
        key = next((n for n, habit in enumerate(habits) if habit.filled > 0.9), None)
        likenesses = [habit.likeness(text) for text, habit in pairs] or [0]
        return {
            "lacks": 1 - sum(habits[n].filled ** 2 for n in row.filled) / (sum(h.filled**2 for h in habits) or 1),
            "lacks the key": -1 if key is None else key not in row.filled,
            "in rare columns": 1 - min((habit.filled for _, habit in pairs), default=1),
            "rare cells": min(sum(habit.filled < _RARE for _, habit in pairs), 3),
            "numbers in place": sum(not look.is_words for look in numeric) / expected if expected else -1,
            "words for numbers": sum(look.is_words for look in numeric) / (len(numeric) or 1),
            "numbers for words": sum(look.is_value for look in wordy) / (len(wordy) or 1),
            "zeros": fmean([not text.strip("0.,-$€£% ") or text.startswith("#") for text, _ in pairs]) if pairs else 0,
            "likeness": fmean(likenesses),
            "unlike": fmean([own < 0.1 for own in likenesses]) if pairs else 0,
            "letters where none are": min(sum(h.lettered < _RARE and _has_letter(text) for text, h in pairs), 3),
            "longer values": fmean([len(text) - h.length for text, h in pairs if h.values > 0.5] or [0]),
            "first likeness": likenesses[0],
            "values recur": fmean([habit.texts[text] > 1 for text, habit in pairs]) if pairs else 0,
            "first is overlong": min(len(pairs[0][0]) / pairs[0][1].longest, 3) if pairs else 0,
            "in columns of one word": fmean([habit.single_words for _, habit in pairs]) if pairs else 0,
            "first column's capitals": pairs[0][1].capitalised if pairs else 0,
            "first column's upper": pairs[0][1].upper if pairs else 0,
        }

    def _across_lines(self, habits: Sequence[ColumnHabit]) -> Columns:
        """How each row goes on from the one above, and into the one below."""
        rows = [None, *self.rows, None]
        seams = {
            at: _going_on(rows[at], rows[at + 1], habits)
            for at in {*self.described, *(at + 1 for at in self.described)}
        }
        return {
            f"{name} {key}": values
            for step, name in enumerate(("from above", "into below"))
            for key, values in _as_columns([seams[at + step] for at in self.described]).items()
        }

    def _of_grid(self, habits: Sequence[ColumnHabit]) -> dict[str, float]:
        evidence = self.evidence
        return {
            **{f"grid is {form}": evidence.grid.form is form for form in Form},
            "grid is placed": any(row.is_placed for row in evidence.typical[:1]),
            "grid's width": min(len(habits), 10),
            "grid's numbers": fmean(habit.values for habit in habits),
            "grid's fill": fmean(habit.filled for habit in habits),
            "grid's first fill": habits[0].filled,
            "grid's first numbers": habits[0].values,
            "grid's bold": evidence.bold_share,
            "grid's shade": evidence.shaded_share,
            "grid's rules": evidence.ruled_share,
            "grid's gaps": fmean([row.gap for row in evidence.typical] or [0]),
            "grid's total words": fmean(wording_of(row).has_total for row in sampled(self.rows, 40)),
        }


def _style(row: GridRow, edges: Sequence[float]) -> tuple[object, ...]:
    """What rows of one kind share: their columns, type and indent."""
    first, indent = row.own_cells[0].text, min(row.indent - edges[min(row.filled, default=0)], 12)
    return *row.filled[:3], row.is_bold, row.is_shaded, round(row.size), round(indent / 2), first.isupper()


def _going_on(upper: GridRow | None, lower: GridRow | None, habits: Sequence[ColumnHabit]) -> dict[str, float]:
    """How likely it is that the lower row goes on with the cells of the upper one."""
    both = [n for n in lower.filled[:_MOST_CELLS] if upper.cells and upper.cells[n]] if upper and lower else []
    if not upper or not lower:
        return dict.fromkeys(("room", "clashes", "shared", "completes", "open end"), -1)
    above, below = upper.texts, lower.texts
    pairs = [(above[n] or "", below[n] or "", habits[n]) for n in both[:_REACH]]
    together = sum(habits[n].filled for n in {*upper.filled, *lower.filled})
    return {
        "room": min((min((len(a) + len(b.partition(" ")[0])) / h.longest, 2) for a, b, h in pairs), default=-1),
        "clashes": sum(look_of(a).is_value and look_of(b).is_value for a, b, _ in pairs),
        "shared": len(both) / (len(lower.filled) or 1),
        "completes": together / (sum(habit.filled for habit in habits) or 1),
        "open end": any(a[-1] in ",-/&(" or a.count("(") > a.count(")") or b[0].islower() for a, b, _ in pairs),
    }


def _has_letter(text: str) -> bool:
    return any(map(str.isalpha, text))


def _step(row: GridRow) -> float:
    return row.line.step if isinstance(row.line, PlacedLine) else 0.0


def _year_share(row: GridRow) -> float:
    return fmean([look_of(cell.text).is_year for cell in row.own_cells[:_MOST_CELLS]])


def _column_edges(records: Sequence[GridRow], width: int) -> list[float]:
    """Where the values of each column usually start."""
    lefts: list[list[float]] = [[] for _ in range(width)]
    for row in sampled(records, 30):
        words = {} if row.line.cells else {word.start: word.left for word in row.words}
        for at, cell in zip(row.filled, row.own_cells, strict=False):
            span = row.line.excerpt.span_of(cell) if words else None
            lefts[at].append(words.get(span[0], 0) if span else cell.facts.indent)
    return [median(own or [0]) for own in lefts]


def _as_columns(rows: Sequence[dict[str, float]]) -> Columns:
    matrix = np.array([list(row.values()) for row in rows], np.float32)
    return dict(zip(rows[0], matrix.T, strict=True))
