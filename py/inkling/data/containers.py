"""The files inside what the user picked: gzip and zip are opened, and nothing is unpacked whole."""

import io
import re
import struct
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import IO, TYPE_CHECKING, NamedTuple, cast

from inkling.data import foreign, limits
from inkling.errors import InklingError

if TYPE_CHECKING:
    from zipfile import ZipInfo

_HEAD = 1 << 17  # bytes: enough for a whole row in any spelling
_DEEPEST = 3  # a gzipped file in a zip in a zip
_TRUSTED_BYTES = 1 << 26  # after so many, a file's progress tells how large it will unpack
_CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.[^/.]|Thumbs\.db$|desktop\.ini$)")
_DOCUMENTS = ("/", ".md", ".py", ".ipynb", ".html")
_PICTURES = (
    *(".png", ".jpg", ".jpeg", ".jfif", ".gif", ".bmp", ".webp", ".tif", ".tiff"),
    *(".avif", ".heic", ".heif", ".pbm", ".pgm", ".ppm"),
)


class PictureFile(NamedTuple):
    """There may be very many, so each is opened only when its turn comes."""

    name: str  # with its folders
    size: int
    read: Callable[[], bytes]


PickedFile = tuple[str, IO[bytes]] | PictureFile


def is_clutter(path: str) -> bool:
    """Of a file in a folder or an archive."""
    return path.lower().endswith(_DOCUMENTS) or bool(_CLUTTER.search(path))


def is_named_as_picture(path: str) -> bool:
    return path.lower().endswith(_PICTURES)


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
        likely = self._position
        if likely > _TRUSTED_BYTES:  # a gzipped file doesn't tell its size
            likely = int(likely / max(self.share(), 1e-9))
        _check_size(self.name, likely)
        return data

    def whole(self) -> bytes:
        self.seek(0)
        return self.read(limits.MOST_PICTURE_BYTES)


def unpack(files: Sequence[PickedFile]) -> tuple[list[Entry], list[PictureFile]]:
    entries: list[Entry] = []
    pictures: list[PictureFile] = []
    for file in files:
        for item in [file] if isinstance(file, PictureFile) else _open_file(*file):
            if isinstance(item, PictureFile):
                pictures.append(item)
            else:
                entries.append(item)
            check_count(file[0].partition("/")[0], len(entries), len(pictures))
    if len(files) > 1:  # each of two .npz files may hold an arr_0.npy
        for entry in entries:
            entry.member = entry.name
    return entries, pictures


def check_count(name: str, entries: int, pictures: int) -> None:
    if entries > limits.MOST_MEMBERS:
        raise InklingError(
            f"{name} holds more than {limits.MOST_MEMBERS} files that are not pictures. Pick "
            "those with the data."
        )
    if pictures > limits.MOST_PICTURES:
        raise InklingError(f"{name} holds more than {limits.MOST_PICTURES:,} pictures. Use fewer.")


def _open_file(name: str, file: IO[bytes]) -> Iterator[Entry | PictureFile]:
    size = file.seek(0, io.SEEK_END)
    _check_size(name, size)
    return _open_archives(Entry(name, name, file, lambda: file.tell() / max(size, 1)))


def _open_archives(entry: Entry) -> Iterator[Entry | PictureFile]:
    gzipped = entry.head.startswith(b"\x1f\x8b")
    if not gzipped and not entry.head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        is_picture = foreign.picture_format(entry.head) is not None
        yield PictureFile(entry.name, len(entry.head), entry.whole) if is_picture else entry
        return
    if entry.depth == _DEEPEST:
        raise InklingError(f"{entry.name} lies in too many archives. Unpack it first.")
    entry.seek(0)
    empty = True
    for inner in [_gunzip(entry)] if gzipped else _unzip(entry):
        empty = False
        if isinstance(inner, PictureFile):
            yield inner
        else:
            yield from _open_archives(inner)
    if empty:
        raise InklingError(f"{entry.name} holds no pictures, and no CSV, IDX or NumPy file.")


def _gunzip(entry: Entry) -> Entry:
    import gzip

    stream = cast("IO[bytes]", gzip.GzipFile(fileobj=entry.stream, mode="rb"))
    return Entry(entry.name, entry.member, stream, entry.share, entry.depth + 1)


def _unzip(entry: Entry) -> Iterator[Entry | PictureFile]:
    import zipfile

    with _unpacking(entry.name, entry.depth + 1):
        archive = zipfile.ZipFile(entry.stream)
    if what := foreign.by_members(archive.namelist()):
        raise InklingError(f"{entry.name} is {what}")
    members = archive.infolist()
    # The list at the end of a zip that is cut off may be that of another zip inside it.
    if entry.head.startswith(b"PK\x03") and all(info.header_offset for info in members):
        raise InklingError(f"{entry.name} is {foreign.BROKEN_ARCHIVE}")

    def member(info: "ZipInfo", path: str) -> Entry | PictureFile:
        name = f"{entry.name}/{path}"
        _check_size(name, info.file_size)
        if info.flag_bits & 1:
            raise InklingError(f"{name} is locked with a password. Unpack it first.")
        # zipfile bounds the memory of a read only for these two.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InklingError(
                f"{name} is packed in a way that Inkling can't undo. Unpack it first."
            )
        if is_named_as_picture(path):
            return PictureFile(name, info.file_size, partial(_small_member, entry, name, info))
        with _unpacking(name, entry.depth + 1):
            stream = archive.open(info)
        size = max(info.file_size, 1)
        return Entry(name, path, stream, lambda: stream.tell() / size, entry.depth + 1)

    paths = ((info, _path_of(info)) for info in members)
    return (member(info, path) for info, path in paths if not is_clutter(path))


def _path_of(info: "ZipInfo") -> str:
    """Folders' names are labels. macOS writes them in UTF-8 without saying so."""
    path = info.filename.replace("\\", "/")
    if path.isascii() or info.flag_bits & 0x800:
        return path
    try:
        return path.encode("cp437").decode()
    except UnicodeError:
        return path


def _small_member(archive: Entry, name: str, info: "ZipInfo") -> bytes:
    """As `ZipFile.read`, which takes longer to set up than a small picture takes to decode."""
    stream = archive.stream
    try:
        stream.seek(info.header_offset)
        lengths = struct.unpack("<26x2H", stream.read(30))  # of the name and the extra field
        start = sum(lengths)
        data = stream.read(start + min(info.compress_size, limits.MOST_PICTURE_BYTES))[start:]
        if info.compress_type:
            data = zlib.decompressobj(-zlib.MAX_WBITS).decompress(data, info.file_size + 1)
        if zlib.crc32(data) == info.CRC:
            return data
    except (struct.error, zlib.error, OSError, EOFError):
        pass
    raise InklingError(f"{name} is damaged in its archive.")


@contextmanager
def _unpacking(name: str, depth: int) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # damaged archives raise a dozen kinds, few of them documented
        if depth == 0:
            raise InklingError(f"{name} could not be read: {error}") from error
        raise InklingError(f"{name} is {foreign.BROKEN_ARCHIVE}") from error


def _check_size(name: str, size: int) -> None:
    if size > limits.MOST_BYTES:
        raise InklingError(
            f"{name} is over the limit of {limits.MOST_BYTES / 1e9:g} GB, unpacked. Use fewer rows."
        )
