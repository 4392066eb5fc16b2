"""From each field's chances to one name for each, no two alike."""

from collections.abc import Sequence

import numpy as np

from rowmill.finish.naming.vocabulary import vocabulary
from rowmill.fitted import Numbers

# What a true general name is worth beside the right precise one. So "director" is given only where it is about this
# much likelier than all the other kinds of person, and otherwise "person".
GENERAL_WORTH = 0.6
# A name that is worth less than this share of a field's best is a wrong one, so the best is numbered instead.
_NEXT_BEST_SHARE = 0.25
_ORDINALS = "second third fourth fifth sixth seventh eighth ninth tenth".split()


def choose_names(chances: Numbers, taken: Sequence[str]) -> list[str]:
    """A name for each row of chances. The field that would lose most by giving up its best name chooses first."""
    names, general, _, _ = vocabulary()
    worth = chances + GENERAL_WORTH * np.einsum("ij,jk->ik", chances, general)
    worth[:, names.index("other")] = 0
    best = worth.argmax(axis=1)
    free = worth * np.array([name not in taken for name in names])
    chosen: dict[int, str] = {}
    for _ in range(len(chances)):
        ranked = np.sort(free, axis=1)
        row = max(
            (row for row in range(len(chances)) if row not in chosen), key=lambda r: 2 * ranked[r, -1] - ranked[r, -2]
        )
        at = int(free[row].argmax())
        is_true = free[row, at] >= _NEXT_BEST_SHARE * worth[row, best[row]]
        chosen[row] = names[at if is_true else best[row]]
        free[:, at] *= not is_true
    return _told_apart([chosen[row] for row in range(len(chances))], taken)


def _told_apart(names: Sequence[str], taken: Sequence[str]) -> list[str]:
    used, apart = set(taken), []
    for name in names:
        if name == "option" and names.count(name) > 1:
            forms = [f"option {letter}" for letter in "abcdefghij"]
        else:
            forms = [name, *(f"{ordinal} {name}" for ordinal in _ORDINALS)]
        apart.append(next((form for form in forms if form not in used), name))
        used.add(apart[-1])
    return apart
