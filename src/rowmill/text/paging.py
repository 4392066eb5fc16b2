"""The one notion of a page's number, as it is printed above or below the page."""

import re

_PAGE_NUMBER = re.compile(
    r"\W{0,3}(?:(?:page|seite|página|pagina|pág|strona|стр|p)\W{0,3})?(?:\d{1,4}|[ivx]{1,6})"
    r"(?: ?(?:of|/|von|de|sur|van|di|z|из) ?\d+)?\W{0,3}",
    re.I,
)


def is_page_number(text: str) -> bool:
    """Whether the whole text could be one, as "7", "- iv -" and "Page 2 of 9" could."""
    return _PAGE_NUMBER.fullmatch(text.strip()) is not None
