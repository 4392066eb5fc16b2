"""Running the `console` and `pycon` examples of a page of the manual."""

import doctest
import re

BLOCK = re.compile(r"^```(console|pycon)\n(.*?)^```", re.S | re.M)


def run_examples(text, name, run):
    """Run them in order in the current folder, and fail at the first whose output is not the one shown."""
    blocks = BLOCK.findall(text)
    assert blocks
    names = {}
    for kind, block in blocks:
        if kind == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
            assert runner.run(test, clear_globs=False).failed == 0
            names = test.globs
        for command, shown in re.findall(r"^\$ rowmill (.*)\n((?:[^$].*\n)*)", block, re.M):
            result = run(command)
            assert (result.exit_code, result.stdout) == (0, shown), result.stderr
