"""How much a row looks like a header: a model of how its cells stand out from those below them."""

import json
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from rowmill.fitted import Forest
from rowmill.lazy import lazy_regex
from rowmill.text.kinds import kind_of

WEIGHTS = Path(__file__).parent / "weights"
ROWS_LOOKED_AT = 20

Texts = Sequence[str | None]

_COLUMNS_LOOKED_AT = 30
_LONGEST_LOOKED_AT = 120
_NAME_WORD = lazy_regex(r"[A-Z]?[a-z]+(?![^\W\d_A-Z])|[^\W\d_]+|[#%]")
_LETTERS = lazy_regex(r"[^\W\d_]+(?: [^\W\d_]+)*")
_DIGITS = lazy_regex(r"\d+")


class _Look(NamedTuple):
    kind: str | None
    has_digit: bool
    pattern: str
    case: str
    length: int
    words: tuple[str, ...]


def header_chance(row: Texts, below: Sequence[Texts]) -> float:
    """The chance that `row` names the columns of the rows below it."""
    if not any(row) or not below:
        return 0.0
    forest = Forest.load(WEIGHTS / "header.npz")
    return float(forest.chances(forest.of_rows([header_features(row, below, _lexicon())]))[0])


@lru_cache(maxsize=1 << 14)
def header_odds(text: str) -> float:
    """The mean log-odds of a text's words, of standing in a header and not in a cell."""
    words = _look(text[:_LONGEST_LOOKED_AT]).words
    return sum(_lexicon().get(word, 0.0) for word in words) / (len(words) or 1)


def name_words(text: str) -> tuple[str, ...]:
    """The words of a name, also of one such as "firstName" or "FIRST_NAME"."""
    return tuple(word.casefold() for word in _NAME_WORD.findall(text))


def header_features(row: Texts, below: Sequence[Texts], lexicon: Mapping[str, float]) -> dict[str, float]:
    """`lexicon` has each word's log-odds of standing in a header and not in a cell."""
    below = below[:ROWS_LOOKED_AT]
    columns = [
        _contrast(name, [cell for cells in below if at < len(cells) and (cell := cells[at])], lexicon)
        for at, name in enumerate(row[:_COLUMNS_LOOKED_AT])
        if name
    ]
    features = {"columns": len(columns), "rows": len(below), "empty": 1 - sum(map(bool, row)) / len(row)}
    features["repeated"] = 1 - len(set(filter(None, row))) / sum(map(bool, row))
    for name in columns[0] if columns else ():
        values = [column[name] for column in columns]
        features |= {f"mean {name}": fmean(values), f"least {name}": min(values), f"most {name}": max(values)}
    features["digits missed"] = sum(column["digits missed"] for column in columns)
    return features


def _contrast(name: str, cells: Sequence[str], lexicon: Mapping[str, float]) -> dict[str, float]:
    own, looks = _look(name[:_LONGEST_LOOKED_AT]), [_look(cell[:_LONGEST_LOOKED_AT]) for cell in cells]
    count = len(looks) or 1
    with_digits = sum(look.has_digit for look in looks) / count
    lengths = [look.length for look in looks] or [own.length]

    def odds(look: _Look) -> float:
        return sum(lexicon.get(word, 0.0) for word in look.words) / (len(look.words) or 1)

    def stands_out(trait: str) -> float:
        """How much more the cells are like each other than like the name."""
        traits = [getattr(look, trait) for look in looks]
        return (max(map(traits.count, set(traits)), default=0) - traits.count(getattr(own, trait))) / count

    return {
        "value": own.kind not in (None, "year", "period"),
        "year": own.kind in ("year", "period"),
        "digit": own.has_digit,
        "digits missed": with_digits * (not own.has_digit),
        "digits shared": with_digits * own.has_digit,
        "other kind": stands_out("kind"),
        "other pattern": stands_out("pattern"),
        "other case": stands_out("case"),
        "same pattern": sum(look.pattern == own.pattern for look in looks) / count,
        "recurs": name in cells,
        "words recur": sum(not set(own.words).isdisjoint(look.words) for look in looks) / count,
        "new among few": (name not in cells) * (len(cells) - len(set(cells))) / count,
        "length": own.length,
        "length outside": max(min(lengths) / own.length, own.length / max(lengths)),
        "words": len(own.words),
        "odds": odds(own),
        "odds over cells": odds(own) - sum(map(odds, looks)) / count,
    }


@lru_cache(maxsize=1 << 12)
def _look(text: str) -> _Look:
    pattern = _DIGITS.sub("9", _LETTERS.sub("a", text))
    case = "upper" if text.isupper() else "lower" if text.islower() else "mixed"
    return _Look(kind_of(text), "9" in pattern, pattern, case, len(text), name_words(text))


@cache
def _lexicon() -> dict[str, float]:
    return dict(json.loads((WEIGHTS / "header_words.json").read_text("utf-8")))
