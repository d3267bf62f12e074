"""Files on disk, for the API and the CLI."""

import errno
import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING

from inkling.errors import InklingError

if TYPE_CHECKING:
    from inkling.data.containers import PickedFile

FilePath = str | os.PathLike[str]

_MOST_LINKS = 40  # that Linux follows in a row


@contextmanager
def opened(paths: Sequence[FilePath]) -> Iterator[list["PickedFile"]]:
    """The files, and those in the folders, as the reader takes them."""
    from inkling.data.containers import PictureFile, check_count, is_named_as_picture

    files: list[PickedFile] = []
    streams = 0
    with ExitStack() as stack:
        for name, path in _named(list(map(Path, paths))):
            if is_named_as_picture(name):
                files.append(PictureFile(name, os.path.getsize(path), partial(_read, name, path)))  # noqa: PTH202
            else:
                files.append((name, _seekable(Path(path), stack)))
                streams += 1
            check_count(name.partition("/")[0], streams, len(files) - streams)
        yield files


def _named(paths: list[Path]) -> Iterator[tuple[str, str]]:
    """Each file's name for the reader, and its path. Plain strings, for there may be very many."""
    from inkling.data.containers import is_clutter, is_named_as_picture

    twins = len({path.name for path in paths}) < len(paths)
    for path in paths:
        whole = Path(os.path.abspath(path))  # noqa: PTH100 (a link keeps its own name)
        if not path.is_dir():
            with_folder = twins or is_named_as_picture(path.name)
            yield f"{whole.parent.name}/" * with_folder + path.name, str(path)
            continue
        root = f"{whole.parent.name}/" * twins + whole.name
        found = [
            (root + inner, os.path.join(folder, name))  # noqa: PTH118
            for folder, names in _walk(whole)
            for name in names
            if not is_clutter(inner := f"{folder[len(str(whole)) :]}/{name}".replace(os.sep, "/"))
        ]
        if not found:
            raise InklingError(f"The folder {path} holds no pictures and no data files.")
        yield from sorted(found)


def _walk(root: Path) -> Iterator[tuple[str, list[str]]]:
    """Each folder and its files. Links are followed, but not round in a circle."""
    above: dict[Path, list[Path]] = {root.parent: []}
    for name, _, files in os.walk(root, onerror=_raise, followlinks=True):
        folder = Path(name)
        real, way = folder.resolve(), above[folder.parent]
        if any(step.is_relative_to(real) for step in way):
            raise InklingError(f"{folder} is a link to a folder that holds it. Remove the link.")
        above[folder] = [*way, real]
        yield name, files


def _raise(error: OSError) -> None:
    raise error


def _read(name: str, path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            return file.read()
    except OSError as error:
        raise InklingError(f"{name} could not be read: {error.strerror}.") from error


def _seekable(path: Path, stack: ExitStack) -> IO[bytes]:
    file = stack.enter_context(path.open("rb"))
    if file.seekable():
        return file
    return stack.enter_context(copy_of_pipe(file, path.name, stack).open("rb"))


def copy_of_pipe(pipe: IO[bytes], name: str, stack: ExitStack) -> Path:
    """A file of this name with all that comes through the pipe. It lasts as long as the stack."""
    import shutil
    import tempfile

    copy = Path(stack.enter_context(tempfile.TemporaryDirectory()), name)
    with copy.open("wb") as file:
        shutil.copyfileobj(pipe, file)
    return copy


def write_atomically(path: FilePath, data: bytes) -> None:
    """Whatever happens, a file holds either all of `data` or what it held before."""
    target = Path(path)
    check_writable(target)
    try:
        if (descriptor := own_descriptor(target)) is not None:  # to open it anew would empty it
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(data)
        elif target.exists() and not target.is_file():  # a pipe or a device can't be replaced
            target.write_bytes(data)
        else:
            _replace(target.resolve(), data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


def check_writable(path: Path) -> None:
    """Raise the `OSError` that writing would end in, as far as that can be known beforehand."""
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        mode = None
    if own_descriptor(path) is not None:
        if mode is None:
            raise OSError(errno.EBADF, "It is closed", str(path))
        return
    # Renaming a draft over the file would pass its protection by, and so would being root.
    if mode is not None and not (mode & 0o222 and os.access(path, os.W_OK)):
        raise OSError(errno.EACCES, "The file is write-protected", str(path))
    if mode is None or stat.S_ISREG(mode):
        folder = path.resolve().parent
        if not folder.is_dir():
            raise OSError(errno.ENOENT, "Its folder is missing", str(path))
        if not os.access(folder, os.W_OK):
            raise OSError(errno.EACCES, "Its folder is read-only", str(path))


def own_descriptor(path: Path) -> int | None:
    """The open file of this process that a name such as /dev/stdout stands for."""
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".inkling-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
