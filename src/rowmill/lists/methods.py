"""The ways to lay out a list: exact rules and then the network, or the paper's ListExtract."""

from collections.abc import Sequence

from rowmill.corpus import Corpus
from rowmill.lists.edges import widen
from rowmill.lists.examples import Cells, as_if_listed, imitate
from rowmill.lists.layout import Example, Layout, Marks, cells_of, trimmed
from rowmill.lists.regular import regular_layouts
from rowmill.text.tokens import WORD, letters

METHODS = ("learned", "listextract")

_LINES_TO_GUESS_FROM = 30
_MOST_ABSENT_EXAMPLES = 20


def lay_out(
    lines: Sequence[str],
    method: str,
    width: int | None,
    examples: Sequence[Example],
    absent: Sequence[Cells],
    marks: Marks | None,
    corpus: Corpus | None,
) -> Layout:
    """Split lines that are not blank. `absent` are the examples that spell none of them."""
    for layout in regular_layouts(lines) if method == "learned" else ():
        if width in (None, layout.width) and all(_agrees(layout, example) for example in examples):
            return _with_examples(layout, examples)
    worded = [at for at, line in enumerate(lines) if WORD.search(line)]
    place = {at: number for number, at in enumerate(worded)}
    texts = [lines[at] for at in worded]
    marks = marks and [marks[at] for at in worded]
    guides = [example._replace(line=place[example.line or 0]) for example in examples]
    if absent and texts:
        few = texts[:_LINES_TO_GUESS_FROM]
        guess = _by_method(few, method, width, (), None, corpus)
        guides += [as_if_listed(cells, few, guess) for cells in absent[:_MOST_ABSENT_EXAMPLES]]
    found = _by_method(texts, method, width, guides, marks, corpus) if texts else Layout([], [])
    rest = [None] * ((found.width or width or 1) - 1)
    rows = [
        found.rows[place[at]] if at in place else [trimmed(line, 0, len(line)), *rest] for at, line in enumerate(lines)
    ]
    scores = [found.row_scores[place[at]] if at in place else 0.0 if rest else 1.0 for at in range(len(lines))]
    return _with_examples(Layout(rows, scores), examples)


def _by_method(
    texts: Sequence[str],
    method: str,
    width: int | None,
    examples: Sequence[Example],
    marks: Marks | None,
    corpus: Corpus | None,
) -> Layout:
    if method == "learned":
        from rowmill.lists.learned import split_lines
    else:
        from rowmill.lists.listextract import split_lines
    layout = split_lines(texts, width=width, examples=examples, marks=marks, corpus=corpus)
    layout.rows = widen(texts, layout.rows)
    if examples:
        imitate(examples, texts, layout.rows)
    return layout


def _agrees(layout: Layout, example: Example) -> bool:
    ours, given = (cells_of(example.text, row) for row in (layout.rows[example.line or 0], example.row))
    return all(letters(one or "") == letters(other or "") for one, other in zip(ours, given, strict=True))


def _with_examples(layout: Layout, examples: Sequence[Example]) -> Layout:
    for example in examples:
        layout.rows[example.line or 0], layout.row_scores[example.line or 0] = example.row, 1.0
    return layout
