"""What Wikipedia's pages teach: lists labelled weakly by their markup, titles, sentences and citations."""

import re
from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl

from benchmarks.common import wikipedia_pages
from rowmill import Page
from rowmill.page import Node
from rowmill.text.kinds import find
from rowmill.text.tokens import WORD, Span, collapse
from training.held_out import DEV_ARTICLES
from training.splitter.drafts import Draft, draft_line
from training.splitter.tables import fold_of

_MASK = "\x02"
_CONNECTIVE = r"(?:(?:\w+ed|written|music) )?(?:by|with|as|from|at|in|on|for|feat\.|featuring|starring|vs?\.) "
_SEPARATOR = re.compile(
    rf"(?:\s?[–—]\s|\s[-–—/|]\s?|[,:;]\s|\s?[(\[]|[)\]]|^\"|\s\"|\"(?!\w))+\s?"
    rf"|(?<={_MASK}) (?={_CONNECTIVE})|(?<=^\d{{4}}) (?={_MASK})"
    rf"|(?:(?<=^\d)|(?<=^\d\d))(?:\. |[-\s](?={_MASK}))"
)
_QUOTED = re.compile(r'"([^"]+)"')
_FOOTNOTE = re.compile(r"\[(?:\d+|[a-z]|[a-z ]+ needed|(?:note|nb) \d+)\]")
_SENTENCE_END = re.compile(r"(?<=[a-z]{3}\.) (?=[A-Z])")
_NOT_CONTENT = re.compile("ref|toc|navbox|infobox|gallery|hlist|catlinks|sidebar")
_CITED = {"atitle": "paper", "btitle": "book", "jtitle": "journal", "pub": "publisher", "place": "imprint"}


@dataclass
class Wikipedia:
    lists: list[Draft] = field(default_factory=list)
    columns: dict[str, list[tuple[int, list[str]]]] = field(default_factory=lambda: defaultdict(list))
    anchors: list[tuple[int, set[str]]] = field(default_factory=list)


def read_wikipedia(data: Path, left_out: Container[str]) -> Wikipedia:
    found = Wikipedia()
    for case in wikipedia_pages(data):
        if case["title"] in DEV_ARTICLES or case["url"] in left_out:
            continue
        fold = fold_of(case["url"])
        page = Page.from_html(case["html"])
        found.anchors.append((fold, {node.text for node in page.nodes if node.tag == "a"}))
        for role, values in _values(page).items():
            if values:
                found.columns[role].append((fold, values[:60]))
        for node in page.nodes:
            if node.tag in ("ul", "ol") and _is_content(node) and (draft := _label(node)):
                draft.fold = fold
                found.lists.append(draft)
                if draft.roles[-1] == "description":
                    found.columns["description"].append((fold, draft.column(len(draft.roles) - 1)))
    return found


def _values(page: Page) -> dict[str, list[str]]:
    values = defaultdict(list)
    for node in page.nodes:
        if node.tag == "p":
            sentences = _SENTENCE_END.split(_FOOTNOTE.sub("", node.text))
            values["sentence"] += [sentence for sentence in sentences if 25 < len(sentence) < 150]
        elif node.tag in ("h2", "h3") and node.text:
            values["heading"].append(node.text.removesuffix("[edit]"))
    for span in page.dom.css("span.Z3988"):
        cited = {key.removeprefix("rft."): collapse(text) for key, text in parse_qsl(span.attrs.get("title"))}
        for key, role in _CITED.items():
            if key in cited and len(cited[key]) < 140:
                news = key in ("atitle", "jtitle") and "volume" not in cited
                values[{"atitle": "headline", "jtitle": "newspaper"}[key] if news else role].append(cited[key])
    return values


def _is_content(node: Node) -> bool:
    return not any(_NOT_CONTENT.search(above.attrs.get("class") or "") for above in [node, *node.ancestors()])


def _item(item: Node) -> tuple[str, list[Span]]:
    """An item's first line without footnotes, and the spans of its links and italics."""
    stops = [node.start for node in item.walk() if node.tag == "sup" and _FOOTNOTE.match(node.text)]
    text = item.tree.text[item.start : min([item.end, *stops])].split("\n")[0].rstrip()
    spans = [(n.start - item.start, n.end - item.start) for n in item.walk() if n.tag in ("a", "i", "b")]
    return text, [(start, end) for start, end in spans if start < end <= len(text)]


def _cut(text: str, marks: list[Span]) -> list[Span]:
    """The fields between the separators that stand outside links, italics, quotes and dates."""
    masked = list(text)
    for start, end in [*marks, *find("date", text), *(quote.span(1) for quote in _QUOTED.finditer(text))]:
        masked[start:end] = _MASK * (end - start)
    edges = [0, *(at for match in _SEPARATOR.finditer("".join(masked)) for at in match.span()), len(text)]
    return [(a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if WORD.search(text, a, b)]


def _skeleton(text: str, fields: list[Span]) -> tuple[str, ...]:
    ends = [0, *(end for _, end in fields)]
    gaps = (text[end:start] for end, (start, _) in zip(ends, fields, strict=False))
    return tuple(re.sub("[–—]", "-", gap).strip() for gap in gaps)


def _label(node: Node) -> Draft | None:
    """The items that share the list's usual separators, if most do."""
    items = [_item(item) for item in node.children if item.tag == "li"][:60]
    cut = [(text, marks, _cut(text, marks)) for text, marks in items if WORD.search(text) and len(text) < 220]
    if len(cut) < 4:
        return None
    usual, count = Counter(_skeleton(text, fields) for text, _, fields in cut).most_common(1)[0]
    width = len(usual)
    regular = [(text, fields) for text, _, fields in cut if _skeleton(text, fields) == usual]
    if not 0 < width < 7 or count < 3:
        return None
    last = [text[fields[-1][0] :] for text, fields in regular]
    described = width > 1 and "(" not in usual[-1] and sum(_is_prose(cell) for cell in last) > 0.6 * count
    kept = [
        (text, marks, [*fields[: width - 1], (fields[width - 1][0], len(text))] if described else fields)
        for text, marks, fields in cut
        if _skeleton(text, fields)[: width if described else None] == usual
    ]
    if len(kept) < (0.8 if width == 1 else 0.5) * len(cut) or _hides_fields(kept, width - described):
        return None
    roles = ["other"] * (width - 1) + ["description" if described else "other"]
    return Draft([draft_line(text, fields) for text, _, fields in kept], roles, marks=[m for _, m, _ in kept])


def _is_prose(text: str) -> bool:
    return not re.match(_CONNECTIVE, text) and any(word.islower() and len(word) > 3 for word in text.split())


def _hides_fields(items: list[tuple[str, list[Span], list[Span]]], width: int) -> bool:
    """Whether some column is mostly more than one value, which the separators did not show."""
    for column in range(width):
        mixed = 0
        for text, marks, fields in items:
            start, end = fields[column]
            cell = text[start:end]
            inside = {mark for mark in marks if start <= mark[0] < end}
            bare = re.sub(f"^{_CONNECTIVE}", "", cell)
            partly_marked = inside and max(b - a for a, b in inside) < len(bare) - 3
            punctuated = re.search(r"[a-z], [A-Z]|\(|\. [A-Z].*\. | [-–] ", cell)
            mixed += bool(partly_marked or punctuated or (not inside and cell.count(" ") > 7))
        if mixed > 0.4 * len(items):
            return True
    return False
