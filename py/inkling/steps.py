"""Long jobs are generators of short steps, so a caller can show progress, pause or cancel."""

from collections.abc import Callable, Generator
from typing import TypeVar

Result = TypeVar("Result")

# Yields the share done, from 0 to 1, and returns the job's result.
Steps = Generator[float, None, Result]


def finish(steps: Steps[Result], progress: Callable[[float], object] | None = None) -> Result:
    """Run a job to its end, telling `progress` the share done after each step."""
    while True:
        try:
            share = next(steps)
        except StopIteration as end:
            result: Result = end.value
            return result
        if progress:
            progress(share)


def stretch(steps: Steps[Result], start: float, stop: float) -> Steps[Result]:
    """A job as one stretch of a longer one's progress."""
    while True:
        try:
            share = next(steps)
        except StopIteration as end:
            result: Result = end.value
            return result
        yield start + (stop - start) * share
