"""Patterns are compiled when first used, so a slip in a rare one would otherwise wait for a user to find it."""

import gc
import pkgutil
import re
from importlib import import_module

import rowmill
from rowmill.lazy import _LazyRegex


def test_every_pattern_compiles():
    for module in pkgutil.walk_packages(rowmill.__path__, "rowmill."):
        import_module(module.name)
    gc.unfreeze()  # Commands that ran in this process hide older objects from the collector.
    patterns = [one for one in gc.get_objects() if type(one) is _LazyRegex]
    assert len(patterns) > 300
    assert all(isinstance(one.search.__self__, re.Pattern) for one in patterns)
