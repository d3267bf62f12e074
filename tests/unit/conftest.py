import pytest
from page_driver import Page
from toy_data import toy_dataset

from inkling import workers


@pytest.fixture(autouse=True)
def the_usual_pool_afterwards(monkeypatch):
    monkeypatch.setattr(workers, "pool", workers.pool)


@pytest.fixture
def page():
    loaded = Page()
    loaded.load(toy_dataset())
    return loaded
