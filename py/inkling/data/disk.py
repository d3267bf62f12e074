"""Files on disk, for the API and the CLI."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING

from inkling.errors import InklingError

if TYPE_CHECKING:
    from inkling.data.containers import PickedFile

FilePath = str | os.PathLike[str]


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
                files.append((name, _seekable(path, stack)))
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
            for folder, _, names in os.walk(whole, onerror=_raise, followlinks=True)
            for name in names
            if not is_clutter(inner := f"{folder[len(str(whole)) :]}/{name}".replace(os.sep, "/"))
        ]
        if not found:
            raise InklingError(f"The folder {path} holds no pictures and no data files.")
        yield from sorted(found)


def _raise(error: OSError) -> None:
    raise error


def _read(name: str, path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            return file.read()
    except OSError as error:
        raise InklingError(f"{name} could not be read: {error.strerror}.") from error


def _seekable(path: str, stack: ExitStack) -> IO[bytes]:
    """What comes through a pipe is first copied to disk."""
    file = stack.enter_context(Path(path).open("rb"))  # noqa: SIM115
    if file.seekable():
        return file
    import shutil
    import tempfile

    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(file, copy)
    return copy


def write_atomically(path: FilePath, data: bytes) -> None:
    """Whatever happens, the file holds either all of `data` or what it held before."""
    target = Path(path)
    if target.exists() and not target.is_file():  # a pipe or a device can't be replaced
        target.write_bytes(data)
        return
    target = target.resolve()
    draft = target.with_name(f".inkling-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)
