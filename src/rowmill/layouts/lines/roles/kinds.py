"""The parts that a line can play, and what may be known of a line beforehand."""

from enum import IntEnum


class LineRole(IntEnum):
    ASIDE = 0  # No part of any cell.
    HEADING = 1
    START = 2  # The first line of a record.
    FIELD = 3  # A later line of a record, which starts a new cell.
    WRAP = 4  # The text of the line above goes on.


class Clue(IntEnum):
    """What the user's examples show of a line. The clues before these are the roles that the user has set."""

    SHOWN = 5  # It holds a value of an example.
    FIRST = 6  # It is the first or the last line that holds one of that example's.
    LAST = 7
    RUNS_ON = 8  # The value began on the line above.


CLUES = len(LineRole) + len(Clue)
