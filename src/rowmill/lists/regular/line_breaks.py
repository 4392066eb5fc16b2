"""A spreadsheet's cell with a line break in it, which is saved in quotes over several lines."""

import re
from collections import Counter
from itertools import pairwise

from rowmill import limits
from rowmill.lists.regular.delimited import fields
from rowmill.lists.regular.sampling import sample_of

_OPENS_A_FIELD = re.compile(r'(?:^|[\t,;|])"')
_MOST_LINES = 50


def join_quoted_lines(lines: list[str]) -> int:
    """Move each such record into its first line, and count the lines that this empties."""
    uneven = [at for at, line in enumerate(lines) if line.count('"') % 2]
    if len(uneven) < 2:
        return 0
    whole = sample_of([line for line in lines if line and line.count('"') % 2 == 0])
    shapes = Counter((mark, len(fields(line, mark))) for line in whole for mark in "\t;,|" if mark in line)
    if not shapes:
        return 0
    mark, width = shapes.most_common(1)[0][0]
    emptied = 0
    for first, last in pairwise(uneven):
        if last - first < _MOST_LINES and lines[first].count('"') % 2 and _OPENS_A_FIELD.search(lines[first]):
            record = "\n".join(lines[first : last + 1])
            row = fields(record, mark) if len(record) <= limits.LINE_CHARACTERS else []
            broken = [span for span in row if span and "\n" in record[span[0] : span[1]]]
            if len(row) == width and all(record[:start].rstrip().endswith('"') for start, _ in broken):
                lines[first : last + 1] = [record] + [""] * (last - first)
                emptied += last - first
    return emptied
