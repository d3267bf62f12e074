"""Every server here is the test's own, on a loopback address."""

import errno
import gzip
import http.client
import os
import socket
import subprocess
import sys
import threading
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from ifaddr import IP, Adapter

from inkling.errors import InklingError
from inkling.serving import Server, hand_out
from inkling.site import Site
from tooling.paths import PY


@pytest.fixture
def get(page_folder):
    with Server(Site(), "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

        def get(path, method="GET", **headers):
            with closing(http.client.HTTPConnection(*server.server_address, timeout=30)) as link:
                named = {name.replace("_", "-"): value for name, value in headers.items()}
                link.request(method, path, headers=named)
                response = link.getresponse()
                response.body = response.read()
                return response

        yield get
        server.shutdown()


def test_each_file_has_its_type_and_only_assets_are_kept_unasked(get):
    for path, kind, cache in [
        ("/?from=board", "text/html", "no-cache"),
        ("/sw.js", "text/javascript", "no-cache"),
        ("/starter.npz", "application/octet-stream", "no-cache"),
        ("/assets/a.wasm", "application/wasm", "public, max-age=31536000, immutable"),
    ]:
        response = get(path)
        assert (response.getheader("Content-Type"), response.getheader("Cache-Control")) == (
            kind,
            cache,
        )
        assert get(path, "HEAD").getheader("Content-Length") == str(len(response.body))


def test_a_new_version_is_sent_even_if_its_date_is_older(get, page_folder):
    tag = get("/").getheader("ETag")
    assert get("/", If_None_Match=tag).status == 304
    (page_folder / "index.html").write_text("<head>next")
    os.utime(page_folder / "index.html", (0, 0))
    assert get("/", If_None_Match=tag).body == b"<head>next"


def test_a_class_gets_the_large_files_compressed(get):
    with ThreadPoolExecutor(30) as room:
        answers = list(room.map(lambda _: get("/assets/a.wasm", Accept_Encoding="gzip"), range(30)))
    assert {gzip.decompress(answer.body) for answer in answers} == {b"wasm"}


@pytest.mark.parametrize("path", ["/gone", "/assets/", "/../site.py", "/%2e%2e/site.py", "/%00"])
def test_nothing_but_the_pages_files_is_served(get, page_folder, path):
    (page_folder.parent / "site.py").write_text("beside the page")
    assert get(path).status == 404


@pytest.mark.parametrize("flags", [[], ["--host", "127.0.0.1"]])
def test_the_command_prints_an_address_that_works_and_ends_quietly(page_folder, flags):
    script = (
        f"import inkling.site; inkling.site.__file__ = {str(page_folder.parent / 'site.py')!r};"
        "from inkling.__main__ import start; start()"
    )
    command = [sys.executable, "-c", script, "serve", "--port", "0", "--no-browser", *flags]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=PY, text=True, **pipes) as server:
        try:
            url = server.stdout.readline().split()[3]
            assert url.startswith("http://127.0.0.1:")
            assert urllib.request.urlopen(url, timeout=30).read().endswith(b"page")
        finally:
            server.terminate()
        assert ("Only this computer" in server.stdout.read()) == bool(flags)
        assert server.stderr.read() == ""


def test_a_port_that_is_taken_is_named(page_folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InklingError, match=f"Port {port} cannot be used"):
            Server(Site(), port=port)


def test_an_address_of_another_computer_is_named(page_folder, monkeypatch):
    def refuse(_):
        raise OSError(errno.EADDRNOTAVAIL, "Cannot assign requested address")

    monkeypatch.setattr(Server, "server_bind", refuse)
    with pytest.raises(InklingError, match="not an address of this computer"):
        Server(Site(), "127.0.0.1", 0)


def test_a_room_is_told_each_networks_address(monkeypatch):
    addresses = {"lo": "127.0.0.1", "eth0": "169.254.3.4", "wlan0": "192.0.2.7"}
    adapters = [Adapter(name, name, [IP(ip, 24, name)]) for name, ip in addresses.items()]
    adapters[2].ips.append(IP(("2001:db8::7", 0, 0), 64, "wlan0"))
    monkeypatch.setattr("ifaddr.get_adapters", lambda: adapters)
    assert hand_out("0.0.0.0", 8784) == ["Hand out http://192.0.2.7:8784/ on the network of wlan0"]
    assert "http://[2001:db8::7]:8784/" in hand_out("::", 8784)[0]
    assert hand_out("192.0.2.7", 80) == ["Hand out http://192.0.2.7:80/"]
    adapters.pop()
    assert "169.254.3.4" in hand_out("0.0.0.0", 8784)[0]
    adapters.pop()
    assert "on no network" in hand_out("0.0.0.0", 8784)[0]
