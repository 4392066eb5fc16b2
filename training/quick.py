"""A trial of the training code, on a sample of the data and in a copy of the tree. Its weights are of no use."""

import lzma
import shutil
from itertools import islice
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

_MARK = "QUICK"  # Only a copy has this file, so no setting can put a trial's weights over the shipped ones.
_LINES_SAMPLED = 120

IS_QUICK = (ROOT / _MARK).exists()


def amount(full: int, *, quick: int) -> int:
    """How many steps or samples to take."""
    return quick if IS_QUICK else full


def copy_tree(tree: Path) -> None:
    """The code is copied each time, and the weights only once, so that a step finds those of the steps before it."""

    def copy(source: str, target: str) -> None:
        if Path(source).is_relative_to(ROOT / "src") and not source.endswith(".py") and Path(target).exists():
            return
        shutil.copy(source, target)

    for name in ("src", "training", "benchmarks"):
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / name, tree / name, ignore=ignored, copy_function=copy, dirs_exist_ok=True)
    (tree / _MARK).touch()


def sample_data(data: Path, sample: Path) -> None:
    """The first lines of each file, since labels know a page by its line."""
    for path in data.rglob("*.jsonl.xz"):
        if not (target := sample / path.relative_to(data)).exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            with lzma.open(path) as lines:
                target.write_bytes(lzma.compress(b"".join(islice(lines, _LINES_SAMPLED)), preset=0))
    for measures in data.parent.glob("measures.py"):
        shutil.copy(measures, sample.parent)
