"""The list index's cost and its worth by the number of labels, and smoothing of noisy guesses."""

import resource
from random import Random
from statistics import fmean, median

import rowmill
from benchmarks.common import dev_cases, key, page_of, parser, show, timed, wikipedia_pages
from benchmarks.read import bare
from rowmill.evidence import smooth_guesses

LABELLED = (10, 30, 100, 1_000)
NOISE = 0.3


def accuracy(index, case, labelled):
    names, labels = zip(*case["test"], strict=True)
    guesses = index.classify(names, examples=dict(case["train"][:labelled]))
    return fmean(guess == label for guess, label in zip(guesses, labels, strict=True))


def noisy_errors(sites):
    """Some of each field's true values are swapped for another text of their page, or for none."""
    rng, before, after, total = Random(0), 0, 0, 0
    for site in sites:
        pages = list(map(page_of, site["pages"][:10]))
        texts = [[node.text for node in page.nodes if node.is_text] for page in pages]
        for name in site["pages"][0]["fields"]:
            truths = [case["fields"][name] for case in site["pages"][:10]]
            if all(len(values) == 1 for values in truths):
                guesses = [
                    rng.choice([None, *rng.choices(own, k=3)]) if rng.random() < NOISE else truth
                    for (truth,), own in zip(truths, texts, strict=True)
                ]
                before += sum(key(a) != key(b) for a, (b,) in zip(guesses, truths, strict=True))
                after += sum(key(a) != key(b) for a, (b,) in zip(smooth_guesses(pages, guesses), truths, strict=True))
                total += len(truths)
    return [[total, before, after]]


if __name__ == "__main__":
    args = parser(__doc__).parse_args()
    _, peer = timed(lambda: sum(len(bare(case["html"])) for case in wikipedia_pages(args.data, args.first)))
    index, seconds = timed(rowmill.ListIndex.build, map(page_of, wikipedia_pages(args.data, args.first)))
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3
    cases = dev_cases(args.data, "entities")
    seeds = [[name for name, _ in case["train"][at : at + 3]] for case in cases for at in range(0, 30, 3)]
    query = 1000 * median(timed(index.expand, names)[1] for names in seeds)
    costs = [
        ["CPU seconds", seconds],
        ["times a bare parse and walk", seconds / peer],
        ["MB", megabytes],
        ["ms to expand", query],
    ]
    show(f"Building {index}", ["", ""], costs)
    indexes = {"with structure": index, "spelling alone": rowmill.ListIndex.build([])}
    rows = ([name, *(fmean(accuracy(one, c, n) for c in cases) for n in LABELLED)] for name, one in indexes.items())
    show("Accuracy by labelled names", ["", *map(str, LABELLED[:-1]), "all"], rows)
    show(
        "Smoothing guesses",
        ["Values", "Errors before", "Errors after"],
        noisy_errors(dev_cases(args.data, "detail-sites", args.first)),
    )
