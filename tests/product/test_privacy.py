"""A run on a local file tells nobody, and leaves nothing behind."""

import os
import shutil
import subprocess
import sys

import pytest
from support import EXAMPLES

# The hook ends the run before the runtime could load with its telemetry on, so a failing test sends nothing either.
WATCHED_RUN = """
import os, sys

def watch(event, args):
    if event == "import" and args[0] == "onnxruntime" and os.environ.get("ORT_DISABLE_TELEMETRY") != "1":
        sys.exit("telemetry is on")
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        sys.exit("the network is used")

sys.addaudithook(watch)
from rowmill.cli import main

main(standalone_mode=False)
assert "onnxruntime" in sys.modules
"""
FOLDERS = "HOME USERPROFILE LOCALAPPDATA TMPDIR XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME".split()


@pytest.mark.parametrize("command", ["tabulate", "split"])
def test_a_run_on_a_local_file_writes_only_its_output_and_leaves_telemetry_off(tmp_path, command):
    for name in FOLDERS:
        (tmp_path / name).mkdir()
    shutil.copy(EXAMPLES / "films.txt", tmp_path)
    before = set(tmp_path.rglob("*"))
    # Little is passed on, since the runtime also keeps quiet where it sees the variables of a CI service.
    environment = {name: os.environ[name] for name in ("PATH", "PYTHONPATH", "SYSTEMROOT") if name in os.environ}
    environment |= {name: str(tmp_path / name) for name in FOLDERS}
    arguments = [sys.executable, "-c", WATCHED_RUN, command, "films.txt", "-o", "films.csv"]
    result = subprocess.run(arguments, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert set(tmp_path.rglob("*")) - before == {tmp_path / "films.csv"}
