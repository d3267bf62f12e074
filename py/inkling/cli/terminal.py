"""Standard output, for results, and standard error, for messages and progress."""

import errno
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

STANDARD_OUTPUT = "Standard output"

# The reader's words for each of its corrections, and the flags that make it.
_REMEDIES = {
    "correct the label column and the image size": "give --label and --side",
    "orrect the label column": "orrect the label column with --label",
    "correct the value range": "give --lowest and --full-scale",
    "correct the polarity": "give --dark-on-light or --no-dark-on-light",
    "correct the orientation": "give --transposed or --no-transposed",
}


def with_flags(message: str) -> str:
    for words, flags in _REMEDIES.items():
        message = message.replace(words, flags)
    return message


def put(result: str | bytes) -> None:
    """Write all of it to standard output, or raise `OSError`."""
    if not result:
        return
    if sys.stdout is None:
        raise OSError(errno.EBADF, "It is closed", STANDARD_OUTPUT)
    if isinstance(result, str):  # labels may be in any script
        result = result.replace("\n", os.linesep).encode(sys.stdout.encoding, "backslashreplace")
    rest = memoryview(result)
    try:
        while rest:  # unbuffered, a write may take only a part, and raises nothing
            if not (written := sys.stdout.buffer.write(rest)):
                raise OSError(errno.EAGAIN, os.strerror(errno.EAGAIN))
            rest = rest[written:]
        sys.stdout.flush()
    except OSError as error:
        _give_up(sys.stdout)
        raise OSError(error.errno, error.strerror, STANDARD_OUTPUT) from error


def say(message: str) -> None:
    """One line, whatever a file's name holds. The work goes on if nobody can hear it."""
    if sys.stderr is None:
        return
    line = "".join(char if char.isprintable() else " " for char in message)
    try:
        if progress := sys.modules.get("tqdm"):  # it moves its bar out of the way
            progress.tqdm.write(line, sys.stderr)
        else:
            print(line, file=sys.stderr)
    except OSError:
        _give_up(sys.stderr)


def flush_messages() -> None:
    """A library's message may be stuck in a standard error that takes none."""
    try:
        if sys.stderr:
            sys.stderr.flush()
    except OSError:
        _give_up(sys.stderr)


def _give_up(stream: TextIO) -> None:
    """Or Python would try again at exit, report that, and change the exit status."""
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), stream.fileno())


@contextmanager
def warnings_as_messages() -> Iterator[None]:
    """Each as a line of its own, once, without Python's file and line number."""
    with warnings.catch_warnings(action="default", category=UserWarning):
        warnings.showwarning = lambda message, *_, **__: say(with_flags(str(message)))
        yield


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], object]]:
    """Gives a function that takes the share done. Only a terminal gets a bar."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda share: None
        return
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}% |{bar}| {elapsed}, {remaining} left"
    with tqdm(desc=title, total=1.0, bar_format=layout, leave=False) as bar:
        yield lambda share: bar.update(min(share, 0.9999) - bar.n)
