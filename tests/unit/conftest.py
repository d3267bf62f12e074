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


@pytest.fixture
def page_folder(tmp_path, monkeypatch):
    """An installed package with a tiny page in it."""
    static = tmp_path / "lib/inkling/static"
    (static / "assets").mkdir(parents=True)
    for name, text in {
        "index.html": "<head></head>page",
        "sw.js": '[{url:"starter.npz",revision:"0"},{url:"index.html",revision:"0"}]',
        "starter.npz": "starter",
        "assets/a.wasm": "wasm",
    }.items():
        (static / name).write_text(text)
    monkeypatch.setattr("inkling.site.__file__", str(static.parent / "site.py"))
    return static
