import pytest


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    """The folder in which unfinished walks keep their pages."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("ROWMILL_CACHE", str(folder))
    return folder
