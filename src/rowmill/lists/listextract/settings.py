"""The paper's parameters (section 6.1). A weight of 0 switches a score off."""

from dataclasses import dataclass
from typing import Literal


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
