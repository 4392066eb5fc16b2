"""The public tables, and the role that each of their columns plays."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from benchmarks.common import train_tables
from rowmill.lists.learned.pieces import stable_hash
from rowmill.text.kinds import kind_of
from rowmill.text.tokens import WORD, collapse

FOLDS = 8
_HELD_OUT_ONE_IN = 50
_MOST_ROWS = 80
_WIKIPEDIA = re.compile("wiki|ott|limaye|feta", re.I)

_ROLE_OF_HEADER = {
    "people": r"written by|writers?|writer\(s\)|producer\(s\)|cast|starring|authors|scorers|composer\(s\)",
    "person": r"player|driver|director|directed by|author|athlete|rider|incumbent|coach|head coach|manager"
    r"|artist|actor|captain|candidate|president|governor|skip|partner|architect|swimmer|cyclist|member",
    "title": r"title|film|song|album|episode title|single|work|game title|original title|show|series|book",
    "team": r"team|club|opponent|home team|away team|visitor|home|college|school/club team|constructor",
    "org": r"label|publisher|network|company|party|school|institution|owner|operator|manufacturer|university"
    r"|developer|builder|studio|organi[sz]ation|airline|channel",
    "venue": r"venue|stadium|ground|arena|circuit|airport|station",
    "city": r"city|town|capital|city of license|municipality|host city|county seat",
    "region": r"state|province|region|county|district|prefecture",
    "country": r"country|nation|nationality",
    "place": r"location|hometown|place|birthplace|headquarters|place of birth",
    "job": r"position|occupation|office|profession|portfolio",
    "binomial": r"scientific name|binomial( name)?|latin name|botanical name",
    "name": r"name|role|character|ship|model|common name|nickname|species|mountain",
    "event": r"tournament|competition|event|award|race|championship|grand prix",
    "category": r"type|genre|category|format|class|status|language|sport|surface|platform|industry",
    "description": r"description|summary|notability|known for|details|meaning|significance",
    "headline": r"headline|article|post|post title|story|topic|thread",
    "note": r"notes?|comments?|remarks",
    "score": r"score|record|result",
    "code": r"code|iata|icao|call sign|callsign|id|pos\.?|abbreviation|symbol|catalog|production code",
}
_HEADERS = re.compile("|".join(f"(?P<{role}>{names})" for role, names in _ROLE_OF_HEADER.items()), re.I)
_ROLE_OF_KIND = {
    "integer": "count",
    "decimal": "count",
    "money": "price",
    "period": "years",
    "measure": "quantity",
    "range": "score",
    "time": "duration",
    "datetime": "date",
    "ordinal": "code",
    "fraction": "score",
}


@dataclass
class SourceTable:
    header: list[str]
    roles: list[str]
    rows: list[list[str]]
    fold: int
    held_out: bool
    from_wikipedia: bool


def fold_of(group: str) -> int:
    return stable_hash(group) % FOLDS


def is_held_out(group: str) -> bool:
    return stable_hash(group) // FOLDS % _HELD_OUT_ONE_IN == 0


def load_tables(data: Path, from_pages: list[tuple[str, list[list[str]]]]) -> list[SourceTable]:
    """The public tables, and those of web pages, which come with their sites."""
    tables = []
    found = ({"rows": rows, "header": None, "group": site, "source": "web"} for site, rows in from_pages)
    for table in chain(train_tables(data), found):
        rows = [[_cell(cell) for cell in row] for row in table["rows"][:_MOST_ROWS]]
        if len(rows) < 3 or len({len(row) for row in rows}) > 1:
            continue
        header = [collapse(name or "") for name in table["header"] or []]
        header = header if len(header) == len(rows[0]) else [""] * len(rows[0])
        roles = list(map(role_of, header, zip(*rows, strict=True)))
        group = table["group"]
        wikipedia = bool(_WIKIPEDIA.search(table["source"]))
        tables.append(SourceTable(header, roles, rows, fold_of(group), is_held_out(group), wikipedia))
    return tables


def _cell(cell: str | None) -> str:
    return collapse(cell) if cell and WORD.search(cell) else ""


def role_of(header: str, cells: tuple[str, ...]) -> str:
    sample = [cell for cell in cells if cell][:5]
    if not sample:
        return "other"
    kind, count = Counter(map(kind_of, sample)).most_common(1)[0]
    if kind and 2 * count > len(sample):
        return _ROLE_OF_KIND.get(kind, kind)
    named = _HEADERS.fullmatch(header)
    return named.lastgroup if named and named.lastgroup else "other"
