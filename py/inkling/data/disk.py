"""Files on disk, for the API and the CLI."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

FilePath = str | os.PathLike[str]


@contextmanager
def opened(paths: Sequence[FilePath]) -> Iterator[list[tuple[str, IO[bytes]]]]:
    """The files as the reader takes them. What comes through a pipe is first copied to disk."""
    with ExitStack() as stack:
        files: list[tuple[str, IO[bytes]]] = []
        for path in map(Path, paths):
            file: IO[bytes] = stack.enter_context(path.open("rb"))
            if not file.seekable():
                import shutil
                import tempfile

                pipe, file = file, stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(pipe, file)
            files.append((path.name, file))
        yield files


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
