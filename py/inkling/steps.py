"""Long jobs are generators of short steps, so a caller can show progress, pause or cancel."""

from collections.abc import Generator
from typing import TypeVar

Result = TypeVar("Result")

# Yields the share done, from 0 to 1, and returns the job's result.
Steps = Generator[float, None, Result]


def finish(steps: Steps[Result]) -> Result:
    """Run a job to its end."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: Result = end.value
            return result
