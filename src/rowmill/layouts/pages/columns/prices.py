"""Sorts present and former prices into two columns, however each record marks them."""

import re
from collections import Counter

from rowmill.layouts.pages.columns.column import Column
from rowmill.layouts.pages.markup import Sense, has, senses_of
from rowmill.layouts.pages.sample_statistics import share
from rowmill.lazy import lazy_regex

OLD_PRICE, PRICE = ".old-price", ".price"

_CURRENCY = r"[$€£¥₹₽₩₺]|\b(?:EUR|USD|GBP|CHF|PLN|SEK|DKK|NOK|CZK|zł|Kč|kr|Ft|lei|руб|грн|Rs)\b"
_AMOUNT = r"\d(?:[\d.,]|\s(?=\d))*"
_PRICE = lazy_regex(
    rf"(?P<before>[^\d]{{0,24}}?)(?:(?:{_CURRENCY})\.?\s?(?P<one>{_AMOUNT})|(?P<other>{_AMOUNT})-?\s?(?:{_CURRENCY}))"
    r"(?P<after>.*)"
)
# Money that is not what the thing costs.
_OTHER_SUM = lazy_regex(r"sav(?:e|ing)|spar|off\b|ship|deliver|versand|used|/|\bper\b|^\s*[-−(]", re.I)
_CENTS = lazy_regex(r"[.,\s]\d\d$")

_LONGEST_PRICE = 40


def _amount(text: str) -> float | None:
    """The price that a short text states. Only its order matters, so that any convention of marks will do."""
    match = _PRICE.fullmatch(text) if len(text) <= _LONGEST_PRICE else None
    if not match or _OTHER_SUM.search(match["before"]) or _OTHER_SUM.match(match["after"].strip()):
        return None
    written = (match["one"] or match["other"]).rstrip(".,")
    cents = _CENTS.search(written)
    whole = "".join(filter(str.isdigit, written[: cents.start()] if cents else written))
    return float(f"{whole}.{cents[0][1:] if cents else 0}")


def with_prices_apart(columns: list[Column]) -> list[Column]:
    """Sort the prices into a former and a present column, if some records show both."""
    priced = [
        column
        for column in columns
        if not _OTHER_SUM.search(column.caption or "") and share(map(_amount, column.texts)) > 0.5
    ]
    if len(priced) < 2:
        return columns
    pairs = {row: pair for row in range(len(priced[0].records)) if (pair := _old_and_new(priced, row))}
    if not pairs:
        return columns
    olds = {row: old for row, (old, _) in pairs.items()}
    news = {row: new for row, (_, new) in pairs.items()}
    # A record with one price has it in the column where most such records do, or in one of a pair's.
    usual = Counter(column for column in priced for row in column.cells if row not in pairs)
    paired = [column for column, _ in usual.most_common(1)] + list(dict.fromkeys([*news.values(), *olds.values()]))
    for column in paired:
        news = dict.fromkeys(column.cells, column) | news
    found = []
    for column in columns:
        if column is next(one for one in priced if one in paired):
            found += [_gathered(olds, OLD_PRICE), _gathered(news, PRICE)]
        if column in paired:
            left = {row: cell for row, cell in column.cells.items() if column not in (olds.get(row), news.get(row))}
            column = column.with_cells(left)
        found += [column] if column.cells else []
    return found


def _old_and_new(priced: list[Column], row: int) -> tuple[Column, Column] | None:
    """The columns of a record's former price and of its present one, if it has both."""
    amounts = {
        column: amount for column in priced if row in column.cells and (amount := _amount(column.cells[row].text))
    }
    if len(set(amounts.values())) < 2:
        return None
    senses = {column: _senses(column, row, list(amounts)) for column in amounts}

    def first(*wanted: Sense) -> Column | None:
        return next((column for column in amounts if has(senses[column], *wanted)), None)

    old = first(Sense.STRUCK) or first(Sense.FORMER)
    new = first(Sense.CURRENT)
    if old is None and new is not None:
        old = next((column for column in amounts if amounts[column] > amounts[new]), None)
    if old is None:
        return None
    cheaper = [column for column in amounts if amounts[column] < amounts[old]]
    return (old, new if new in cheaper else cheaper[0]) if cheaper else None


def _senses(column: Column, row: int, others: list[Column]) -> int:
    """Return the senses of the elements that hold this price and no other in the record."""
    senses = 0
    for node in column.around(row):
        if any(
            other is not column
            and node.contains(other.fills[row][0])
            and other.cells[row].text != column.cells[row].text
            for other in others
        ):
            break
        senses |= senses_of(node)
    return senses


def _gathered(sources: dict[int, Column], hint: str) -> Column:
    fullest = Counter(sources.values()).most_common(1)[0][0]
    cells = {row: column.cells[row] for row, column in sources.items()}
    found = fullest.with_cells(cells, {row: column.fills[row] for row, column in sources.items()})
    found.inferred = [hint]
    found.caption = found.caption if len(set(sources.values())) == 1 else None
    return found
