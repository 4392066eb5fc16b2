import pytest
from support.crawls import listing, write_warc

from rowmill.crawl import remote, tasks
from rowmill.isolation import Worker


@pytest.fixture
def crawl(here, monkeypatch):
    """Twelve pages in one file, which is cut into several tasks."""
    monkeypatch.setattr(tasks, "TASK_BYTES", 1_500)
    write_warc("a.warc.gz", map(listing, range(12)))
    return "a.warc.gz"


@pytest.fixture
def in_process(monkeypatch):
    """Handle pages with no child process, which takes a second to start."""
    monkeypatch.setattr(Worker, "run", lambda self, seconds, function, *args: function(*args))


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(remote, "FIRST_PAUSE_SECONDS", 0.001)
