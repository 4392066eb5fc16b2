import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings
from support.site import Site

from rowmill.cli import main

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path()


@pytest.fixture
def run(here):
    """Run the command in an empty folder. A traceback fails the test."""

    def invoke(arguments, stdin=None):
        return CliRunner().invoke(main, shlex.split(arguments), input=stdin, catch_exceptions=False)

    return invoke


@pytest.fixture
def site():
    with Site() as running:
        yield running


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    """The folder in which walks and recognition keep their pages."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("ROWMILL_CACHE", str(folder))
    return folder
