"""The lists in JSON and XML as tables: an item is a record, and a nested key is a column such as `price.amount`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from rowmill.errors import NoTableError
from rowmill.finish.draft import Cells, Draft, DraftField
from rowmill.judge.choosing import PLAIN_SCORE
from rowmill.judge.rows.header_likeness import ROWS_LOOKED_AT, header_chance
from rowmill.layouts.layout import Layout
from rowmill.lazy import OnDemand
from rowmill.lists.layout import check_size
from rowmill.sources.data import TEXT, Data
from rowmill.table.origins import NodeOrigin
from rowmill.text.excerpts import Excerpt

TOP = "."  # The path of the whole source.
_ITEMS_WEIGHED = 50
_MOST_LISTS = 20
_FEWEST_KEYED = 3
_NAMES_KEYS = ("columns", "fields", "header", "headers")
Path = tuple[str, ...]
Record = dict[str, str]


def data_drafts(data: Data, layout: Layout) -> Sequence[Draft]:
    """The list that `layout.records` names, or else every list, the one with most values first."""
    layout.refuse("JSON or XML", *(key for key in layout.to_dict() if key != "records"))
    paths = [".".join(path) or TOP for path, _ in _lists(data.value).most_common(_MOST_LISTS)]
    if layout.records:
        if not (draft := _draft(data, layout.records)).fields:
            known = f"; its lists are {', '.join(paths[:5])}" * bool(paths)
            raise NoTableError(f"layout records: the source has no record at {layout.records!r}{known}")
        return [draft]
    paths = paths or [_fullest_object(data.value)]
    if not (first := _draft(data, paths[0])).fields:
        raise NoTableError("the source holds no value")
    return OnDemand(len(paths), lambda at: _draft(data, paths[at]) if at else first)


def _lists(top: Any) -> Counter[Path]:
    """About how many values each list holds. One inside another's items counts only if that has just one."""
    found: Counter[Path] = Counter()
    waiting: list[tuple[Path, Any]] = [((), top)]
    while waiting:
        path, value = waiting.pop()
        if isinstance(value, dict) and not _is_keyed(value) and not _is_by_columns(value):
            waiting += (((*path, key), own) for key, own in reversed(value.items()) if key not in _NAMES_KEYS)
        elif isinstance(value, list) and len(value) == 1 and _lists(value[0]):
            waiting.append((path, value[0]))
        elif isinstance(value, dict | list) and (items := _items(value)):
            some = items[:_ITEMS_WEIGHED]
            is_of_values = not any(isinstance(item, dict | list) for item in some)
            if not (is_of_values and path and len(items) < _FEWEST_KEYED):
                found[path] += len(items) * sum(len(_flat(item)) for item in some) // len(some)
    return +found


def _is_keyed(value: dict[str, Any]) -> bool:
    """Whether its keys are ids, each of one record."""
    some = [own for own, _ in zip(value.values(), range(_ITEMS_WEIGHED), strict=False)]
    are_objects = len(value) >= _FEWEST_KEYED and all(isinstance(own, dict) and own for own in some)
    return are_objects and 2 * len(set.intersection(*map(set, some))) > max(map(len, some))


def _is_by_columns(value: dict[str, Any]) -> bool:
    lengths = {
        len(own) if isinstance(own, list) and not any(isinstance(x, dict | list) for x in own[:9]) else 0
        for own in value.values()
    }
    return len(value) > 1 and len(lengths) == 1 and min(lengths) > 1


def _items(value: Any) -> list[Any]:
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if _is_keyed(value):
        return [
            {"key" if "key" not in own else "_key": key, **own} for key, own in value.items() if isinstance(own, dict)
        ]
    return (
        [dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=True)]
        if _is_by_columns(value)
        else [value]
    )


def _fullest_object(value: Any) -> str:
    """Where there is no list: the innermost object that holds most of the values."""
    path: list[str] = []
    while isinstance(value, dict):
        key = max(value, key=lambda key: len(_flat(value[key])), default="")
        if not isinstance(value.get(key), dict) or 2 * len(_flat(value[key])) <= len(_flat(value)):
            break
        path.append(key)
        value = value[key]
    return ".".join(path) or TOP


def _flat(item: Any) -> Record:
    """An item's values by their paths. Those of a list inside it are joined by commas."""
    found: dict[str, list[str]] = defaultdict(list)
    pairs = (
        item.items() if isinstance(item, dict) else enumerate(item, 1) if isinstance(item, list) else [("value", item)]
    )
    waiting = [(str(key), value) for key, value in pairs][::-1]
    while waiting:
        path, value = waiting.pop()
        if isinstance(value, dict):
            waiting += (
                (path if key == TEXT and len(value) > 1 else f"{path}.{key}", own)
                for key, own in reversed(value.items())
            )
        elif isinstance(value, list):
            waiting += ((path, own) for own in reversed(value))
        else:
            found[path] += [str(value).lower() if isinstance(value, bool) else value] * (value not in (None, ""))
    return {path: ", ".join(values) for path, values in found.items()}


def _records(value: Any, path: str, where: str, above: Record) -> Iterator[tuple[str, Record]]:
    """Each record with its place. A step through a list takes all its items, whose own values stand beside theirs."""
    if isinstance(value, list) and path:
        for at, item in enumerate(value):
            own = {
                key: text for key, text in _flat(item).items() if f"{key}.".partition(".")[0] != path.partition(".")[0]
            }
            named = {f"{where.rpartition('.')[2] or 'parent'}.{key}": text for key, text in own.items() if text}
            yield from _records(item, path, f"{where}.{at}", above | (named if len(value) > 1 else {}))
    elif not path:
        yield from ((f"{where}.{at}", above | _flat(item)) for at, item in enumerate(_items(value)) if item is not None)
    elif isinstance(value, dict):  # A key may have dots of its own.
        key = max((key for key in value if f"{path}.".startswith(f"{key}.")), key=len, default=None)
        yield from () if key is None else _records(value[key], path[len(key) + 1 :], f"{where}.{key}", above)


def _draft(data: Data, path: str) -> Draft:
    records = list(_records(data.value, path.strip(".$"), "", {}))
    keys: dict[str, None] = {}
    for _, record in records:
        if not keys.keys() >= record.keys():
            keys |= dict.fromkeys(record)
            check_size(len(records), len(keys))
    used = {key for _, record in records for key, text in record.items() if text}
    kept = [key for key in keys if key in used or not any(other.startswith(f"{key}.") for other in used)]
    fields = []
    for key in kept if used else ():
        cells: Cells = [
            Excerpt.of(text, (where, key)) if (text := record.get(key)) else None for where, record in records
        ]
        fields.append(DraftField(cells, name=None if any(cells) else key, header=key, is_stated=True))
    draft = Draft(fields, PLAIN_SCORE, locate=_locate, layout=Layout(records=path).to_dict)
    return _with_names(draft, data.value) if kept == [str(at) for at in range(1, len(kept) + 1)] else draft


def _with_names(draft: Draft, top: Any) -> Draft:
    """Rows that are lists have their names in a list of their own, or in the first of them, or nowhere."""
    rows = [
        [cell and cell.text for cell in row]
        for row in zip(*(field.cells[:ROWS_LOOKED_AT] for field in draft.fields), strict=True)
    ]
    given = [top[key] for key in _NAMES_KEYS if isinstance(top, dict) and isinstance(top.get(key), list)]
    names = [own.get("name") if isinstance(own, dict) else own for own in (given[0] if given else ())]
    is_first = len(names) != len(draft.fields) and len(rows) > 1 and header_chance(rows[0], rows[1:]) > 0.5
    names = rows[0] if is_first else names if len(names) == len(draft.fields) else [None] * len(draft.fields)
    for field, name in zip(draft.fields, names, strict=True):
        field.header = name if isinstance(name, str) else None
    return draft.of_rows(range(is_first, len(draft)))


def _locate(place: tuple[str, str], start: int, end: int) -> NodeOrigin:
    return NodeOrigin(".".join(place).lstrip("."))
