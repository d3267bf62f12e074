"""Sharing tasks among cores: threads on CPython, and the page's workers in a browser.

A task carries all that it needs and changes nothing, so it gives the same result wherever it runs,
and can simply be run again if its worker dies. The caller's own core is one of the workers.
"""

import os
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from typing import Any, Protocol

from inkling.steps import Result, Steps, finish, stretch

Task = Callable[[], Steps[Result]]

WAIT_SECONDS = 0.05  # between two chances to stop
SHORTEST_TASK_SECONDS = 0.003  # that is worth handing over


class Helper(Protocol):
    jobs: int  # that have tasks on it now

    def send(self, task: Task[Result], cleanup: ExitStack) -> Steps[Result]:
        """Start the task at once. The steps wait for it, and `cleanup` gives it up."""


class Pool(Protocol):
    start_seconds: float  # that a new helper takes to be ready
    shares_interpreter: bool  # then only tasks that are spent in kernels gain from it

    @property
    def cores(self) -> int:
        """How many workers this device is good for, the caller included."""

    def helpers(self, wanted: int) -> Sequence[Helper]:
        """Those that are ready. If they are fewer than wanted, more are started."""


class _Here(threading.local):
    jobs = 0

    def send(self, task: Task[Result], cleanup: ExitStack) -> Steps[Result]:
        return cleanup.enter_context(closing(task()))


class _Thread:
    """Kernels release the GIL, so threads really run side by side."""

    def __init__(self) -> None:
        from concurrent.futures import ThreadPoolExecutor

        self.jobs, self._executor = 0, ThreadPoolExecutor(1, "inkling")

    def send(self, task: Task[Result], cleanup: ExitStack) -> Steps[Result]:
        from concurrent.futures import CancelledError, wait

        given_up = threading.Event()
        cleanup.callback(given_up.set)

        def check(_: float) -> None:
            if given_up.is_set():
                raise CancelledError

        def waiting() -> Steps[Result]:
            while not (future.done() or wait([future], WAIT_SECONDS).done):
                yield 0
            return future.result()

        future = self._executor.submit(lambda: finish(task(), check))
        return waiting()


class Threads:
    start_seconds, shares_interpreter = 0.001, True

    def __init__(self) -> None:
        self._threads: dict[int, list[_Thread]] = {}  # by process: a fork inherits no threads

    @property
    def cores(self) -> int:
        affinity = getattr(os, "sched_getaffinity", None)
        return len(affinity(0)) if affinity else os.cpu_count() or 1

    def helpers(self, wanted: int) -> Sequence[Helper]:
        threads = self._threads.setdefault(os.getpid(), [])
        while len(threads) < wanted and sys.platform != "emscripten":
            threads.append(_Thread())
        return threads


pool: Pool = Threads()  # the page puts its own in place of this
_here = _Here()


def cores_for(setting: int | None) -> int:
    return setting or pool.cores


def cores_worth(seconds: float, setting: int | None) -> int:
    """For a job of about this length: no helper is started that would come too late for it."""
    in_time = max(1 + len(pool.helpers(0)), int(seconds / pool.start_seconds))
    return max(1, min(cores_for(setting), in_time, int(seconds / SHORTEST_TASK_SECONDS)))


def gather(tasks: Sequence[Task[Result]], cores: int | None) -> Steps[list[Result]]:
    """The tasks' results, in order. Jobs that go on at the same time take different workers."""
    cores = cores_for(cores)
    count = min(len(tasks), cores)
    helpers = pool.helpers(min(count + _here.jobs, cores) - 1)[: cores - 1]
    workers: list[Any] = sorted([_here, *helpers], key=lambda worker: worker.jobs)[:count]
    with ExitStack() as cleanup:
        for worker in workers:
            worker.jobs += 1
            cleanup.callback(_release, worker)
        owners = [workers[place % len(workers)] for place in range(len(tasks))]
        jobs = [owner.send(task, cleanup) for owner, task in zip(owners, tasks, strict=True)]
        results = {}
        for place in sorted(range(len(tasks)), key=lambda place: owners[place] is not _here):
            results[place] = yield from stretch(jobs[place], 0, 0)
    return [results[place] for place in range(len(tasks))]


def _release(worker: Helper) -> None:
    worker.jobs -= 1
