"""Patterns are compiled when first used, so a slip in a rare one would otherwise wait for a user to find it."""

import subprocess
import sys

# In a process of its own, since commands that ran in this one hide older objects from the collector.
COMPILE_ALL = """
import gc, importlib, pkgutil, rowmill, rowmill.lazy
for module in pkgutil.walk_packages(rowmill.__path__, "rowmill."):
    importlib.import_module(module.name)
print(len([one.search for one in gc.get_objects() if type(one) is rowmill.lazy._LazyRegex]))
"""


def test_every_pattern_compiles():
    result = subprocess.run([sys.executable, "-c", COMPILE_ALL], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    assert int(result.stdout) > 300
