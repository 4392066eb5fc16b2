"""Computes the forest's features for each pair of a field name and a spot."""

import re
from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from rowmill.finish.draft import DraftField
from rowmill.finish.fields.name_features import Features, best_likeness, label_features, lead
from rowmill.finish.fields.parts import finders_for, kinds_meant, part_of
from rowmill.finish.fields.same_meaning import relation
from rowmill.finish.naming.evidence import evidence_of
from rowmill.finish.naming.model import FieldPlace, meanings
from rowmill.finish.naming.suiting import suiting
from rowmill.finish.naming.vectors import phrase_vector, plain_words
from rowmill.layouts.pages.facts.spots import KINDS, ValueSpot, hints_of
from rowmill.layouts.pages.facts.text_runs import PageLayout, common_element, wrappers_of
from rowmill.lazy import lazy_regex
from rowmill.page import Node
from rowmill.text.captions import caption_of
from rowmill.text.excerpts import Excerpt
from rowmill.text.tokens import letters

_RUNS_UNDER_A_TITLE = 12
_SEEN = 200  # Characters of a value.
# A name of one of these kinds asks for what the page is about, or for its running text.
_NAMING = frozenset({"name", "title", "product", "model", "film", "book", "game", "event", "item"})
_PROSE = frozenset({"text", "description", "summary"})
_SYNTAXES = ("json-ld", "microdata", "state", "meta")
_ISO_DAY = lazy_regex(r"(\d{4})-\d\d-0?(\d\d?)")


def features_of(layout: PageLayout, names: Sequence[str], spots: Sequence[ValueSpot]) -> Features:
    texts = [spot.cell.text[:_SEEN] for spot in spots]
    place = {text: at for at, text in enumerate(dict.fromkeys(texts))}
    evidence = [evidence_of(DraftField([Excerpt(text, ())])) for text in place]
    found = meanings(evidence, [FieldPlace(at) for at in range(len(place))], phrase_vector(""))
    order = [place[text] for text in texts]
    features = {key: figures[:, order] for key, figures in suiting(names, found).items()}
    features |= label_features(names, [spot.caption for spot in spots])
    relations = np.array([[relation(name, spot.caption) if spot.caption else -1 for spot in spots] for name in names])
    features["label_relation"] = relations.astype(np.float32)
    features["hint"] = best_likeness(names, [_marks(spot.hints) for spot in spots])
    features["outer_hint"] = best_likeness(names, [_outer_marks(spot) for spot in spots])
    features["own_words"] = best_likeness(names, [_own_words(text) for text in texts])
    features["is_the_name"] = best_likeness(names, [[text] if len(text) < 30 else [] for text in texts])
    following = [layout.texts[spot.last + 1 : spot.last + 2] if spot.node else [] for spot in spots]
    features["next_label"] = best_likeness(names, [[text for text in own if len(text) < 20] for own in following])
    features["stated"], features["stated_loosely"] = _stated(spots, features["label"])
    features["is_its_kind"] = np.array([_found_shares(name, texts) for name in names], np.float32)
    for key in ("label", "hint", "direction", "stated"):
        features[f"{key}_over_names"] = lead(features[key])
        features[f"{key}_over_spots"] = features[key] - features[key].max(axis=1, keepdims=True)
    rows = [_of_spot(layout, spot) for spot in spots]
    # A spot lacks the features of a place or caption that it has not. An unlisted one is for the forest to refuse.
    keys = sorted(set(_SPOT_FEATURES).union(*rows))
    features |= {key: np.array([row.get(key, 0) for row in rows], np.float32) for key in keys}
    is_caption = (features["caption_has_colon"] + features["caption_is_bold"] > 0) * (1 - features["is_side"])
    features["best_caption"] = (features["label"] * is_caption).max(axis=1, keepdims=True)
    kinds = [kinds_meant(name) for name in names]
    own_kinds = [kinds_meant(name, with_general=False) for name in names]
    features["name_is_naming"] = _column([bool(own & _NAMING) for own in own_kinds])
    features["name_is_prose"] = _column([bool(own & _PROSE) for own in kinds])
    features["name_is_body"] = _column(["text" in own for own in own_kinds])
    features["name_is_category"] = _column(["category" in own for own in own_kinds])
    features["name_is_plural"] = _column(
        [name.lower().endswith("s") and not name.lower().endswith(("ss", "us")) for name in names]
    )
    features["others_are_naming"] = features["name_is_naming"].sum() - features["name_is_naming"]
    return features


def _column(figures: Sequence[float]) -> np.ndarray:
    return np.array(figures, np.float32)[:, None]


def _marks(hints: Sequence[str]) -> list[str]:
    return [hint[1:] for hint in hints if hint[0] in ".@"][:6]


def _outer_marks(spot: ValueSpot) -> list[str]:
    return _marks(hints_of(spot.node, 2 * len(spot.cell.text) + 60)) if spot.node else []


def _own_words(text: str) -> list[str]:
    """Return the first words after a leading number, as "pages" in "375 pages"."""
    return plain_words(text)[:2] if text[:1].isdecimal() and len(text) < 30 else []


def _found_shares(name: str, texts: Sequence[str]) -> list[float]:
    """How much of each text is a value of the name's kind, such as a date; -1 if the name has no such kind."""
    finders = finders_for([name], with_rest=False).values()
    spans = [[span for finder in finders if (span := part_of(finder, text[:80]))] for text in texts]
    return [
        max(((end - start) / len(text) for start, end in own), default=0) if finders else -1
        for own, text in zip(spans, texts, strict=True)
    ]


def agreement_keys(text: str) -> tuple[str, frozenset[str]]:
    """Return keys to match a shown value with an embedded one: its letters, and the numbers of a price or date."""
    if day := _ISO_DAY.match(text):
        return letters(text[:_SEEN]), frozenset(day.groups())
    numbers = re.findall(r"\d+", re.sub(r"(?<=\d)[.,](?=\d{3}\b)", "", text)) if len(text) < 40 else []
    return letters(text[:_SEEN]), frozenset(filter(None, (number.lstrip("0") for number in numbers)))


def _stated(spots: Sequence[ValueSpot], label: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Score how like each name the embedded key is that has a visible spot's value, exactly and loosely."""
    keys = [agreement_keys(spot.cell.text) for spot in spots]
    exact, loose = np.zeros_like(label), np.zeros_like(label)
    for at, spot in enumerate(spots):
        if spot.kind == "embedded" and label[:, at].max() > 0.5:
            text, numbers = keys[at]
            for found, same in (
                (exact, [n for n, key in enumerate(keys) if key[0] == text and n != at]),
                (loose, [n for n, key in enumerate(keys) if numbers and numbers <= key[1] and spots[n].node]),
            ):
                found[:, same] = np.maximum(found[:, same], label[:, at, None])
                found[:, at] = np.maximum(found[:, at], label[:, at] * any(spots[n].node for n in same))
    return exact, loose


_SPOT_FEATURES = (
    *(f"is_{kind}" for kind in KINDS),
    *"length words digits has_caption ends_in_colon title_share is_a_title starts_title in_address syntax depth "
    "runs lines link_share is_side is_of_others is_crumb is_link is_struck heading is_bold from_title title_kinship "
    "place like_paths like_texts fills_element starts_line ends_line ends_cell next_is_caption next_is_alike "
    "previous_is_alike inner_captions caption_is_own caption_has_colon caption_is_bold caption_is_link "
    "caption_is_heading caption_count caption_gap caption_is_alike caption_likes caption_starts_line fills_pair "
    "pair_slack crumbs_left cut_share next_is_heading figures_follow runs_follow".split(),
)  # fmt: skip


def _of_spot(layout: PageLayout, spot: ValueSpot) -> dict[str, float]:
    text = spot.cell.text
    key, (title, address, *titles) = letters(text[:_SEEN]), layout.own_letters
    row: dict[str, float] = {
        f"is_{spot.kind}": 1,
        "length": len(text),
        "words": text.count(" ") + 1,
        "digits": sum(map(str.isdecimal, text[:_SEEN])) / len(text[:_SEEN] or " "),
        "has_caption": caption_of(text[:60]) is not None,
        "title_share": len(key) / len(title) if key and key in title else 0,
        "is_a_title": key in titles,
        "starts_title": len(key) > 2 and title.startswith(key),
        "in_address": len(key) > 2 and key in address,
    }
    if spot.node is None:
        syntax = _SYNTAXES.index(spot.hints[0]) + 1 if spot.hints else 0
        return row | {"syntax": syntax, "depth": len(spot.hints), "runs": len(spot.cell.pieces)}
    return row | _of_place(layout, spot, spot.node) | (_of_caption(layout, spot) if spot.caption_at >= 0 else {})


def _of_place(layout: PageLayout, spot: ValueSpot, node: Node) -> dict[str, float]:
    runs, frames = layout.runs, layout.frames
    first, last = runs[spot.first], runs[spot.last]
    frame, inner = frames[first.index], range(spot.first, min(spot.last + 1, spot.first + 30))
    later = next((at for at in range(spot.last + 1, min(spot.last + 3, len(runs))) if letters(layout.texts[at])), None)
    after = range(spot.last + 1, min(spot.last + _RUNS_UNDER_A_TITLE, len(runs)))
    under = list(takewhile(lambda at: not frames[runs[at].index].heading, after)) if frame.heading else []
    near = common_element(first, runs[layout.title_at])
    return {
        **{
            key: getattr(frame, key)
            for key in ("is_side", "is_of_others", "is_crumb", "is_link", "is_struck", "heading")
        },
        "ends_in_colon": layout.has_colon(spot.last),
        "runs": spot.last - spot.first + 1,
        "lines": layout.text.count("\n", first.start, last.end),
        "link_share": sum(frames[runs[at].index].is_link for at in inner) / len(inner),
        "is_bold": layout.is_bold(spot.first),
        "from_title": spot.first - layout.title_at,
        "title_kinship": (near.end - near.start) / len(layout.text),
        "place": first.start / len(layout.text),
        "like_paths": layout.path_counts[frame.path],
        "like_texts": layout.text_counts[layout.texts[spot.first]],
        "fills_element": len(spot.cell.text) / max(1, node.end - node.start),
        "cut_share": len(spot.cell.text) / max(1, last.end - first.start),
        "starts_line": layout.text[first.start - 1 : first.start] in "\n\t",
        "ends_line": layout.text[last.end : last.end + 1] in "\n\t",
        "ends_cell": any(
            above.end == last.end and above.tag in ("td", "dd", "li") for above in [node, *wrappers_of(node)]
        ),
        "next_is_caption": later is None or layout.starts_a_caption(later) or layout.is_bold(later),
        "next_is_alike": later is not None and frames[runs[later].index].path == frame.path,
        "previous_is_alike": any(
            frames[run.index].path == frame.path for run in runs[max(0, spot.first - 2) : spot.first]
        ),
        "next_is_heading": later is not None and frames[runs[later].index].heading,
        "figures_follow": sum(not layout.texts[at].replace(" ", "").isalpha() for at in under),
        "runs_follow": len(under),
        "inner_captions": sum(map(layout.starts_a_caption, inner[1:])),
        "crumbs_left": sum(
            frames[run.index].is_crumb and frames[run.index].is_link for run in runs[spot.last + 1 : spot.last + 8]
        ),
    }


def _of_caption(layout: PageLayout, spot: ValueSpot) -> dict[str, float]:
    at = spot.caption_at
    caption, first, last = layout.runs[at], layout.runs[spot.first], layout.runs[spot.last]
    frame, pair = layout.frames[caption.index], common_element(caption, first)
    gap = layout.text[caption.end : first.start]
    return {
        "caption_is_own": at == spot.first,
        "caption_has_colon": at == spot.first or layout.has_colon(at),
        "caption_is_bold": at != spot.first and layout.is_bold(at),
        "caption_is_link": frame.is_link,
        "caption_is_heading": frame.heading,
        "caption_count": layout.text_counts[layout.texts[at]],
        "caption_gap": 2 if "\n" in gap else "\t" in gap,
        "caption_is_alike": at != spot.first and frame.path == layout.frames[first.index].path,
        "caption_likes": layout.path_counts[frame.path],
        "caption_starts_line": layout.text[caption.start - 1 : caption.start] in "\n\t",
        "fills_pair": pair.start == caption.start and pair.end == last.end,
        "pair_slack": (pair.end - last.end) * (1 if pair.start == caption.start else -1),
    }
