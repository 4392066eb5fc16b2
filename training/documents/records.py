"""Made-up records of one line or several, from real lists, public tables and `layouts.txt`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

from rowmill.layouts.lines.roles.kinds import LineRole
from training.documents.blocks import UNKNOWN, Block
from training.documents.values import DocumentValues
from training.splitter import patterns
from training.splitter.drafts import FINER, GAP, Line

Records = list[list[Block]]
OneLiners = Sequence[tuple[str, int]]  # Each line, and whether it holds several cells.

_JOINTS = (", ", " - ", " ¦ ", "  ", "\t")
_SIGNS = "?!*+>%"
_PLAIN = str.maketrans({FINER: None, "‹": "<", "›": ">"})
_LOOSE_ROLES = (
    "title news label person org city country date time timestamp year count small price quantity serial code email "
    "url phone category description sentence prose badge user age percent address job duration score"
).split()
_PAGE_LINES = (
    "{$price} {$price}",
    "{$date}< |, | - | at >{$time}",
    "{$goods}",
    "{$several}",
    "{$person} {$age} {$small}",
    "{$small points} {by $user} {$age} ¦ {$small comments}",
    "{<by |>$user}< » | - |, | >{$date} {$time}",
)
_LOGS = (
    "[{$date}, {$time}] {$user}: {$post}",
    "{$timestamp} - {$person}: {$post}",
    "[{$time}] ‹{$user}› {$prose}",
    "{$person}<: |. |.— >{$post}",
    "{$timestamp} {<INFO|[@word]|$word>} {$path}: {$sentence}",
    "{<$label|$word|$title>}<: |. | - |, n.  | — |  >{$prose}",
    "{$term}<. |: |--|.--| - |\t>{$prose}",
    "{<$term|$word>}, {$grammar}<  | >{$prose}",
    "{<$word|$name|$label>}< - | — |: >{$prose}~ ({<$year|$tag|$code>})~",
    "{<$org|$name>} ¦ {$several}~ ¦ {$prose}~",
    "{$number}<. |) |.|.  >{<$news|$prose|$label>}~<  | .... | - >{<$small|$price>}~",
    "{$prose}",
    "{$prose}",
    "{$news}",
    "{$prose}~ (#{$count})~",
    "{$authors} ({$year}). {$paper}. {$journal}, {$small}, {$pages}.",
    '{$authors}<. |, |: ><"|>{$paper}<"|>. {$journal} {$small} ({$year})~: {$pages}~.',
    "[{$number}] {$authors}. {$paper}. {In $journal}, {$year}.~ {$url}~",
)


@cache
def _layouts() -> tuple[list[list[str]], list[int]]:
    lines = Path(__file__).with_name("layouts.txt").read_text(encoding="utf-8").splitlines()
    weighted = [line.split(" ", 1) for line in lines if not line.startswith("#")]
    return [layout.split(" // ") for _, layout in weighted], [int(weight) for weight, _ in weighted]


def spelled(line: Line) -> tuple[str, int]:
    cells = {column for text, column in line if column != GAP and text}
    return "".join(text for text, _ in line).translate(_PLAIN).rstrip(), int(len(cells) > 1)


def one_liners(values: DocumentValues, count: int) -> OneLiners:
    rng = values.rng
    pattern = rng.choice(_LOGS) if rng.random() < 0.4 else rng.choices(*patterns.patterns())[0]
    filled = list(map(patterns.tidy, patterns.fill(pattern, values, count).lines))
    lines = list(map(spelled, _in_columns(filled, rng) if rng.random() < 0.12 else filled))
    return [(text, UNKNOWN) for text, _ in lines] if pattern.startswith(patterns.NEEDS_EXAMPLES) else lines


def _in_columns(lines: list[Line], rng: Random) -> list[Line]:
    """The cells padded to one width, and in some lists the first left blank where it repeats."""
    rows = [{column: text.translate(_PLAIN) for text, column in line if column != GAP} for line in lines]
    widths = {column: min(30, max(len(row.get(column, "")) for row in rows)) for row in rows for column in row}
    blanks = rng.choice((0, 0.5)) * (len(widths) > 2)
    for row in rows[1:]:
        if rng.random() < blanks and len(row) > 2:
            del row[min(row)]
    return [[(row.get(at, "").ljust(widths[at]) + "  ", at) for at in sorted(widths)] for row in rows]


def field_pattern(rng: Random) -> tuple[str, bool]:
    """The pattern of one line of any document, and whether that line is a whole record."""
    kind = rng.random()
    if kind < 0.12:
        return rng.choice(_PAGE_LINES), False
    if kind < 0.45:
        return rng.choice(rng.choices(*_layouts())[0]).lstrip(_SIGNS), False
    return rng.choice(_LOGS) if kind < 0.75 else rng.choices(*patterns.patterns())[0], True


def as_records(lines: OneLiners) -> Records:
    return [_paragraphs(Block(text, LineRole.START, 0, several), 0) for text, several in lines if text.strip()]


def laid_out(values: DocumentValues, count: int) -> Records:
    """Records in a layout from the file, a little changed, or in a random one."""
    rng = values.rng
    parts = list(rng.choices(*_layouts())[0]) if rng.random() < 0.75 else []
    for _ in range(rng.choice((0, 0, 0, 1, 2, 3)) if parts else rng.randint(2, 7)):
        caption = f"{values.one('label')}: " * (rng.random() < 0.25)
        line = f"{{{_literal(caption)}${rng.choice(_LOOSE_ROLES)}}}"
        line += f"{rng.choice(_JOINTS)}{{${rng.choice(_LOOSE_ROLES)}}}" * (rng.random() < 0.2)
        parts.insert(rng.randint(bool(parts), len(parts)), "?" * (rng.random() < 0.3 and bool(parts)) + line)
    columns = [_column(values, part, slot, count) for slot, part in enumerate(parts)]
    return _gathered(list(zip(*(column for column in columns if column), strict=True)))


def captioned(values: DocumentValues, count: int) -> Records:
    """A public table's rows as `key: value` lines, or as bare lines."""
    rng = values.rng
    table = rng.choice(values.material.tables)
    width, first = min(len(table.header), rng.randint(2, 10)), rng.randrange(max(1, len(table.rows) - count))
    form = rng.choice(
        ("{}: {}",) * 5 + ("{} = {}", "{}={}", "{}:\t{}", "{:<18}: {}", "{:<16}{}", "{} {}", "{1}", "{1}")
    )
    case, titled, indent = rng.choice((str, str, str.lower, str.upper)), rng.random() < 0.35, rng.random() < 0.5
    per_line, joint = rng.choice((1, 1, 1, 1, 2, 3)), rng.choice((", ", "  ", " ", " | ", "\t"))
    records = []
    for row in table.rows[first : first + count]:
        texts = [cell and form.format(case(name or "Item"), cell) for name, cell in zip(table.header, row, strict=True)]
        texts[0] = row[0] if titled else texts[0]
        groups = [[text for text in texts[at : min(at + per_line, width)] if text] for at in range(0, width, per_line)]
        records.append(
            [
                [Block(joint.join(group), LineRole.FIELD, slot, len(group) > 1, indent=titled and indent and slot > 0)]
                for slot, group in enumerate(groups)
                if group
            ]
        )
    return _gathered(records)


def _literal(text: str) -> str:
    return "".join(mark for mark in text if mark not in "$@_{}~^<>|")


def _column(values: DocumentValues, part: str, slot: int, count: int) -> list[list[Block]]:
    rng = values.rng
    pattern = part.lstrip(_SIGNS)
    signs = part[: len(part) - len(pattern)]
    share = rng.choice((0, 0.2, 0.5, 0.8, 0.95, 1, 1)) if "?" in signs else 1
    repeats = 4 if "+" in signs else 1
    lines = [spelled(line) for line in patterns.fill(pattern, values, count * repeats).lines] if share else []
    if lines and values.few_values and rng.random() < 0.7:
        lines = rng.choices(lines[: rng.randint(2, 8)], k=len(lines))
    plain = Block("", LineRole.ASIDE if "!" in signs else LineRole.FIELD, slot)
    plain.indent, plain.gap = ">" in signs and rng.random() < 0.7, "%" in signs and rng.random() < 0.6
    between, bullet = rng.random() < 0.5 and "$verse" not in pattern, rng.choice(("", "- ", "• ", "* "))
    column = []
    for first in range(0, len(lines), repeats):
        text, several = lines[first]
        if repeats > 1:
            text = "\n".join(bullet + text for text, _ in lines[first : first + rng.randint(1, repeats)])
        kept = text.strip() and rng.random() < share
        column.append(_paragraphs(replace(plain, text=text, several=several), between) if kept else [])
    return column


def _paragraphs(block: Block, gap: int) -> list[Block]:
    first, *rest = [text for text in block.text.split("\n") if text.strip()]
    return [replace(block, text=first), *(replace(block, text=text, role=LineRole.WRAP, gap=gap) for text in rest)]


def _gathered(rows: Sequence[Sequence[list[Block]]]) -> Records:
    records = []
    for row in rows:
        blocks = [block for part in row for block in part]
        if content := [block for block in blocks if block.role != LineRole.ASIDE]:
            content[0].role = LineRole.START
            for block in blocks:
                block.text = block.text.replace("\x02", "Save " + max((b.text for b in content[:2]), key=len))
            records.append(blocks)
    return records
