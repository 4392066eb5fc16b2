"""What was found when a table was checked against its source."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

_SAID_OF = {
    "balance": "the running balance",
    "product": "the products",
    "count": "the count",
    "sequence": "the numbering",
}


class Check(NamedTuple):
    """One relation that the source holds. `rows`, from 0, are those that it suspects.

    Its `kind` is "total", "balance", "product", "count", "sequence", "shape", "coverage" or "recognition".
    """

    kind: str
    passed: bool
    message: str
    rows: list[int]


def verdict(checks: Sequence[Check]) -> str:
    """One line for all the checks, as "3 totals and the running balance agree". Empty if there is nothing to say."""
    passed = Counter(check.kind for check in checks if check.passed)
    totals = [f"{passed['total']:,} total{'s' * (passed['total'] > 1)}"] * bool(passed["total"])
    *others, last = [*totals, *(words for kind, words in _SAID_OF.items() if passed[kind])] or [""]
    is_several = bool(others) or last.endswith("s")
    said = [f"{', '.join(others)}{' and ' * bool(others)}{last} agree{'s' * (not is_several)}"] * bool(last)
    failed = len(checks) - passed.total()
    return "; ".join([f"{failed:,} check{'s fail' if failed > 1 else ' fails'}"] * bool(failed) + said)
