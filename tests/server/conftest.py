import re
import subprocess
import sys

import httpx
import pytest


@pytest.fixture(scope="module")
def app_url():
    """The real command, on a free port."""
    command = [sys.executable, "-m", "rowmill", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://[\d.:]+", server.stderr.readline())[0]
            httpx.get(url, timeout=60, trust_env=False)
            yield url
        finally:
            server.terminate()


@pytest.fixture
def api(app_url):
    with httpx.Client(base_url=app_url, timeout=60, trust_env=False) as client:
        yield client
