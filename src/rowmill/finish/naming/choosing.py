"""From each field's chances to one name for each, no two alike."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np

from rowmill.finish.naming.plain_names import PLAIN_NAMES
from rowmill.finish.naming.vocabulary import vocabulary
from rowmill.fitted import Numbers

# A wrong name is worse than a dull one, so a name must be this likely to be true.
_SURE = 0.55
# These are only kinds of text or of number, which mislead nobody, so they need less.
BROAD_NAMES = frozenset("name title item text description category type section number count code id".split())
# So do these, once another column has their partner's name.
_PARTNER_OF = {"old price": "price", "away team": "home team", "home team": "away team", "end": "start"}
_LIKELY = 0.25
_GENERAL_WORTH = 0.3  # Of a true general name, such as "person", beside the right precise one.
_REPEAT_WORTH = 0.6  # Of a name that another column has.
_OF_A_SERIES = frozenset({"option", "price", "score", "duration", "votes"})
_ORDINALS = ("second", "third")  # More columns of one name are numbered.
_OPTION_LETTERS = "abcdefghij"


def choose_names(chances: Numbers, plain_names: Sequence[str], taken: Sequence[str]) -> list[str]:
    """A name for each row of chances, or its plain name where none is likely. The surest field chooses first."""
    names, general, _, _ = vocabulary()
    of_its_kinds = np.einsum("ij,jk->ik", chances, general)
    truth, worth = chances + of_its_kinds, chances + _GENERAL_WORTH * of_its_kinds
    chosen, used = list(plain_names), Counter(taken)
    for row in np.argsort(-worth.max(axis=1), kind="stable").tolist():
        offers = {
            name: worth[row, at] * _left_of(name, used[name])
            for at in np.flatnonzero(truth[row] >= _LIKELY)
            if (name := names[at]) != "other"
            and (truth[row, at] >= _SURE or name in BROAD_NAMES or _PARTNER_OF.get(name) in used)
        }
        if any(offers.values()):
            chosen[row] = max(offers, key=offers.__getitem__)
        used[chosen[row]] += 1
    return chosen


def _left_of(name: str, uses: int) -> float:
    """What is left of a name's worth. There may be a second price, but no second old price or eighth status."""
    may_repeat = name in _OF_A_SERIES or name in PLAIN_NAMES or (uses == 1 and " " not in name)
    return 1 if not uses else _REPEAT_WORTH * may_repeat


def is_told_apart(name: str) -> bool:
    """Whether the name may be one that `told_apart` or `distinct_names` made."""
    return name.lower().startswith(_ORDINALS) or name[-1:].isdecimal()


def told_apart(names: Sequence[str], taken: Sequence[str]) -> list[str]:
    """The names with their repeats as "second date", "option b" or "time 7"."""
    used, apart = set(taken), []
    for name in names:
        count = names.count(name) + (name in taken)
        if name == "option" and count > 1:
            forms = [f"option {letter}" for letter in _OPTION_LETTERS]
        else:
            forms = [name, *(f"{ordinal} {name}" for ordinal in _ORDINALS if count <= len(_ORDINALS) + 1)]
        numbered = (f"{name} {number}" for number in range(2, len(used) + 3))
        apart.append(next(form for form in chain(forms, numbered) if form not in used))
        used.add(apart[-1])
    return apart
