"""Cases for the column model: each column of a labelled table, as junk (0), right (1) or garbled (2)."""

from collections import Counter

from rowmill.layouts.pages import Region, analysis_of
from rowmill.layouts.pages.sample_statistics import share
from rowmill.layouts.pages.tables.assembly import Assembly, rows_of
from rowmill.layouts.pages.tables.junk import column_features
from rowmill.text.captions import caption_of
from rowmill.text.tokens import letters, words
from training.pages.material import page_of, spans
from training.pages.regions import SAME_REGION, WEAK_WEIGHT, agreement, spans_of

CLASSES = ("junk", "right", "garbled")


def labelled(case, main, label):
    """The table's cases, and those of only a few of its records, in which constants are harder to tell."""
    region = max(analysis_of(page_of(case)).regions, key=lambda region: agreement(spans_of(region), main))
    if agreement(spans_of(region), main) < SAME_REGION:
        return
    known = {span: at for at, name in enumerate(CLASSES) for span in spans(label[name])}
    yield *_cases(region, known), 1.0
    if len(region.records) > 8:
        yield *_cases(Region(region.records[:5]), known), WEAK_WEIGHT


def of_whole_file(case):
    """A column is right if the labelled table has its cells, garbled if it has only their words, and else junk."""
    cells = {letters(cell) for row in case["rows"] for cell in row if cell}
    known = {word for row in case["rows"] for cell in row for word in words(cell or "")}
    region = analysis_of(page_of(case)).regions[0]
    columns = _judged_columns(region)
    if len(region.records) != len(case["rows"]):
        return

    def class_of(column):
        rests = [text[caption.end :] if (caption := caption_of(text)) else text for text in column.texts]
        if share(letters(text) in cells for text in [*rests, *column.texts]) >= 0.5:
            return CLASSES.index("right")
        return CLASSES.index("garbled" if share(known.issuperset(words(text)) for text in rests) > 0.5 else "junk")

    yield column_features(columns), list(map(class_of, columns)), 1.0


def _judged_columns(region):
    assembly = Assembly(rows_of(region), finished=True, splitting=False)
    return [column for column in assembly.columns if column.cells and not column.is_furniture]


def _cases(region, known):
    """A column has the class of the labelled cells that it holds. One that is now cut otherwise has none."""
    columns = _judged_columns(region)
    features, classes = [], []
    for column, row in zip(columns, column_features(columns), strict=True):
        cells = [cell.pieces for cell in column.cells.values()]
        found = [(pieces[0].start, pieces[-1].start + pieces[-1].length) for pieces in cells]
        votes = Counter(known[span] for span in found if span in known)
        if len(votes) == 1 and 2 * votes.total() >= min(len(found), 4):
            features.append(row)
            classes.append(next(iter(votes)))
    return features, classes
