"""Log lines: a web server's, the system's, and the usual shapes of a program's."""

import re
from collections.abc import Sequence

from rowmill.lists.layout import Layout, Row, trimmed
from rowmill.lists.regular.sampling import SURE, UNSURE, sample_of

_CLOCK = r"\d\d:\d\d:\d\d(?:[.,]\d{1,9})?"
_STAMP = (
    rf"(?:[A-Z][a-z]{{2}} [A-Z][a-z]{{2}} [ \d]\d {_CLOCK} \d{{4}}"  # As C's ctime writes it.
    rf"|(?:(?:\d{{4}}[-/]\d\d[-/]\d\d|\d\d[-/.]\d\d[-/.]\d{{2,4}})[ T])?{_CLOCK}(?: ?(?:Z|UTC|[-+]\d\d:?\d\d))?)"
)
_LEVEL = r"(?i:trace|debug|info|notice|warn|warning|error|severe|critical|crit|fatal)"
_QUOTED = r'(?:[^"\\]|\\.)*+'
_THEN = r"(?: +[-|] +|:? +)"
_FORMATS = [
    re.compile(pattern)
    for pattern in (
        rf'(?P<client>\S+) (?:-|(?P<identity>\S+)) (?:-|(?P<user>\S+)) \[(?P<time>[^\]]+)\] "(?P<request>{_QUOTED})" '
        rf'(?P<status>\d{{3}}) (?P<bytes>\S+)(?: "(?P<referrer>{_QUOTED})" "(?P<agent>{_QUOTED})")?(?: (?P<rest>.*))?',
        rf"\[?(?P<time>{_STAMP})\]?{_THEN}(?:\[(?P<thread>[^\]]+)\] +|(?P<logger>[\w.]+) - )?\[?(?P<level>{_LEVEL})"
        rf" *\]?{_THEN}(?:\[(?P<context>[^\]]+)\]{_THEN})?(?:(?P<source>[\w.$/-]+)(?: +[-|]|:) +)?(?P<message>.*)",
        rf"\[?(?P<level>{_LEVEL}) *\]?{_THEN}\[?(?P<time>{_STAMP})\]?{_THEN}"
        rf"(?:(?P<source>[\w.$/-]+)(?: +[-|]|:) +)?(?P<message>.*)",
        rf"(?P<time>[A-Z][a-z]{{2}} [ \d]\d {_CLOCK}|{_STAMP}) (?P<host>[\w.-]+) (?P<program>[\w./()-]+)"
        r"(?:\[(?P<process>\d+)\])?: (?P<message>.*)",
    )
]
_MATCHING_SHARE = 0.6  # The rest may be a stack trace.


def split_log(lines: Sequence[str]) -> Layout | None:
    sample = sample_of(lines)
    if sum(":" in line for line in sample) < _MATCHING_SHARE * len(sample):
        return None
    for pattern in _FORMATS:
        found = [match for line in sample if (match := pattern.fullmatch(line.rstrip()))]
        if len(found) >= _MATCHING_SHARE * len(sample):
            return _layout(
                lines, pattern, sum(bool(match.groupdict().get("source")) for match in found) > len(found) / 2
            )
    return None


def _layout(lines: Sequence[str], pattern: re.Pattern[str], has_source: bool) -> Layout:
    names = list(pattern.groupindex)
    rows: list[Row] = []
    scores = []
    for line in lines:
        match = pattern.fullmatch(line.rstrip())
        if not match:
            rows.append([*[None] * (len(names) - 1), trimmed(line, 0, len(line))])
        else:
            rows.append([trimmed(line, *match.span(name)) if match[name] else None for name in names])
            if not has_source and match.groupdict().get("source"):
                rows[-1][-2:] = None, trimmed(line, match.start("source"), len(line))
        scores.append(SURE if match else UNSURE)
    used = [at for at in range(len(names)) if any(row[at] for row in rows)]
    return Layout([[row[at] for at in used] for row in rows], scores, [names[at] for at in used])
