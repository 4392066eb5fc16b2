"""Real columns of values for each name: from the tables' headers, and from the pages' classes and meta tags."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from rowmill.finish.naming.vectors import plain_words
from rowmill.finish.naming.vocabulary import listed, vocabulary
from training.meaning.labelled import LabelledDraft
from training.meaning.sources import stored

_CLASSED = re.compile(
    r'<(\w+) [^<>]{0,200}?class="([^"<>]{3,80})"[^<>]{0,300}>(?:\s*<[a-z][^<>]{0,300}>){0,2}\s*([^<]{1,300})<'
)
_LANGUAGE = re.compile(r'<html[^>]{0,300}lang="([a-z]{2})')
_META = re.compile(r'<meta (?:name|property)="(og:title|description|author|article:section)" content="([^"]{2,300})"')
_FROM_META = {"og:title": "title", "description": "summary", "author": "author", "article:section": "category"}
_FROM_FIELDS = {"post_text": "text", "ingredients": "ingredient", "instructions_list": "description", "tel": "phone",
                "case_names": "case", "docket_numbers": "case number", "street": "address", "org": "company",
                "sku": "sku", "brand": "brand", "topics": "tags", "cuisine": "category"}  # fmt: skip
# The names that a class can be trusted to mean.
_TRUSTED = frozenset(
    "title product summary description author user date time category tags price old_price comments views replies "
    "reviews rating location address brand company text discount availability status duration likes posts".split()
)
_LINKED = re.compile(r"^\s*[-*] \[([^\]]{2,60})\]\((http[^)\s]+)\)\s*[-–:]\s*([^\[\n]{10,200})$", re.M)
_HEADING = re.compile(r"^#{2,3} ([^\[<\n]{3,40})$", re.M)
_CHANGE = re.compile(r"^\s*[-*] ([^\[\n]{10,200})$", re.M)
_KEPT_CELLS = 12
_LENGTHS = {"title": range(22, 140), "text": range(50, 999), "summary": range(50, 999), "description": range(40, 999),
            "author": range(7, 30), "user": range(4, 20), "category": range(3, 25)}  # fmt: skip
_SCARCE_ON_PAGES = frozenset({"brand", "company", "location"})


class RealColumn(NamedTuple):
    texts: list[str]
    hints: tuple[str, ...] = ()


class Pools(NamedTuple):
    columns: dict[tuple[str, str], list[RealColumn]]  # By name and language.
    idle_classes: list[str]  # Classes that many sites use and that name nothing.


def name_in(words: list[str]) -> str | None:
    """The vocabulary's name for a class or header, by its last words."""
    for start in range(max(0, len(words) - 3), len(words)):
        if (at := listed(" ".join(words[start:]))) is not None:
            return vocabulary().names[at]
    return None


def gather(data: Path) -> Pools:
    columns: dict[tuple[str, str], list[RealColumn]] = defaultdict(list)
    single: dict[tuple[str, str], list[str]] = defaultdict(list)
    idle: Counter[str] = Counter()
    for page in stored(data, "pages/web-*"):
        language = match[1] if (match := _LANGUAGE.search(page["html"], 0, 3000)) else "en"
        for key, content in _META.findall(page["html"], 0, 30_000):
            name = (
                {"product": "product", "recipe": "item", "forum": "topic"}.get(page["kind"])
                if key == "og:title"
                else None
            )
            single[name or _FROM_META[key], language].append(re.split(" [|–-] ", html.unescape(content))[0])
        for key, values in (page.get("fields") or {}).items():
            if key in _FROM_FIELDS:
                single[_FROM_FIELDS[key], language] += [value[:300] for value in values[:6]]
        by_class = defaultdict(list)
        for tag, classes, text in _CLASSED.findall(page["html"]):
            by_class[tag, classes].append(text)
        for (tag, classes), raw in by_class.items():
            texts = [text for text in dict.fromkeys(" ".join(html.unescape(t).split()) for t in raw[:20]) if text]
            if len(texts) < 3:
                continue
            names = {name_in(plain_words(word)) for word in classes.split()} - {None}
            if not names:
                idle.update(classes.split())
            elif len(names) == 1 and (name := names.pop()).replace(" ", "_") in _TRUSTED:
                hints = (tag, *(f".{word}" for word in classes.split()))
                columns[name, language].append(RealColumn(texts[:_KEPT_CELLS], hints))
    for file in stored(data, "pages/markdown"):
        links = _LINKED.findall(file["text"])[:_KEPT_CELLS]
        for name, texts in zip(("package", "url", "blurb"), zip(*links, strict=True), strict=False):
            columns[name, "en"].append(RealColumn(list(texts)))
        if len(headings := _HEADING.findall(file["text"])) > 4 and links:
            columns["section", "en"].append(RealColumn(headings[1 : _KEPT_CELLS + 1]))
        if re.search("change|history", file["path"], re.I) and (changes := _CHANGE.findall(file["text"])):
            columns["change", "en"].append(RealColumn(changes[:_KEPT_CELLS]))
    for key, texts in single.items():
        columns[key] += [RealColumn(texts[at : at + 6]) for at in range(0, len(texts) - 5, 3)]
    return Pools(dict(columns), [word for word, _ in idle.most_common(3000)])


def completed(pools: Pools, tables: Iterable[LabelledDraft]) -> Pools:
    """Without the columns whose lengths belie their class, and with the tables' for the names that pages lack."""
    columns = {
        (name, language): [
            column
            for column in own
            if len(sorted(column.texts, key=len)[len(column.texts) // 2]) in _LENGTHS.get(name, range(999))
        ]
        for (name, language), own in pools.columns.items()
    }
    from_pages = {name for name, _ in columns} - _SCARCE_ON_PAGES
    for draft, names in tables:
        for field, header in zip(draft.fields, names, strict=True):
            if (at := listed(header)) is not None and (name := vocabulary().names[at]) not in from_pages:
                columns.setdefault((name, "en"), []).append(RealColumn(field.texts[:_KEPT_CELLS]))
    return Pools(columns, pools.idle_classes)
