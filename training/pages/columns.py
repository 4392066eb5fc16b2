"""Cases for the column model: each column of a labelled table, as junk (0), right (1) or garbled (2)."""

from collections import Counter

from rowmill.layouts.pages import Region, analysis_of
from rowmill.layouts.pages.tables.assembly import Assembly, rows_of
from rowmill.layouts.pages.tables.junk import column_features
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


def _cases(region, known):
    """A column has the class of the labelled cells that it holds. One that is now cut otherwise has none."""
    assembly = Assembly(rows_of(region), finished=True, splitting=False)
    columns = [column for column in assembly.columns if column.cells and not column.is_furniture]
    features, classes = [], []
    for column, row in zip(columns, column_features(columns), strict=True):
        cells = [cell.pieces for cell in column.cells.values()]
        found = [(pieces[0].start, pieces[-1].start + pieces[-1].length) for pieces in cells]
        votes = Counter(known[span] for span in found if span in known)
        if len(votes) == 1 and 2 * votes.total() >= min(len(found), 4):
            features.append(row)
            classes.append(next(iter(votes)))
    return features, classes
