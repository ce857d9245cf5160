import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import launch_options

# Long enough for a busy machine. A passing test does not wait.
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(playwright):
    with playwright.chromium.launch(**launch_options()) as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A tab with storage of its own. An uncaught error in it fails the test."""
    with browser.new_context() as context:
        errors = []
        context.on("weberror", lambda uncaught: errors.append(uncaught.error))
        yield context.new_page()
    assert errors == []
