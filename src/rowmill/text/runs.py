"""Formatted text as its reader takes it: struck text and footnote marks are no part of it, and a power stays raised."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from rowmill.lazy import lazy_regex
from rowmill.text.excerpts import Excerpt, joined

STRUCK, FOOTNOTE_MARK = "struck text", "footnote mark"

_NOTE_MARK = lazy_regex(r"(?:[*†‡§¶#]{1,3}|[(\[]?(?:\d{1,2}|[a-h])[)\]]?)(?:, ?\w{1,2}\)?){0,4},?/?|\[[\w ]{1,20}\]")
_POWER = lazy_regex(r"[-−–+]?\d{1,3}|\d?[-−+]")
# Ten, one digit or a bracket; a unit or a variable; or a price, whose cents are raised.
_TAKES_A_POWER = lazy_regex(r"(?:(?<![\w.,])(?:10|[2-9]|[^\W\d_]|[kcdmµμ]m|ft|in|mi|yd)|[x×]10|\d[kcdm]?m)$")
_WHOLE_PRICE = lazy_regex(r"[$€£]\s?[\d,]+$")
_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_SPACES = lazy_regex(r"(?<= ) +")


class Run(NamedTuple):
    """Text of one format."""

    excerpt: Excerpt
    is_raised: bool = False
    is_struck: bool = False


def raised_text(before: str, raised: str) -> str | None:
    """How raised text reads after `before`, or None if it is a footnote mark. The result is as long as `raised`."""
    body, ending = raised.strip(), before[-12:]
    is_cents = len(body) == 2 and body.isdecimal() and _WHOLE_PRICE.search(ending)
    if _POWER.fullmatch(body) and (is_cents or _TAKES_A_POWER.search(ending) or not body.isdecimal()):
        return raised.translate(_RAISED)
    if _NOTE_MARK.fullmatch(body):
        return None
    return raised.translate(_RAISED) if body.isdecimal() else raised


def read_runs(runs: Iterable[Run]) -> tuple[Excerpt, list[tuple[Excerpt, str]]]:
    """The text of some runs, and what was left out of it, with the reasons."""
    kept: list[Excerpt] = []
    left_out = []
    merged = _merged(runs)
    for excerpt, is_raised, is_struck in merged:
        text = (
            raised_text(kept[-1].text if kept else "", excerpt.text) if is_raised and len(merged) > 1 else excerpt.text
        )
        if is_struck or text is None:
            left_out.append((excerpt.stripped(), STRUCK if is_struck else FOOTNOTE_MARK))
            kept += [Excerpt(" ", ())] * (excerpt.text != excerpt.text.strip())
        else:
            kept.append(excerpt._replace(text=text))
    whole = kept[0] if len(kept) == 1 else joined(kept, "")
    return (whole.without(_SPACES) if left_out else whole), left_out


def _merged(runs: Iterable[Run]) -> list[Run]:
    groups = groupby((run for run in runs if run.excerpt.text), key=lambda run: run[1:])
    return [Run(joined((run.excerpt for run in group), ""), *marks) for marks, group in groups]
