"""Tables printed in the many ways that programs and people line columns up."""

import random
from collections.abc import Sequence


def printed(
    header: Sequence[str], rows: Sequence[Sequence[str]], rng: random.Random
) -> tuple[str, list[str], list[list[str]]]:
    """The text of some of a table's rows and columns, with those names and cells."""
    fits = [at for at in range(len(header)) if any(row[at] for row in rows) and all(len(row[at]) < 60 for row in rows)]
    kept = sorted(rng.sample(fits, min(len(fits), rng.randint(2, 9))))
    cells = [[row[at] for at in kept] for row in rows[: rng.choice([2, 3, 4, 6, 10, 15, 25, 40])]]
    style = rng.choice([str, str, str.upper, str.title, lambda name: name.replace("_", " ").title()])
    names = [style(header[at])[:24].strip() for at in kept] if rng.random() < 0.65 else []
    gap, slack, overflows = rng.choice([1, 1, 1, 2, 2, 3]), rng.choice([0, 0, 0, 2, 6]), rng.random() < 0.2
    forms = []
    for at, column in enumerate(zip(*cells, strict=True)):
        lengths = sorted(map(len, column))
        width = lengths[len(lengths) * 4 // 5] if overflows and rng.random() < 0.4 else lengths[-1]
        is_number = all(cell[:1].isdigit() or not cell for cell in column)
        side = ">" if rng.random() < (0.6 if is_number else 0.04) else "^" if rng.random() < 0.02 else "<"
        forms.append((side, max(width, len(names[at]) if names else 1) + rng.randint(0, slack)))

    def line(texts: Sequence[str], side: str = "") -> str:
        return (" " * gap).join(f"{t:{side or own}{width}}" for t, (own, width) in zip(texts, forms, strict=True))

    lines = [line(names, rng.choice(["", "", "", "", "<", "^"]))] if names and forms else []
    if lines and rng.random() < 0.45:
        strokes = rng.choice([["-" * width for _, width in forms]] * 2 + [["-" * len(name) for name in names], []])
        lines.append(line(strokes) if strokes else "-" * len(lines[0]))
    return "\n".join(text.rstrip() for text in [*lines, *map(line, cells if forms else [])]), names, cells
