"""Kernels that treat each number on its own: activations, optimisers and reading pixels."""

from collections.abc import Callable, Iterator

import halide as hl

from inkling.network.optimizers import ADAM_EPSILON, GRADIENT_FLOOR
from inkling_kernels.parts import Kernel, extent, floats, inside, integers, pixels, variables


def _map(
    name: str, lanes: int, inputs: list[hl.ImageParam], value: Callable[[hl.Var], hl.Expr]
) -> Kernel:
    index, out = hl.Var(), hl.Func()
    out[index] = value(index)
    out.vectorize(index, 2 * lanes, hl.TailStrategy.GuardWithIf)
    return Kernel(name, inputs, [out])


def _logistic(x: hl.Expr) -> hl.Expr:
    return 1 / (1 + hl.exp(-hl.clamp(x, -30.0, 30.0)))


def maps(lanes: int) -> Iterator[Kernel]:
    x, y, dy, threshold, byte = floats(), floats(), floats(), floats(), pixels()
    yield _map("relu", lanes, [x], lambda i: hl.max(x[i], 0.0))
    yield _map("tanh", lanes, [x], lambda i: 2 * _logistic(2 * x[i]) - 1)
    yield _map("logistic", lanes, [x], lambda i: _logistic(x[i]))
    yield _map("relu_gradient", lanes, [y, dy], lambda i: hl.select(y[i] > 0, dy[i], 0.0))
    yield _map("tanh_gradient", lanes, [y, dy], lambda i: dy[i] * (1 - y[i] * y[i]))
    yield _map("logistic_gradient", lanes, [y, dy], lambda i: dy[i] * y[i] * (1 - y[i]))
    yield _map("scale_pixels", lanes, [byte], lambda i: _brightness(byte[i]))

    def drop(i: hl.Var) -> hl.Expr:
        kept = hl.f32(hl.i32(byte[i])) >= threshold[0]
        return hl.select(kept, x[i] * (256 / (256 - threshold[0])), 0.0)

    yield _map("drop", lanes, [x, byte, threshold], drop)


def _brightness(pixel: hl.Expr) -> hl.Expr:
    return hl.f32(hl.i32(pixel)) * hl.f32(1 / 255)


def _update(
    name: str,
    lanes: int,
    states: int,
    step: Callable[..., tuple[hl.Expr, ...]],
) -> Kernel:
    """An optimiser: `step` gives the new value of each of the buffers that it changes in place."""
    coefficients, gradients = floats(), floats()
    index, out = hl.Var(), hl.Func()
    out[index] = tuple(hl.undef(hl.Float(32)) for _ in range(states))
    gradient = gradients[index] + hl.f32(GRADIENT_FLOOR)
    out[index] = step(coefficients, gradient, *(out[index][state] for state in range(states)))
    out.update().vectorize(index, lanes, hl.TailStrategy.GuardWithIf)
    return Kernel(name, [coefficients, gradients], [out])


def sgd(lanes: int) -> Kernel:
    def step(
        coefficients: hl.ImageParam, gradient: hl.Expr, velocity: hl.Expr, parameter: hl.Expr
    ) -> tuple[hl.Expr, ...]:
        rate, shrink, momentum = (coefficients[index] for index in range(3))
        velocity = velocity * momentum + gradient
        return velocity, parameter * shrink - rate * velocity

    return _update("sgd", lanes, 2, step)


def adamw(lanes: int) -> Kernel:
    def step(
        coefficients: hl.ImageParam,
        gradient: hl.Expr,
        mean: hl.Expr,
        square: hl.Expr,
        parameter: hl.Expr,
    ) -> tuple[hl.Expr, ...]:
        rate, shrink, mean_decay, square_decay = (coefficients[index] for index in range(4))
        mean, square = mean * mean_decay + gradient, square * square_decay + gradient * gradient
        change = rate * mean / (hl.sqrt(square) + hl.f32(ADAM_EPSILON))
        return mean, square, parameter * shrink - change

    return _update("adamw", lanes, 3, step)


def neighbours(lanes: int) -> Kernel:
    """Four pixels in one number, so that `resample` fetches them together."""
    four = [pixels() for _ in range(4)]

    def packed(i: hl.Var) -> hl.Expr:
        a, b, c, d = (hl.u16(pixel[i]) for pixel in four)
        return hl.i32(hl.u32(a | b << 8) | hl.u32(c | d << 8) << 16)

    return _map("neighbours", 2 * lanes, four, packed)


def resample(lanes: int) -> Kernel:
    squares, places = integers(3), floats(2)
    pixel, image = variables(2)

    def cell(axis: int) -> tuple[hl.Expr, hl.Expr]:
        """The pixel before a place, and how far past it the place lies."""
        last = hl.f32(extent(squares, axis) - 1)
        place = hl.clamp(places[pixel, 2 * image + 1 - axis], 0.0, last)
        before = hl.min(hl.floor(place), last - 1)
        return before, place - before

    (left, across), (top, down) = cell(0), cell(1)
    # One conversion to a whole number, not two: it is slow in wasm. The rows lie end to end.
    square = squares[inside(hl.i32(top * hl.f32(extent(squares)) + left), squares), 0, image]
    a, b, c, d = (hl.f32(square >> shift & 255) for shift in (0, 8, 16, 24))
    upper, lower = a + (b - a) * across, c + (d - c) * across
    x = hl.Func()
    x[pixel, image] = (upper + (lower - upper) * down) * hl.f32(1 / 255)
    x.vectorize(pixel, lanes, hl.TailStrategy.GuardWithIf)
    return Kernel("resample", [squares, places], [x])
