"""Forgiving name matching: the key under which a name is stored, and the other ways to read a query."""

import unicodedata

from rowmill.lazy import lazy_regex
from rowmill.text.tokens import fold, words

# "Heat (1995 film)" and "Oslo[3]" are Heat and Oslo.
_REMARKS = lazy_regex(r"(?<=.)(?:\([^()]*\)|\[[^\[\]]*\])")
_ACCENTS = lazy_regex("[\u0300-\u036f]")
# Unicode does not decompose these into a letter and an accent.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
# C, C++ and C# are three things.
_SIGNS = "+#"
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())


def name_key(name: str) -> str:
    """A name without its case, accents, spacing, punctuation, remarks in brackets and "the"."""
    if "(" in name or "[" in name:
        name = _REMARKS.sub("", name)
    folded = plain(name).removeprefix("the ").removesuffix(", the").replace("&", "and")
    # Most names are ASCII, whose marks can be deleted several times faster than its words can be found.
    letters = folded.encode().translate(None, _ASCII_MARKS).decode() if folded.isascii() else "".join(words(folded))
    if not letters:
        return folded
    return letters + folded[len(folded.rstrip(_SIGNS)) :] if folded[-1] in _SIGNS else letters


def plain(text: str) -> str:
    """Text without its case and accents."""
    folded = fold(text)
    if folded.isascii():
        return folded
    return _ACCENTS.sub("", unicodedata.normalize("NFD", folded)).translate(_PLAIN_LETTERS)


def readings(name: str) -> list[str]:
    """The keys to try for a name, the most literal first: "Davis, Miles" may be Miles Davis, or Davis."""
    head, comma, tail = _REMARKS.sub("", name).partition(", ")
    spellings = [name, f"{tail} {head}", head] if comma else [name]
    return [name_key(spelling) for spelling in spellings]
