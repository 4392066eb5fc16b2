"""The paper's parameters (section 6.1). A weight of 0 switches a score off."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

FITTED = Path(__file__).with_name("weights.json")  # Written by `training/listextract.py`.

_SEPARATOR = re.compile(r"[,;:]\s(?!\d{4})|\s[-–—/|]\s|[(\[\t，：（]")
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
    return _WORDS_A_SEPARATOR * len(_SEPARATOR.findall(text)) >= len(text.split())


def fitted_settings(lines: Sequence[str]) -> Settings:
    """The paper weighs its three scores equally. With a corpus 4,000 times smaller, the best weights differ, and
    differ between lists with punctuation, which the language model sees, and lists without.
    """
    return _fitted("punctuated" if is_punctuated(lines) else "spaced")


@cache
def _fitted(kind: str) -> Settings:
    return Settings(**json.loads(FITTED.read_text("utf-8"))[kind])
