import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
FAULTS = ROOT / "tests" / "faults"
FROZEN = ROOT / "tests" / "frozen"


def needs(program):
    missing = not shutil.which(program) and not os.environ.get("ROWMILL_ALL_TESTS")
    return pytest.mark.skipif(missing, reason=f"{program} is not installed")
