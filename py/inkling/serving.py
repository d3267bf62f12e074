"""A web server for the page: to this computer, or to a room."""

import errno
import gzip
import ipaddress
import os
import socket
import sys
import threading
import webbrowser
import zlib
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import PurePosixPath
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import unquote

from inkling.errors import InklingError
from inkling.site import Site

LOOPBACK = "127.0.0.1"
# Browser storage and the offline cache belong to an origin, port included. So the port is the same
# every time, and is one that other projects don't use.
PORT = 8784

# Stated here because Windows takes its types from the registry, where they are often wrong.
MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".wasm": "application/wasm",
    ".webmanifest": "application/manifest+json",
    ".woff2": "font/woff2",
}
_COMPRESSIBLE = (".css", ".js", ".wasm")
_FOR_GOOD = "public, max-age=31536000, immutable"  # an asset's name changes with its content


class Server(ThreadingTCPServer):
    """Not `HTTPServer`, which looks its own name up, and so stalls in a room with no internet."""

    allow_reuse_address = os.name != "nt"  # on Windows it would let two servers share the port
    daemon_threads = True
    request_queue_size = 256  # a class opens the page all at once

    def __init__(self, site: Site, host: str | None = None, port: int | None = None) -> None:
        self.site, self.shared = site, host is not None
        host, port = LOOPBACK if host is None else host, PORT if port is None else port
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self._gzipped: dict[str, bytes] = {}  # by entity tag
        self._compressing = threading.Lock()
        try:
            super().__init__((host, port), _Handler)
        except (OSError, OverflowError, TypeError) as error:
            if isinstance(error, socket.gaierror | TypeError) or _is_foreign(error):
                raise InklingError(
                    f"{host} is not an address of this computer. Give --host alone to use them all."
                ) from None
            raise InklingError(
                f"Port {port} cannot be used ({error}). If Inkling is not already running there, "
                "choose another with --port."
            ) from None

    def gzipped(self, tag: str, content: bytes) -> bytes:
        with self._compressing:
            if tag not in self._gzipped:
                self._gzipped[tag] = gzip.compress(content, 6, mtime=0)
            return self._gzipped[tag]

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a closed tab hangs up
            super().handle_error(request, client_address)


def serve(
    site: Site,
    host: str | None,
    port: int | None,
    open_browser: bool,
    tell: Callable[[str], object],
) -> None:
    """Serve until Ctrl-C. `tell` gets the addresses, as text."""
    with Server(site, host, port) as server, suppress(KeyboardInterrupt):
        address, port = server.socket.getsockname()[:2]
        everywhere = ipaddress.ip_address(address).is_unspecified
        here = _url(("::1" if ":" in address else LOOPBACK) if everywhere else address, port)
        lines = [f"Inkling is at {here} (Ctrl-C stops it)"]
        tell(
            "".join(
                f"{line}\n" for line in lines + (hand_out(address, port) if server.shared else [])
            )
        )
        if open_browser:
            # In a thread, because a terminal browser blocks until it is closed.
            threading.Thread(target=webbrowser.open, args=(here,), daemon=True).start()
        server.serve_forever()


def hand_out(address: str, port: int) -> list[str]:
    """Lines on where others find a server that listens at this address."""
    bound = ipaddress.ip_address(address)
    if bound.is_loopback:
        return ["Only this computer can open that address. Give --host alone to serve a room."]
    if not bound.is_unspecified:
        return [f"Hand out {_url(address, port)}"]
    import ifaddr

    found = [
        (ipaddress.ip_address(one.ip if isinstance(one.ip, str) else one.ip[0]), adapter.nice_name)
        for adapter in ifaddr.get_adapters()
        for one in adapter.ips
    ]
    usable = [
        (ip, name) for ip, name in found if ip.version == bound.version and not ip.is_loopback
    ]
    # A link-local address is what an unplugged adapter has, or a room with no router.
    usable = [(ip, name) for ip, name in usable if not ip.is_link_local] or usable
    if not usable:
        return ["This computer is on no network. Join the room's, and start again."]
    return [f"Hand out {_url(str(ip), port)} on the network of {name}" for ip, name in usable]


def _url(address: str, port: int) -> str:
    return f"http://[{address}]:{port}/" if ":" in address else f"http://{address}:{port}/"


def _is_foreign(error: Exception) -> bool:
    return isinstance(error, OSError) and error.errno == errno.EADDRNOTAVAIL


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 120  # seconds that a connection may stall or stay idle

    def do_GET(self) -> None:
        content = memoryview(self._begin())
        for start in range(0, len(content), 1 << 16):  # the timeout holds for each write
            self.wfile.write(content[start : start + (1 << 16)])

    def do_HEAD(self) -> None:
        self._begin()

    def _begin(self) -> bytes:
        """Send the headers, and give the body that goes with them."""
        name = unquote(self.path.partition("?")[0]).removeprefix("/")
        name += "index.html" * (name == "" or name.endswith("/"))
        content = self.server.site.read(name)
        if content is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return b""
        # By content, since a file's date says nothing after an unzip or a downgrade.
        tag, suffix = f'W/"{len(content):x}-{zlib.crc32(content):x}"', PurePosixPath(name).suffix
        unchanged = tag in self.headers.get("If-None-Match", "")
        self.send_response(HTTPStatus.NOT_MODIFIED if unchanged else HTTPStatus.OK)
        self.send_header("ETag", tag)
        self.send_header("Cache-Control", _FOR_GOOD if name.startswith("assets/") else "no-cache")
        self.send_header("Vary", "Accept-Encoding")
        if not unchanged:
            wanted = self.server.shared and "gzip" in self.headers.get("Accept-Encoding", "")
            if wanted and suffix in _COMPRESSIBLE:
                content = self.server.gzipped(tag, content)
                self.send_header("Content-Encoding", "gzip")
            self.send_header("Content-Type", MEDIA_TYPES.get(suffix, "application/octet-stream"))
            self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return b"" if unchanged else content

    def log_message(self, format: str, *arguments: Any) -> None:
        pass
