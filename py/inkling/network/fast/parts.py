"""Stand-ins for the rest of a training step: the input, the loss and the optimiser.

Each has a `trial`, which gives what it, or the plain object in its place, makes of a tiny input.
"""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from inkling.arrays import Array, Floats, Pixels
from inkling.network.buffers import CACHE_LINE, BatchBuffer, lasting, zeros
from inkling.network.fast.library import Call, Library
from inkling.network.fast.plans import Plans
from inkling.network.fast.products import Products
from inkling.network.fast.trials import samples, scatter
from inkling.network.inputs import Scale, Warp
from inkling.network.losses import SoftmaxCrossEntropy
from inkling.network.optimizers import SGD, AdamW

Dress = Callable[[Any], Any]  # gives the plain object, or its stand-in


class FastPart:
    replaces: ClassVar[type]

    def __init__(self, library: Library, plain: Any) -> None:
        self.library, self.plain = library, plain

    @classmethod
    def trial(cls, dress: Dress) -> list[Array]:
        raise NotImplementedError


class FastFunction(FastPart):
    """Copies its arguments to where its kernels read them, unless they are there already."""

    def __init__(self, library: Library, plain: Any) -> None:
        super().__init__(library, plain)
        self._plans: Plans[tuple[list[Array], list[Call], Any]] = Plans()

    def __call__(self, *arguments: Array) -> Any:
        if (plan := self._plans.get(len(arguments[0]))) is None:
            bound = [lasting(argument, argument.dtype) for argument in arguments]
            plan = self._plans.add(len(arguments[0]), (bound, *self.plan(*bound)))
        for argument, place in zip(arguments, plan[0], strict=True):
            if argument is not place:
                place[...] = argument
        for call in plan[1]:
            call()
        return plan[2]

    def plan(self, *arguments: Any) -> tuple[list[Call], Any]:
        """The calls, and where they leave the result."""
        raise NotImplementedError


def _trial_images() -> Pixels:
    return (128 + 127.9 * scatter(2, 5, 6)).astype(np.uint8)


def _input_for(images: Pixels) -> Floats:
    return BatchBuffer((*images.shape[1:], 1))[len(images)]


class FastScale(FastFunction):
    replaces = Scale

    def plan(self, *arguments: Any) -> tuple[list[Call], Floats]:
        (images,) = arguments
        x = _input_for(images)
        return [self.library.bind("scale_pixels", images.ravel(), x.ravel())], x

    @classmethod
    def trial(cls, dress: Dress) -> list[Array]:
        return [dress(Scale())(_trial_images())]


class FastWarp(FastFunction):
    replaces = Warp

    def plan(self, *arguments: Any) -> tuple[list[Call], Floats]:
        images, weights, patterns = arguments
        x, places = _input_for(images), zeros((len(weights), patterns.shape[1]))
        squares, width = zeros(images.shape, np.int32), images.shape[2]
        corners = [images.ravel()[offset:] for offset in (0, 1, width, width + 1)]
        return [
            *Products(self.library).dense(weights, patterns, None, places),
            self.library.bind("neighbours", *corners, squares.ravel()[: len(corners[-1])]),
            self.library.bind("resample", squares, places, x.reshape(len(x), -1)),
        ], x

    @classmethod
    def trial(cls, dress: Dress) -> list[Array]:
        return [dress(Warp())(_trial_images(), 2 + 3 * scatter(4, 3), scatter(3, 30))]


class FastSoftmaxCrossEntropy(FastFunction):
    replaces = SoftmaxCrossEntropy

    def __call__(self, *arguments: Array) -> tuple[float, Floats]:
        loss, dlogits = super().__call__(*arguments)
        return loss.item(), dlogits

    def plan(self, *arguments: Any) -> tuple[list[Call], tuple[Floats, Floats]]:
        logits, targets = arguments
        loss, dlogits = zeros((1,)), BatchBuffer(logits.shape[1:])[len(logits)]
        call = self.library.bind("softmax_cross_entropy", logits, targets, dlogits, loss)
        return [call], (loss, dlogits)

    @classmethod
    def trial(cls, dress: Dress) -> list[Array]:
        targets = np.abs(scatter(3, 4))
        loss, dlogits = dress(SoftmaxCrossEntropy())(
            samples((4,)), targets / targets.sum(1)[:, None]
        )
        return [np.array([loss]), dlogits]


class FastOptimizer(FastPart):
    """The parameters must start on a cache line: Halide counts on it for what it reads back."""

    kernel: ClassVar[str]

    def __init__(self, library: Library, plain: SGD | AdamW) -> None:
        super().__init__(library, plain)
        self.memory = {name: lasting(array) for name, array in plain.memory.items()}
        self._coefficients = zeros((len(plain.coefficients(1, 1)),))
        self._bound: tuple[Floats, Floats, Call] | None = None

    def step(self, parameters: Floats, gradients: Floats, rate: float, number: int) -> None:
        bound = self._bound
        if bound is None or bound[0] is not parameters or bound[1] is not gradients:
            if parameters.ctypes.data % CACHE_LINE:
                raise ValueError("Kernels change only aligned arrays in place.")
            arrays = self._coefficients, gradients, *self.memory.values(), parameters
            bound = self._bound = parameters, gradients, self.library.bind(self.kernel, *arrays)
        self._coefficients[:] = self.plain.coefficients(rate, number)
        bound[2]()

    @classmethod
    def trial(cls, dress: Dress) -> list[Array]:
        sizes = np.logspace(-8, 2, 21, dtype=np.float32)
        optimizer = dress(cls.replaces(len(sizes), momentum=0.7, decay=0.5))
        parameters, gradients = lasting(scatter(len(sizes))), zeros(sizes.shape)
        for number, direction in enumerate(scatter(3, len(sizes)), 1):
            gradients[:] = sizes * direction
            optimizer.step(parameters, gradients, 0.1, number)
        return [parameters[:, None], *optimizer.memory.values()]


class FastSGD(FastOptimizer):
    replaces, kernel = SGD, "sgd"


class FastAdamW(FastOptimizer):
    replaces, kernel = AdamW, "adamw"


FAST_PARTS: dict[type, type[FastPart]] = {
    part.replaces: part
    for part in (FastScale, FastWarp, FastSoftmaxCrossEntropy, FastSGD, FastAdamW)
}
