"""The ListExtract paper's experiments (its Figures 4 to 8), as a table and as docs/figures/listextract.png."""

from dataclasses import replace
from statistics import fmean

from matplotlib import pyplot

from benchmarks.common import FIGURES, dev_cases, parser, show, split_f
from rowmill.lists.layout import cells_of
from rowmill.lists.listextract import split_lines
from rowmill.lists.listextract.settings import fitted_settings

SETS = ("web-lists", "wiki-tables")
SHARES = (20, 40, 60, 80, 100)


def ablations(parts):
    alone = {f"only {name}": {other: 0 for other in parts.values() if other != part} for name, part in parts.items()}
    return {**alone, **{f"without {name}": {part: 0} for name, part in parts.items()}}


EXPERIMENTS = {
    "Field quality (Figure 5)": ablations(
        {"type": "type_support", "language": "language_model", "corpus": "corpus_support"}
    ),
    "Weights": {"equal, as in the paper": {"type_support": 1, "corpus_support": 1, "cohesiveness": 0.5}},
    "Consistency (Figure 6)": ablations(
        {name: f"{name}_consistency" for name in ("type", "corpus", "syntax", "delimiter")}
    ),
    "Refinement (Figure 7)": {"none": {"refinements": 0}, "three times": {"refinements": 3}},
    "Summary size (Figure 8)": {f"size {size}": {"summary_size": size} for size in (1, 6)},
    "Splitting": {way: {"splitting": way} for way in ("sum", "average")},
}


def curve(cases, changes):
    """The mean F of the best-scoring share of the lists."""
    results = []
    for case in cases:
        layout = split_lines(case["lines"], settings=replace(fitted_settings(case["lines"]), **changes))
        results.append(
            (fmean(layout.row_scores), split_f(list(map(cells_of, case["lines"], layout.rows)), case["rows"]))
        )
    ranked = [f for _, f in sorted(results, key=lambda result: -result[0])]
    return [fmean(ranked[: max(1, len(ranked) * share // 100)]) for share in SHARES]


if __name__ == "__main__":
    args = parser(__doc__).parse_args()
    sets = [dev_cases(args.data, name, args.first) for name in SETS]
    whole = [curve(cases, {}) for cases in sets]
    show(
        "F by the share of lists kept (Figure 4)",
        ["", *(f"{s}%" for s in SHARES)],
        ([n, *c] for n, c in zip(SETS, whole, strict=True)),
    )
    figure, axes = pyplot.subplots(
        len(EXPERIMENTS), 2, figsize=(10, 15), sharex=True, sharey=True, layout="constrained"
    )
    rows = []
    for pair, (title, variants) in zip(axes, EXPERIMENTS.items(), strict=True):
        curves = {name: [curve(cases, changes) for cases in sets] for name, changes in variants.items()}
        rows += ([title, name, *(points[-1] for points in both)] for name, both in curves.items())
        for side, plot in enumerate(pair):
            plot.plot(SHARES, whole[side], "k", linewidth=2.5, label="all (Figure 4)")
            for name, both in curves.items():
                plot.plot(SHARES, both[side], label=name)
            plot.set(title=f"{title}: {SETS[side]}", ylabel="F", ylim=(0, 1))
        pair[1].legend(fontsize=8, ncols=3, loc="lower left")
    figure.supxlabel("Share of lists kept, by table extraction score (%)")
    FIGURES.mkdir(parents=True, exist_ok=True)
    figure.savefig(FIGURES / "listextract.png", dpi=80)
    show("F over all lists", ["Experiment", "Variant", *SETS], rows)
