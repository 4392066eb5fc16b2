"""The names of months and weekdays, from the Unicode CLDR by way of Babel."""

from functools import cache
from typing import NamedTuple

LANGUAGES = "en de fr es pt it nl ru pl cs sv da nb fi tr uk hu ro el id hr sk sl bg ca lt".split()

# Abbreviations that people write and the CLDR does not have.
_SHORT = 3, 4


class Calendar(NamedTuple):
    months: dict[str, int]
    weekdays: frozenset[str]


@cache
def calendar_of(language: str) -> Calendar:
    """The language's names in lower case, without their dots."""
    from babel import Locale

    locale = Locale(language)
    forms = [(context, width) for context in ("format", "stand-alone") for width in ("wide", "abbreviated")]
    months = {_bare(name): month for at, width in forms for month, name in locale.months[at][width].items()}
    for name, month in list(months.items()):
        for start in (name[:length] for length in _SHORT):
            if all(other == month for known, other in months.items() if known.startswith(start)):
                months[start] = month
    days = {_bare(name) for at, width in forms for name in locale.days[at][width].values()}
    return Calendar(months, frozenset({*days, *(day[:length] for day in days for length in _SHORT)}))


def _bare(name: str) -> str:
    return name.lower().rstrip(".").removeprefix("de ").removeprefix("d’").removesuffix("-feira")
