"""Kernels whose vectors run across channels: sums, batch norm and pooling."""

from collections.abc import Callable

import halide as hl

from inkling.network.layers import NORM_EPSILON
from inkling_kernels.parts import (
    Kernel,
    Strip,
    domain,
    extent,
    floats,
    in_registers,
    integers,
    spread,
    unwritten,
    variables,
)

ROWS_PER_PASS = 64  # few enough to stay in cache while each vector of channels has its turn


class _ColumnSums:
    """Sums down the columns of a matrix, a strip of columns at a time."""

    def __init__(self, matrix: hl.ImageParam, lanes: int, dimensions: int = 1) -> None:
        self._rows, self._strips = extent(matrix, 1), Strip(extent(matrix), lanes)
        self._r = r = domain(lanes, self._strips.vectors, self._strips.count)
        self.place, self.column = (r[0], r[1], r[2]), self._strips.column(r[0], r[1], r[2])
        self.out = unwritten(dimensions)
        self._sums: list[tuple[hl.Func, hl.RDom]] = []

    def add(self, term: Callable[[hl.Expr, hl.Expr, tuple[hl.Var, ...]], hl.Expr]) -> hl.Func:
        place, row = tuple(variables(3)), domain(self._rows)
        sums = hl.Func()
        sums[place] = 0.0
        sums[place] += term(self._strips.column(*place), row.x, place)
        self._sums.append((sums, row))
        return sums

    def scheduled(self) -> hl.Func:
        spread(self.out.update(), *self.place[:2])
        for sums, row in self._sums:
            in_registers(sums, self.out, self.place[2], row, unrolled=1)
        return self.out


def column_sums(lanes: int) -> Kernel:
    x = floats(2)
    columns = _ColumnSums(x, lanes)
    columns.out[columns.column] = columns.add(lambda c, row, _: x[c, row])[columns.place]
    return Kernel(f"column_sums{lanes}", [x], [columns.scheduled()])


def moments(lanes: int) -> Kernel:
    """The mean and the variance, as two buffers."""
    x = floats(2)
    share = 1 / hl.f32(extent(x, 1))
    columns = _ColumnSums(x, lanes)
    columns.out = unwritten(1, hl.Float(32), hl.Float(32))
    total = columns.add(lambda c, row, _: x[c, row])
    squares = columns.add(lambda c, row, place: hl.pow(x[c, row] - total[place] * share, 2))
    columns.out[columns.column] = total[columns.place] * share, squares[columns.place] * share
    return Kernel(f"moments{lanes}", [x], [columns.scheduled()])


def _inverse_deviation(moments: hl.ImageParam, channel: hl.Expr) -> hl.Expr:
    return 1 / hl.sqrt(moments[channel, 1] + hl.f32(NORM_EPSILON))


def normalise_gain_gradient(lanes: int) -> Kernel:
    x, moments, dy = floats(2), floats(2), floats(2)
    columns = _ColumnSums(x, lanes)
    sums = columns.add(lambda c, row, _: dy[c, row] * (x[c, row] - moments[c, 0]))
    columns.out[columns.column] = sums[columns.place] * _inverse_deviation(moments, columns.column)
    return Kernel(f"normalise_gain_gradient{lanes}", [x, moments, dy], [columns.scheduled()])


def _per_channel(lanes: int, value: Callable[[hl.Var, hl.Var], hl.Expr]) -> hl.Func:
    """Rows are the inner loop, so that what depends on the channel alone is computed seldom."""
    channel, row, lane, inner = variables(4)
    out = hl.Func()
    out[channel, row] = value(channel, row)
    out.split(channel, channel, lane, lanes, hl.TailStrategy.ShiftInwards)
    out.split(row, row, inner, ROWS_PER_PASS, hl.TailStrategy.GuardWithIf)
    out.reorder(lane, inner, channel, row).vectorize(lane)
    return out


def normalise(lanes: int) -> Kernel:
    x, moments, gain, bias = floats(2), floats(2), floats(), floats()

    def y(c: hl.Var, row: hl.Var) -> hl.Expr:
        return (x[c, row] - moments[c, 0]) * (gain[c] * _inverse_deviation(moments, c)) + bias[c]

    return Kernel(f"normalise{lanes}", [x, moments, gain, bias], [_per_channel(lanes, y)])


def normalise_input_gradient(lanes: int) -> Kernel:
    x, moments, gain, dy, dgain, dbias = (
        floats(2),
        floats(2),
        floats(),
        floats(2),
        floats(),
        floats(),
    )
    share = 1 / hl.f32(extent(x, 1))

    def dx(c: hl.Var, row: hl.Var) -> hl.Expr:
        scale = _inverse_deviation(moments, c)
        stretch = (x[c, row] - moments[c, 0]) * (scale * dgain[c] * share)
        return (dy[c, row] - dbias[c] * share - stretch) * (gain[c] * scale)

    inputs = [x, moments, gain, dy, dgain, dbias]
    return Kernel(f"normalise_input_gradient{lanes}", inputs, [_per_channel(lanes, dx)])


def first_largest(a: hl.Expr, b: hl.Expr, c: hl.Expr, d: hl.Expr) -> tuple[hl.Expr, hl.Expr]:
    top, bottom = hl.max(a, b), hl.max(c, d)
    winner = hl.select(bottom > top, hl.select(d > c, 3, 2), hl.select(b > a, 1, 0))
    return hl.max(top, bottom), winner


def pool(lanes: int) -> Kernel:
    images = floats(4)
    place = c, x, y, n = tuple(variables(4))
    out = hl.Func()
    out[place] = first_largest(
        *(images[c, 2 * x + j, 2 * y + i, n] for i in (0, 1) for j in (0, 1))
    )
    out.vectorize(c, lanes, hl.TailStrategy.ShiftInwards)
    return Kernel(f"pool{lanes}", [images], [out])


def pool_gradient(lanes: int) -> Kernel:
    dy, winners = floats(4), integers(4)
    place = c, x, y, n = tuple(variables(4))
    column, row = hl.min(x // 2, extent(dy, 1) - 1), hl.min(y // 2, extent(dy, 2) - 1)
    corner = hl.select((column == x // 2) & (row == y // 2), y % 2 * 2 + x % 2, -1)
    dx = hl.Func()
    dx[place] = hl.select(winners[c, column, row, n] == corner, dy[c, column, row, n], 0.0)
    dx.vectorize(c, lanes, hl.TailStrategy.ShiftInwards)
    return Kernel(f"pool_gradient{lanes}", [dy, winners], [dx])
