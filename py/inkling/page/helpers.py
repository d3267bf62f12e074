"""The page's other workers, as the pool that tasks go to. web/src/worker/crew.ts carries them."""

import pickle
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from typing import Any, Protocol

from inkling.steps import Result, Steps, finish
from inkling.workers import Task

CORES_PER_GIGABYTE = 2  # of the device's memory; a worker takes up to a tenth of one
MOST_CORES = 16
# A helper that is killed says nothing. It is given up when it is this much slower than this worker.
PATIENCE_SECONDS, PATIENCE_FACTOR = 3.0, 5

Parcel = Sequence[Any]  # a pickle, and then the memory of each of its arrays


class Crew(Protocol):
    processors: int
    gigabytes: float

    def ready(self, wanted: int) -> Sequence[int]: ...

    def send(self, helper: int, parcel: Parcel) -> int: ...

    def collect(self, ticket: int) -> Parcel | None:
        """None while the task is under way, and nothing in it if the task has failed."""

    def forget(self, ticket: int) -> None: ...

    def replace(self, helper: int) -> None: ...


def pack(value: object) -> Parcel:
    buffers: list[pickle.PickleBuffer] = []
    head = pickle.dumps(value, protocol=5, buffer_callback=buffers.append)
    return [head, *(buffer.raw() for buffer in buffers)]


def unpack(parcel: Parcel) -> Any:
    """Parcels come only from this page's own workers."""
    head, *buffers = parcel
    return pickle.loads(head, buffers=buffers)


def work(parcel: Parcel) -> Parcel:
    """What a helper does with each message."""
    try:
        return pack(finish(unpack(parcel)()))
    except Exception:  # the sender then does the task itself, and meets the error where it can tell
        return []


def warm_up() -> None:
    """Before its first task, a helper imports what it will need, and has it optimised."""
    from inkling.training.estimate import measure_slowness  # and with it, all of `training`

    finish(measure_slowness())


class PagePool:
    start_seconds, shares_interpreter = 1.0, False

    def __init__(self, crew: Crew) -> None:
        self.crew = crew
        self.waiting = False  # a job has just found that it can do nothing until a helper answers
        self._helpers: dict[int, _Helper] = {}
        affordable = int(CORES_PER_GIGABYTE * crew.gigabytes)
        self.cores = max(1, min(crew.processors, affordable, MOST_CORES))

    def helpers(self, wanted: int) -> "Sequence[_Helper]":
        ready = self.crew.ready(wanted)
        self._helpers = {name: self._helpers.get(name) or _Helper(self, name) for name in ready}
        return list(self._helpers.values())


class _Helper:
    def __init__(self, pool: PagePool, name: int) -> None:
        self.jobs, self._pool, self._name = 0, pool, name

    def send(self, task: Task[Result], cleanup: ExitStack) -> Steps[Result]:
        ticket = self._pool.crew.send(self._name, pack(task))
        cleanup.callback(self._pool.crew.forget, ticket)
        return cleanup.enter_context(closing(self._result(task, ticket, time.perf_counter())))

    def _result(self, task: Task[Result], ticket: int, sent: float) -> Steps[Result]:
        crew, now = self._pool.crew, time.perf_counter()
        deadline = now + PATIENCE_SECONDS + PATIENCE_FACTOR * (now - sent)
        while (parcel := crew.collect(ticket)) is None:
            if time.perf_counter() > deadline:
                crew.replace(self._name)  # which fails all its tasks
                continue
            self._pool.waiting = True
            yield 0
        if not parcel:
            return (yield from task())
        result: Result = unpack(parcel)
        return result
