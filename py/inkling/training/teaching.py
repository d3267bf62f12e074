"""A short run that teaches a model the user's drawings, among rows that keep what it knows."""

from dataclasses import replace

import numpy as np

from inkling.data.dataset import Dataset
from inkling.errors import InklingError
from inkling.models.model import Model
from inkling.network.costs import seconds_per_sample
from inkling.steps import Steps
from inkling.training.continuing import resolve_for
from inkling.training.run import Run

SECONDS = 1.3  # of training in a browser, by the estimate; no clock is read
MOST_SAMPLES = 12_000
BATCH = 32
DRAWINGS_SHARE = 0.03  # of the samples; more would pull their look-alikes along
RATE_FACTOR = 2  # on that of other runs from a model, as this one is so short
MOST_REPEATS = 60
VALIDATION_ROWS = 600
# In so short a run, warps, generated rows and decay only unsettle the model.
RECIPE = {
    "replicas": 1,
    "batch": BATCH,
    "order": "shuffled",
    "schedule": "onecycle",
    "augment": 0,
    "elastic": 0,
    "pen": 0,
    "decay": 0,
}


def learn_drawings(model: Model, dataset: Dataset, drawings: Dataset) -> Steps[Model]:
    """A new model. `dataset` is the model's training data, or any with its classes and size."""
    usable = np.flatnonzero(drawings.labels_among(model.classes) >= 0)
    if drawings.side != model.side or not len(usable):
        raise InklingError("None of your drawings has this model's image size and classes.")
    settings = resolve_for(model, RECIPE)
    affordable = round(SECONDS / sum(seconds_per_sample(n.stages, BATCH) for n in model.networks))
    samples = min(max(affordable, 10 * BATCH), MOST_SAMPLES)
    repeats = min(max(round(DRAWINGS_SHARE * samples / len(usable)), 1), MOST_REPEATS)
    settings = replace(
        settings,
        rate=settings.rate * (1 if model.continued else RATE_FACTOR),
        rows=samples,
        validation=min(VALIDATION_ROWS / len(dataset), 0.2),
        epochs=None,
    )
    run = Run(dataset, settings, drawings.take(usable.repeat(repeats)), model, samples)
    taught = yield from run.steps()
    if not taught.drawings:
        raise InklingError("Your drawings are digits, and this model's classes are other things.")
    return replace(
        taught, conventions=model.conventions, drawings=len(usable), used_pen=model.used_pen
    )
