"""Fit the models of grids, in order: header likeness, gutters, the row judge and the chooser."""

import argparse
import sys
from pathlib import Path

from training.quick import amount
from training.tables import headers
from training.tables.chooser import fit_chooser
from training.tables.gutters import fit_gutters
from training.tables.material import printed_files, real_files, weak_files
from training.tables.rows import fit_rows

MODELS = ("headers", "gutters", "rows", "chooser")
PRINTED = 3_200
PRINTED_FOR_THE_CHOOSER = 700


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help="the folder that holds train/ and dev/, beside the referee's measures.py"
    )
    parser.add_argument("sources", type=Path, help="the files of repositories and Debian packages")
    parser.add_argument("work", type=Path, help="the folder that holds whole_files/ and real_documents/")
    parser.add_argument("--models", nargs="+", choices=MODELS, default=MODELS)
    options = parser.parse_args()
    sys.path.insert(0, str(options.data.parent))
    from measures import score_finished

    step = amount(1, quick=10)
    real = list(real_files(options.work / "whole_files", options.work / "real_documents"))[::step]
    weak = list(weak_files(options.data, options.sources))[::step]
    printed = list(printed_files(options.data, (PRINTED + PRINTED_FOR_THE_CHOOSER) // step))
    for_rows, for_chooser = printed[: PRINTED // step], printed[PRINTED // step :]
    if "headers" in options.models:
        headers.main(options.data)
    if "gutters" in options.models:
        fit_gutters([*real, *weak, *for_rows], options.data, options.sources, step)
    if "rows" in options.models:
        fit_rows([*real, *weak, *for_rows], 200 // step)
    if "chooser" in options.models:
        fit_chooser([*real, *weak, *for_chooser], score_finished, 400 // step)


if __name__ == "__main__":
    main()
