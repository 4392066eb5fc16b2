"""The search: the likeliest cut is made, and each half is cut again, until none is likely."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from rowmill.finish.cutting.candidates import Cut, Halves, Rows, Stretch, cuts_of, look_of
from rowmill.finish.cutting.cut_features import cut_features
from rowmill.finish.cutting.gaps import SEPARATORS
from rowmill.fitted import Forest
from rowmill.lazy import lazy_regex
from rowmill.lists.layout import Marks
from rowmill.text.tokens import WORD, Span

WEIGHTS = Path(__file__).with_name("weights.npz")

_AGREED_SHARE = 0.8  # Where the splitter made fewer of a cut's rows so, it is asked again about each half.
# Under a half, since a missed cut spoils two cells and a false one only one.
_LIKELY = 0.4
_LIKELY_ALONE = 0.25
_LIKELY_IN_TEXT, _CERTAIN = 0.6, 0.9
_RUNNING = 0.4  # Of the words, those in lower case.
_NEARLY_ALL, _TAG_WORDS = 0.9, 2.5
_DEEPEST = 40
_ZONE = lazy_regex(r"(?:(?<=:\d\d )[-+]|(?<=:\d\d [-+]))\d{4}\b")  # It belongs to its time.


@dataclass(frozen=True)
class FieldSetting:
    """What the caller knows of a field."""

    alone: bool = False  # It is all of its record.
    heading: bool = False
    lean: float = 0.0  # Added to the chance of its first cut.


class Option(NamedTuple):
    cut: Cut
    halves: list[Halves]  # Of the sample.
    features: dict[str, float]


class Settled(NamedTuple):
    stretch: Stretch
    score: float


def whole_stretch(texts: Sequence[str], marks: Marks | None) -> Stretch:
    rows = Rows(texts, marks)
    spans: list[Span | None] = [(0, len(text)) if text.strip() else None for text in texts]
    return Stretch(rows, spans, rows.opinion(spans))


def columns_of(stretch: Stretch, setting: FieldSetting) -> Iterator[Settled]:
    options = options_of(stretch, setting) if stretch.depth < _DEEPEST else []
    forest = Forest.load(WEIGHTS)
    chances = forest.chances(forest.of_rows([option.features for option in options])).tolist()
    chance, at = max(((chance, -at) for at, chance in enumerate(chances)), default=(0.0, 0))
    doubt = min(chance, 1 - chance) * options[-at].features["cut"] if options else 0
    if chance + setting.lean * (not stretch.depth) < _chance_needed(options[-at] if options else None, setting):
        yield Settled(stretch, 1 - doubt)
        return
    for half in halves_of(stretch, options[-at]):
        yield from (Settled(own, score * (1 - doubt / 2)) for own, score in columns_of(half, setting))


def _chance_needed(option: Option | None, setting: FieldSetting) -> float:
    """Running text stays whole, unless it is surely cut: at a bare space, or after a word that only some start with."""
    features = option.features if option else {}
    if features.get("whole running", 0) >= _RUNNING and not setting.heading:
        if features["colon"] > _AGREED_SHARE and features["cut"] < _NEARLY_ALL and features["left words"] < _TAG_WORDS:
            return _CERTAIN
        if not any(features[kind] for kind in SEPARATORS) and not (features["at a mark"] or features["depth"]):
            return _LIKELY_IN_TEXT
    return _LIKELY_ALONE if setting.alone else _LIKELY


def options_of(stretch: Stretch, setting: FieldSetting) -> list[Option]:
    """Cuts that part the sample alike are offered once."""
    options: dict[tuple[Halves, ...], Option] = {}
    for cut in cuts_of(stretch):
        halves = cut.halves(stretch, stretch.sample)
        rights = [
            (row, right[0]) for (row, _), (left, right) in zip(stretch.sample, halves, strict=True) if left and right
        ]
        if tuple(halves) not in options and not all(_ZONE.match(stretch.rows.texts[row], at) for row, at in rights):
            features = cut_features(stretch, cut, halves) | {"alone": setting.alone, "heading": setting.heading}
            options[tuple(halves)] = Option(cut, halves, features)
    return list(options.values())


def halves_of(stretch: Stretch, option: Option) -> Iterator[Stretch]:
    filled = [(row, span) for row, span in enumerate(stretch.spans) if span]
    halves = dict(zip((row for row, _ in filled), option.cut.halves(stretch, filled), strict=True))
    for side in (0, 1):
        spans = [halves[row][side] if row in halves else None for row in range(len(stretch.spans))]
        half = Stretch(stretch.rows, spans, stretch.opinion, stretch.depth + 1)
        if _needs_a_new_opinion(half, option.features["agreed"]):
            half.opinion = half.rows.opinion(spans)
        yield half


def _needs_a_new_opinion(half: Stretch, agreed: float) -> bool:
    """An exact rule stops at its own delimiter, so each of its columns may hold more."""
    texts = [half.rows.texts[row][slice(*span)] for row, span in half.sample]
    if sum(" " in text and not look_of(text)[0] and bool(WORD.search(text)) for text in texts) < len(texts) / 3:
        return False
    is_one_cell = all(len(half.cells(row, span)) < 2 for row, span in half.sample)
    return is_one_cell if half.opinion.by_rule and agreed >= _AGREED_SHARE else agreed < _AGREED_SHARE
