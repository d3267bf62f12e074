"""The files inside what the user picked: gzip and zip are opened, and nothing is unpacked whole."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, cast

from inkling.data import foreign, limits
from inkling.errors import InklingError

_HEAD = 1 << 17  # bytes: enough for a whole row in any spelling
_DEEPEST = 3  # a gzipped file in a zip in a zip
_CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.[^/.])|/$|\.(png|jpe?g|bmp|gif|md|py|ipynb|html)$", re.I)


class Entry:
    """One readable file, perhaps inside archives."""

    def __init__(
        self, name: str, member: str, stream: IO[bytes], share: Callable[[], float], depth: int = 0
    ) -> None:
        self.name = name  # for messages: "digits.zip/train.csv"
        self.member = member  # within its archive: "train.csv"
        self.share = share  # how much of it has been read, from 0 to 1
        self.depth = depth  # how many archives it lies in
        self.stream = stream
        self.seek(0)
        self.head = self.read(_HEAD)

    def seek(self, position: int) -> None:
        with _unpacking(self.name, self.depth):
            self.stream.seek(position)
        self._position = position

    def read(self, count: int) -> bytes:
        with _unpacking(self.name, self.depth):
            data = self.stream.read(count)
        self._position += len(data)
        _check_size(self.name, self._position)
        return data


def unpack(files: Sequence[tuple[str, IO[bytes]]]) -> list[Entry]:
    entries = [entry for name, file in files for entry in _open_file(name, file)]
    if len(files) > 1:  # each of two .npz files may hold an arr_0.npy
        for entry in entries:
            entry.member = entry.name
    return entries


def _open_file(name: str, file: IO[bytes]) -> list[Entry]:
    size = file.seek(0, io.SEEK_END)
    _check_size(name, size)
    return _open_archives(Entry(name, name, file, lambda: file.tell() / max(size, 1)))


def _open_archives(entry: Entry) -> list[Entry]:
    gzipped = entry.head.startswith(b"\x1f\x8b")
    if not gzipped and not entry.head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return [entry]
    if entry.depth == _DEEPEST:
        raise InklingError(f"{entry.name} lies in too many archives. Unpack it first.")
    entry.seek(0)
    entries: list[Entry] = []
    for inner in [_gunzip(entry)] if gzipped else _unzip(entry):
        entries += _open_archives(inner)
        if len(entries) > limits.MOST_MEMBERS:
            raise InklingError(
                f"{entry.name} holds more than {limits.MOST_MEMBERS} files. Unpack it, and pick "
                "the one with the data."
            )
    if not entries:
        raise InklingError(
            f"{entry.name} holds no CSV, IDX or NumPy file. Inkling trains on a table with one "
            "image in each row, not on folders of pictures."
        )
    return entries


def _gunzip(entry: Entry) -> Entry:
    import gzip

    stream = cast("IO[bytes]", gzip.GzipFile(fileobj=entry.stream, mode="rb"))
    return Entry(entry.name, entry.member, stream, entry.share, entry.depth + 1)


def _unzip(entry: Entry) -> Iterator[Entry]:
    import zipfile

    with _unpacking(entry.name, entry.depth + 1):
        archive = zipfile.ZipFile(entry.stream)
    if what := foreign.by_members(archive.namelist()):
        raise InklingError(f"{entry.name} is {what}")

    def member(info: zipfile.ZipInfo) -> Entry:
        name = f"{entry.name}/{info.filename}"
        _check_size(name, info.file_size)
        if info.flag_bits & 1:
            raise InklingError(f"{name} is locked with a password. Unpack it first.")
        # zipfile bounds the memory of a read only for these two.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InklingError(
                f"{name} is packed in a way that Inkling can't undo. Unpack it first."
            )
        with _unpacking(name, entry.depth + 1):
            stream = archive.open(info)
        size = max(info.file_size, 1)
        return Entry(name, info.filename, stream, lambda: stream.tell() / size, entry.depth + 1)

    return (member(info) for info in archive.infolist() if not _CLUTTER.search(info.filename))


@contextmanager
def _unpacking(name: str, depth: int) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # damaged archives raise a dozen kinds, few of them documented
        if depth == 0:
            raise InklingError(f"{name} could not be read: {error}") from error
        raise InklingError(
            f"{name} is a broken archive: it is damaged or cut off. Download it again."
        ) from error


def _check_size(name: str, size: int) -> None:
    if size > limits.MOST_BYTES:
        raise InklingError(
            f"{name} is over the limit of {limits.MOST_BYTES / 1e9:g} GB, unpacked. Use fewer rows."
        )
