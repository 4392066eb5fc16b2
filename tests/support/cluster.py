"""Servers that run as programs of their own, on loopback."""

import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def dask_cluster():
    """A scheduler and a worker of two threads. Gives the scheduler's address."""
    address = f"tcp://127.0.0.1:{(port := free_port())}"
    quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as running:
        for arguments in (["scheduler", "--port", str(port)], ["worker", address, "--nthreads", "2", "--no-nanny"]):
            command = [sys.executable, "-m", "dask", *arguments, *quiet]
            running.callback(running.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL)).kill)
        yield address
