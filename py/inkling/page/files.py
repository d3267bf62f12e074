"""The browser's files, read in pieces. web/src/worker/files.ts is the other side."""

import io
from collections.abc import Iterable
from typing import TYPE_CHECKING, Protocol, TypeAlias

from inkling.errors import InklingError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

Blob: TypeAlias = object  # a file on the browser's side
PIECE_BYTES = 1 << 21  # the page copies a few of these in one task


class Browser(Protocol):
    """Copies bytes out of Python's heap."""

    def blob(self, content: bytes, /) -> Blob: ...

    def buffer(self, content: memoryview, /) -> object: ...


class Upload(Protocol):
    name: str
    size: int

    def read_into(self, target: "WriteableBuffer", start: int, /) -> int: ...


def open_upload(upload: Upload) -> io.BufferedReader:
    return io.BufferedReader(_RawUpload(upload))


def in_pieces(browser: Browser, parts: Iterable[bytes]) -> dict[str, object]:
    """A file in the form in which the page stores it."""
    pieces, size = [], 0
    for part in parts:
        starts = range(0, len(part), PIECE_BYTES)
        pieces += [browser.buffer(memoryview(part)[at : at + PIECE_BYTES]) for at in starts]
        size += len(part)
    return {"size": size, "pieces": pieces}


def read_whole(upload: Upload) -> bytes:
    return open_upload(upload).read(upload.size)


class _RawUpload(io.RawIOBase):
    def __init__(self, upload: Upload) -> None:
        self._upload = upload
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origin = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._upload.size}
        if origin[whence] + offset < 0:
            raise OSError("A position before the start of the file.")
        self._position = origin[whence] + offset
        return self._position

    def readinto(self, buffer: "WriteableBuffer") -> int:
        try:
            count = self._upload.read_into(buffer, self._position)
        except Exception as error:
            raise InklingError(
                f"{self._upload.name} can't be read. If it is a folder, pick the files in it; "
                "if it has been changed or moved, pick it again."
            ) from error
        self._position += count
        return count
