"""The parts of a line's template, and the patterns of the values that programs write."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

NEARLY_ALL = 0.95  # Of the lines. The rest keep to the template as far as they can.

_MONTH = r"[^\W\d]{3,9}\.?"
_DATES = (
    r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}",
    rf"\d\d?[-/ ]{_MONTH}[-/ ]\d{{2,4}}",
    r"[A-Z][a-z]{2},? \d\d? [A-Z][a-z]{2} \d{4}",
    r"[A-Z][a-z]{2} [A-Z][a-z]{2} +\d\d?",
    rf"{_MONTH} \d\d?, \d{{4}}",
    r"[A-Z][^\W\d]{2} +\d\d?",
    r"\d\d[-/.]\d\d",
    r"\d{4,8}",
)
_CLOCK = r"\d\d?:\d\d?(?::\d\d?(?:[.,:]\d++(?!:\d))?)?"
ZONE = r"(?:\s?(?:[APap][Mm]|Z|UTC|GMT|[A-Z]{1,2}[SDE]T|[-+]\d\d:?\d\d)\b)*"
# The longest first. A stamp has a clock, but for the seconds since a start, which only brackets tell from any number.
STAMPS = (
    *(rf"{date} {_CLOCK}{ZONE} \d{{4}}\b(?![-:.]\d)" for date in _DATES[3:4]),
    *(rf"{date}[, T:_-]+{_CLOCK}{ZONE}" for date in _DATES),
    rf"{_CLOCK}{ZONE}(?!:?\w)",
    r"\d+\.\d{6}(?=\])",
)
DATES = tuple(rf"{date}(?![\w:]|\.\d)" for date in _DATES[:3])
PATH = r"(?:[A-Za-z]:[\\/][^:]*?|[^\s:()\[\]]+?)\.[A-Za-z][\w+]{0,7}(?=(?::|: ?[(\[]|\(| \(at line |\", line )\d)"
LEVEL = re.compile(
    r"(?i:trace|debug|verbose|fine[rs]?t?|config|info|information|notice|note|log|warn|warning|err|error|severe|crit"
    r"|critical|alert|emerg|fatal|panic|dbg|inf|wrn|ftl)"
)


class Kind(Enum):
    MARKS = auto()  # Punctuation and white space that every line has.
    WORDS = auto()  # The same words in every line.
    STAMP = auto()
    DATE = auto()
    PATH = auto()  # Before the number of a line in that file.
    ENCLOSED = auto()
    SOURCE = auto()  # Who or what speaks, before a colon.
    TOKEN = auto()
    PHRASE = auto()
    REST = auto()


@dataclass
class Part:
    """`body` matches its text, between `before` and `after`. `values` are what it matched in the sample."""

    kind: Kind
    body: str
    before: str = ""
    after: str = ""
    is_optional: bool = False
    is_missed: bool = False  # Some line of the sample kept to the template only up to here.
    values: list[str] = field(default_factory=list)

    @property
    def is_field(self) -> bool:
        return self.kind not in (Kind.MARKS, Kind.WORDS)

    def pattern(self, name: str) -> str:
        own = f"{self.before}(?P<{name}>{self.body}){self.after}" if self.is_field else self.body
        return f"(?:{own})?" if self.is_optional else own

    def share(self, pattern: re.Pattern[str]) -> float:
        """Of its values, those that are wholly of this pattern."""
        values = [value for value in self.values if value]
        return sum(bool(pattern.fullmatch(value)) for value in values) / (len(values) or 1)


def literal(text: str) -> str:
    """A pattern for the text, with any run of spaces for each of its own."""
    return r"\s+".join(re.sub(r"[.^$*+?{}\[\]\\|()]", r"\\\g<0>", word) for word in re.split(r"\s+", text))
