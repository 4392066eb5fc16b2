"""Tables whose cells are boxed in by ruling lines."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from rowmill.lazy import lazy_regex
from rowmill.sources.office.pdf.geometry import Box, PageWord, Stroke, text_lines
from rowmill.sources.office.pdf.strokes import SNAP

_MOST_CELLS = 40_000  # On one page. More is graph paper.
_FEWEST_FILLED = 0.12  # Of the cells. The lines of a chart box in next to nothing.
_MOST_OVERPRINTED = 200  # Words. Each is compared with all of the table's.
_HEAD_ROWS = 3
_NAMED_SHARE = 0.7
_NARROWEST_COLUMN, _WIDEST_STRIP = 12, 40  # Points.
_FEWEST_LEVEL_RULES = 5
_COLUMN_GAP = 1.0  # Of the type's size.
_NUMBER = lazy_regex(r"[^\w]{0,3}\d[\d.,:/' -]*[^\w]{0,3}")
_AMOUNT = lazy_regex(rf"{_NUMBER.pattern}\w?")  # A font may give a letter for its currency's sign.

Cell = list[PageWord]
_Mesh = tuple[list[Stroke], list[Stroke]]  # The lines across, and those down.


@dataclass
class RuledRow:
    """A merged cell is the same list in each place. One that is not ruled is a further line between two rules."""

    cells: list[Cell]
    is_ruled: bool = True


@dataclass
class Lattice:
    box: Box
    rows: list[RuledRow]


def lattices(
    words: Sequence[PageWord], across: Sequence[Stroke], down: Sequence[Stroke], before: Sequence[Lattice] = ()
) -> tuple[list[Lattice], list[PageWord]]:
    """The ruled tables, and the words that are in none. A lone row is a table if it goes on from the page `before`."""
    found = []
    rest = list(words)
    meshes = _with_further_columns(list(_meshes(across, down)), words)
    for own_across, own_down in sorted(meshes, key=lambda mesh: max(s.end - s.start for s in mesh[1])):
        xs, ys = _edges(own_down, own_across), _edges(own_across, own_down)
        goes_on = any(
            len(xs) == len(table.rows[0].cells) + 1 and abs(xs[-1] - xs[0] - table.box[2] + table.box[0]) < SNAP
            for table in before
        )
        if len(xs) < 3 or len(ys) < 3 - goes_on or len(xs) * len(ys) > _MOST_CELLS:
            continue
        inside = [word for word in rest if xs[0] < word.middle[0] < xs[-1] and ys[0] < word.middle[1] < ys[-1]]
        inside = _without_overprint(inside, words, xs, ys)
        rows = _rows(inside, xs, ys, own_across, own_down)
        if _is_table(rows) or (goes_on and len(rows) == 1):
            found.append(Lattice((xs[0], ys[0], xs[-1], ys[-1]), _ruled_rows(rows)))
            taken = set(map(id, inside))
            rest = [word for word in rest if id(word) not in taken]
    return found, rest


def _without_overprint(
    inside: list[PageWord], page: Sequence[PageWord], xs: Sequence[float], ys: Sequence[float]
) -> list[PageWord]:
    """A table may lie over other text, such as a drawing's title block.

    The file has the table's words in one run, and the others elsewhere, in sizes of their own. Values typed into a form
    are like that too, so some of the others must be printed over a word of the table, or over one another.
    """
    own = set(map(id, inside))
    runs = [list(run) for is_inside, run in groupby(page, lambda word: id(word) in own) if is_inside]
    main = max(runs, key=len, default=[])
    sizes = {round(word.size) for word in main}
    others = [word for run in runs if run is not main for word in run if round(word.size) not in sizes]
    if len(others) > min(_MOST_OVERPRINTED, len(main) / 3):
        return inside
    if not any(_overlap(word, other) for word in others for other in inside if other is not word):
        return inside
    taken = {_box_of(word, xs, ys) for word in main}
    left_out = {id(word) for word in others if _box_of(word, xs, ys) in taken}
    return [word for word in inside if id(word) not in left_out]


def _box_of(word: PageWord, xs: Sequence[float], ys: Sequence[float]) -> tuple[int, int]:
    return bisect_right(ys, word.middle[1]) - 1, bisect_right(xs, word.middle[0]) - 1


def _overlap(word: PageWord, other: PageWord) -> bool:
    is_level = abs(word.middle[1] - other.middle[1]) < max(word.size, other.size) / 2
    return is_level and (other.left < word.middle[0] < other.right or word.left < other.middle[0] < word.right)


def _meshes(across: Sequence[Stroke], down: Sequence[Stroke]) -> Iterator[_Mesh]:
    """Each set of lines that touch one another."""
    leaders = list(range(len(across)))

    def leader(at: int) -> int:
        while leaders[at] != at:
            leaders[at] = leaders[leaders[at]]
            at = leaders[at]
        return at

    heights = [stroke.at for stroke in across]
    touched = []
    for stroke in down if len(across) * len(down) < 100 * _MOST_CELLS else ():
        near = range(bisect_left(heights, stroke.start - SNAP), bisect_right(heights, stroke.end + SNAP))
        met = [at for at in near if across[at].start - SNAP <= stroke.at <= across[at].end + SNAP]
        for at in met:
            leaders[leader(at)] = leader(met[0])
        touched += [(stroke, at) for at in met[:1]]
    meshes: dict[int, _Mesh] = defaultdict(lambda: ([], []))
    for at, stroke in enumerate(across):
        meshes[leader(at)][0].append(stroke)
    for stroke, at in touched:
        meshes[leader(at)][1].append(stroke)
    return (mesh for mesh in meshes.values() if mesh[1])


def _with_further_columns(meshes: list[_Mesh], words: Sequence[PageWord]) -> list[_Mesh]:
    """A blank strip may part a table's columns of figures from its names. The rows then go on at the same heights."""
    found: list[_Mesh] = []
    for across, down in sorted(meshes, key=lambda mesh: min(stroke.at for stroke in mesh[1])):
        heights, start = sorted({stroke.at for stroke in across}), min(stroke.at for stroke in down)
        for last_across, last_down in found if len(heights) > _FEWEST_LEVEL_RULES else ():
            gap = start - max(stroke.at for stroke in last_down)
            level = len({stroke.at for stroke in last_across}.intersection(heights))
            if 0 < gap < _WIDEST_STRIP and level >= _NAMED_SHARE * len(heights):
                end = min((stroke.at for stroke in down if stroke.at > start + SNAP), default=start)
                firsts = [w for w in words if start < w.middle[0] < end and heights[0] < w.baseline < heights[-1]]
                numbers = [word.text for word in firsts if _NUMBER.fullmatch(word.text)]
                if len(numbers) >= _NAMED_SHARE * len(heights) and numbers != sorted(numbers, key=_by_size):
                    last_across += across
                    last_down += down
                    break
        else:
            found.append((across, down))
    return found


def _by_size(number: str) -> tuple[int, str]:
    return len(number), number


def _edges(along: Sequence[Stroke], crossing: Sequence[Stroke]) -> list[float]:
    """A table with no frame ends where its lines do."""
    edges = sorted({stroke.at for stroke in along})
    start, end = min(stroke.start for stroke in crossing), max(stroke.end for stroke in crossing)
    return [start] * (start < edges[0] - 2 * SNAP) + edges + [end] * (end > edges[-1] + 2 * SNAP)


def _walls(strokes: Sequence[Stroke], edges: Sequence[float]) -> set[tuple[float, int]]:
    """Where each stroke stands, with each gap between two edges that it closes."""
    middles = [(start + end) / 2 for start, end in pairwise(edges)]
    return {
        (at, n) for at, start, end in strokes for n in range(bisect_left(middles, start), bisect_right(middles, end))
    }


def _rows(
    words: Sequence[PageWord], xs: list[float], ys: list[float], across: Sequence[Stroke], down: Sequence[Stroke]
) -> list[list[Cell]]:
    floors, sides = _walls(across, xs), _walls(down, ys)
    boxes: dict[tuple[int, int], Cell] = defaultdict(list)
    for word in words:
        boxes[_box_of(word, xs, ys)].append(word)
    rows: list[list[Cell]] = []
    open_heads: dict[int, list[list[Cell]]] = {}
    for row, y in enumerate(ys[:-1]):
        own = [boxes[row, column] for column in range(len(xs) - 1)]
        lines = text_lines(word for box in own for word in box) if row < _HEAD_ROWS else []
        walls = [at for at, x in enumerate(xs[:-1]) if not at or (x, row) in sides]
        if len(lines) > 1 and _is_open_head(_by_phrases(lines[-1], xs), walls):
            open_heads[row] = [_spread(_by_phrases(line, xs), walls) for line in lines]
            rows.append([[] for _ in own])
            continue
        starts = [
            at
            for first, stop in pairwise([*walls, len(own)])
            for at in range(first, stop)
            if at == first
            or _is_parted(own[first:stop], at - first, xs[at])
            or (row >= _HEAD_ROWS - 1 and _is_figure_beside(own[at - 1], own[at], xs[at]))
        ]
        cells: list[Cell] = []
        for first, stop in pairwise([*starts, len(own)]):
            above = rows[-1][first] if rows else None
            is_open = not any((y, column) in floors for column in range(first, stop))
            is_as_wide = bool(rows) and [at for at, cell in enumerate(rows[-1]) if cell is above] == [
                *range(first, stop)
            ]
            cell = above if above is not None and is_open and is_as_wide else []
            cell += [word for box in own[first:stop] for word in box]
            cells += [cell] * (stop - first)
        rows.append(cells)
    _unmerge_lists(rows, ys)
    rows = [cells for at, own in enumerate(rows) for cells in open_heads.get(at, [own])]
    kept = [cells for cells, above in zip(rows, [[], *rows], strict=False) if _adds_text(cells, above)]
    columns = [
        at for at in range(len(xs) - 1) if any(_starts_text(cells, at) for cells in kept) or _is_empty(kept, xs, at)
    ]
    return [[cells[at] for at in columns] for cells in kept]


def _is_open_head(names: Sequence[Cell], walls: Sequence[int]) -> bool:
    """Whether the last line of a row names several columns by their places, where no rules part them."""
    unruled = [at for at in range(len(names)) if at not in walls]
    return len(unruled) > 1 and sum(_starts_text(names, at) for at in unruled) >= _NAMED_SHARE * len(unruled)


def _spread(cells: list[Cell], walls: Sequence[int]) -> list[Cell]:
    """The only phrase between two rules stands for all the columns there."""
    for first, stop in pairwise([*walls, len(cells)] if len(walls) > 1 else []):
        if len(own := list({id(cell): cell for cell in cells[first:stop] if cell}.values())) == 1:
            cells[first:stop] = own * (stop - first)
    return cells


def _by_phrases(line: Sequence[PageWord], xs: Sequence[float]) -> list[Cell]:
    """A line of a header that has no rules inside it. Each phrase has the columns that it stands over."""
    cells: list[Cell] = [[] for _ in xs[1:]]
    last = -1
    for before, word in zip([None, *line], line, strict=False):
        first, end = (
            min(max(bisect_right(xs, x) - 1, 0), len(cells) - 1) for x in (word.left + SNAP, word.right - SNAP)
        )
        goes_on = before is not None and (first <= last or word.left - before.right < _COLUMN_GAP * word.size / 2)
        cell = cells[last] if goes_on else []
        cell.append(word)
        cells[first : max(first, end) + 1] = [cell] * (max(first, end) + 1 - first)
        last = max(last, first, end)
    return cells


def _is_parted(boxes: Sequence[Cell], at: int, x: float) -> bool:
    """Some tables rule only their header's columns. A gap where the line would be then stands for it."""
    before, after = [word for box in boxes[:at] for word in box], [word for box in boxes[at:] for word in box]
    if not before or not after or not (boxes[at] or boxes[at - 1]):
        return False
    right, first = max(word.right for word in before), min(after, key=lambda word: word.left)
    return right <= x + SNAP and first.left >= x - SNAP and first.left - right > _COLUMN_GAP * first.size * 0.7


def _is_figure_beside(left: Cell, right: Cell, x: float) -> bool:
    """Whether just one of two boxes has text, which is a number that keeps clear of the edge between them."""
    words = left or right
    is_clear = all(not word.left - SNAP < x < word.right + SNAP for word in words)
    return not (left and right) and is_clear and bool(_NUMBER.fullmatch(_text(words)))


def _unmerge_lists(rows: list[list[Cell]], ys: Sequence[float]) -> None:
    """A column with no lines across it is not one merged cell if it has text of its own in each row."""
    places: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            places[id(cell)].append((row, column))
    for covered in places.values():
        words = rows[covered[0][0]][covered[0][1]]
        parts: dict[int, Cell] = {row: [] for row, _ in covered}
        for word in words if len(parts) > 1 else ():
            parts[bisect_right(ys, word.middle[1]) - 1].append(word)
        filled = [part for part in parts.values() if part]
        are_numbers = len(filled) > 1 and all(_NUMBER.fullmatch(_text(part)) for part in filled)
        if are_numbers or (len(filled) > 3 and len(filled) >= 0.8 * len(parts) and covered[0][0] + len(parts) > 4):
            for row, column in covered:
                rows[row][column] = parts[row]


def _adds_text(cells: Sequence[Cell], above: Sequence[Cell]) -> bool:
    return any(cell and not (above and cell is above[at]) for at, cell in enumerate(cells))


def _is_empty(rows: Sequence[Sequence[Cell]], xs: Sequence[float], at: int) -> bool:
    """A column may be empty on one page of a long table. The sliver between a double line is none."""
    return xs[at + 1] - xs[at] > _NARROWEST_COLUMN and not any(cells[at] for cells in rows)


def _starts_text(cells: Sequence[Cell], at: int) -> bool:
    return bool(cells[at]) and not (at and cells[at] is cells[at - 1])


def _text(words: Sequence[PageWord]) -> str:
    return " ".join(word.text for word in words)


def _is_table(rows: Sequence[Sequence[Cell]]) -> bool:
    """Not a chart, nor a frame around columns that are made by position alone."""
    cells = list({id(cell): cell for cells in rows for cell in cells}.values())
    full = [cells for cells in rows if sum(_starts_text(cells, at) for at in range(len(cells))) > 1]
    if not full or sum(map(bool, cells)) < _FEWEST_FILLED * len(cells):
        return False
    lines = [line for cell in cells for line in text_lines(cell)]
    gapped = sum(
        any(
            b.left - a.right > _COLUMN_GAP * a.size and len(a.text) > 1 and _NUMBER.fullmatch(b.text)
            for a, b in pairwise(line)
        )
        for line in lines
    )
    height = len(text_lines(word for cell in cells for word in cell))
    return gapped < 0.4 * height and (len(full) > 1 or len(_unstacked(list(full[0]))) > 1)


def _is_between(word: PageWord, lines: Sequence[Cell]) -> bool:
    """Whether a word is centred beside two lines, and so is of both."""
    return len(lines) == 2 and len(text_lines([word, lines[0][0], lines[1][0]])) == 3


def _ruled_rows(rows: Sequence[list[Cell]]) -> list[RuledRow]:
    """Where rules part only groups of records, a group of two is one as well."""
    groups = list(map(_unstacked, rows))
    if any(len(group) > 1 for group in groups):
        groups = [group if len(group) > 1 else _unstacked(group[0].cells, is_grouped=True) for group in groups]
    return [row for group in groups for row in group]


def _unstacked(cells: list[Cell], is_grouped: bool = False) -> list[RuledRow]:
    """A row as it is, or a row for each of its lines if there are no rules between its records."""
    own = {id(cell): text_lines(cell) for cell in cells if cell}
    numbers = sorted(sum(bool(_AMOUNT.fullmatch(_text(line))) for line in lines) for lines in own.values())
    heights = sorted(map(len, own.values()))
    is_stacked = len(own) > 1 and (numbers[-2] > 1 or numbers[-1] > 2) and heights[-2] >= numbers[-1] - 1
    is_stacked = is_stacked or (is_grouped and len(own) > 1 and 1 < numbers[-1] == heights[0] == heights[-1])
    if not is_stacked and not (len(own) > 1 and heights[0] > 7 and heights[0] >= 0.8 * heights[-1]):
        return [RuledRow(cells)]
    levels = text_lines(word for lines in own.values() if len(lines) > 1 for words in lines for word in words)
    spanning = {id(cell): cell for cell in cells if cell and len(own[id(cell)]) == 1 and _is_between(cell[0], levels)}
    home = {id(word): id(cell) for cell in cells for word in cell}
    rows: list[RuledRow] = []
    for line in text_lines(word for key in own if key not in spanning for words in own[key] for word in words):
        parts: dict[int, Cell] = defaultdict(list, spanning)
        for word in line:
            parts[home[id(word)]].append(word)
        rows.append(RuledRow([parts[id(cell)] for cell in cells], is_ruled=not rows))
    return rows
