"""Messages and progress, which go to standard error, and Ctrl-C."""

import signal
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

INTERRUPTED = 130  # what shells report for a command that Ctrl-C ended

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
        warnings.showwarning = lambda message, *_, **__: say(with_flags(str(message)))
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
