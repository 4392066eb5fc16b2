"""Finds fields with several values: runs of like children that nothing tells apart."""

from collections import Counter
from itertools import groupby

from rowmill.layouts.pages.markup import Sense, has, senses_of
from rowmill.layouts.pages.node_labels import Children, Label, label_of, literal_of
from rowmill.layouts.pages.outline import TEMPLATE_CLASSES, class_count, dice, leaves_of, mask_of
from rowmill.layouts.pages.sample_statistics import commonest, sample, share
from rowmill.lazy import lazy_regex
from rowmill.page import TEXT, Node
from rowmill.page.visibility import CELLS
from rowmill.text.shapes import shape_of

Runs = list[list[Node]]

_HAS_NUMBER = lazy_regex(r"9(?![A-Z])")
_LISTED = frozenset({"a", "li", "dd"})

_LONG_RUN = 8  # So many like children are values, unless each record has as many.
_LEAST_LIKENESS = 0.7
_MOST_UNLIKE_SHARE = 0.2
_SAME_LENGTH_SHARE = 0.7
_TEXT_READ = 80
_VARIED_LENGTHS = 3  # So many different lengths of run are a sign of values.
_RECURRING_SHARE = 0.2
_ROLE_SHARE = 0.4  # Of the members, that have a recurring caption or noun.
_SPACES_IN_PROSE = 3
_RECORD_RUNS = 4


def in_runs(children: Children, records: int) -> dict[int, Runs]:
    """Group each record's children: the values of one field together, and any other child alone."""
    grouped = {row: [(label, list(run)) for label, run in groupby(nodes, label_of)] for row, nodes in children.items()}
    runs: dict[Label, Runs] = {}
    for groups in grouped.values():
        for label, run in groups:
            runs.setdefault(label, []).append(run)
    repeated = {label for label, found in runs.items() if _are_values(label, found, records)}
    return {
        row: [part for label, run in groups for part in ([run] if label in repeated else [[node] for node in run])]
        for row, groups in grouped.items()
    }


def _are_values(label: Label, runs: Runs, records: int) -> bool:
    long = list(sample([run for run in runs if len(run) > 1]))
    if not long or label[0] in CELLS:
        return False
    lengths = Counter(map(len, runs))
    if (len(lengths) > 1 or len(runs) < records) and all(map(_are_records, long)):
        return True
    if _have_roles(long):
        return False
    usual, regular = commonest(map(len, runs))
    is_row = regular >= _SAME_LENGTH_SHARE and len(runs) == records > 2 and len(set(map(_spelling, long))) > 2
    if max(lengths) >= _LONG_RUN and (len(lengths) > 1 or leaves_of(long[0][0]) == 1) and not is_row:
        return True
    likenesses = (dice(mask_of(run[0]), mask_of(run[-1])) for run in long if leaves_of(run[0]) > 1)
    if share(likeness < _LEAST_LIKENESS for likeness in likenesses) > _MOST_UNLIKE_SHARE:
        return False
    if _are_called_values(long[0][0]):
        return True
    if usual > 1 and regular >= _SAME_LENGTH_SHARE:
        is_rare = len(runs) < records / 2 and len(label) > 1 and leaves_of(long[0][0]) == 1
        return (is_rare and len({shape_of(node.shown) for node in long[0]}) == 1) or _look_listed(label, long)
    shapes = [{shape_of(node.shown[:_TEXT_READ]) for node in run} for run in long]
    if label == ("p",) and all(found == {"prose"} for found in shapes):
        return True
    if len(lengths) <= _VARIED_LENGTHS and share(len(found) > 1 and "words" in found for found in shapes) > 0.5:
        return False
    return len(lengths) >= _VARIED_LENGTHS or label[0] in _LISTED or label[0] == TEXT or len(label) > 1


def _spelling(run: list[Node]) -> str:
    return run[0].tree.text[run[0].start : run[-1].end]


def _are_records(run: list[Node]) -> bool:
    """Whether they are a list of their own with several fields each, as the comments under an answer are."""
    return (
        min(map(leaves_of, run)) >= _RECORD_RUNS
        and class_count(mask_of(run[0])) >= TEMPLATE_CLASSES
        and dice(mask_of(run[0]), mask_of(run[-1])) >= _LEAST_LIKENESS
    )


def _have_roles(runs: Runs) -> bool:
    """Whether the members have captions or counted nouns that recur, as "3 beds" and "2 baths" do."""
    members = [[(literal_of(node), leaves_of(node)) for node in run] for run in runs]
    counts = Counter(start for run in members for start, count in Counter(run).items() if count == 1)
    telling = sum(
        count
        for (text, leaves), count in counts.items()
        if count > max(len(runs) > 1, _RECURRING_SHARE * len(runs))
        and text
        and (text[-1] == ":" or _HAS_NUMBER.search(text) or leaves > 1)
    )
    return telling > _ROLE_SHARE * sum(map(len, runs))


def _are_called_values(node: Node) -> bool:
    parent = node.parent or node
    return has(senses_of(node) | senses_of(parent) | senses_of(parent.parent or parent), Sense.VALUES)


def _look_listed(label: Label, runs: Runs) -> bool:
    """Whether runs of one length are lists all the same: by commas, by bullets of prose, or by values that move."""
    first, second = runs[0][:2]
    if label[0] != TEXT and first.tree.text[first.end : second.start].strip() == ",":
        return len({shape_of(node.shown) for node in runs[0][:2]}) == 1
    if label[0] == "li" and share(node.shown.count(" ") >= _SPACES_IN_PROSE for run in runs for node in run) > 0.5:
        return leaves_of(first) == 1
    places = {(node.shown, at) for run in runs for at, node in enumerate(run) if not node.shown[:1].isdigit()}
    return label[0] == "li" and len(places) - len({text for text, _ in places}) >= 2
