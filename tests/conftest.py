import pytest

from tooling import browsers


@pytest.fixture(scope="session")
def browser():
    """One for all the tests: Playwright can't be started twice in a thread."""
    with browsers.chromium() as chromium:
        yield chromium


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run the slow checks")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--full"):
        for item in items:
            if item.get_closest_marker("full"):
                item.add_marker(pytest.mark.skip(reason="runs only with --full"))
