import pytest
from playwright.sync_api import expect

from tests.browser import driver

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright runs, no other test can start it."""
    with driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def sample_home(tmp_path_factory, make_engine):
    """A data folder with the sample data. Copy it for a test that changes a default collection or its presets."""
    home = tmp_path_factory.mktemp("samples")
    make_engine(home=home).catalogue.ensure_samples(lambda work, done, total: None)
    return home


@pytest.fixture(scope="session")
def dashboard(sample_home):
    """The owner's dashboard on the sample data, for all tests. `dashboard.url("plan", task="…")` is an address."""
    with driver.serving(sample_home) as server:
        yield server


@pytest.fixture
def page(browser):
    """A new visitor. The test fails if the page shows an exception or asks anything of another machine."""
    page = driver.new_page(browser)
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    yield page
    exceptions = page.get_by_test_id("stException").count()
    page.close()
    elsewhere = [url for url in asked if url.startswith("http") and not url.startswith("http://127.0.0.1:")]
    assert (exceptions, elsewhere) == (0, [])
