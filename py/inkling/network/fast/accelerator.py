"""Which stand-ins run. One that differs from the plain code never does, so an edit takes effect."""

import warnings
from collections.abc import Sequence
from functools import cached_property, partial
from typing import TypeVar, cast

import numpy as np

from inkling.arrays import Array
from inkling.network.architecture import from_token, kinds
from inkling.network.fast import trials
from inkling.network.fast.layers import FAST_LAYERS, FastLayer
from inkling.network.fast.library import Library, find_library
from inkling.network.fast.parts import FAST_PARTS
from inkling.network.layer import Layer
from inkling.network.stage import Runnable, Stage, allocate, follow

Part = TypeVar("Part")

TRIAL_SHAPE = (6, 7, 3)
TRIAL_CHANNELS = np.array([1, 0.5, 0.0005], np.float32)  # the last one shows a changed epsilon


class Accelerator:
    def __init__(self, wanted: bool) -> None:
        self.wanted = wanted
        self.notes: list[str] = []  # what the user has been told

    @cached_property
    def _library(self) -> Library | None:
        return find_library() if self.wanted else None

    def layers(self, stages: Sequence[Stage], training: bool) -> list[Runnable]:
        """The stages, with stand-ins in place of all that have one."""
        if not (library := self._library):
            return list(stages)
        examples = [(fast, _example(text)) for fast in FAST_LAYERS for text in fast.examples]
        running: list[Runnable] = []
        while stages:
            step: Runnable = stages[0]
            count = 1
            for fast, example in examples:
                run, classes = stages[: len(example)], [type(layer) for layer in example]
                if [_unaltered_class(stage.layer) for stage in run] != classes:
                    continue
                trial = partial(try_layers, library, fast, example, TRIAL_SHAPE, training)
                if trials.agree((*classes, training), classes, trial):
                    step, count = fast(library, run), len(run)
                    break
                if len(run) == 1:
                    self._tell(classes[0])
            running.append(step)
            stages = stages[count:]
        return running

    def stand_in(self, plain: Part) -> Part:
        """For the input, a loss or an optimiser: its stand-in, or else itself."""
        fast, library = FAST_PARTS.get(type(plain)), self._library
        if not (fast and library):
            return plain

        def trial(with_kernels: bool) -> list[Array]:
            return fast.trial(partial(fast, library) if with_kernels else lambda part: part)

        if trials.agree(fast.__name__, [type(plain)], trial):
            return cast("Part", fast(library, plain))
        self._tell(type(plain))
        return plain

    def _tell(self, kind: type) -> None:
        note = (
            f"{kind.__name__} differs from its fast kernel, so its NumPy code runs, which is "
            "slower."
        )
        if note not in self.notes:
            self.notes.append(note)
            warnings.warn(note, stacklevel=1)


def try_layers(
    library: Library,
    fast: type[FastLayer],
    layers: Sequence[Layer],
    shape: tuple[int, ...],
    training: bool,
    with_kernels: bool,
) -> list[Array]:
    """All that the layers, or their stand-in, make of a tiny batch."""
    stages = follow(layers, shape)
    values, parameters, _ = allocate(stages)
    values[:] = np.abs(trials.scatter(len(values))) ** 4  # statistics can't be negative
    parameters[:] = 0.3 * trials.scatter(len(parameters))
    for stage in stages:
        stage.first_to_learn = False
    running: Sequence[Runnable] = [fast(library, stages)] if with_kernels else stages
    y = trials.samples(shape) * TRIAL_CHANNELS
    for step in running:
        y = step.forward(y, training)
    if not training:
        return [y]
    dx = trials.samples(y.shape[1:])[::-1].copy()
    for step in reversed(running):
        dx = step.backward(dx)
    arrays = [array for s in stages for array in (*s.gradients.values(), *s.arrays.values())]
    return [y, dx, *(array.ravel() for array in arrays)]


def _example(text: str) -> list[Layer]:
    among = [*kinds(), *kinds(activations=True)]
    return [from_token(word, among) or Layer() for word in text.split("-")]


def _unaltered_class(layer: Layer) -> type[Layer] | None:
    return None if vars(layer).keys() & {"forward", "backward"} else type(layer)
