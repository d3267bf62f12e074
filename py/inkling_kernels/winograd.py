"""Convolutions with 3 × 3 filters, by Winograd's F(2 × 2, 3 × 3).

A 2 × 2 block of outputs takes 36 multiplications for each channel and filter. Sums and differences
of the 4 × 4 pixels under it, times those of the filter, give it with 16 (Lavin and Gray, 2016).
Each transform is written for one axis, and is applied along both.
"""

from collections.abc import Callable, Sequence

import halide as hl

from inkling.network.fast.chunks import WINOGRAD_CHANNELS, Width
from inkling_kernels.channels import first_largest
from inkling_kernels.parts import (
    Kernel,
    Rows,
    Strip,
    domain,
    extent,
    floats,
    in_registers,
    inside,
    integers,
    promised,
    rows_for,
    spread,
    unwritten,
    variables,
)

Transform = Callable[..., Sequence[hl.Expr]]


def _of_pixels(a: hl.Expr, b: hl.Expr, c: hl.Expr, d: hl.Expr) -> Sequence[hl.Expr]:
    return a - c, b + c, c - b, b - d


def _of_weights(a: hl.Expr, b: hl.Expr, c: hl.Expr) -> Sequence[hl.Expr]:
    return a, (a + c + b) * 0.5, (a + c - b) * 0.5, c


def _of_products(a: hl.Expr, b: hl.Expr, c: hl.Expr, d: hl.Expr) -> Sequence[hl.Expr]:
    return a + b + c, b - c - d


def _both_ways(
    transform: Transform, side: int, at: Callable[[int, int], hl.Expr]
) -> list[list[hl.Expr]]:
    """Transform a square's rows, and then its columns."""
    rows = [transform(*(at(i, j) for j in range(side))) for i in range(side)]
    columns = [transform(*column) for column in zip(*rows, strict=True)]
    return [list(row) for row in zip(*columns, strict=True)]


def winograd_filters(lanes: int) -> Kernel:
    """From 9 rows of weights, 16."""
    weights = floats(2)
    index, part = variables(2)
    out, square = hl.Func(), _both_ways(_of_weights, 3, lambda i, j: weights[index, 3 * i + j])
    out[index, part] = hl.mux(part, [value for line in square for value in line])
    out.bound(part, 0, 16).reorder(part, index).unroll(part)
    out.vectorize(index, lanes, hl.TailStrategy.ShiftInwards)
    return Kernel("winograd_filters", [weights], [out])


class _Blocks:
    """The four outputs of each block, worked out for a few blocks and filters at a time."""

    def __init__(self, width: Width, corners_apart: int) -> None:
        x, blocks, corners, filters, bias = floats(), integers(), integers(), floats(3), floats()
        self.inputs, self._lanes = [x, blocks, corners, filters, bias], width.lanes
        strips, tiles = Strip(extent(filters), *width), Rows(extent(blocks), rows_for(width))
        channel, lane, vector, row, part, strip, tile = variables(7)

        def pixel(i: int, j: int) -> hl.Expr:
            start = blocks[tiles.row(row, tile)] + i * corners[2] + j * corners[1]
            return x[inside(start + channel, x)]

        # A buffer for each row of the square: Halide keeps none over 16 kB on the stack.
        self._pixels, square = hl.Func(), _both_ways(_of_pixels, 4, pixel)
        self._pixels[channel, row, part, tile] = tuple(hl.mux(part, line) for line in square)

        place = lane, vector, row, part, strip, tile
        self._term = term = domain(extent(filters, 1))
        self._lines = [(hl.Func(), hl.Func()) for _ in square]
        for i, (sums, products) in enumerate(self._lines):
            weight = filters[strips.column(lane, vector, strip), term.x, 4 * i + part]
            sums[place] = 0.0
            sums[place] += self._pixels[term.x, row, part, tile][i] * weight
            products[place] = sums[place]

        self._r = r = domain(
            *(width.lanes, corners_apart, width.vectors, tiles.height),
            *(strips.count, tiles.count),
        )
        self.corner, self.column = r[1], strips.column(r[0], r[2], r[4])
        self.block = tiles.row(r[3], r[5])
        outputs = _both_ways(
            _of_products, 4, lambda i, j: self._lines[i][1][r[0], r[2], r[3], j, r[4], r[5]]
        )
        self.outputs = [output + bias[self.column] for line in outputs for output in line]

    def scheduled(self, out: hl.Func) -> hl.Func:
        r, pixels = self._r, self._pixels
        spread(out.update(), r[0], r[1], r[2])
        for sums, products in self._lines:
            lane, vector, row, part, *_ = products.args()
            spread(products.compute_at(out, r[4]), lane, vector, row)
            in_registers(sums, products, part, self._term, unrolled=2)
        channel, row, part, _ = pixels.args()
        pixels.compute_at(out, r[5]).bound_storage(channel, WINOGRAD_CHANNELS[-1])
        pixels.reorder(part, channel, row).unroll(part)
        lanes = min(self._lanes, WINOGRAD_CHANNELS[0])
        pixels.vectorize(channel, lanes, hl.TailStrategy.ShiftInwards)
        return out


def winograd(width: Width) -> Kernel:
    """Each block's outputs go to the rows `places[block] + corners[corner]`."""
    blocks, places, corners = _Blocks(width, corners_apart=4), integers(), integers()
    out = unwritten(2)
    row = promised(places[blocks.block] + corners[blocks.corner])
    out[blocks.column, row] = hl.mux(blocks.corner, blocks.outputs)
    return Kernel(f"winograd{width}", [*blocks.inputs, places, corners], [blocks.scheduled(out)])


def pooled_winograd(width: Width) -> Kernel:
    """The largest of each block's outputs, and which corner it was."""
    blocks = _Blocks(width, corners_apart=1)
    out = unwritten(2, hl.Float(32), hl.Int(32))
    out[blocks.column, blocks.block] = first_largest(*blocks.outputs)
    return Kernel(f"pooled_winograd{width}", blocks.inputs, [blocks.scheduled(out)])
