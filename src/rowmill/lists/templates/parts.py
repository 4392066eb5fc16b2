"""The parts of a line's template, and the patterns of the values that programs write."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from rowmill.lazy import lazy_regex

NEARLY_ALL = 0.95  # Of the lines. The rest keep to the template as far as they can.

_MONTH = r"[^\W\d]{3,9}\.?"
_DATES = (
    r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}",
    rf"\d\d?[-/ ]{_MONTH}[-/ ]\d{{2,4}}",
    rf"[A-Z][a-z]{{2,8}},? \d\d? {_MONTH} \d{{4}}",
    r"[A-Z][a-z]{2} [A-Z][a-z]{2} +\d\d?",
    rf"(?:[A-Z][a-z]{{2,8}},? )?{_MONTH} \d\d?,? \d{{4}}",
    r"\d{4}[年년.] ?\d\d?[月월.] ?\d\d?[日일.]",
    r"\d{4} [A-Z][a-z]{2} +\d\d?",
    r"[A-Z][^\W\d]{2} +\d\d?(?: \d{4})?",
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec) +\d\d?",
    r"\d\d[-/.]\d\d",
    r"\d{4,8}",
)
_CLOCK = r"(?:[上下]午 ?|오[전후] )?\d\d?:\d\d?(?::\d\d?(?:[.,:]\d++(?!:\d))?)?"
_ZONE_NAME = r"Z|UTC|GMT|MSK|(?:[A-Z]|A[CEKW]|NZ|SA|[CEW]E)[SD]T|[CEW]ET"  # But not GET or POST.
ZONE = rf"(?:\s?(?:[APap][Mm]|[ap]\.\s?m(?:\.(?!\w)|\b)|{_ZONE_NAME}|[-+]\d\d:?\d\d)(?!\w))*"
# The longest first. A stamp has a clock, but for the seconds since a start, which only brackets tell from any number.
STAMPS = (
    *(rf"{date} {_CLOCK}{ZONE} \d{{4}}\b(?![-:.]\d)" for date in _DATES[3:4]),
    *(rf"{date}(?: at |[, T:_/@-]+){_CLOCK}{ZONE}(?![:.]?\d)" for date in _DATES),
    rf"{_DATES[0]}[ T_-]+\d\d[._-]\d\d[._-]\d\d(?:\.\d+)?",
    r"(?:20)?\d\d[01]\d[0-3]\d[ T_-][0-2]\d[0-5]\d[0-5]\d(?:[.,]\d+)?Z?(?!\w)",
    r"\d\d:\d\d\.\d{2,3}(?![:.]?\d)",  # Minutes into a recording.
    rf"{_CLOCK}{ZONE}(?!:?\w)",
    r"1\d{9}(?:\.\d{3}(?= )|(?=\]))",  # Seconds since 1970.
    r"\d+\.\d{3,6}(?=\])",
)
DATES = tuple(rf"{date}(?![\w:]|\.\d)" for date in _DATES[:3])
PATH = (
    r"(?:[A-Za-z]:[\\/][^:]*?|[^\s:()\[\]]+?)\.(?!(?:com|org|net|edu)\b)[A-Za-z][\w+]{0,7}"
    r"(?=(?::|: ?[(\[]|\(| \(at line |\", line )\d)"
)
LEVEL = lazy_regex(
    r"(?i:trace|debug|verbose|fine[rs]?t?|config|info|information|notice|note|log|warn|warning|err|error|severe|crit"
    r"|critical|alert|emerg|fatal|panic|dbg|inf|wrn|ftl)"
)
# One that is set off, as none is that is only a word of a message.
STATED_LEVEL = rf"(?:(?<=[\[<]) *{LEVEL.pattern} *[\]>]|(?=[A-Z]{{4}}){LEVEL.pattern}[\s:|\[\]])"
LEVEL_MARK = lazy_regex(rf"(?:\w+\.)?{LEVEL.pattern}|[VDIWEF]")


class Kind(Enum):
    MARKS = auto()  # Punctuation and white space that every line has.
    WORDS = auto()  # The same words in every line.
    STAMP = auto()
    DATE = auto()
    PATH = auto()  # Before the number of a line in that file.
    POSITION = auto()
    ENCLOSED = auto()
    SOURCE = auto()  # Who or what speaks, before a colon.
    TOKEN = auto()
    PHRASE = auto()
    CELL = auto()  # Between two of the same delimiter.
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
        values = [value.strip() for value in self.values if value]
        return sum(bool(pattern.fullmatch(value)) for value in values) / (len(values) or 1)


def literal(text: str) -> str:
    """A pattern for the text, with any run of spaces for each of its own."""
    return r"\s+".join(re.sub(r"[.^$*+?{}\[\]\\|()]", r"\\\g<0>", word) for word in re.split(r"\s+", text))
