"""Made-up documents: records under headings, among titles, preambles, page headers and menus."""

from collections.abc import Callable
from random import Random

from rowmill.layouts.lines.roles.kinds import LineRole
from training.documents.blocks import HEADING_SLOTS, Block
from training.documents.natural import as_copied
from training.documents.pages import FlatPage
from training.documents.records import Records, spelled
from training.documents.values import DocumentValues
from training.splitter import patterns

HEADINGS = (
    *["{$label}"] * 9,
    *["{$heading}", "{$category}", "{$country}", "{$date}", "{$year}", "{$counted_item}"] * 2,
    *("{$month}", "{$weekday}", "{$day}", "{$person}", "{$org}", "{$title}", "{$city}", "{$news}", "{$letter}"),
    *("{$price}", "{$time}", "{$weekday}, {$date}", "{$month $year}", "{$number}. {$label}", "{$label} ({$small})"),
    *("{@label $number}", "{$label} / {$label}", "{@counter $letter}<: |. | - >{$title}", "{$label} ({$note})"),
    *["{<Version |v|Release |@word |>$version}~< (| - |, |  >{$date}<)|>~", "[{$version}] - {$date}"] * 2,
)
_SECOND_TABLE_SLOTS = 200
_RULES = ("%", "---", "==========", "-" * 40, "=" * 72, "* * *", "_" * 30, "//", "#", "--", "~~~", "}")
_PAGE_MARKS = ("{}", "Page {}", "- {} -", "Page {} of 12", "[{}]", "{}/9")
_CLOSINGS = ("Total: {}", "{} results", "TOTAL {}", "({} rows)", "Showing 1 to {}", "Last updated 3 May 20{}")


def composed(values: DocumentValues, records: Records, others: Records, page: FlatPage | None) -> list[Block]:
    """`others` are a second table, and `page` one whose menus stand around them."""
    rng = values.rng
    long = _set_apart(records, rng)
    depths = (0,) * 6 + (1, 2) if page else (0, 0, 0, 1, 1, 2) if long else (0, 0, 1, 1, 1, 2, 2, 3)
    blocks = _under_headings(values, records, rng.choice(depths))
    if others:
        _set_apart(others, rng)
        second = [block for record in others for block in record]
        for block in second:
            block.slot += _SECOND_TABLE_SLOTS * (block.slot >= 0)
        for table in (blocks, second):
            table.insert(0, Block(values.one("label"), LineRole.HEADING, HEADING_SLOTS + 9, 0, 1, gap=1))
        blocks += second
    if page:
        return _among_menus(blocks, page, rng)
    before, after = (
        _remarks(values, rng.choice((0, 0, 0, 0, 0, 1, 1, 1, 2, 3, 6))),
        _remarks(values, rng.choice((0,) * 7 + (1, 3))),
    )
    if rng.random() < 0.07:
        after.insert(0, Block(rng.choice(_CLOSINGS).format(len(records) + 10), gap=rng.randint(0, 1)))
    if before:
        before[0].level, before[0].text = rng.choice((0, 1)), values.one(rng.choice(("label", "news", "title")))
        blocks[0].gap = rng.choice((0, 1, 1, 1, 2))
    return before + blocks + after


def page_breaks(values: DocumentValues) -> Callable[[], list[str]]:
    """The lines that stand where one printed page ends and the next begins."""
    rng = values.rng
    form, title, numbers = rng.choice(_PAGE_MARKS), values.one("news")[:50], iter(range(rng.randint(1, 90), 9_999))
    layout = rng.choice((["{}"], ["{}"], ["{}", "{title}"], ["{title}      {}"], ["{title}", "{}"]))
    indent = " " * rng.choice((0, 0, 30))
    return lambda: [indent + line.format(form.format(next(numbers)), title=title) for line in layout]


def _set_apart(records: Records, rng: Random) -> bool:
    """Put bullets, numbers, blank lines or rules between the records, and say whether they have several lines."""
    long = sum(block.role != LineRole.WRAP for record in records for block in record) > len(records)
    gap = rng.choice((0, 0, 1, 1, 1, 2) if long else (0, 0, 0, 0, 1))
    rule = rng.choice(_RULES) if rng.random() < (0.15 if long else 0.04) else None
    bulleted, numbered, as_heading = rng.random() < (0.15 if long else 0.5), rng.random() < 0.1, rng.random() < 0.15
    form, airy, stray = rng.choice(("{}. ", "{}) ", "{} ", "[{}] ")), long and rng.random() < 0.08, rng.random() < 0.15
    for number, record in enumerate(records, 1):
        for block in record[1:]:
            block.gap = block.gap or airy
            block.indent = block.indent or bulleted
        first = record[0]
        first.gap = max(gap, airy) + (stray and rng.random() < 0.15)
        if numbered and first.role == LineRole.START and not first.text[0].isdigit():
            first.text, first.several = form.format(number) + first.text, 1
        elif bulleted:
            first.item = 1
        elif long and as_heading and first.role == LineRole.START and len(first.text) < 90:
            first.level = 3
        if rule and number < len(records):
            record.append(Block(rule, gap=min(gap, 1), wraps=False))
    return long


def _under_headings(values: DocumentValues, records: Records, depth: int) -> list[Block]:
    rng = values.rng
    forms = [rng.choice(HEADINGS).replace("@label", values.one("word").title()) for _ in range(depth)]
    texts = [map(spelled, patterns.fill(form, values, len(records)).lines) for form in forms]
    usual, blurbs = rng.choice((2, 3, 4, 6, 9, 14)), rng.choice((0, 0, 0, 0, 0.3, 1))
    gaps = [(rng.choice((0, 1, 1, 1, 2)), rng.choice((0, 0, 1))) for _ in forms]
    late, stray = rng.random() < 0.1, rng.choice((0, 0, 0, 0, 0.04))
    blocks: list[Block] = []
    for at, record in enumerate(records):
        if depth and (rng.random() < 1 / usual if at else not late):
            highest = min(depth - 1, rng.randrange(2 * depth)) if at else 0
            for level in range(highest, depth):
                text, several = next(texts[level])
                gap = max(gaps[level][0], record[0].gap) if level == highest else gaps[level - 1][1]
                blocks.append(Block(text, LineRole.HEADING, HEADING_SLOTS + level, several, level + 2, gap=gap))
            if rng.random() < blurbs:
                blocks.append(Block(values.one("prose"), gap=gaps[-1][1]))
            record[0].gap = gaps[-1][1] or blocks[-1].role == LineRole.ASIDE
        elif at and rng.random() < stray:
            blocks.append(
                Block(values.one("prose") if rng.random() < 0.5 else values.word("button"), gap=record[0].gap)
            )
        blocks += record
    return blocks


def _remarks(values: DocumentValues, count: int) -> list[Block]:
    rng = values.rng
    mark = rng.choice(("",) * 8 + ("# ", "// ", "; "))
    roles = rng.choices(("prose", "prose", "prose", "news", "label", "date", "url", "person", "address"), k=count)
    texts = [f"{values.one('label')}: " * (rng.random() < 0.12) + values.one(role) for role in roles]
    return [Block(mark + text, gap=rng.choice((0, 1, 1))) for text in texts]


def _among_menus(blocks: list[Block], page: FlatPage, rng: Random) -> list[Block]:
    """As if copied from a page: between that page's first and last lines."""
    around = as_copied(page.lines[: rng.randint(3, 70)]), as_copied(page.lines[-rng.randint(3, 50) :])
    for block in (*around[0], *blocks, *around[1]):
        block.wraps, block.level, block.item, block.indent = False, 0, 0, 0
    return around[0] + blocks + around[1]
