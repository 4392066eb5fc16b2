"""Tells the pieces of one value, or of running text, from the fields of a record."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from rowmill.layouts.pages.markup import Sense, has, senses_of
from rowmill.layouts.pages.node_labels import Children, Label, is_joint, label_of, literal_of, names_of
from rowmill.layouts.pages.outline import TAG_BIT, class_count, mask_of
from rowmill.layouts.pages.sample_statistics import commonest, sample, share
from rowmill.lazy import lazy_regex
from rowmill.page import TEXT, Node
from rowmill.text.kinds import kind_of

Parts = dict[int, list[list[Node]]]  # By record number, its children in groups.

_EMPHASIS = frozenset("b i em strong u mark sup sub wbr font code abbr".split())
_FLOW = _EMPHASIS | {TEXT, *"a p ul ol blockquote pre span div table center".split()}
_SPELLED = lazy_regex(
    r"\d\d?\.?\s[^\W\d]{3,10}\.?,?\s\d{4}"  # A date in any language.
    r"|(?:[$€£¥₹]\s?)?\d[\d.,\s]*(?:[$€£¥₹]\s?)?(?:\+|(?:/|per )\s?\w+\.?)"  # A rate.
    r"|[$€£¥₹]\s?\d[\d.,]*\s?[.,]?\s?\d\d"  # A price with raised cents.
    r"|[$€£¥₹]\s?[\d.,]+\s?[-–]\s?[$€£¥₹]\s?[\d.,]+|[\d.,]+\s?(\S{1,3})\s?[-–]\s?[\d.,]+\s?\1"  # A range.
)
_COUNTED = lazy_regex(r"\d[\d.,]*[kKmM]?(?:\s|(?![A-Z][a-z]))([^\W\d]+(?: [^\W\d]+)?)\.?")
_CONTROLS = TAG_BIT["button"] | TAG_BIT["label"] | TAG_BIT["td"] | TAG_BIT["dfn"]
_SENTENCE_END = lazy_regex(r"[^\W\dA-Z]{2}[.!?。…]")
_TRAIL = lazy_regex(r"\S+\.\S+?\s?›")  # An address as search engines show it.

LONGEST_VALUE = 40  # Characters of a date, a price or a measure.
_TRAIL_REACH = 120
_NOUN_STEM = 3
_COUNTED_SHARE = 0.7
_SHORTEST_SENTENCE = 40
_PROSE_LENGTH = 120  # A longer text is prose, with a full stop or without.
_OWN_WORDS_SHARE = 0.2  # Of the records. If no more have words of their own, those are exceptions.
_CAPTIONED_LINE_SHARE = 0.2
_REGULAR_SHARE = 0.7  # Of the records, that have the same lines or children.
_MOST_EXTRA_LINES = 3
_FIXED_SHARE_IN_PROSE = 0.7
_FIXED_SHARE = 0.4  # Of the records. Words that more have are the template's.
_REPEATED_ANCHOR_SHARE = 0.2
_EDGE_SHARE = 0.9  # Of the records, that start or end with the same element.


def is_one_value(children: Children) -> bool:
    """Whether the children spell one short value, as those of "$" "12" ".50" and "43" "friends" do."""
    several = sample([nodes for nodes in children.values() if len(nodes) > 1])
    if all(
        _TRAIL.match(nodes[0].tree.text, nodes[0].start, min(nodes[-1].end, nodes[0].start + _TRAIL_REACH))
        for nodes in several
    ):
        return not any("\n" in nodes[0].tree.text[nodes[0].start : nodes[-1].end] for nodes in several)
    if share(nodes[-1].end - nodes[0].start <= LONGEST_VALUE for nodes in several) <= 0.5:
        return False
    texts = [nodes[0].tree.text[nodes[0].start : nodes[-1].end] for nodes in several]
    if "\t" in texts[0] or any(mask_of(node) & _CONTROLS for node in several[0]):
        return False
    if share(map(spells_a_value, texts)) > 0.5:
        return True
    nouns = [match[1].lower()[:_NOUN_STEM] for text in texts if (match := _COUNTED.fullmatch(text))]
    return (
        len(nouns) > max(1, _COUNTED_SHARE * len(texts))
        and commonest(nouns)[1] > _COUNTED_SHARE
        and not _ends_in_a_button(several[0])
    )


def spells_a_value(text: str) -> bool:
    """Whether the text is one date, price or measure. Two numbers that touch are not one."""
    text = text.replace("\n", " ")
    return len(text) <= LONGEST_VALUE and (
        kind_of(text) not in (None, "integer", "year") or bool(_SPELLED.fullmatch(text))
    )


def _ends_in_a_button(nodes: list[Node]) -> bool:
    if has(senses_of(nodes[-1]), Sense.CONTROL, Sense.ACTION):
        return True
    return not mask_of(nodes[0]) & TAG_BIT["a"] and bool(mask_of(nodes[-1]) & TAG_BIT["a"])


def _lines(nodes: list[Node]) -> list[list[Node]]:
    lines: list[list[Node]] = []
    text = nodes[0].tree.text
    for node in nodes:
        if not lines or text[node.start - 1] in "\n\t":
            lines.append([])
        lines[-1].append(node)
    return lines


def _are_prose(rows: Sequence[list[Node]]) -> bool:
    """Whether the records have sentences of their own here."""

    def is_sentence(node: Node) -> bool:
        length = node.end - node.start
        if length < _SHORTEST_SENTENCE or not _may_be_own(node):
            return False
        return length > _PROSE_LENGTH or _SENTENCE_END.search(node.shown) is not None

    return share(any(map(is_sentence, nodes)) for nodes in rows) > _OWN_WORDS_SHARE


def _may_be_own(node: Node) -> bool:
    return node.tag == TEXT or (node.tag in ("p", "div") and not names_of(node) and class_count(mask_of(node)) < 2)


def as_lines(children: Children) -> Parts | None:
    """Group the children by line, if the lines are the fields: as many in each record, or under captions."""
    rows = sample(list(children.values()))
    if share(any(node.tag == TEXT for node in nodes) for nodes in rows) <= 0.5:
        return None
    some = list(map(_lines, rows))
    if share(len(lines) > 1 for lines in some) <= 0.5:
        return None
    starts = Counter(start for lines in some for start in {literal_of(line[0]) for line in lines})
    captioned = sum(count for start, count in starts.items() if start.endswith(":") and count > max(1, len(some) / 2))
    if captioned <= _CAPTIONED_LINE_SHARE * sum(map(len, some)):
        usual, regular = commonest(map(len, some))
        is_bare = share(lines[0][0].tag == lines[-1][0].tag == TEXT for lines in some) > 0.5
        is_irregular = regular < _REGULAR_SHARE or max(map(len, some)) > usual + _MOST_EXTRA_LINES
        if is_irregular or (is_bare and _are_prose(rows)):
            return None
    return {row: _lines(nodes) for row, nodes in children.items()}


def as_running_text(children: Children) -> Parts | None:
    """Group each record's own words as one part, apart from the template's children. None if it has none."""
    rows = list(children.values())
    is_prose = _are_prose(rows)
    if not is_prose and not any(node.tag == TEXT for nodes in rows for node in nodes):
        return None
    literals = {node.index: literal_of(node) for nodes in rows for node in nodes}
    counts = Counter(literal for nodes in rows for literal in {literals[node.index] for node in nodes})
    least = max(1, len(rows) * (_FIXED_SHARE_IN_PROSE if is_prose else _FIXED_SHARE))
    fixed = {at for at, text in literals.items() if text and counts[text] > least}
    own = {
        node.index
        for nodes in rows
        for node in nodes
        if node.index not in fixed and (_may_be_own(node) if is_prose else node.tag == TEXT) and not is_joint(node)
    }
    owned = [sum(node.index in own for node in nodes) for nodes in rows]
    if share(owned) <= _OWN_WORDS_SHARE:
        return None
    stressed = {node.index for nodes in rows for node in nodes if _is_stress(node, nodes)}
    pattern, regular = commonest(tuple(map(label_of, nodes)) for nodes in rows)
    is_regular = regular >= _REGULAR_SHARE and len(pattern) > 1
    if is_regular and share(any(node.index in stressed for node in nodes) for nodes in rows) <= 0.5:
        return None
    framed = (any(node.tag == TEXT and node.index in fixed and not is_joint(node) for node in nodes) for nodes in rows)
    if not is_prose and share(framed) > 0.5:
        return None
    anchors = _anchors(rows)
    apart = _at_the_edges(rows, own, is_prose)
    for node in (node for nodes in rows for node in nodes):
        if label_of(node) in anchors or (node.index in fixed and _stands_alone(node, literals[node.index])):
            apart.add(node.index)
    apart -= stressed
    return {row: _merged(nodes, own, apart) for row, nodes in children.items()}


def _is_stress(node: Node, siblings: list[Node]) -> bool:
    """Whether it is emphasis within a sentence or a word."""
    if node.tag not in _EMPHASIS or node is siblings[0] or node is siblings[-1] or node.shown.endswith(":"):
        return False
    text = node.tree.text
    return text[node.start - 1] != "\n" and text[node.end] != "\n" and ":" not in text[node.start - 2 : node.start]


def _stands_alone(node: Node, literal: str) -> bool:
    """Whether fixed words are the template's, and not a greeting, a quotation or a word that was searched for."""
    if is_joint(node) or _is_quote(node):
        return False
    return literal.endswith(":") or not (node.tag in _EMPHASIS or _may_be_own(node))


def _is_quote(node: Node) -> bool:
    return has(senses_of(node), Sense.QUOTE) or bool(mask_of(node) & (TAG_BIT["blockquote"] | TAG_BIT["pre"]))


def _anchors(rows: list[list[Node]]) -> set[Label]:
    """The labels of the template's own elements, which most records have exactly once."""
    once: Counter[Label] = Counter()
    more: Counter[Label] = Counter()
    for nodes in rows:
        for label, count in Counter(label_of(node) for node in nodes if not _is_quote(node)).items():
            (once if count == 1 else more)[label] += 1
    return {
        label
        for label, count in once.items()
        if count > max(1, len(rows) / 2)
        and more[label] <= _REPEATED_ANCHOR_SHARE * count
        and (label[1:] or label[0] not in _FLOW)
    }


def _at_the_edges(rows: list[list[Node]], own: set[int], is_prose: bool) -> set[int]:
    """Find the nodes that stand before or after the records' own words: a title, a badge, a signature."""
    found = set()
    for side in (1, -1):
        ends = [nodes[::side] for nodes in rows if len(nodes) > 1]
        outermost = Counter(label_of(nodes[0]) for nodes in ends)
        for nodes in ends:
            label = label_of(nodes[0])
            if outermost[label] >= _EDGE_SHARE * len(rows) and nodes[0].index not in own and label != (TEXT,):
                found.add(nodes[0].index)
            for node in nodes:
                if len(label := label_of(node)) == 1 or _is_quote(node):
                    break
                recurs = outermost[label] > 1 and (side < 0 or not is_prose) and (node.tag != "a" or not is_prose)
                if (recurs and node.tag != "p") or has(senses_of(node), Sense.SIGNATURE, Sense.FACT, Sense.CONTROL):
                    found.add(node.index)
    return found


def _merged(nodes: list[Node], own: set[int], apart: set[int]) -> list[list[Node]]:
    parts: list[list[Node]] = []
    is_divided = any(node.index in apart for node in nodes)
    for is_apart, group in groupby(nodes, lambda node: node.index in apart):
        run = list(group)
        if not is_apart and (not is_divided or any(node.index in own or len(label_of(node)) == 1 for node in run)):
            parts += [run] if not all(map(is_joint, run)) else []
        else:
            parts += [[node] for node in run]
    return parts
