import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import launch_options
from tests.browser.extension import Extension
from tests.browser.instagram import Instagram
from tests.support.site import Site
from tests.support.stack import Stack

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


@pytest.fixture(scope="session")
def hasty_stack(databases):
    """Cool-downs of seconds, and one attempt for each job."""
    env = {"POSTBOX_COOLDOWN_SECONDS": 4, "POSTBOX_JOB_ATTEMPTS": 1}
    with Stack(databases.create(), env=env) as stack:
        yield stack


@pytest.fixture
def postbox(hasty_stack):
    """Like `site`, for tests with the extension. They may stop its API."""
    site = Site(hasty_stack)
    site.empty()
    yield site
    if not hasty_stack.apis[0].is_running:
        hasty_stack.apis[0].start()
        hasty_stack.apis[0].wait_until_ready(hasty_stack.url)


@pytest.fixture
def instagram():
    with Instagram() as instagram:
        yield instagram


@pytest.fixture
def new_extension(playwright, instagram, tmp_path):
    """Just installed, in a browser of its own."""
    with Extension(playwright, instagram, tmp_path / "browser") as extension:
        yield extension


@pytest.fixture
def extension(postbox, new_extension):
    new_extension.connect(postbox.collector)
    return new_extension
