"""The real `rowmill serve`, and running the code that it gives to copy."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from threading import Event

import httpx


@contextmanager
def served(**options):
    """The server's process and its address. The options are `Popen`'s."""
    command = [sys.executable, "-m", "rowmill", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options) as server:
        try:
            url = re.search(r"http://[\d.:]+", server.stderr.readline())[0]
            httpx.get(url, timeout=120, trust_env=False)
            yield server, url
        finally:
            server.terminate()


def csv_of_command(command):
    """What a shell prints for a copied command, in the current folder."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(["sh", "-c", command], capture_output=True, env={**os.environ, "PATH": path}, check=False)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def csv_of_python(code):
    variables = {}
    exec(code, variables)
    return variables["table"].to_bytes().decode()


class Gate:
    """Holds a `Site`'s reply to one path until it is opened, so that a test needs no timing."""

    def __init__(self, site, path):
        self.reached, opened = Event(), Event()
        self.open = opened.set
        gate, answer = self, site.server.RequestHandlerClass.do_GET

        def do_get(handler):
            if handler.path == path:
                gate.reached.set()
                opened.wait(120)
            answer(handler)

        site.server.RequestHandlerClass.do_GET = do_get
