"""A column's values by their forms, in which all digits are alike. A long column has few, so each is read once."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]
_ONE_DIGIT = bytes.maketrans(b"023456789", b"1" * 9)
_ROWS_AT_ONCE = 4_000


class Forms(NamedTuple):
    """`texts` has a value of each form, and `codes` the place among those of each row's form."""

    texts: list[str | None]
    codes: Rows

    @classmethod
    def of(cls, values: Sequence[str | None]) -> "Forms":
        code_of, codes = defaultdict[bytes, int](count().__next__), np.empty(len(values), np.intp)
        for first in range(0, len(values), _ROWS_AT_ONCE):
            forms = _forms(values[first : first + _ROWS_AT_ONCE])
            codes[first : first + len(forms)] = np.fromiter(map(code_of.__getitem__, forms), np.intp, len(forms))
        last = np.zeros(len(code_of), np.intp)
        np.maximum.at(last, codes, np.arange(len(codes)))
        return cls([values[row] for row in last.tolist()], codes)

    def where(self, test: Callable[[str], object]) -> NDArray[np.bool_]:
        """For each row, whether it has a text that passes a test that does not tell one digit from another."""
        return np.array([bool(text and test(text)) for text in self.texts], bool)[self.codes]

    def of_rows(self, rows: Rows) -> "Forms":
        """Those of just these rows. -1 gives an empty one."""
        return Forms([*self.texts, None], np.append(self.codes, len(self.texts))[rows])

    def with_values(self, changed: Mapping[int, str | None]) -> "Forms":
        codes = self.codes.copy()
        codes[list(changed)] = len(self.texts) + np.arange(len(changed))
        return Forms([*self.texts, *changed.values()], codes)


def _forms(values: Sequence[str | None]) -> list[bytes]:
    texts = cast(Sequence[str], values) if all(values) else [value or "" for value in values]
    forms = "\0".join(texts).encode(errors="replace").translate(_ONE_DIGIT).split(b"\0")
    return forms if len(forms) == len(texts) else [text.encode(errors="replace") for text in texts]
