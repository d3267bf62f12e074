"""The worker's one way into Python: requests in, plain values out, and never an exception."""

import time
from collections.abc import Callable, Generator, Sequence
from importlib import import_module

from inkling import workers
from inkling.errors import InklingError
from inkling.page.files import Browser
from inkling.page.helpers import Crew, PagePool
from inkling.page.session import Reply, Session
from inkling.steps import Steps

SLICE_SECONDS = 0.015  # how long a job keeps Stop and the pad waiting, besides its current step


class Bridge:
    """A request "data.read" calls `read` in data.py. One that returns steps becomes a job."""

    def __init__(
        self, browser: Browser, crew: Crew, tell: Callable[[Reply], None] | None = None
    ) -> None:
        self._pool = workers.pool = PagePool(crew)
        self.session = Session(browser)
        self.session.tell = tell
        self._jobs: dict[int, Steps[object]] = {}

    def start(self, request: int, name: str, arguments: Sequence[object]) -> Reply:
        def call() -> Reply:
            module, function = name.split(".")
            # Imported on first use, so that start-up pays only for what it needs.
            handler = getattr(import_module(f"inkling.page.{module}"), function)
            result = handler(self.session, *arguments)
            if not isinstance(result, Generator):
                return {"state": "done", "result": result}
            self._jobs[request] = result
            return {"state": "working", "share": 0.0, "waiting": False}

        return self._answer(request, call)

    def advance(self, request: int) -> Reply:
        """Work on a job for one slice of time."""
        if request not in self._jobs:
            return {"state": "cancelled"}
        return self._answer(request, lambda: _work_for_a_slice(self._jobs[request], self._pool))

    def cancel(self, request: int) -> None:
        if job := self._jobs.pop(request, None):
            job.close()

    def _answer(self, request: int, work: Callable[[], Reply]) -> Reply:
        try:
            reply = work()
        except Exception as error:
            reply = {"state": "refused", "kind": _kind(error), "message": self._explain(error)}
        if reply["state"] != "working":
            self.cancel(request)
        return reply

    def _explain(self, error: Exception) -> str:
        if isinstance(error, InklingError | MemoryError):
            return str(error)
        import traceback

        cause, script = f"{type(error).__name__}: {error}", self.session.script
        frames = traceback.extract_tb(error.__traceback__)
        if lines := [frame.lineno for frame in frames if frame.filename == script]:
            return f"Line {lines[-1]} of {script} failed. {cause}"
        traceback.print_exception(error)  # to the browser's console
        return f"Something went wrong inside Inkling ({cause})."


def _work_for_a_slice(job: Steps[object], pool: PagePool) -> Reply:
    deadline, pool.waiting = time.perf_counter() + SLICE_SECONDS, False
    try:
        share = next(job)
        while not pool.waiting and time.perf_counter() < deadline:
            share = next(job)
    except StopIteration as end:
        return {"state": "done", "result": end.value}
    return {"state": "working", "share": float(share), "waiting": pool.waiting}


def _kind(error: Exception) -> str:
    # NumPy raises a subclass of its own, and the page restarts Python on this one name.
    return "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
