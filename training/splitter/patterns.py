"""Fills the patterns of `patterns.txt`, whose first lines explain them."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import count
from pathlib import Path
from random import Random

from training.splitter.drafts import FINER, GAP, Draft, Line
from training.splitter.values import Maker, Values

DASHES = (" – ", " – ", " - ", " - ", " - ", ": ", ": ", ": ", " — ", " : ", " -- ", "- ", " | ", "—")
NEEDS_EXAMPLES = "="  # Before a pattern that is one column unless the user shows otherwise.

_CHOICE = re.compile(r"<([^<>]*)>")
_PART = re.compile(r"[$@][a-z]+(?:_item)?|__?|[{}~^]|[^$@_{}~^]+|.")
_CLOSING = {"(": ")", "[": "]", '"': '"', "“": "”"}
_EITHER = {
    "either": ("food", "produce"),
    "outlet": ("journal", "book"),
    "article": ("paper", "paper", "book"),
    "mixed": ("heading", "heading", "headline", "org", "title", "sentence", "domain"),
}


@cache
def patterns() -> tuple[list[str], list[int]]:
    lines = Path(__file__).with_name("patterns.txt").read_text(encoding="utf-8").splitlines()
    weighted = [line.split(" ", 1) for line in lines if not line.startswith("#")]
    return [pattern for _, pattern in weighted], [int(weight) for weight, _ in weighted]


def fill(pattern: str, values: Values, lines: int) -> Draft:
    rng = values.rng
    parts = _PART.findall(_choose(pattern.removeprefix(NEEDS_EXAMPLES), rng).replace("¦", "|"))
    makers = [_maker(part, values) for part in parts]
    shares = [rng.choice((0, 0, 0.15, 0.4, 0.7, 0.9, 1, 1, 1)) for _ in parts]
    return Draft([list(_line(parts, makers, shares, rng)) for _ in range(lines)], fold=values.fold)


def _choose(pattern: str, rng: Random) -> str:
    """Settle the choices. One that offers a closing mark follows the last that offered an opening one."""
    owed: list[str] = []

    def choose(match: re.Match[str]) -> str:
        options = match[1].split("|")
        marks = [option for option in options if "$" not in option and "@" not in option[:1]]
        if owed and any(option[-1:] in _CLOSING.values() for option in marks if option):
            wanted = owed.pop()
            fitting = [o for o in options if (o[-1:] == wanted if wanted else o[-1:] not in ')]"”' or not o)]
            return rng.choice(fitting or [wanted])
        chosen = rng.choice(options)
        if any(option[-1:] in _CLOSING for option in marks):
            owed.append(_CLOSING.get(chosen[-1:], ""))
        return chosen

    return _CHOICE.sub(choose, pattern)


def _maker(part: str, values: Values) -> Maker:
    rng, role = values.rng, part[1:]
    if part[0] == "$" and role in _EITHER:
        makers = [values.maker(name) for name in _EITHER[role]]
        return lambda: rng.choice(makers)()
    if part[0] == "$" and role:
        return values.maker(role)
    if part[0] == "@" and role.isalpha():
        usual, drift = values.word(role), rng.choice((0, 0, 0.3))
        return lambda: values.word(role) if rng.random() < drift else usual
    if part[0] == "_":
        options = DASHES + (", ",) * (10 * len(role))
        usual, drift = rng.choice(options), rng.choice((0, 0, 0, 0.1, 0.3))
        return lambda: rng.choice(options) if rng.random() < drift else usual
    return lambda: FINER if part == "^" else part


def _line(parts: list[str], makers: list[Maker], shares: list[float], rng: Random) -> Iterator[tuple[str, int]]:
    columns = count()
    column, text = GAP, ""
    skipped: dict[bool, bool] = {}  # An optional part may hold cells, and a cell an optional part.
    for part, make, share in zip(parts, makers, shares, strict=True):
        if part == "~":
            if skipped.pop(column == GAP, None) is None:
                skipped[column == GAP] = rng.random() >= share
        elif part in "{}":
            yield text, column
            column, text = next(columns) if part == "{" else GAP, ""
        elif not any(skipped.values()):
            text += make()
        elif part == "^" and not skipped.get(True):
            text += FINER
    yield text, GAP


def tidy(line: Line) -> Line:
    """Hand a word that a pattern left in a gap to the cell after it, and drop a doubled full stop."""
    tidied: Line = []
    carried = ""
    for text, column in line:
        if column == GAP and (word := re.search(r"[^\W_]", text)):
            text, carried = text[: word.start()], text[word.start() :]
        elif column != GAP and text:
            text, carried = carried + text, ""
        if column == GAP and text[:1] == "." and tidied and tidied[-1][0][-1:] in (".", "?", "!"):
            text = text[1:]
        tidied.append((text, column))
    return tidied
