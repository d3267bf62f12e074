"""The built page's files, with its own starter model or with another."""

import hashlib
import io
import re
import stat
import time
import zipfile
from pathlib import Path

from inkling.errors import InklingError

_OWN_STARTER = b'<meta name="own-starter" />'  # the page then doesn't say that it learnt from MNIST


class Site:
    def __init__(self, starter: bytes | None = None) -> None:
        """`starter` is a model file."""
        self._folder = folder()
        self._changed = {} if starter is None else self._with_starter(starter)
        self._listed: frozenset[str] = frozenset()

    def names(self) -> list[str]:
        files = (path for path in self._folder.rglob("*") if path.is_file())
        return sorted(path.relative_to(self._folder).as_posix() for path in files)

    def read(self, name: str) -> bytes | None:
        """None for any name but those of the site's files."""
        if name not in self._listed:  # the page may have been built or installed anew
            self._listed = frozenset(self.names())
        try:
            return self._content(name) if name in self._listed else None
        except FileNotFoundError:
            return None

    def zipped(self) -> bytes:
        """The whole site, with index.html at its top."""
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name in self.names():
                entry = zipfile.ZipInfo(name, time.localtime()[:6])
                entry.external_attr = (stat.S_IFREG | 0o644) << 16  # a host's user must read it
                archive.writestr(entry, self._content(name), zipfile.ZIP_DEFLATED)
        return buffer.getvalue()

    def _content(self, name: str) -> bytes:
        return self._changed.get(name) or (self._folder / name).read_bytes()

    def _with_starter(self, starter: bytes) -> dict[str, bytes]:
        page, worker = ((self._folder / name).read_bytes() for name in ("index.html", "sw.js"))
        page = page.replace(b"</head>", _OWN_STARTER + b"</head>", 1)
        changed = {"starter.npz": starter, "index.html": page}
        # The service worker lists each file's revision, and fetches one anew only if that differs.
        for name, content in changed.items():
            listed = f'url:"{name}",revision:"'.encode()
            revision = hashlib.sha256(content).hexdigest().encode()
            worker, count = re.subn(re.escape(listed) + rb"\w+", listed + revision, worker)
            if count != 1:
                raise InklingError(f"The page's sw.js doesn't list {name}. Build it again.")
        return changed | {"sw.js": worker}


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
