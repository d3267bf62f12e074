"""`train_step` on one image and a copy of a network, with a record of all that happens in it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from inkling.arrays import Floats, Pixels
from inkling.models.columns import Column, in_columns
from inkling.models.model import Model
from inkling.network import layers
from inkling.network.frozen import FrozenNorm
from inkling.network.inputs import Scale
from inkling.network.losses import target_table
from inkling.network.network import Network, train_step
from inkling.network.optimizers import OPTIMIZERS
from inkling.network.stage import Stage
from inkling.training.replica import loss_for
from inkling.training.tracing import Excerpt, line_in, traced

RATES = (0.1, 0.03, 0.01, 0.003, 0.001, 3e-4, 1e-4, 3e-5, 1e-5, 3e-6, 1e-6)
MOST_GAIN = 0.5  # the share of the loss that the first step is to remove, if no rate is given


class Call(NamedTuple):
    line: int  # of `train_step`
    excerpts: list[Excerpt]
    result: Any


@dataclass(frozen=True)
class Step:
    """The layers in its columns keep the weights from before it."""

    number: int
    rate: float
    forward: dict[Stage, Call]
    loss: Call  # its result is the loss and the logits' gradient
    backward: dict[Stage, Call]  # as far as the first layer that learns
    update: Call
    columns: list[Column]
    gradients: list[Column]  # of the loss, with respect to the columns' values
    updated: Network
    columns_after: list[Column]
    loss_after: float


class Stepper:
    """It leaves out all that a run adds to the textbook: warps, smoothing, momentum and decay."""

    def __init__(
        self,
        model: Model,
        member: int,
        image: Pixels,
        label: int,
        optimizer: str = "sgd",
        rate: float | None = None,
        untrained: bool = False,
    ) -> None:
        self.network = _plain_copy(model.networks[member])
        if untrained:
            self.network.values[:] = 0
            self.network.initialise(np.random.default_rng(0))
        self.classes, self.networks = model.classes, len(model.networks)
        self.label, self.number = label, 0
        self.x = Scale()(image[None])
        self.targets = target_table(len(model.classes), 0)[[label]]
        self.loss = loss_for(model.settings)
        self.optimizer = OPTIMIZERS[optimizer](len(self.network.parameters), momentum=0)
        self.rate = rate or self._safe_rate(by_gradient=optimizer == "sgd")

    def step(self) -> Step:
        network, stages, old = self.network, self.network.stages, self.network.values.copy()
        self.number += 1
        calls: dict[str, dict[Any, Call]] = {"forward": {}, "backward": {}, "loss": {}, "step": {}}
        loss = _watched(self.loss, self.loss, self.loss, calls["loss"])
        with _watching(stages, self.optimizer, calls), np.errstate(all="ignore"):
            _same_dropout(network)
            train_step(network, loss, self.optimizer, self.x, self.targets, self.rate, self.number)

        # Training goes on with another copy, so that this one can stay as it was.
        self.network = network.copy()
        network.values[:] = old
        outputs_after = self._outputs()
        forward, backward, scored = calls["forward"], calls["backward"], calls["loss"][self.loss]
        outputs = [self.x, *(forward[stage].result for stage in stages)]
        inward = [
            backward[stage].result if stage in backward else np.zeros_like(x)
            for stage, x in zip(stages, outputs, strict=False)
        ]
        with np.errstate(all="ignore"):
            loss_after, _ = self.loss(outputs_after[-1], self.targets)
        return Step(
            number=self.number,
            rate=self.rate,
            forward=forward,
            loss=scored,
            backward=backward,
            update=calls["step"][self.optimizer],
            columns=in_columns(stages, outputs),
            gradients=in_columns(stages, [*inward, scored.result[1]]),
            updated=self.network,
            columns_after=in_columns(self.network.stages, outputs_after),
            loss_after=loss_after,
        )

    def _outputs(self) -> list[Floats]:
        _same_dropout(self.network)
        outputs = [self.x]
        with np.errstate(all="ignore"):
            for stage in self.network.stages:
                outputs.append(stage.forward(outputs[-1], training=True))
        return outputs

    def _safe_rate(self, by_gradient: bool) -> float:
        """A round rate that, to judge by the slope, lowers the loss and does not overshoot."""
        network = self.network.copy()  # a user's layer may count its batches
        _same_dropout(network)
        loss, dlogits = self.loss(network.forward(self.x, training=True), self.targets)
        network.backward(dlogits)
        sizes = np.abs(network.gradients, dtype=np.float64)
        slope = float(sizes @ sizes) if by_gradient else float(sizes.sum())
        return next((rate for rate in RATES if rate * slope <= MOST_GAIN * loss), RATES[-1])


def _plain_copy(network: Network) -> Network:
    blueprint = [
        FrozenNorm() if type(one) is layers.BatchNorm else one for one in network.blueprint
    ]
    copy = Network(blueprint, network.stages[0].input, kernels=False)
    copy.values[:] = network.values
    return copy


def _same_dropout(network: Network) -> None:
    """Or else chance, and not the step, would change the loss."""
    network.seed(np.random.default_rng(0))


@contextmanager
def _watching(
    stages: list[Stage], optimizer: object, calls: dict[str, dict[Any, Call]]
) -> Iterator[None]:
    methods: list[tuple[object, str, object]] = [(optimizer, "step", optimizer)]
    methods += [(stage, name, stage.layer) for stage in stages for name in ("forward", "backward")]
    for owner, name, subject in methods:
        setattr(owner, name, _watched(getattr(owner, name), owner, subject, calls[name]))
    try:
        yield
    finally:
        for owner, name, _ in methods:
            delattr(owner, name)


def _watched(
    function: Callable[..., Any], key: object, subject: object, calls: dict[Any, Call]
) -> Callable[..., Any]:
    """The function, noting which lines of the subject's own modules it runs."""
    modules = {layers.__name__, *(kind.__module__ for kind in type(subject).__mro__)}

    def watched(*arguments: Any) -> Any:
        with traced(modules) as excerpts:
            result = function(*arguments)
        calls[key] = Call(line_in(train_step), excerpts, result)
        return result

    return watched
