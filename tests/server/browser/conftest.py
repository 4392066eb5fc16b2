import shutil

import pytest
from playwright.sync_api import sync_playwright
from support.workbench import Workbench


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def open_app(browser, app_url):
    """Opens the app with empty storage. An error in its scripts, or a request to anywhere else, fails the test."""
    contexts, faults = [], []

    def opened(**device):
        context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], **device)
        contexts.append(context)
        context.on("weberror", lambda error: faults.append(error.error.stack))
        context.on("request", lambda request: app_url in request.url or faults.append(request.url))
        tab = context.new_page()
        tab.on("dialog", lambda dialog: dialog.accept())
        app = Workbench(tab)
        tab.goto(app_url)
        return app.ready()

    yield opened
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def app(open_app):
    return open_app()


@pytest.fixture
def phone(open_app):
    return open_app(viewport={"width": 360, "height": 640}, is_mobile=True, has_touch=True, color_scheme="dark")
