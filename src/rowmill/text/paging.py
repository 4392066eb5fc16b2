"""The one notion of a page's number, as it is printed above or below the page."""

import re

_PAGE = r"(?:page|seite|página|pagina|pág|strona|стр|p)\W{0,3}"
_OF = r" ?(?:of|/|von|de|sur|van|di|z|из) ?\d+"
_PAGE_NUMBER = re.compile(rf"\W{{0,3}}(?:{_PAGE})?(?:\d{{1,4}}|[ivx]{{1,6}})(?:{_OF})?\W{{0,3}}", re.I)
_ENDS_IN_A_COUNT = re.compile(rf"\d{_OF}$", re.I)
NAMED_PAGE = re.compile(rf"\b(?!p\W*\d){_PAGE}\d{{1,4}}\b(?:{_OF})?", re.I)  # A bare "P 12" may be a precinct.


def is_page_number(text: str) -> bool:
    """Whether the whole text could be one, as "7", "- iv -" and "Page 2 of 9" could."""
    return _PAGE_NUMBER.fullmatch(text.strip()) is not None


def ends_in_a_page_number(text: str) -> bool:
    """Whether the text is a page's number, or ends in one, as "Votes, 2 of 9" does."""
    return is_page_number(text) or _ENDS_IN_A_COUNT.search(text) is not None
