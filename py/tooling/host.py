"""A static host for tests and benchmarks: under a sub-path, stoppable, and able to misbehave."""

import shutil
import tempfile
import threading
from collections.abc import Callable, Mapping
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Self

from inkling.serving import MEDIA_TYPES
from tooling.browsers import INSECURE_HOST

SUB_PATH = "some/folder"


class Host:
    """Serves its own copy of a folder, with no special headers unless some are given."""

    def __init__(self, site: Path, headers: Mapping[str, str] | None = None) -> None:
        self._root = Path(tempfile.mkdtemp(prefix="inkling-host-"))
        self._server: ThreadingHTTPServer | None = None
        self._port = 0
        self.headers = headers or {}
        self.media_types = dict(MEDIA_TYPES)
        self.folder = self._root / SUB_PATH
        self.requests: list[str] = []
        # The connection breaks part-way through each response whose path this picks.
        self.drops: Callable[[str], bool] = lambda path: False
        self.publish(site)

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self._port}/{SUB_PATH}/"

    @property
    def insecure_url(self) -> str:
        """The same site as a classroom sees it: without Web Locks or a service worker."""
        return self.url.replace("127.0.0.1", INSECURE_HOST)

    def publish(self, site: Path) -> None:
        """Replace what is served."""
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.copytree(site, self.folder, copy_function=shutil.copyfile)

    def file(self, pattern: str) -> Path:
        """The one served file whose name matches."""
        (match,) = self.folder.rglob(pattern)
        return match

    def without_relaxed_simd(self) -> None:
        """Make the browser reject the relaxed-SIMD kernels as invalid wasm, as Safari does."""
        self.file("kernels-relaxed*").write_bytes(b"not valid here")

    def start(self) -> None:
        """Serve, at the same address as before."""
        handler = partial(_Handler, self, directory=str(self._root))
        self._server = _QuietServer(("127.0.0.1", self._port), handler)
        self._port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self) -> None:
        if self._server:
            self._server.shutdown()
            self._server.server_close()
            self._server = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
        shutil.rmtree(self._root, ignore_errors=True)


class _QuietServer(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A closed tab hangs up on its downloads."""


class _Handler(SimpleHTTPRequestHandler):
    def __init__(self, host: Host, *arguments: Any, directory: str) -> None:
        self.host = host
        self.extensions_map = host.media_types
        super().__init__(*arguments, directory=directory)

    def end_headers(self) -> None:
        for name, value in self.host.headers.items():
            self.send_header(name, value)
        super().end_headers()

    def copyfile(self, source: Any, outputfile: Any) -> None:
        content = source.read()
        outputfile.write(content[: len(content) // 2] if self.host.drops(self.path) else content)

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        self.host.requests.append(self.path)

    def log_message(self, format: str, *arguments: Any) -> None:
        pass
