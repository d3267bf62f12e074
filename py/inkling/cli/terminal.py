"""Messages and progress, which go to standard error, and Ctrl-C."""

import signal
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

INTERRUPTED = 130  # what shells report for a command that Ctrl-C ended


def say(message: str) -> None:
    """One line, whatever a file's name holds."""
    line = "".join(char if char.isprintable() else " " for char in message)
    if progress := sys.modules.get("tqdm"):  # it moves its bar out of the way
        progress.tqdm.write(line, sys.stderr)
    else:
        print(line, file=sys.stderr)


@contextmanager
def warnings_as_messages() -> Iterator[None]:
    """Each as a line of its own, once, without Python's file and line number."""
    with warnings.catch_warnings(action="default", category=UserWarning):
        warnings.showwarning = lambda message, *_, **__: say(str(message))
        yield


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], object]]:
    """Gives a function that takes the share done. Only a terminal gets a bar."""
    if not sys.stderr.isatty():
        yield lambda share: None
        return
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}% |{bar}| {elapsed}, {remaining} left"
    with tqdm(desc=title, total=1.0, bar_format=layout, leave=False) as bar:
        yield lambda share: bar.update(min(share, 0.9999) - bar.n)


@contextmanager
def patient_interrupt() -> Iterator[Callable[[], bool]]:
    """Gives a function that tells whether Ctrl-C was pressed. A second press interrupts."""
    pressed = False

    def on_press(*_: object) -> None:
        nonlocal pressed
        if pressed:
            raise KeyboardInterrupt
        pressed = True

    before = signal.signal(signal.SIGINT, on_press)
    try:
        yield lambda: pressed
    finally:
        signal.signal(signal.SIGINT, before)
