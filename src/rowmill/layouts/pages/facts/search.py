"""Picks the few hundred spots of a page that are worth judging for some names."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from rowmill.finish.fields.parts import finders_for, part_of
from rowmill.finish.naming.likeness import likeness
from rowmill.finish.naming.vectors import phrase_vector, plain_words
from rowmill.finish.naming.vocabulary import listed, vocabulary
from rowmill.layouts.pages.facts.spots import ValueSpot, embedded_spots, prose_spots, spots_from
from rowmill.layouts.pages.facts.text_runs import LONGEST_CAPTION, PageLayout
from rowmill.text.captions import caption_of
from rowmill.text.tokens import letters

_BEFORE_THE_TITLE, _AFTER_THE_TITLE = 8, 30  # Runs that are judged whatever they say.
_RUNS_SEARCHED = 2_500  # From the title on. Further down, only captions are looked at.
_FAR_CAPTIONS = 300
_MOST_FOR_A_NAME = 10
_LOOSELY_ALIKE = 0.5
_LONGEST_CUT = 120
_MOST_EMBEDDED = 150


def spots_for(layout: PageLayout, names: Sequence[str]) -> list[ValueSpot]:
    title_at = layout.title_at
    searched = sorted(
        range(min(len(layout.runs), title_at + _RUNS_SEARCHED)), key=lambda at: _remoteness(at - title_at)
    )
    starts = {at for at in searched if -_BEFORE_THE_TITLE <= at - title_at <= _AFTER_THE_TITLE}
    far = filter(layout.is_caption, range(title_at + _RUNS_SEARCHED, len(layout.runs)))
    starts.update(_by_words(layout, names, [*searched, *islice(far, _FAR_CAPTIONS)]), _by_agreement(layout, searched))
    finders = finders_for(names, with_rest=False)
    figured = [
        at for at in searched if len(text := layout.texts[at]) < _LONGEST_CUT and not text.replace(" ", "").isalpha()
    ]
    for finder in finders.values():
        starts.update(islice((at for at in figured[:400] if part_of(finder, layout.texts[at])), _MOST_FOR_A_NAME // 2))
    spots = [spot for at in sorted(starts) if at < len(layout.runs) for spot in spots_from(layout, at)]
    for spot in list(spots):
        if spot.kind in ("run", "line") and len(spot.cell.text) < _LONGEST_CUT:
            spans = dict.fromkeys(part_of(finder, spot.cell.text) for finder in finders.values())
            parts = [spot.cell.part(*span) for span in spans if span]
            spots += [spot._replace(kind="part", cell=part) for part in parts if part.text != spot.cell.text]
    return [*spots, *prose_spots(layout), *islice(embedded_spots(layout), _MOST_EMBEDDED)]


def _remoteness(offset: int) -> int:
    return offset if offset >= 0 else -3 * offset


def _by_words(layout: PageLayout, names: Sequence[str], searched: Sequence[int]) -> Iterator[int]:
    """The runs at and after a caption or a class that is like a name."""
    labels: dict[str, list[int]] = {}
    for at in searched:
        text = layout.texts[at]
        caption = caption_of(text[: LONGEST_CAPTION + 2])
        if label := caption.name if caption else text if len(text) <= LONGEST_CAPTION and text.count(" ") < 5 else "":
            labels.setdefault(label, []).append(at)
    marked: dict[str, list[int]] = {}
    for node in layout.page.nodes:
        if node.attrs and node.end > node.start and (at := layout.run_at.get(node.start, -1)) >= 0:
            for hint in filter(None, (*node.classes[:3], node.attrs.get("id"), node.attrs.get("itemprop"))):
                marked.setdefault(hint, []).append(at)
    for alike, alike_marks in zip(_alike(names, list(labels)), _alike(names, list(marked)), strict=True):
        for at in [at for label in alike for at in labels[label][:3]][:_MOST_FOR_A_NAME]:
            yield from (at - 1, at, at + 1, at + 2) if at else (at, at + 1, at + 2)
        near = [sorted(marked[hint], key=lambda at: _remoteness(at - layout.title_at))[:2] for hint in alike_marks]
        for at in [at for own in near for at in own][:_MOST_FOR_A_NAME]:
            yield from (at, at + 1)


def _alike(names: Sequence[str], labels: Sequence[str]) -> Iterator[list[str]]:
    """For each name, the labels that are most like it."""
    vectors = np.array([phrase_vector(label) for label in labels]).reshape(len(labels), len(phrase_vector("")))
    lower = [label.lower() for label in labels]
    for name in names:
        kind = listed(name)
        stems = [word[:5] for word in plain_words(name) if len(word) > 2] or [name.lower()]
        words = {word for word, at in vocabulary().by_word.items() if at == kind}
        near = (vectors @ phrase_vector(name) > _LOOSELY_ALIKE).tolist()
        loose = [
            label
            for label, text, is_near in zip(labels, lower, near, strict=True)
            if is_near or text in words or any(stem in text for stem in stems)
        ]
        yield sorted(loose, key=lambda label: -likeness(name, label).overall)[:_MOST_FOR_A_NAME]


def _by_agreement(layout: PageLayout, searched: Sequence[int]) -> list[int]:
    """The runs that the page's title or embedded data repeat, its main headings, and its trail of links."""
    stated = {letters(values[0].text[:60]) for _, _, values in layout.embedded}
    title = letters(layout.page.title or "")
    found = []
    for at in searched[:600]:
        frame, key = layout.frames[layout.runs[at].index], letters(layout.texts[at][:60])
        if frame.heading == 1 or frame.is_crumb or (len(key) > 2 and (key in stated or key in title)):
            found.append(at)
    return found[: 3 * _MOST_FOR_A_NAME]
