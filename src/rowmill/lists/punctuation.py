"""Facts about brackets, quotes, bullets and abbreviations."""

import re

from rowmill.lazy import lazy_regex

_BRACKETS = ("()", "[]", "{}", "（）", "［］", "【】", "「」", "『』", "《》", "〈〉", "«»", "‹›", "“”")
_SPECIAL_QUOTES = '"“'  # The first opens and closes; the second closes in German and opens in English.
OPENERS = "".join(pair[0] for pair in _BRACKETS) + '"„'
CLOSERS = "".join(pair[1] for pair in _BRACKETS) + _SPECIAL_QUOTES
BULLETS = "•◦‣⁃∙·●○■□▪▫▢◆◇►▶▸▹➢➤➔→⇒☐・"

_BRACKET = lazy_regex(f"[{re.escape(OPENERS + CLOSERS)}]")
_BULLET = lazy_regex(rf"\s*(?:[{BULLETS}\uf0a7\uf0b7]\s*|[-–—*+>»]\s+(?:\[ \]\s+)?)?")
_ABBREVIATION = lazy_regex(
    r"(?:(?<![^\W_])(?<!['’])(?:[^\W\d_]\.[^\W\d_]{1,2}|[^\W\d_a-z]|Ph\.D|(?i:"
    r"inc|ltd|co|corp|bros|jr|sr|st|mr|mrs|dr|prof|esq|etc|al|ave|blvd|rd|dept|univ|assn|vol|eds?|pp|approx"
    r"|jan|feb|apr|aug|sept?|oct|nov|dec|tsp|tbsp|oz|lbs?|ft|pts?|hrs?|str|bzw|usw"
    r")))$"
)


def bullet_end(line: str) -> int:
    """Where a line's text starts, after its indent and bullet."""
    match = _BULLET.match(line)
    return match.end() if match else 0


def ends_in_abbreviation(text: str) -> bool:
    """Whether a dot after this text would be the text's own."""
    return _ABBREVIATION.search(text, max(0, len(text) - 8)) is not None


def unbalanced(text: str) -> tuple[int, int]:
    """How many brackets and quotes close without opening, and how many open without closing."""
    unopened = depth = 0
    for match in _BRACKET.finditer(text):
        mark, at = match.group(), match.start()
        if mark in _SPECIAL_QUOTES:
            opens = at == 0 or text[at - 1].isspace() or text[at - 1] in "([/-"
            if not opens and not depth and mark == '"' and text[at - 1].isdigit() and text.count('"') == 1:
                continue  # Inches.
        else:
            opens = mark in OPENERS
        if opens:
            depth += 1
        elif depth:
            depth -= 1
        else:
            unopened += 1
    return unopened, depth
