"""Joins runs of records that are one list, broken up by grid rows, headings or adverts."""

from collections.abc import Callable, Iterator

from rowmill.layouts.pages.node_labels import label_of, names_of
from rowmill.layouts.pages.outline import TEMPLATE_CLASSES, Outline, class_count, dice
from rowmill.layouts.pages.regions.region import Finding, Record, Region, shown
from rowmill.layouts.pages.sample_statistics import sample, share
from rowmill.lazy import lazy_regex
from rowmill.page import Node
from rowmill.page.visibility import HEADINGS

Run = list[Record]

_LONG_ITEM = 60
_TOO_FEW_ALONE = 3  # Records of a run, for it to be offered without what was joined to it.
_GROUPS_COMPARED = 10  # This keeps the work linear.
_ITEM_LIKENESS = 0.5
_RECORD_LIKENESS = 0.7
_LONGEST_GAP = 360
_LONGEST_HEADING = 120
_TEXT_READ = 120
_MOST_TRAIT_DIFFERENCE = 0.7

# What the items of a plain list have in common: numbers, brackets, separators and length.
_TRAITS = tuple(map(lazy_regex, (r"\d", r"[(\[]", r"[,:;]|\s[-–—]\s", rf"^.{{{_LONG_ITEM}}}")))


def joined_regions(runs: list[Run], outline: Outline, finding: Finding) -> Iterator[Region]:
    """Join runs that are under the same tags into regions: those that follow on, and then all that are built alike."""
    if len(runs) == 1:
        yield Region(runs[0], finding)
        return
    runs.sort(key=lambda run: run[0][0].index)
    close = _grouped(runs, lambda earlier, run: _is_like(earlier, run, outline) and _follows(earlier, run, outline))
    for records in close:
        is_one_run = records[0][0].parent is records[-1][0].parent
        yield Region(records, finding if is_one_run or finding == Finding.PARTED else Finding.JOINED)
    longest = max(runs, key=len)
    if len(longest) > _TOO_FEW_ALONE and 2 * len(longest) > max(map(len, close)):
        yield Region(longest, finding)  # What was joined to it may be a menu beside it.
    if len(close) > 1 and runs[0][0][0].tag in ("li", "dt", "dd", "tr"):
        for records in _grouped(close, lambda one, run: _is_like(one, run, outline) and _read_alike(one, run)):
            yield Region(records, Finding.GATHERED)


def _grouped(runs: list[Run], goes_on: Callable[[Run, Run], bool]) -> list[Run]:
    groups: list[Run] = []
    for run in runs:
        first = run[0][0]
        for earlier in reversed(groups[-_GROUPS_COMPARED:]):
            if (
                earlier[-1][-1].stop <= first.index
                and earlier[-1][0].parent is not first.parent
                and goes_on(earlier, run)
            ):
                earlier += run
                break
        else:
            groups.append(list(run))
    return groups


def _is_like(earlier: Run, run: Run, outline: Outline) -> bool:
    last, first = earlier[-1][0], run[0][0]
    if first.tag == "tr" and (len(first.children) != len(last.children) or _head(first) != _head(last)):
        return False
    if (mask := outline.mask(run[0])) == outline.mask(earlier[-1]):
        return True
    ours, theirs = {outline.mask(earlier[0]), outline.mask(earlier[-1])}, {mask, outline.mask(run[-1])}
    least = _ITEM_LIKENESS if first.tag == "li" else _RECORD_LIKENESS
    return max(dice(one, other) for one in ours for other in theirs) >= least


def _follows(earlier: Run, run: Run, outline: Outline) -> bool:
    """Whether a run continues an earlier one: across anything if it has a template, else only across a heading."""
    last, first = earlier[-1], run[0]
    if class_count(outline.mask(first)) >= TEMPLATE_CLASSES and outline.is_rich(first) and outline.is_rich(last):
        return not are_named_apart(last[0], first[0])
    is_text = first[0].tag == "p" or first[0].tag in HEADINGS
    if is_text or first[0].start - last[-1].end > _LONGEST_GAP or are_named_apart(last[0], first[0]):
        return False
    between = outline.tree.text[last[-1].end : first[0].start].strip()
    if first[0].tag != "tr" and (len(between) > _LONGEST_HEADING or between.count("\n") > 1):
        return False
    is_one_column = not between and label_of(first[0].parent or first[0]) == label_of(last[0].parent or last[0])
    return is_one_column or _read_alike(earlier, run)


def are_named_apart(one: Node, other: Node) -> bool:
    """Whether the markup calls both the records and their lists by different names, as two boxes of one look have."""
    for ours, theirs in ((one, other), (one.parent or one, other.parent or other)):
        if not ((names := names_of(ours)) and (others := names_of(theirs)) and set(names).isdisjoint(others)):
            return False
    return True


def _read_alike(earlier: Run, run: Run) -> bool:
    ours, theirs = ([shown(record)[:_TEXT_READ] for record in sample(records)] for records in (earlier, run))
    differences = (abs(share(map(trait.search, ours)) - share(map(trait.search, theirs))) for trait in _TRAITS)
    return all(difference < _MOST_TRAIT_DIFFERENCE for difference in differences)


def _head(row: Node) -> str | None:
    """The header of the row's table, if it has one."""
    table = next((above for above in row.ancestors() if above.tag == "table"), row)
    nodes = table.tree.nodes
    first = next(nodes[at] for at in range(table.index, row.stop) if nodes[at].tag == "tr")
    return first.text if all(cell.tag == "th" for cell in first.children) else None
