"""Learns a wrapper for records that are only in a page's embedded data."""

from collections.abc import Mapping, Sequence

from rowmill.page import Page
from rowmill.page.embedded import EmbeddedList, item_lists
from rowmill.table import Table
from rowmill.table.values import as_text
from rowmill.text.tokens import collapse
from rowmill.wrappers.examples import PageLesson
from rowmill.wrappers.predicates import Declared, DeclaredRecords, Joined
from rowmill.wrappers.rules import FieldRules, Rule, look_of
from rowmill.wrappers.salience import naming
from rowmill.wrappers.unshown import keys_of
from rowmill.wrappers.wrapper import Wrapper

Keys = tuple[str, ...]

_JOINT = ", "


def learn_declared_listing(lessons: Sequence[PageLesson], names: Mapping[str, bool]) -> Wrapper | None:
    """Learn a wrapper for the first page's embedded list in which each example is an item, if there is one."""
    lesson = lessons[0]
    for found in item_lists(lesson.page):
        if (keys := _keys_by_field(lesson, found)) is None:
            continue
        fields = []
        for name, many in names.items():
            texts = [places[0].text for example in lesson.examples for places in example.get(name, ())]
            best = sorted(keys.get(name, ()), key=lambda way: (-naming(name, " ".join(way)), len(way)))[:1]
            rules = tuple(Rule(Declared(found.syntax, "record", way)) for way in best)
            always = bool(best) and all(best[0] in row for row in found.rows)
            fields.append(FieldRules(name, rules, many, always, tuple(sorted(set(map(look_of, texts))))))
        return Wrapper(fields, [_records_of(found)])
    return None


def learn_declared_table(page: Page, table: Table) -> Wrapper | None:
    """Learn a wrapper for a table whose columns are keys of an embedded list. None for any other table."""
    columns = [[collapse(as_text(cell)) for cell in column] for column in zip(*table.rows, strict=True)]
    for found in (found for found in item_lists(page) if len(found.items) == len(table.rows)):
        ways = dict.fromkeys(keys for row in found.rows for keys in row)
        by_texts = {
            tuple(_JOINT.join(v.text for v in row.get(keys, ())) for row in found.rows): keys for keys in reversed(ways)
        }
        keys = [by_texts.get(tuple(column)) for column in columns]
        if all(keys):
            finds = (Joined(Declared(found.syntax, "record", way or ()), _JOINT) for way in keys)
            fields = [
                FieldRules(name, (Rule(find),), always=all(column))
                for name, find, column in zip(table.columns, finds, columns, strict=True)
            ]
            return Wrapper(fields, [_records_of(found)])
    return None


def _records_of(found: EmbeddedList) -> Rule:
    return Rule(DeclaredRecords(found.syntax, found.key, "" if found.key else "".join(found.items[0].types[:1])))


def _keys_by_field(lesson: PageLesson, found: EmbeddedList) -> dict[str, list[Keys]] | None:
    """The keys under which every example's item has each field's values."""
    agreed: dict[str, list[Keys]] = {}
    for example in lesson.examples:
        values = [(name, places[0].text) for name, given in example.items() for places in given]
        item = next((item for item in found.items if all(keys_of(lesson.page, item, text) for _, text in values)), None)
        if item is None:
            return None
        for name, text in values:
            own = [keys for keys, _ in keys_of(lesson.page, item, text)]
            agreed[name] = [keys for keys in agreed.get(name, own) if keys in own]
    return agreed if all(agreed.values()) else None
