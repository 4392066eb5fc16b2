"""The dull name of a field: the kind of its values, which their form alone settles."""

from collections import Counter
from collections.abc import Sequence

from rowmill.finish.draft import Role
from rowmill.lazy import lazy_regex
from rowmill.text.kinds import kind_of

_NAME_OF_KIND = {
    **dict.fromkeys(("integer", "decimal", "ordinal", "fraction"), "number"),
    **dict.fromkeys(("measure", "range", "period"), "value"),
    **{kind: kind for kind in ("year", "percent", "date", "time", "email", "phone", "url")},
    "money": "amount",
    "datetime": "timestamp",
    "postcode": "code",
}
_NAME_OF_ROLE = {Role.LINK: "link", Role.IMAGE: "image"}
PLAIN_NAMES = frozenset({*_NAME_OF_KIND.values(), *_NAME_OF_ROLE.values(), "name", "text", "category", "section"})

_FORMS = {
    "number": lazy_regex(r"[^\w\s]{0,2}\d+(?:[., ]\d+){0,4}(?:[eE][-+]?\d+)?[^\w\s]{0,2}"),
    "value": lazy_regex(r"[^\w\s]{0,2}\d[\d.,:/]*(?: \S+){1,2}|\d[\d.,]*[^\d\s]+"),
    "code": lazy_regex(r"[!-~]*[\d_][!-~]*|[A-Z]{1,4}"),
}
_NAME_WORDS, _NAME_LENGTH = 6, 45  # What is longer is a text.
_MOST = 0.6
_DISTINCT_CATEGORIES = 0.5  # Of the cells.


def plain_name(texts: Sequence[str], role: Role) -> str:
    """What most of the texts are, such as a number, an amount, a code or a name."""
    if role in _NAME_OF_ROLE:
        return _NAME_OF_ROLE[role]
    kinds = Counter(map(_kind, texts))
    if kinds["number"]:  # Some numbers look like years.
        kinds["number"] += kinds.pop("year", 0)
    kind, count = kinds.most_common(1)[0] if kinds else ("value", 0)
    if kind not in ("name", "text") and count >= _MOST * len(texts):
        return "section" if role == Role.HEADING and kind in ("code", "value") else kind
    if role == Role.HEADING:
        return "section"
    if kinds["name"] + kinds["text"] <= (1 - _MOST) * len(texts):
        return "value"
    if kinds["text"] >= (1 - _MOST) * len(texts):
        return "text"
    return "category" if len(set(texts)) <= _DISTINCT_CATEGORIES * len(texts) else "name"


def _kind(text: str) -> str:
    if kind := kind_of(text):
        return _NAME_OF_KIND[kind]
    if len(text) > _NAME_LENGTH or text.count(" ") >= _NAME_WORDS:
        return "text"
    return next((name for name, form in _FORMS.items() if form.fullmatch(text)), "name")
