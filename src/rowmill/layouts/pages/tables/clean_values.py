"""Removes from a column what is no value, and joins the lines of a postal address."""

from itertools import islice

from rowmill.layouts.pages import Column
from rowmill.layouts.pages.columns.aligned import trimmed
from rowmill.layouts.pages.columns.asides import without_asides
from rowmill.layouts.pages.node_labels import first_text
from rowmill.layouts.pages.outline import TAG_BIT, mask_of
from rowmill.layouts.pages.sample_statistics import commonest, share
from rowmill.lazy import lazy_regex
from rowmill.text.excerpts import joined
from rowmill.text.kinds import kind_of
from rowmill.text.shapes import shape_of

_LEADING_ON = lazy_regex(r"(?:,\s\w+ed)?\s(?:by|in|on|at|to|via|von|am|zu|par|dans|por|en|da)$")
# A town with its postcode: American, British or Canadian after it, and European before it.
_LAST_LINE = lazy_regex(
    r"[A-Za-z] ?,? \d{5}(?:-\d{4})?\W*$|\b[A-Z]\w{1,3} \d[A-Z][A-Z\d]$|^(?:[A-Z]{1,2}-)?\d{4,5} [A-Z]\D+$"
)

_LAST_WORD_REACH = 40
_PROSE_LENGTH = 60
_LEVELS_TO_A_BUTTON = 3
_BUTTON_REACH = 120
_LONGEST_COUNT = 40
_POSTCODE_SHARE = 0.7
_MOST_LINES_BEFORE_A_TOWN = 3


def without_asides_in(column: Column) -> Column:
    """The column without footnote marks, icons' names and words for screen readers."""
    trees = {record[0].tree for record in column.records}
    if column.is_furniture or not any(mask_of(tree.nodes[0]) & TAG_BIT["unseen"] for tree in trees):
        return column
    cells = {row: without_asides(cell, column.fills[row]) for row, cell in column.cells.items()}
    return column if all(cells[row] is cell for row, cell in column.cells.items()) else column.with_cells(cells)


def without_endings(column: Column) -> Column:
    """The column without a "Read more" at the end of its prose, or a "by" that leads to the next value."""
    if column.is_furniture or column.is_constant or column.repeated or len(column.cells) < 2:
        return column
    ending, usual = commonest(_ending(column, row) for row in column.rows)
    if not ending or usual <= 0.5:
        return column
    shorter = {
        row: trimmed(cell.part(0, cell.text.rfind(ending)).stripped())
        for row, cell in column.cells.items()
        if _ending(column, row) == ending
    }
    return column.with_cells(column.cells | shorter)


def _ending(column: Column, row: int) -> str:
    text, node = column.cells[row].text, column.fills[row][-1]
    if (
        node.is_text
        and node.parent is not None
        and node.parent.end > node.end
        and (word := _LEADING_ON.search(text[-_LAST_WORD_REACH:]))
    ):
        return word[0]
    last = node.tree.nodes[node.stop - 1]
    if len(text) > _PROSE_LENGTH and last.is_text:
        for button in islice(last.ancestors(), _LEVELS_TO_A_BUTTON):
            if button.tag in ("a", "button") and 2 * (button.end - button.start) < len(text):
                words = first_text(button).text
                return words if words in text[-_BUTTON_REACH:] else ""
    return ""


def without_empty_states(column: Column) -> list[Column]:
    """Move links that stand where others have a count, as "Add a comment" does, to a column of furniture."""
    if not column.cells or column.is_furniture or len(column.texts[0]) > _LONGEST_COUNT:
        return [column]
    worded = {row: cell for row, cell in column.cells.items() if not cell.text[0].isdigit()}
    counts = {row: cell for row, cell in column.cells.items() if row not in worded}
    if len({cell.text for cell in worded.values()}) != 1 or not counts or column.is_cell:
        return [column]
    is_linked = any(node.tag == "a" for node in column.own_elements(next(iter(worded))))
    if not is_linked or sum(shape_of(cell.text) == "9 a" for cell in counts.values()) <= len(counts) / 2:
        return [column]
    buttons = column.with_cells(worded)
    buttons.is_furniture = True
    return [column.with_cells(counts), buttons]


def with_addresses_whole(columns: list[Column]) -> list[Column]:
    """Join the lines of a postal address into one column. A record's first line is its name, and stays apart."""
    found: list[Column] = []
    for column in columns:
        lines = [column]
        if (
            _is_line(column)
            and share(map(_LAST_LINE.search, column.texts)) >= _POSTCODE_SHARE
            and not _is_count(column)
        ):
            while (
                len(found) > 1
                and len(lines) <= _MOST_LINES_BEFORE_A_TOWN
                and _is_line(found[-1])
                and _precedes(found[-1], column)
            ):
                lines.insert(0, found.pop())
        found.append(_as_one(lines) if len(lines) > 1 else column)
    return found


def _is_count(column: Column) -> bool:
    """Whether it is like "1227 Views" rather than "1227 Vienna"."""
    return len({len(cell.text.partition(" ")[0]) for cell in column.cells.values() if cell.text[0].isdigit()}) > 1


def _is_line(column: Column) -> bool:
    if not column.cells or column.is_furniture or column.whole or not column.fills[column.rows[0]][0].is_text:
        return False
    return column.shape != "prose" and not any(kind_of(text) or ":" in text for text in column.texts)


def _precedes(line: Column, last: Column) -> bool:
    rows = [row for row in line.rows if row in last.fills]
    return all(line.fills[row][0].parent is last.fills[row][0].parent for row in rows)


def _as_one(lines: list[Column]) -> Column:
    rows = {row for line in lines for row in line.cells}
    cells = {row: joined(line.cells[row] for line in lines if row in line.cells) for row in rows}
    return lines[0].with_cells(
        cells, {row: [node for line in lines for node in line.fills.get(row, ())] for row in rows}
    )
