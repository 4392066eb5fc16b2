"""What pages of the open web teach: lists labelled weakly by their markup, tables, and values in many languages."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from benchmarks.common import iter_jsonl
from rowmill import Page, RowmillError
from rowmill.page import Node
from rowmill.text.kinds import kind_of
from rowmill.text.tokens import WORD, Span, collapse
from training.splitter.drafts import FINER, GAP, Draft, Line, draft_line

_LANGUAGE = re.compile(r"<html[^>]*\slang=[\"']?([a-zA-Z]{2})\b")
_PLAIN = re.compile(r"[(\[（|·•:：]|\s[-–—/@]\s|\d\W*$|^\W*\d|, .*, | (?:by|vs?\.?) ")
_TWO_VALUES = re.compile(r"[(\[（|·•]|\s[-–—/@]\s|\D: ")
_JOINED = re.compile(r"\d+\. \D+|[^,\d]{3,25}, [A-Z][^,\d]{1,20}|\W?[\d.,]+\W? \W?[\d.,]+\W?")
_SENTENCE_END = re.compile(r"(?<=\w{3}[.!?]) (?=\w)|(?<=[。！？])")
_MARKDOWN_ITEM = re.compile(r"[-*] +\[([^\[\]]{2,60})\]\([^()]+\)( ?[-–—:：] ?| )([^\[\]*`<>]{8,140})")
_INGREDIENT_PART = re.compile(r"amount|quantity|unit|name|notes?\b")
_PARTS = ("amou", "unit", "name", "note")
_FEWEST_ITEMS = 4
_MOST_ITEMS = 30
_LONGEST_ITEM = 200
_MOST_FIELDS = 7
_MOST_PER_SITE = 4  # Of each kind of list, since a site repeats its templates.


@dataclass
class Web:
    records: list[Draft] = field(default_factory=list)
    columns: list[Draft] = field(default_factory=list)  # Lists of one column.
    tables: list[tuple[str, list[list[str]]]] = field(default_factory=list)  # Each with its site.
    values: dict[tuple[str, str], list[str]] = field(default_factory=lambda: defaultdict(list))  # By language and role.


def web_pages(data: Path) -> Iterator[tuple[str, str, Page]]:
    """Each page with its site and the language that it declares."""
    for path in sorted((data / "pages").glob("web-*.jsonl.xz")):
        for case in iter_jsonl(path):
            language = _LANGUAGE.search(case["html"][:5_000])
            try:
                page = Page.from_html(case["html"])
                if page.nodes:
                    yield (case["host"] or "").removeprefix("www."), language[1].lower() if language else "", page
            except RowmillError:
                continue


def read_web(data: Path, left_out: Container[str]) -> Web:
    """What the pages teach, but for those of the sites in `left_out`."""
    web, seen, taken = Web(), set(), Counter()

    def keep(kept: list, site: str, found: object, texts: list[str]) -> None:
        if site not in left_out and taken[site, id(kept)] < _MOST_PER_SITE and (key := tuple(texts[:3])) not in seen:
            taken[site, id(kept)] += 1
            seen.add(key)
            kept.append(found)

    for site, language, page in web_pages(data):
        for role, texts in _values(page).items() if language and site not in left_out else ():
            web.values[language, role] += texts
        for node in page.nodes:
            if len(node.children) < _FEWEST_ITEMS or not (items := _items(node)):
                continue
            texts = [item.text for item in items]
            if items[0].tag == "tr":
                if rows := _table(items):
                    keep(web.tables, site, (site, rows), texts)
            elif draft := _one_column(items):
                draft.language = language
                keep(web.columns, site, draft, texts)
            elif draft := _records(items):
                draft.language = language
                keep(web.records, site, draft, texts)
    for case in iter_jsonl(data / "pages" / "markdown.jsonl.xz"):
        found = [match for line in case["text"].split("\n") if (match := _MARKDOWN_ITEM.fullmatch(line.strip()))]
        found = [match for match in found if not _TWO_VALUES.search(f"{match[1]} {match[3]}")][:_MOST_ITEMS]
        if len(found) >= _FEWEST_ITEMS:
            lines = [[(match[1], 0), (match[2], GAP), (match[3], 1)] for match in found]
            keep(web.records, case["path"], Draft(lines, ["name", "description"]), [match[1] for match in found])
    for draft in web.records:
        if "ingredient" in draft.roles:
            web.values[draft.language, "food"] += draft.column(1)
    return web


def _values(page: Page) -> dict[str, list[str]]:
    values = defaultdict(dict)
    for node in page.nodes:
        if node.tag == "p" and 60 < node.end - node.start < 1_000:
            values["sentence"].update((text, 0) for text in _SENTENCE_END.split(node.text) if 20 < len(text) < 140)
        elif node.tag in ("a", "h1", "h2", "h3") and 3 < node.end - node.start < 110 and "\n" not in node.shown:
            text = node.text
            if WORD.search(text) and not _TWO_VALUES.search(text) and not kind_of(text):
                values["headline" if len(text) > 32 else "heading"][text] = 0
    return {role: list(texts)[len(texts) // 4 :][:20] for role, texts in values.items() if texts}


def _items(parent: Node) -> list[Node]:
    """The children that are alike and short, if most are."""
    kinds = [(child.tag, *child.classes[: child.tag != "li" and child.tag != "tr"]) for child in parent.children]
    usual = Counter(kinds).most_common(1)[0][0]
    alike = [child for child, kind in zip(parent.children, kinds, strict=True) if kind == usual and child.is_block]
    short = [item for item in alike if 0 < item.end - item.start < _LONGEST_ITEM and WORD.search(item.text)]
    distinct = list({item.text: item for item in short}.values())
    return distinct[:_MOST_ITEMS] if len(distinct) >= max(_FEWEST_ITEMS, 0.7 * len(alike)) and usual[0] != "td" else []


def _table(rows: list[Node]) -> list[list[str]] | None:
    cells = [[cell.text for cell in row.children] for row in rows[1:]]
    width = Counter(map(len, cells)).most_common(1)[0][0]
    cells = [row for row in cells if len(row) == width]
    filled = sum(any(map(WORD.search, column)) for column in zip(*cells, strict=True))
    return cells if filled > 1 and len(cells) >= _FEWEST_ITEMS else None


def _runs(item: Node) -> list[Node]:
    return [node for node in item.walk() if node.is_text and WORD.search(node.shown)]


def _one_column(items: list[Node]) -> Draft | None:
    """Titles, menu entries and sentences: one run of text each, with no habit of separators or numbers."""
    texts = [item.text for item in items if len(_runs(item)) == 1]
    if len(texts) < 0.9 * len(items) or sum(bool(_PLAIN.search(text)) for text in texts) > 0.25 * len(texts):
        return None
    if sum(map(len, texts)) < 14 * len(texts) or sum("," in text for text in texts) > 0.5 * len(texts):
        return None
    return Draft([[(text, 0)] for text in texts], ["other"])


def _records(items: list[Node]) -> Draft | None:
    """Items whose runs of text sit in the same elements. Each run is a field, unless it only leads or counts one."""
    runs = list(map(_runs, items))
    paths = [tuple(_path(run, item) for run in own) for own, item in zip(runs, items, strict=True)]
    if sum(any(_INGREDIENT_PART.search(path) for path in own) for own in paths) > len(items) / 2 and (
        draft := _ingredients(items, runs, paths)
    ):
        return draft
    usual, count = Counter(paths).most_common(1)[0]
    if len(usual) < 2 or count < max(_FEWEST_ITEMS, len(items) / 2):
        return None
    kept = [(item, own) for item, own, path in zip(items, runs, paths, strict=True) if path == usual]
    columns = [[run.text for run in column] for column in zip(*(own for _, own in kept), strict=True)]
    starts = [at for at in range(len(columns)) if not at or not _continues(columns[at - 1], columns[at])]
    if not 1 < len(starts) <= _MOST_FIELDS or any(map(_hides_fields, columns)):
        return None
    lines = []
    for item, own in kept:
        fields = [(own[first].start, own[stop - 1].end) for first, stop in pairwise([*starts, len(own)])]
        if any(item.tree.text[end - 1 : end + 1].isalpha() for _, end in fields[:-1]):
            return None
        lines.append(_line(item, fields))
    return Draft(lines, ["other"] * len(starts))


def _ingredients(items: list[Node], runs: list[list[Node]], paths: list[tuple[str, ...]]) -> Draft | None:
    """Recipe plug-ins mark an amount, its unit, a name and a note."""
    lines = []
    for item, own, own_paths in zip(items, runs, paths, strict=True):
        parts = [(_INGREDIENT_PART.findall(path) or [""])[-1].replace("quantity", "amount")[:4] for path in own_paths]
        if not re.fullmatch("(amou)?(unit)?(name)+(note)*", "".join(parts)) or "" in parts:
            continue
        spans = [[run for run, part in zip(own, parts, strict=True) if part == name] for name in _PARTS]
        lines.append(_measured(_line(item, [(found[0].start, found[-1].end) if found else None for found in spans])))
    amounts = sum(column == 0 for line in lines for _, column in line)
    return Draft(lines, ["amount", "ingredient", "remark"]) if amounts >= _FEWEST_ITEMS else None


def _measured(line: Line) -> Line:
    """An amount and its unit are one cell, unless the user cuts finer."""
    places = {column: at for at, (_, column) in enumerate(line)}
    if 0 in places and 1 in places:
        (amount, _), (gap, _), (unit, _) = line[places[0] : places[1] + 1]
        line = [*line[: places[0]], (amount + gap + FINER + unit, 0), *line[places[1] + 1 :]]
    return [(text, column - (column > 0)) for text, column in line]


def _path(run: Node, item: Node) -> str:
    steps = []
    for above in run.ancestors():
        if above is item:
            break
        steps.append(f"{above.tag}.{re.sub('[0-9]', '', ' '.join(above.classes[:1]))}")
    return " ".join(reversed(steps))


def _continues(before: list[str], cells: list[str]) -> bool:
    """Whether a column belongs to the one before: a value after its caption, or a noun after its number."""
    captioned = len(set(before)) == 1 and (before[0].endswith((":", "：")) or not any(map(str.isdigit, before[0])))
    counted = len({cell[:4] for cell in cells}) <= 2 and all(kind_of(cell) for cell in before)
    dated = all(
        kind_of(f"{one} {other}") in ("date", "money", "time") for one, other in zip(before, cells, strict=True)
    )
    leads = captioned and (before[0].endswith((":", "：")) or before[0].islower() or before[0].lower().endswith("by"))
    return leads or dated or (counted and not cells[0].endswith((":", "：")) and len(cells[0].split()) == 1)


def _hides_fields(cells: list[str]) -> bool:
    inner = (cell.strip(" -–—|·•:()[],/") for cell in cells)
    mixed = sum(bool(_TWO_VALUES.search(cell) or _JOINED.fullmatch(cell)) for cell in inner)
    return mixed > 0.4 * len(cells)


def _line(item: Node, fields: list[Span | None]) -> Line:
    text = item.shown.replace("\n", " ").replace("\t", " ")
    spans = [span and (span[0] - item.start, span[1] - item.start) for span in fields]
    return [(part if part.strip() == collapse(part) else collapse(part), at) for part, at in draft_line(text, spans)]
