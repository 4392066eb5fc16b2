"""Finds captions that stand in a node of their own, and gives them to the columns that they name."""

from itertools import islice, pairwise

from rowmill.layouts.pages.columns.column import Column
from rowmill.layouts.pages.markup import Sense, has
from rowmill.layouts.pages.node_labels import CAPTION_TAGS, Label, first_text, label_of
from rowmill.layouts.pages.sample_statistics import commonest, share
from rowmill.text.captions import is_bare_caption, usual_caption
from rowmill.text.tokens import WORD

_LONGEST_CAPTION = 40
_CAPTION_SHARE = 0.9  # Of a column's values, that start with the same words.
_MOST_COLUMNS_NAMED = 3
_CELLS_READ = 60  # One after another, since a sample may fall in with values that take turns.
_FOLLOWED_SHARE = 0.7  # Of an unmarked caption's occurrences, that a value follows.


def with_captions(columns: list[Column]) -> list[Column]:
    """Mark each column of captions as furniture, and give its text to the columns that follow it."""
    labels: set[Label] = set()
    for at, column in enumerate(columns):
        texts = [cell.text for cell in islice(column.cells.values(), _CELLS_READ)]
        text, usual = commonest(texts)
        if (
            len(text) > _LONGEST_CAPTION
            or usual <= 0.5
            or share(f"{one} ".startswith(f"{text} ") for one in texts) < _CAPTION_SHARE
        ):
            continue
        named = [other for other in columns[at + 1 : at + 1 + _MOST_COLUMNS_NAMED] if _follows(other, column)]
        if first_text(column.fills[column.rows[0]][0]).element.tag == "dfn":
            column.is_furniture = True
            counted = (
                columns[at - 1] if at and columns[at - 1].shape == "9" and _follows(column, columns[at - 1]) else None
            )
            for other in [counted] if counted else named:
                other.caption = other.caption or text
        elif at and _stands_under(column, columns[at - 1]):
            column.is_furniture, columns[at - 1].caption = True, text
            labels.add(_markup(column))
        elif not named and _markup(column) in labels:
            column.is_furniture = True  # Its value is only a picture.
        elif _is_marked(column, text) or (named and _is_unmarked_caption(column, named)):
            column.is_furniture = True
            for other in named:
                if not other.caption and (len(other.texts) < 2 or not usual_caption(other.texts)):
                    other.caption = text.strip(":： ")
            if named:
                columns[columns.index(named[0])] = _with_run_on_values(named[0], column, text)
    for column, following in pairwise(columns):
        if column.is_furniture and column.caption and following.caption == column.texts[0]:
            following.caption = f"{column.caption} {following.caption}"  # "Last post" "by"
    return columns


def _markup(column: Column) -> Label:
    return label_of(first_text(column.fills[column.rows[0]][0]).element)


def _stands_under(label: Column, value: Column) -> bool:
    """Whether fixed words that are marked as a label close an element that has only a value before them."""
    row = label.rows[0]
    if value.is_furniture or value.caption or row not in value.fills or not has(label.senses[0], Sense.LABEL):
        return False
    pair = value.fills[row][0].start, label.fills[row][-1].end
    holder = next((node for node in label.around(row) if node.start < label.fills[row][0].start), None)
    is_part = holder is not None and holder is not label.records[row][0] and (holder.start, holder.end) == pair
    return is_part and label.is_constant and len(label.cells) > len(label.records) / 2


def _with_run_on_values(value: Column, caption: Column, words: str) -> Column:
    """Add to a column the values that are in its caption's own text, such as a guest's name after "by"."""
    longer = (
        row for row, cell in caption.cells.items() if cell.text.startswith(f"{words} ") and row not in value.cells
    )
    rests = {row: caption.cells[row].part(len(words) + 1) for row in longer}
    return value.with_cells(value.cells | rests, caption.fills | value.fills) if rests else value


def _is_marked(column: Column, text: str) -> bool:
    fill = column.fills[column.rows[0]]
    element = first_text(fill[0]).element
    if len(column.cells) == 1 and has(column.senses[0], Sense.TITLE):
        return False
    if is_bare_caption(text) or fill[0].tree.text.startswith((":", " :"), fill[-1].end):
        return True
    return (
        (len(column.cells) > 1 or fill[0].tag == "dt")
        and not CAPTION_TAGS.isdisjoint((element.tag, fill[0].tag))
        and element.tag != "label"
    )


def _follows(value: Column, caption: Column) -> bool:
    """Whether the value comes straight after the caption, wherever it comes."""

    def is_next(row: int) -> bool:
        if row not in caption.fills:
            return False
        end, start = caption.fills[row][-1].end, value.fills[row][0].start
        if end > start or WORD.search(value.fills[row][0].tree.text, end, start):
            return False
        holder = caption.fills[row][-1]
        while holder.parent is not None and holder.end <= end + 2 and holder.start >= caption.fills[row][0].start:
            holder = holder.parent
        return holder.end > start

    return share(map(is_next, value.rows)) > 0.5


def _is_unmarked_caption(column: Column, named: list[Column]) -> bool:
    """Whether fixed words with no colon lead to a value that varies: "by", "Posted on", "Views"."""
    if len(column.cells) < 2 or sum(len(other.cells) for other in named) < _FOLLOWED_SHARE * len(column.cells):
        return False
    row = next(row for row in named[0].rows if row in column.fills)
    words, value = column.fills[row], named[0].fills[row]
    if any(map(str.isdigit, column.texts[0])) or has(column.senses[0], Sense.CONTROL):
        return False
    if has(column.senses[1], Sense.TITLE) and column.texts[0][0].isupper() and not has(column.senses[0], Sense.LABEL):
        return False  # Titles may start alike.
    if words[0].is_text:
        return words[0].tree.text[value[0].start - 1] != "\n" or not named[0].is_constant
    own = column.own_elements(row)
    if has(column.senses[0], Sense.LABEL) and words[0].parent is value[0].parent and not named[0].is_constant:
        return not any(node.tag == "a" for node in own) and len(named[0].cells) <= len(column.cells)
    holder = next((node for node in column.around(row) if node.contains(value[0])), None)
    is_pair = holder is not None and (holder.start, holder.end) == (words[0].start, value[-1].end)
    is_badge = has(column.senses[0], Sense.FACT, Sense.TITLE) and len(named[0].cells) > len(column.cells)
    return (
        is_pair
        and not is_badge
        and not (named[0].is_constant and len(named[0].cells) > 2)
        and not any(node.tag == "a" for node in own)
        and len(named[0].cells) <= len(column.cells)
    )
