"""Tells a page that stands in the way, such as a login, from one that only has nothing to list."""

import re

from rowmill.discover.repeats import Rows
from rowmill.errors import FetchError
from rowmill.lazy import lazy_regex
from rowmill.page import Page
from rowmill.sources.walk import Walk
from rowmill.text.tokens import fold, words

LOGIN, BOT_CHECK, ERROR = "a login page", "a bot check", "an error page"

_LOGIN = lazy_regex(
    r"\b(?:(?:log|sign)[ _-]?(?:in|on)|session (?:has )?(?:expired|timed out)|authenticat\w+|members only|anmeld\w+"
    r"|connexion|se connecter|iniciar sesión|accedi|inloggen|вход|войти)\b|ログイン|登录|로그인",
    re.I,
)
_ONLY_LOGIN = lazy_regex(
    rf"(?:^|[|:–—·-] )(?:\w+ )?(?:{_LOGIN.pattern})(?: (?:to|required|page|with)\b|\W*$| [|:–—·-])", re.I
)
_BOT_CHECK = lazy_regex(
    r"captcha|just a moment|attention required|access (?:to this page has been )?denied|security check|bot check"
    r"|(?:are you|you are|you.re|i am|i.m)(?: not)?(?: an?)? (?:human|robot|bot)\b"
    r"|checking (?:your|the) (?:browser|site)"
    r"|unusual (?:traffic|activity)|too many requests|(?:been|is|request|access) blocked|pardon our interruption"
    r"|human verification|enable javascript and cookies",
    re.I,
)
_ERROR = lazy_regex(
    r"^\W*(?:(?:server |an? )?error|oops)\b|not found$|(?:service|temporarily) unavailable|(?:under|for) maintenance"
    r"|something went wrong|forbidden$",
    re.I,
)
_NOTHING = lazy_regex(
    r"\b(?:no|0|zero|kein\w*|aucun\w*|ning[uú]n\w*|nessun\w*|geen|нет) (?:\w+ ){0,2}?(?:more|results?|match\w*|items?"
    r"|products?|records?|entries|posts?|data|ergebnis\w*|treffer|résultats?|resultados?|risultat\w+|результат\w*)\b"
    r"|\bno(?: \w+){1,3} (?:found|yet|here|to show|under|start\w*|begin\w*|in this)\b|\bnothing\b|\bis empty\b"
    r"|\bend of (?:the )?(?:list|results)|\b(?:reached|at) the end\b|\bthere are no\b|\bnot? (?:\w+ )?find any\b"
    r"|ничего не найдено|no se encontr",
    re.I,
)
_BACK = lazy_regex(r"^[\W\d]*\w?\W*$|prev|first|back|newer|page|zurück|précédent|anterior|назад", re.I)  # A pager's.
_PASSWORD = "input[type=password i]"
_CAPTCHA = "[class*=captcha i], [id*=captcha i], [src*=captcha i]:not(script), .cf-turnstile, [id^=challenge-]"
_FRAME_TAGS = frozenset({"a", "nav", "footer", "button", "select"})
_FEW_LINES = 8  # Outside its links and menus. A page with no more is a notice or a form.
_FEW_LINES_IN_ALL = 40  # Where no other page shows which of its links are menus.
_LONGEST_NOTICE = 200  # Characters of a line.
_WORD = lazy_regex(r"[^\W\d]{2}")
_DIGITS = lazy_regex(r"\d+")


def block_of(page: Page, fellow: Page | None = None) -> str | None:
    """What the page is, if it says that it is a login page, a bot check or an error page.

    Whatever a `fellow` page of its site has too, such as a login box in its corner, does not count.
    """
    lines = _own_lines(page, fellow)
    is_notice = len(lines) <= _FEW_LINES and (fellow is not None or page.text.count("\n") < _FEW_LINES_IN_ALL)
    heads = _heads(page, is_notice) - (_heads(fellow, True) if fellow else set())

    def has(selector: str) -> bool:
        return _shows(page, selector) and not (fellow and _shows(fellow, selector))

    def is_headed(sign: re.Pattern[str]) -> bool:
        return any(map(sign.search, heads))

    if (is_notice and (is_headed(_LOGIN) or has(_PASSWORD))) or (is_headed(_ONLY_LOGIN) and _shows(page, _PASSWORD)):
        return LOGIN
    if is_notice and (is_headed(_BOT_CHECK) or any(_BOT_CHECK.search(line[:_LONGEST_NOTICE]) for line in lines)):
        return BOT_CHECK
    if has(_CAPTCHA) and (is_headed(_BOT_CHECK) or (is_notice and fellow)):
        return BOT_CHECK
    return ERROR if is_notice and is_headed(_ERROR) else None


def refuse_block(page: Page, address: str, walk: Walk) -> None:
    """Raise if the page that an address gave stands in the way of its own."""
    if block := block_of(page):
        walk.forget(address)
        advice = "; it may want a fresh Cookie header" * (block == LOGIN)
        raise FetchError(f"{reached(address, page)} is {block}{advice}")


def reached(address: str, page: Page) -> str:
    """What to call a page at the start of a sentence: by the address that was asked for, and where that led."""
    return page.name if page.name.partition("#")[0] == address else f"{address} leads to {page.name}, which"


def is_emptied(page: Page, listing: Page) -> bool:
    """Whether a page with no records says that there are none, or is the listing's frame with nothing else in it."""
    lines = _own_lines(page, listing)
    if any(_NOTHING.search(line) for line in lines if len(line) <= _LONGEST_NOTICE):
        return True
    shared = len(set(page.text.splitlines()) & set(listing.text.splitlines()))
    known = set(words(fold(" ".join([page.name, *_heads(listing)]))))
    headings = {head for head in _heads(page) if shared > 1 or known.intersection(words(fold(head)))}
    is_bare = not page.text.strip() and listing.html.startswith(page.html.partition("</")[0] or "</")
    is_framed = shared or headings or (page.title and page.title == listing.title) or is_bare
    links = {node.text for node in page.nodes if node.tag == "a"} - {
        node.text for node in listing.nodes if node.tag == "a"
    }
    return bool(is_framed) and headings.issuperset(lines) and all(_BACK.search(link) for link in links)


def has_own_words(page: Page, listing: Page, rows: Rows) -> bool:
    """Whether a page says something that the listing does not, outside these rows."""
    cells = [cell for row in rows for cell in row if isinstance(cell, str)]
    return any(not any(line in cell or cell in line for cell in cells) for line in _own_lines(page, listing))


def _shows(page: Page, selector: str) -> bool:
    return any(map(page.shows, page.dom.css(selector)))


def _heads(page: Page, is_short: bool = True) -> set[str]:
    """The title and the top heading. On a long page, an <h2> is that of a box."""
    top = next((node.text for tag in ("h1", "h2")[: 1 + is_short] for node in page.nodes if node.tag == tag), None)
    return {head[:_LONGEST_NOTICE] for head in (page.title, top) if head}


def _own_lines(page: Page, other: Page | None) -> list[str]:
    """The lines with words, outside links and menus, that the other page lacks even with other numbers."""
    if other is None:
        return plain_lines(page)
    known = {_DIGITS.sub("", line) for line in plain_lines(other)}
    return [line for line in plain_lines(page) if _WORD.search(line) and _DIGITS.sub("", line) not in known]


def plain_lines(page: Page, left_out: frozenset[str] = _FRAME_TAGS) -> list[str]:
    """The page's lines and cells, without the text of some kinds of element."""

    def find() -> list[str]:
        parts, at = [], 0
        for node in page.nodes:
            if node.tag in left_out and node.start >= at and node.end > node.start:
                parts.append(page.text[at : node.start])
                at = node.end
        text = "\n".join([*parts, page.text[at:]])
        return [line.strip() for line in re.split(r"[\n\t]", text) if re.search(r"\w", line)]

    return page.derived((plain_lines, left_out), find)
