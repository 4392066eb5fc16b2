"""Independent splitting (section 3), and its bounded form (section 4.1)."""

from collections.abc import Mapping

from rowmill.lists.listextract.fields import Field

Qualities = Mapping[Field, float]  # Every candidate within one run of words.


def split_line(qualities: Qualities, most_fields: int | None = None) -> list[Field]:
    """Algorithm 1, or with `most_fields` Algorithm 2."""
    uncovered = [(min(field.start for field in qualities), max(field.stop for field in qualities))]
    chosen: list[Field] = []
    for field in sorted(qualities, key=lambda field: (-qualities[field], field.start - field.stop)):
        gap = next((gap for gap in uncovered if gap[0] <= field.start and field.stop <= gap[1]), None)
        if gap is None:
            continue
        left = [(start, stop) for start, stop in ((gap[0], field.start), (field.stop, gap[1])) if start < stop]
        if most_fields is None or len(chosen) + len(uncovered) + len(left) <= most_fields:
            chosen.append(field)
            uncovered.remove(gap)
            uncovered += left
            if not uncovered:
                break
    # A gap's own candidate may have been passed over while the bound still ruled it out.
    line = next(iter(qualities)).line
    return sorted([*chosen, *(Field(line, *gap) for gap in uncovered)])


def split_for_best_total(qualities: Qualities, average: bool) -> list[Field]:
    """The alternatives of section 3: the split with the greatest sum of qualities, or the greatest mean.

    The paper searches every split for the mean. The best sum for each number of fields gives it exactly.
    """
    best: dict[int, dict[int, tuple[float, list[Field]]]] = {min(f.start for f in qualities): {0: (0.0, [])}}
    for field in sorted(qualities):
        ending = best.setdefault(field.stop, {})
        for count, (total, fields) in best[field.start].items():
            if count + 1 not in ending or total + qualities[field] > ending[count + 1][0]:
                ending[count + 1] = total + qualities[field], [*fields, field]
    return max(best[max(best)].values(), key=lambda way: (way[0] / (len(way[1]) if average else 1), -len(way[1])))[1]
