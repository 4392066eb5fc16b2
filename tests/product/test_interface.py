import signal
import subprocess
import sys
import time

import pytest
import reference
from support import FROZEN

COMMAND = [sys.executable, "-m", "rowmill"]


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_every_released_name_flag_and_route_is_still_there(version):
    released = (FROZEN / f"{version}.interface.txt").read_text().splitlines()
    assert {"rowmill.split", "rowmill split --columns", "POST /api/split"} <= set(released)
    assert sorted(set(released) - set(reference.interface())) == []


def test_the_reference_covers_every_flag():
    written = reference.PATH.read_text("utf-8")
    flags = [line.rpartition(" ")[2] for line in reference.interface() if " --" in line]
    assert [flag for flag in flags if flag not in written] == []
    assert written.partition("## Library")[2] == reference.reference().partition("## Library")[2]


def test_import_and_help_load_nothing_heavy():
    program = (
        "import sys, rowmill.cli; rowmill.cli.main(['--help'], standalone_mode=False);"
        "print({'numpy', 'onnxruntime', 'pyarrow', 'selectolax', 'fastapi'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).endswith("set()\n")


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "list.txt").write_text("oak;elm;ash\n" * 50_000)
    with subprocess.Popen(
        [*COMMAND, "split", tmp_path / "list.txt"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_ctrl_c_ends_quietly_and_leaves_no_file(site, tmp_path):
    command = [*COMMAND, "read", site.add("/", pause=20), "-o", tmp_path / "t.csv"]

    def default_interrupt():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=default_interrupt) as process:
        while not site.requests and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().split() == [b"Aborted!"]
    assert list(tmp_path.iterdir()) == []
