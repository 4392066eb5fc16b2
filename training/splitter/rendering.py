"""Tables written out as lists: joined by spaces, or with the separators that people use for each role."""

import re
from random import Random

from training.splitter.drafts import GAP, Draft, Line
from training.splitter.patterns import DASHES
from training.splitter.tables import SourceTable
from training.splitter.values import Values

# By the gap that parts it: a cell of two values, and the share of a column's cells that must be such.
_COMPOUNDS = {
    " (": (re.compile(r"([^()]+?) \(([^()]+)\)"), 0.3),
    ", ": (re.compile(r"([^,\d]+), ([^,]+)"), 0.5),
    ": ": (re.compile(r"([^:()]+): ([^:]+)"), 0.6),
    " – ": (re.compile(r"([^\d()]+) [-–] (.+)"), 0.6),
}
_SEVERAL = ("people", "description", "sentence", "note", "job", "category", "date")
_NUMERIC = {"count", "year", "years", "date", "price", "percent", "quantity", "score", "duration", "number"}
_CONNECTIVE_OF = {
    **dict.fromkeys(("person", "people"), "by"),
    **dict.fromkeys(("city", "place", "country", "venue", "region", "org"), "at"),
    **dict.fromkeys(("year", "date"), "when"),
    "team": "versus",
}
_DELIMITERS = (", ", ", ", ", ", " - ", " – ", "; ", " | ", " / ", ",", ";", "\t", "  ", " · ", ": ", ". ", "|")
_LONGEST_CELL = 110


def excerpt(table: SourceTable, rng: Random, lines: int, most_columns: int) -> tuple[list[int], list[list[str]]]:
    """Some columns of a run of rows."""
    start = rng.randrange(max(1, len(table.rows) - lines + 1))
    rows = table.rows[start : start + lines]
    usable = [
        at
        for at, cells in enumerate(zip(*rows, strict=True))
        if any(cells) and sum(map(len, cells)) < _LONGEST_CELL * len(cells)
    ]
    width = min(len(usable), most_columns)
    chosen = usable[:width] if rng.random() < 0.6 else sorted(rng.sample(usable, width))
    return chosen, [[row[at] for at in chosen] for row in rows]


def joined(rows: list[list[str]], delimiter: str = " ") -> Draft:
    lines = []
    for row in rows:
        line: Line = []
        for column, cell in enumerate(row):
            if cell:
                line += [(delimiter * bool(line), GAP), (cell, column)]
        lines.append(line)
    return Draft(lines)


def split_compounds(roles: list[str], rows: list[list[str]]) -> tuple[list[str], list[list[str]]]:
    """Part the columns that a list's reader would: `Name (note)`, `City, Country` and their like."""
    new_roles, columns = [], []
    for role, cells in zip(roles, zip(*rows, strict=True), strict=True):
        for gap, (shape, share) in _COMPOUNDS.items():
            matches = [shape.fullmatch(cell) for cell in cells]
            if sum(map(bool, matches)) > share * len(cells) and not (gap == ", " and role in _SEVERAL):
                pairs = [m.groups() if m else (cell, "") for m, cell in zip(matches, cells, strict=True)]
                new_roles += [role, gap]
                columns += zip(*pairs, strict=True)
                break
        else:
            new_roles.append(role)
            columns.append(cells)
    return new_roles, [list(row) for row in zip(*columns, strict=True)]


def separated(roles: list[str], rows: list[list[str]], header: list[str], values: Values) -> Draft:
    """Give each column a way to join the line, and write the rows so."""
    rng = values.rng
    if rng.random() < 0.2:
        return joined(rows, rng.choice(_DELIMITERS))
    joins = [_join(roles, at, header, values) for at in range(len(roles))]
    ending = rng.choice(("",) * 8 + (".", ";", ","))
    lines = []
    for row in rows:
        line: Line = []
        bracket = ""
        for column, (cell, (gap, lead, quote, shares_bracket)) in enumerate(zip(row, joins, strict=True)):
            if not cell:
                continue
            if bracket and shares_bracket:
                gap = ", "
            elif line:
                gap, bracket = bracket + gap, {"(": ")", "[": "]"}.get(gap[-1], "")
            line += [(gap * bool(line) + quote[:1], GAP), (lead + cell, column), (quote[1:], GAP)]
        lines.append([*line, (bracket + ending, GAP)])
    return Draft(lines)


def _join(roles: list[str], at: int, header: list[str], values: Values) -> tuple[str, str, str, bool]:
    """The gap before a column, the words that lead its cells, its quotes, and whether it shares a bracket."""
    rng, role, before = values.rng, roles[at], roles[at - 1]
    quote = rng.choice(('""', '""', "“”")) if role == "title" and rng.random() < 0.3 else ""
    if role in _COMPOUNDS:
        return role, "", "", role == ", "
    if at == 1 and before == "number":
        return rng.choice((". ", ". ", ") ", " ", ": ", " - ")), "", quote, False
    luck = rng.random()
    if at and luck < 0.15 and role in _CONNECTIVE_OF:
        return rng.choice((" ", " ", ", ", " (")), values.word(_CONNECTIVE_OF[role]) + " ", "", False
    if at and luck > 0.96 and at < len(header) and header[at]:
        return rng.choice((", ", " - ", " ", " (", "; ")), header[at] + ": ", "", False
    unlike = (role in _NUMERIC) != (before in _NUMERIC)
    gaps = [", "] * 5 + [" ("] * 5 + rng.choices(DASHES, k=6) + [" "] * (4 if unlike else 1)
    return rng.choice([*gaps, rng.choice((" [", "; ", " / ", ". ", " @ "))]), "", quote, rng.random() < 0.5
