"""The paper's parameters (section 6.1). A weight of 0 switches a score off."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from rowmill.lazy import lazy_regex

FITTED = Path(__file__).with_name("weights.json")  # Written by `training/listextract.py`.

_SEPARATOR = lazy_regex(r"[,;:]\s(?!\d{4})|\s[-–—/|]\s|[(\[\t，：（]")
_BARE_NUMBER = lazy_regex(r"[\w)] \d|\d [^\W\d]")  # A likely edge of a field that no separator marks.
_WORDS_A_SEPARATOR = 6  # With more words than this to each, separators cannot be what parts the fields.
_LINES_LOOKED_AT = 50


@dataclass(frozen=True)
class Settings:
    # Field quality (Equations 1 and 4, section 5.3).
    type_support: float = 1
    language_model: float = 1
    corpus_support: float = 1
    list_support: float = 1
    cohesiveness: float = 0.5
    min_corpus_support: int = 1
    min_word_support: int = 3  # For a field of one word: nearly any word was a cell of some table once.
    # Field-to-field consistency (Equation 6).
    type_consistency: float = 1
    corpus_consistency: float = 1
    syntax_consistency: float = 1
    delimiter_consistency: float = 1
    # The phases.
    splitting: Literal["greedy", "sum", "average"] = "greedy"
    alignment: bool = True
    summary_size: int = 3
    refinements: int = 1
    inconsistent_share: float = 0.5


def is_punctuated(lines: Sequence[str]) -> bool:
    text = "\n".join(lines[:_LINES_LOOKED_AT])
    separators = len(_SEPARATOR.findall(text))
    return _WORDS_A_SEPARATOR * separators >= len(text.split()) and separators >= len(_BARE_NUMBER.findall(text))


def fitted_settings(lines: Sequence[str]) -> Settings:
    """The paper weighs its three scores equally, and so does this where only spaces part the fields.

    Where punctuation does, the language model sees it, and a small corpus mostly cuts the names that it half knows.
    """
    return _fitted() if is_punctuated(lines) else Settings()


@cache
def _fitted() -> Settings:
    return Settings(**json.loads(FITTED.read_text("utf-8")))
