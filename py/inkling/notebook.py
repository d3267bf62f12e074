"""A run's progress bar in a notebook. It is plain HTML, so it needs no widgets."""

import sys
import time
from typing import TYPE_CHECKING, Any

from inkling.steps import Result, Steps

if TYPE_CHECKING:
    from inkling.training import Run

SECONDS_PER_UPDATE = 0.2


def with_progress_bar(run: "Run", steps: Steps[Result]) -> Steps[Result]:
    """Outside a notebook, they are the same steps."""
    ipython = sys.modules.get("IPython")  # a kernel has loaded it
    if ipython is None or not hasattr(ipython.get_ipython(), "kernel"):
        return steps
    return _shown(run, steps, ipython.display.DisplayHandle())


def _shown(run: "Run", steps: Steps[Result], handle: Any) -> Steps[Result]:
    started = updated = time.perf_counter()

    def bar(state: str) -> dict[str, str]:
        text = f"{state}: {run.samples:,} samples in {time.perf_counter() - started:.1f} s"
        if run.accuracy is not None:
            text += f", validation accuracy {run.accuracy.text}"
        html = f'<progress value="{run.samples}" max="{run.total_samples}"></progress> {text}'
        return {"text/html": html, "text/plain": text}

    handle.display(bar("Training"), raw=True)
    outcome = "Stopped"
    try:
        while True:
            yield next(steps)
            if time.perf_counter() - updated > SECONDS_PER_UPDATE:
                handle.update(bar("Training"), raw=True)
                updated = time.perf_counter()
    except StopIteration as end:
        outcome = "Trained"
        result: Result = end.value
        return result
    finally:
        handle.update(bar(outcome), raw=True)
