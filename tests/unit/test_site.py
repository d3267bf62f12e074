import io
import socket
import subprocess
import sys
import urllib.request
import zipfile

import pytest

from inkling import site
from inkling.errors import InklingError
from tooling.paths import PY


@pytest.fixture
def page(tmp_path, monkeypatch):
    """An installed package with a tiny page in it."""
    static = tmp_path / "lib/inkling/static"
    (static / "assets").mkdir(parents=True)
    (static / "index.html").write_text("<p>page")
    (static / "assets/a.wasm").write_bytes(b"wasm")
    monkeypatch.setattr(site, "__file__", str(static.parent / "site.py"))
    return static


def test_it_serves_the_page_on_loopback(page):
    script = f"from inkling import site; site.__file__ = {site.__file__!r}; site.serve(0, False)"
    with subprocess.Popen([sys.executable, "-c", script], cwd=PY, stdout=subprocess.PIPE) as server:
        try:
            url = server.stdout.readline().split()[3].decode()
            assert url.startswith("http://127.0.0.1:")
            with urllib.request.urlopen(url) as response:
                assert response.read() == b"<p>page"
            with urllib.request.urlopen(f"{url}assets/a.wasm") as response:
                assert response.headers["Content-Type"] == "application/wasm"
        finally:
            server.terminate()


def test_a_port_that_is_taken_is_named(page):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InklingError, match=f"Port {port} cannot be used"):
            site.serve(port, open_browser=False)


def test_the_zip_has_the_page_at_its_top(page):
    with zipfile.ZipFile(io.BytesIO(site.zipped())) as archive:
        assert archive.read("index.html") == b"<p>page"
        assert archive.read("assets/a.wasm") == b"wasm"


def test_a_page_that_is_not_built_is_explained(page):
    (page / "index.html").unlink()
    with pytest.raises(InklingError, match=r"not the page.*Node"):
        site.zipped()
    (page.parents[2] / "build.py").touch()
    with pytest.raises(InklingError, match="has not been built"):
        site.zipped()
