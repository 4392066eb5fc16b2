"""Marks beside a value, such as those of "86.9#" and "<5", and what is written where there is no value."""

from rowmill.lazy import lazy_regex

_NO_VALUE = lazy_regex(
    r"[-–—−_]{1,5}|\.{1,4}|[…:?*/xX×]|\*\*\*?|\([A-Z]{1,2}\)|\[[a-z]\]"
    r"|(?i:n[/.]?[ad]\.?|nan|null|none|nil|tb[acd])|#(?:N/A|[A-Z/0]{3,7}[!?])"
)
_MARKED = lazy_regex(
    r"(?P<before>[<>]=?|[≤≥~≈*†‡]|ca?\.)?\s?(?P<value>.*?[\d%)])\s?"
    r"(?P<after>[*#†‡§¶]{1,3}|\([a-zA-Z]\)|\[\w{1,2}\]|(?<=\d\s)[epr])?"
)
_LONGEST = 64


def without_flag(text: str) -> tuple[str | None, str | None]:
    """The text of a cell's value, or None if it stands for none; and its mark, if it has one."""
    if text[:1].isdigit() and text[-1].isdigit():
        return text, None
    if _NO_VALUE.fullmatch(text):
        return None, text
    match = _MARKED.fullmatch(text) if len(text) <= _LONGEST else None
    if not match or not (match["before"] or match["after"]):
        return text, None
    return match["value"], (match["before"] or "") + (match["after"] or "")
