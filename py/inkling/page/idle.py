"""Work for the idle moment after start-up."""

import gc
from importlib import import_module

from inkling.page.session import Session
from inkling.steps import Steps, stretch

# In the order that a visitor needs them.
MODULES = ("page.drawing", "data.reader", "ink.digits", "page.runs", "page.scoring")


def warm_up(session: Session) -> Steps[None]:
    """Import now what would otherwise delay the first drawing, file or run, and time a run."""
    for done, module in enumerate(MODULES, 1):
        import_module(f"inkling.{module}")
        yield done / len(MODULES)
    gc.freeze()  # modules are never garbage, so later collections need not walk them
    from inkling.training.estimate import measure_slowness

    session.slowness = yield from stretch(measure_slowness(), 1, 1)
