"""The built page: served on loopback, or zipped for any static host."""

import io
import os
import sys
import threading
import webbrowser
import zipfile
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from inkling.errors import InklingError

# Browser storage belongs to an origin, port included, so the port is the same every time.
PORT = 8784

# Stated here because Windows takes its types from the registry, where they are often wrong.
MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".wasm": "application/wasm",
    ".webmanifest": "application/manifest+json",
}


def folder() -> Path:
    """Where the page is: inside an installed package, or in a checkout's dist/."""
    package = Path(__file__).resolve().parent
    for candidate in (package / "static", package.parents[1] / "dist"):
        if (candidate / "index.html").is_file():
            return candidate
    if (package.parents[1] / "build.py").is_file():
        raise InklingError("The page has not been built. Run python3 build.py in the checkout.")
    raise InklingError(
        "This install has the API and the command line, but not the page, because it was made "
        "without a current Node.js. Install that (https://nodejs.org/), and then Inkling again, "
        "with pip's --force-reinstall --no-deps --no-cache-dir."
    )


def serve(port: int = PORT, open_browser: bool = True) -> None:
    """Serve the page to this computer only, until Ctrl-C."""
    handler = partial(_Handler, directory=str(folder()))
    try:
        server = _Server(("127.0.0.1", port), handler)
    except (OSError, OverflowError) as error:
        raise InklingError(
            f"Port {port} cannot be used ({error}). If Inkling is not already running there, "
            "choose another with --port."
        ) from None
    with server, suppress(KeyboardInterrupt):
        url = f"http://127.0.0.1:{server.server_port}/"
        print(f"Inkling is at {url} (Ctrl-C stops it)", flush=True)
        if open_browser:
            # In a thread, because a terminal browser blocks until it is closed.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        server.serve_forever()


def zipped() -> bytes:
    """The whole site as a zip, with index.html at its top."""
    site = folder()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(site.rglob("*")):
            archive.write(path, path.relative_to(site))
    return buffer.getvalue()


class _Server(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # on Windows it would let two servers share the port
    request_queue_size = 64

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a closed tab hangs up
            super().handle_error(request, client_address)


class _Handler(SimpleHTTPRequestHandler):
    extensions_map = MEDIA_TYPES

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, format: str, *arguments: Any) -> None:
        pass
