import io
import zipfile

import pytest

from inkling.errors import InklingError
from inkling.site import Site


def unzipped(site):
    with zipfile.ZipFile(io.BytesIO(site.zipped())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_zip_has_the_page_at_its_top(page_folder):
    files = unzipped(Site())
    assert (files["index.html"], files["assets/a.wasm"]) == (b"<head></head>page", b"wasm")


def test_another_starter_gets_another_place_in_the_offline_cache(page_folder):
    usual, first, second = (unzipped(Site(model)) for model in (None, b"first", b"second"))
    assert {name for name in usual if usual[name] != first[name]} == {
        "index.html",
        "starter.npz",
        "sw.js",
    }
    assert first["starter.npz"] == b"first"
    assert b'revision:"0"' not in first["sw.js"]
    assert first["sw.js"] != second["sw.js"]


def test_a_new_build_replaces_the_files_that_were_listed(page_folder):
    site = Site()
    assert site.read("assets/a.wasm") == b"wasm"
    (page_folder / "assets/a.wasm").rename(page_folder / "assets/b.wasm")
    assert (site.read("assets/a.wasm"), site.read("assets/b.wasm")) == (None, b"wasm")


def test_a_page_that_is_missing_is_explained(page_folder):
    (page_folder / "index.html").unlink()
    with pytest.raises(InklingError, match=r"not the page.*Node"):
        Site()
    (page_folder.parents[2] / "build.py").touch()
    with pytest.raises(InklingError, match="has not been built"):
        Site()
