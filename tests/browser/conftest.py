"""Fixtures for the browser tests: the built site on a static host, Chromium, and small files."""

import os
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from page_helpers import BRIEF, choose, shared_visit
from playwright.sync_api import expect

from tooling import harness
from tooling.dist import RUNTIME, build_dist
from tooling.host import Host
from tooling.visit import Visit

TIMEOUT_MS = 60_000  # generous, because only a failing test waits this long
expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture(scope="session")
def site():
    """The folder under test: dist/, brought up to date, or the one that INKLING_SITE names."""
    return Path(os.environ.get("INKLING_SITE") or build_dist())


@pytest.fixture
def host(site):
    with Host(site) as serving:
        yield serving


@pytest.fixture(scope="module")
def module_host(site):
    """For tests that share one visit, to save Python's start-up."""
    with Host(site) as serving:
        yield serving


@pytest.fixture
def context(browser):
    """A browser profile with nothing stored."""
    with browser.new_context(viewport={"width": 1440, "height": 1000}) as fresh:
        fresh.set_default_timeout(TIMEOUT_MS)
        yield fresh


@pytest.fixture
def page(context):
    """A blank tab."""
    return context.new_page()


@pytest.fixture
def visit(page, host):
    """A visitor who has not opened the page yet."""
    return Visit(page, host.url)


@pytest.fixture(scope="module")
def shared(browser, module_host):
    with shared_visit(browser, module_host) as visit:
        yield visit


@pytest.fixture
def trained(shared, csvs):
    choose(shared, **BRIEF)
    shared.load(csvs.train)
    shared.train()
    return shared


@pytest.fixture(scope="module", params=harness.KERNELS)
def runtime(request, browser):
    """The page's Python without the page, once on each build of the kernels."""
    with harness.runtime(browser, request.param) as python:
        yield python


@pytest.fixture(scope="session")
def digits(site):
    """The bundled sample digits, which are shuffled: `images` (5000, 28, 28) and `labels`."""
    with np.load(RUNTIME / "sample.npz") as sample:
        return SimpleNamespace(images=sample["x_train"], labels=sample["y_train"])


@pytest.fixture(scope="session")
def csvs(digits, tmp_path_factory):
    """Kaggle's files in small: `train` (2,000 rows), and 500 other rows as `holdout` and `test`."""
    folder = tmp_path_factory.mktemp("csvs")
    table = np.column_stack([digits.labels, digits.images.reshape(-1, 784)])
    header = ["label", *(f"pixel{index}" for index in range(784))]

    def write(name, rows, columns=slice(None)):
        path, names = folder / name, ",".join(header[columns])
        np.savetxt(path, table[rows, columns], "%d", ",", header=names, comments="")
        return path

    return SimpleNamespace(
        train=write("train.csv", slice(2000)),
        holdout=write("holdout.csv", slice(-500, None)),
        test=write("test.csv", slice(-500, None), slice(1, None)),
    )
