import httpx
import pytest
from support.serving import served


@pytest.fixture(scope="session")
def app_url():
    with served() as (_, url):
        yield url


@pytest.fixture
def api(app_url):
    with httpx.Client(base_url=app_url, timeout=120, trust_env=False) as client:
        yield client
