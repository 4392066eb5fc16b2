"""What a source says of its own pages and length: "Page 2 of 9", and "45 results"."""

import re

from rowmill.lazy import lazy_regex

_PAGE = r"(?:page|seite|página|pagina|pág|strona|стр|p)\W{0,3}"
_OF = r" ?(?:of|/|von|de|sur|van|di|z|из) ?\d+"
_PAGE_NUMBER = lazy_regex(rf"\W{{0,3}}(?:{_PAGE})?(?:\d{{1,4}}|[ivx]{{1,6}})(?:{_OF})?\W{{0,3}}", re.I)
_ENDS_IN_A_COUNT = lazy_regex(rf"\d{_OF}$", re.I)
NAMED_PAGE = lazy_regex(rf"\b(?!p\W*\d){_PAGE}\d{{1,4}}\b(?:{_OF})?", re.I)  # A bare "P 12" may be a precinct.

_PLACE = lazy_regex(
    rf"\b(?!p\W*\d){_PAGE}(\d{{1,6}}) ?(?:of|/|von|de|sur|van|di|z|из) ?(\d{{1,3}}(?:,\d{{3}})+|\d{{1,6}})\b", re.I
)

_NUMBER = r"(?:\d{1,3}(?:[,.'\xa0\u202f ]\d{3}){1,2}|\d{1,9})"
_COUNT = rf"(?<![\w.,$£€#/:–-])({_NUMBER})(?![\d+%]|[.,:/–-]\d)"
_OUT_OF = r"(?:out of|of|von|sur|de|di|van|av|af|z|из)(?: (?:a total of|total|insgesamt))?"
_RESULTS = (
    r"(?:results?|matches|hits|records|entries|ergebnisse|treffer|einträge|résultats?|resultados?|risultati"
    r"|resultaten|träffar|wynik(?:i|ów)|результат(?:а|ов)?)\b"
)
_THINGS = r"(?:items|products|listings|jobs|rows|produkte|artikel|produits|productos|produtos|prodotti|товар(?:а|ов))\b"
_FOUND, _FOUND_FIRST = "(?:found|gefunden|trouvée?s|encontrad[oa]s)", "(?:found|showing all|найдено:?)"
# The plainest way to say it comes first.
_CLAIMS = (
    rf"\d ?(?:[-–—]|to|through|bis|à|a|tot) ?{_NUMBER}(?: [^\W\d]+)? \(?{_OUT_OF} {_COUNT}"
    rf"|\b(?:show\w*|display\w*|view\w*) {_NUMBER}(?: [^\W\d]+)? {_OUT_OF} {_COUNT}"
    rf"|\d {_OUT_OF} {_COUNT} (?:{_RESULTS}|{_THINGS})",
    rf"{_COUNT} (?:(?:search|total|matching) )?{_RESULTS}"
    rf"|(?!hits){_RESULTS}(?: found)?(?:: ?| ?\(){_COUNT}(?! ?[-–] ?\d)"
    rf"|{_COUNT}(?: [^\W\d]+){{1,3}} {_FOUND}\b"
    rf"|\b{_FOUND_FIRST} {_COUNT}",
    rf"^(?:total:? )?{_COUNT} {_THINGS}(?: (?:in )?total)?\W*$",
)
_MAY_CLAIM = lazy_regex(r"\d [^\W\d]|[^\W\d](?::? | ?\(|:)\d")
_CLAIMING = lazy_regex(rf" {_OUT_OF} \d|\({_OUT_OF} \d|{_RESULTS}|{_THINGS}|{_FOUND}|{_FOUND_FIRST}")
_BEFORE_NO_COUNT = lazy_regex(
    r"(?:\b(?:about|around|approx\w*|over|more than|at least|up to|top|first|last|next|previous|show|display|etwa"
    r"|ungefähr|environ|pages?(?: [\d -]+of)?)|[~>]|\b(?:cart|basket|bag)\b.*) ?$",
    re.I,
)
_AFTER_NO_COUNT = lazy_regex(
    r"(?: \w+)? ?(?:(?:per|pro|par|por|a|/|on this|on each) ?(?:page|seite|p[aá]gina)|in (?:\w+ )?(?:cart|basket|bag))"
    r"| (?:pages|stars|reviews|comments|people)\b",
    re.I,
)
_YEAR_OF = lazy_regex(r"(?!.*(?:found|returned|are|gave|has|showing|of|all) \d+$).*[^\W\d] (?:19|20)\d\d$", re.I)
_LONGEST_CLAIM = 120  # Characters of its line.


def is_page_number(text: str) -> bool:
    """Whether the whole text could be one, as "7", "- iv -" and "Page 2 of 9" could."""
    return _PAGE_NUMBER.fullmatch(text.strip()) is not None


def ends_in_a_page_number(text: str) -> bool:
    """Whether the text is a page's number, or ends in one, as "Votes, 2 of 9" does."""
    return is_page_number(text) or _ENDS_IN_A_COUNT.search(text) is not None


def page_place(text: str) -> tuple[int, int] | None:
    """The 2 and the 9 of "Page 2 of 9", if a short line says so and none says otherwise."""
    lines = (line for line in text.splitlines() if len(line) <= _LONGEST_CLAIM)
    places = {(int(own), int(last.replace(",", ""))) for line in lines for own, last in _PLACE.findall(line)}
    return places.pop() if len(places) == 1 else None


def claimed_count(text: str) -> int | None:
    """How many records a text says that there are in all, as "45 results" and "Showing 1-10 of 45" do.

    Only short lines count. An estimate, a page's size and claims that disagree give None.
    """
    parts = dict.fromkeys(text.replace("\t", "\n").replace("|", "\n").split("\n"))
    short = (line.strip() for line in parts if len(line) <= _LONGEST_CLAIM)
    lines = [line for line in filter(_MAY_CLAIM.search, short) if _CLAIMING.search(line.lower())]
    for claim in _CLAIMS:
        found = [(line, match) for line in lines for match in re.finditer(claim, line, re.I)]
        counts = {
            int(re.sub(r"\D", "", match[match.lastindex or 0]))
            for line, match in found
            if not _is_qualified(line, match)
        }
        if counts:
            return counts.pop() if len(counts) == 1 else None
    return None


def _is_qualified(line: str, claim: re.Match[str]) -> bool:
    start, end = claim.span(claim.lastindex or 0)
    is_a_year = claim.start() == start and _YEAR_OF.match(line[:end])  # As in "Election 2024 results".
    return bool(is_a_year or _BEFORE_NO_COUNT.search(line, 0, start) or _AFTER_NO_COUNT.match(line, end))
