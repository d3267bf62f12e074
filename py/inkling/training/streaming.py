"""Training on data that comes in parts, of which nobody knows the number."""

import math
from dataclasses import dataclass, replace

from inkling.arrays import Floats
from inkling.data.dataset import Dataset
from inkling.models.history import History
from inkling.models.model import Model
from inkling.settings import TABLE, Settings
from inkling.steps import Steps
from inkling.training.continuing import RATE_SHARE
from inkling.training.run import Run

COOLING_SAMPLES = 1000  # after k times so many, the rate is 1 / sqrt(1 + k) of its peak
LONGEST_HISTORY = 1000


@dataclass(frozen=True)
class Stream:
    """Where training stands after some parts. The optimiser's memory lasts from one to the next."""

    model: Model | None = None
    memories: list[list[Floats]] | None = None
    steps: int = 0
    samples: int = 0

    @classmethod
    def after(cls, model: Model) -> "Stream":
        """A finished model goes on as gently as it does from `start`."""
        return cls(model, samples=round(COOLING_SAMPLES / RATE_SHARE**2))

    def learn(self, part: Dataset, settings: Settings) -> Steps["Stream"]:
        """One pass over all its rows. With no end to cool down to, the rate falls ever slower."""
        cooling = 1 + (self.samples + len(part) / 2) / COOLING_SAMPLES
        own = replace(
            settings,
            rate=settings.rate / (1 if settings.schedule == "constant" else math.sqrt(cooling)),
            seed=(settings.seed + self.steps) % int(TABLE["seed"].high + 1),
            schedule="constant",
            epochs=1,
            validation=0,
            rows=None,
            replicas=1,
            pen=settings.pen or 0,
        )
        if self.model:
            own = replace(own, layers=self.model.settings.layers, networks=len(self.model.networks))
        run = Run(part, own, start=self.model, more_to_come=True)
        learners = run.learners
        shapes = [memory[0].shape for memory in learners.memories]
        if self.memories and shapes == [memory[0].shape for memory in self.memories]:
            learners.memories, learners.steps_before = list(map(list, self.memories)), self.steps
        model = yield from run.steps()
        before = self.model.history if self.model else ()
        last = model.history[-1]
        point = last._replace(samples=last.samples + (before[-1].samples if before else 0))
        thinned = before[::2] if len(before) >= LONGEST_HISTORY else before
        return Stream(
            replace(model, history=History((*thinned, point))),
            learners.memories,
            self.steps + math.ceil(learners.position / own.batch),
            self.samples + learners.position,
        )
