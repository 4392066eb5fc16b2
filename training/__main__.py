"""Rebuild the labelled cases and every model, in order."""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

from training import quick
from training.steps import STEPS


def main() -> None:
    names = [name for name, _ in STEPS]
    parser = argparse.ArgumentParser("python -m training", description=__doc__, epilog=f"steps: {', '.join(names)}")
    parser.add_argument("data", type=_folder, help="the data folder, which holds train/ and pages/")
    parser.add_argument("sources", type=_folder, help="the files that labels point to, as OWNER/REPOSITORY/PATH")
    parser.add_argument("work", type=Path, help="a folder for the cases, and for what is kept between runs")
    some = parser.add_mutually_exclusive_group()
    some.add_argument("--only", choices=names, action="append", metavar="STEP", help="may be repeated")
    some.add_argument("--from", choices=names, default=names[0], dest="first", metavar="STEP")
    parser.add_argument("--quick", action="store_true", help="try the code on a sample, in a copy under WORK/quick")
    options = parser.parse_args()
    tree, data, work = quick.ROOT, options.data, options.work.resolve()
    if options.quick:
        tree, data, work = (work / "quick" / name for name in ("tree", "data", "work"))
        quick.copy_tree(tree)
        quick.sample_data(options.data, data)
    work.mkdir(parents=True, exist_ok=True)
    for name, command in STEPS[names.index(options.first) :]:
        if not options.only or name in options.only:
            _run(name, [word.format(data=data, sources=options.sources, work=work) for word in command.split()], tree)


def _folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"{text} is no folder")
    return Path(text).resolve()


def _run(name: str, arguments: list[str], tree: Path) -> None:
    """A step writes into the `rowmill` that it imports. In a process of its own, it loads the newest weights."""
    print(f"== {name}", flush=True)
    start, environment = time.monotonic(), os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (tree / "src", tree)))}
    if subprocess.run([sys.executable, "-m", *arguments], cwd=tree, env=environment).returncode:
        sys.exit(f"{name} failed; go on with --from {name}")
    print(f"== {name} took {time.monotonic() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main()
