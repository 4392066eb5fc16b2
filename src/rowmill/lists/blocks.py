"""Records of several lines, parted by blank lines."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate, groupby

from rowmill.table import Origin, Table, TextOrigin

_JOINT = " | "


def split_blocks(lines: Sequence[str], blanks: Sequence[bool], split: Callable[[list[str]], Table]) -> Table:
    """One row per record. Where records differ in length, their lines are aligned as a line's fields are."""
    groups = groupby(range(len(lines)), key=blanks.__getitem__)
    blocks = [list(numbers) for blank, numbers in groups if not blank]
    # Tabs say that position gives the column; bars let the splitter work it out.
    joint = "\t" if len(set(map(len, blocks))) == 1 else _JOINT
    parts = [[lines[at].strip().replace("\t", " ") for at in block] for block in blocks]
    table = split([joint.join(texts) for texts in parts])
    origins: list[list[Origin]] = []
    for block, texts, row, found in zip(blocks, parts, table.rows, table.origins, strict=True):
        starts = list(accumulate((len(text) + len(joint) for text in texts), initial=0))
        origins.append([])
        for column, origin in enumerate(found):
            if not isinstance(origin, TextOrigin):
                origins[-1].append(None)
                continue
            first, last = (bisect_right(starts, at) - 1 for at in (origin.start, origin.end - 1))
            pieces = [
                texts[at][max(0, origin.start - starts[at]) : origin.end - starts[at]] for at in range(first, last + 1)
            ]
            row[column] = " ".join(pieces)
            line = lines[block[first]]
            start = len(line) - len(line.lstrip()) + origin.start - starts[first]
            origins[-1].append(TextOrigin(block[first], start, start + len(pieces[0])))
    return Table(
        table.rows, table.columns, score=table.score, row_scores=table.row_scores, origins=origins, notes=table.notes
    )
