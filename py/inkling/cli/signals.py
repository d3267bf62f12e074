"""Ctrl-C, `kill` and a closed terminal, which all ask a command to stop."""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

STOPS = [sign for sign in signal.Signals if sign.name in ("SIGINT", "SIGTERM", "SIGHUP")]
ECHO_SECONDS = 0.2  # wrappers such as `timeout` pass one signal on twice


class Stopped(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        self.status = 128 + number  # as shells report it


@contextmanager
def stops_raised() -> Iterator[None]:
    """As an exception, so that no half-written file is left behind."""

    def stop(number: int) -> None:
        raise Stopped(number)

    with _handled(stop):
        yield


@contextmanager
def stops_put_off() -> Iterator[Callable[[], bool]]:
    """Gives a function that tells whether a stop was asked for. It is raised at the end.

    Only a second Ctrl-C interrupts: a closing terminal may well hang up twice.
    """
    asked: list[tuple[int, float]] = []

    def note(number: int) -> None:
        asked.append((number, time.monotonic()))
        if number == signal.SIGINT and asked[-1][1] - asked[0][1] > ECHO_SECONDS:
            raise Stopped(number)

    with _handled(note):
        yield lambda: bool(asked)
    if asked:
        raise Stopped(asked[0][0])


@contextmanager
def _handled(handler: Callable[[int], None]) -> Iterator[None]:
    with ExitStack() as restore:
        for sign in STOPS:
            # nohup ignores hangups on purpose. A script's `&` ignores SIGINT unasked.
            if sign is signal.SIGINT or signal.getsignal(sign) is not signal.SIG_IGN:
                before = signal.signal(sign, lambda number, _: handler(number))
                restore.callback(signal.signal, sign, before)
        yield
