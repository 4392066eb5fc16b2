"""What a column is like, and how alike two are."""

from collections import Counter
from functools import lru_cache
from statistics import median

from rowmill.finish.draft import Draft, DraftField, Role
from rowmill.lazy import lazy_regex
from rowmill.recipes.recipe import ColumnPrint
from rowmill.text.kinds import NUMERIC_KINDS, kind_of
from rowmill.text.tokens import letters

_VALUES_SEEN = 60
_HINTS_KEPT = 6
_DIGIT = lazy_regex(r"\d")
_ADDRESSES = (Role.LINK, Role.IMAGE)
PLAIN_LOOKS = ("words", "text with digits")

MOSTLY, _SELDOM = 0.8, 0.2


def print_of(field: DraftField) -> ColumnPrint:
    """A field's print, from values spread over all its records."""
    texts = field.texts
    seen = texts[:: max(1, len(texts) // _VALUES_SEEN)]
    looks = Counter(map(_look, seen))
    return ColumnPrint(
        name=field.name or "",
        filled=round(len(texts) / max(1, len(field.cells)), 3),
        role=str(field.role),
        key=field.key,
        label=letters(field.header or field.caption or ""),
        hints=tuple(field.hints[:_HINTS_KEPT]),
        looks={look: round(count / len(seen), 2) for look, count in looks.most_common()},
        length=median(map(len, seen)) if seen else 0,
    )


def prints_of(draft: Draft) -> tuple[ColumnPrint, ...]:
    """The prints of a named draft's columns."""
    return tuple(print_of(field) for field in draft.fields if not field.spare)


@lru_cache(maxsize=1 << 12)  # A rerun takes each print several times.
def _look(text: str) -> str:
    kind = kind_of(text[:200])
    return "number" if kind in NUMERIC_KINDS else kind or PLAIN_LOOKS[bool(_DIGIT.search(text))]


def likeness(old: ColumnPrint, new: ColumnPrint) -> float:
    """From 0 for two columns that cannot be one; from 1 where the source itself says that they are."""
    if old.role != new.role and (old.role in _ADDRESSES or new.role in _ADDRESSES):
        return 0.0
    is_roughly_named = old.rough and bool(new.label) and _overlap(old.label, new.label)
    if old.label and new.label and old.label != new.label and not is_roughly_named:
        return 0.0
    looks = sum(min(share, new.looks.get(look, 0)) for look, share in old.looks.items())
    digits = 1 - abs(old.looks.get("words", 0) - new.looks.get("words", 0))
    length = min(old.length, new.length) / max(old.length, new.length, 1)
    hints = len({*old.hints} & {*new.hints}) / max(1, len({*old.hints, *new.hints}))
    is_named_alike = old.name == new.name and not old.name.startswith("column_")
    evidence = (2 * looks + digits + length + 2 * hints + is_named_alike + (old.role == new.role)) / 8
    if (old.label and old.label == new.label) or (old.key and old.key == new.key):
        return 1 + evidence
    if is_roughly_named:
        return (1 + evidence) / 2
    # In another place of a page's template, a value of the same kind is not enough: that may be any other price.
    is_elsewhere = bool(old.key and new.key) and not is_named_alike and not _is_nested(old.key, new.key)
    return 0.0 if is_elsewhere or (looks < _SELDOM and digits < MOSTLY) else evidence


def _overlap(label: str, other: str) -> bool:
    """Whether one label holds the other, but for footnote marks."""
    shorter, longer = sorted((label, other), key=len)
    return shorter in longer or (bool(bare := _DIGIT.sub("", shorter)) and bare in _DIGIT.sub("", longer))


def _is_nested(key: str, other: str) -> bool:
    """Whether one place is just inside the other, as when a page wraps a value in one more element."""
    steps, others = key.split(), other.split()
    return steps[-2:-1] == others[-1:] or others[-2:-1] == steps[-1:]
