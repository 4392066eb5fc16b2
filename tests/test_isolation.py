import os
import subprocess
import sys
from types import SimpleNamespace

from rowmill import isolation

# The worker shares its parent's stderr, so that pipe closes only when both have ended.
PARENT = """
from rowmill.isolation import Worker
Worker().run(600, exec, "import sys, time; print('busy', file=sys.stderr, flush=True); time.sleep(60)")
"""


def test_a_busy_worker_ends_with_its_parent():
    with subprocess.Popen([sys.executable, "-c", PARENT], stderr=subprocess.PIPE) as parent:
        assert parent.stderr.readline().strip() == b"busy"
        parent.kill()
        parent.communicate(timeout=30)


def test_on_windows_a_worker_waits_on_its_parents_process(monkeypatch):
    calls = []
    winapi = SimpleNamespace(
        SYNCHRONIZE=0x100000,
        INFINITE=0xFFFFFFFF,
        OpenProcess=lambda access, inherit, pid: f"handle of {pid}",
        WaitForSingleObject=lambda handle, milliseconds: calls.append(handle),
    )
    monkeypatch.setitem(sys.modules, "_winapi", winapi)
    monkeypatch.setattr(isolation, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(isolation, "os", SimpleNamespace(_exit=calls.append))
    isolation._end_with_parent(os.getpid())
    assert calls == [f"handle of {os.getpid()}", 0]
