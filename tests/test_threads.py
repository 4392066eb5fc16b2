import subprocess
import sys
from threading import Event

import pytest

from rowmill.threads import DaemonPool


def test_results_and_errors_come_back():
    with DaemonPool(2) as pool:
        assert list(pool.map(int, "123")) == [1, 2, 3]
        assert isinstance(pool.submit(int, "x").exception(), ValueError)


def test_an_error_cancels_what_has_not_started_and_waits_for_nothing():
    release = Event()
    with pytest.raises(KeyboardInterrupt), DaemonPool(1) as pool:
        futures = [pool.submit(release.wait) for _ in range(2)]
        raise KeyboardInterrupt
    release.set()
    assert futures[1].cancelled()


def test_a_program_ends_while_a_thread_waits():
    program = "import time; from rowmill.threads import DaemonPool; DaemonPool(1).submit(time.sleep, 600)"
    assert subprocess.run([sys.executable, "-c", program], timeout=120).returncode == 0
