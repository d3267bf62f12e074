"""Firefox, and WebKit in a private window, which refuses to store a Blob."""

import sys

import pytest

from tooling import webdriver
from tooling.visit import SEVEN

pytestmark = pytest.mark.full


@pytest.fixture(params=["firefox", "webkit"])
def driven(request, host):
    if request.param == "webkit" and sys.platform != "linux":
        pytest.skip("WebKitGTK runs on Linux")
    with getattr(webdriver, request.param)() as driver:
        yield webdriver.DrivenVisit(driver, host.url)


def test_the_main_job_works_with_and_without_the_server(driven, host, csvs):
    for _ in ("online", "offline"):
        driven.open(epochs=4).wait_for("app", "offline", "true")
        assert driven.load(csvs.train)["rows"] == 2000
        assert driven.train()["accuracy"] > 0.85
        assert driven.draw(SEVEN) == "7"
        host.stop()
