"""The gradients of a convolution that is pooled, from the winning patches alone.

Three of the four corners of a block get no gradient, so this is a quarter of the arithmetic.
Each filter has its own winner, so vectors run along the patch, in the `chunks` that
`inkling.network.fast.chunks` cuts. Blocks come in bands that are short enough to stay in cache.
Within a band, each filter has a list of the blocks that count, as `sparse.nonzero_terms` makes it.
"""

import halide as hl

from inkling.network.fast.chunks import Tile
from inkling_kernels.parts import (
    Kernel,
    domain,
    extent,
    floats,
    in_registers,
    inside,
    integers,
    promised,
    spread,
    unwritten,
    variables,
)


def winning_starts(lanes: int) -> Kernel:
    """Where each winning patch starts."""
    winners, blocks, corners = integers(2), integers(), integers()
    place = filter, block = tuple(variables(2))
    right, below = (winners[place] & 1) * corners[1], (winners[place] >> 1) * corners[2]
    starts = hl.Func()
    starts[place] = blocks[block] + right + below
    starts.vectorize(filter, lanes, hl.TailStrategy.ShiftInwards)
    return Kernel(f"winning_starts{lanes}", [winners, blocks, corners], [starts])


class _Patches:
    """The inputs that both gradients share."""

    def __init__(self, tile: Tile) -> None:
        self.dy, self.starts = floats(3), integers(3)  # (filter, block, band)
        self.lists = integers(3)  # (entry, filter, band)
        self.chunks, self._tile = integers(), tile
        self.inputs = [self.dy, self.starts, self.lists, self.chunks]
        for axis in (1, 2):
            self.starts.dim(axis).set_stride(self.dy.dim(axis).stride())
        self.band_length = extent(self.dy, 1)
        self.outer_loops = extent(self.dy), extent(self.chunks) // tile.chunks, extent(self.dy, 2)

    def block(self, r: hl.RDom, entry: hl.RVar, filter: hl.Expr, band: hl.Expr) -> hl.Expr:
        """The block at a place in a list. The loop over `entry` is made to end with the list."""
        r.where(entry < self.lists[0, filter, band])
        return inside(self.lists[entry + 1, filter, band], self.dy, 1)

    def slot(self, lane: hl.Expr, vector: hl.Expr, chunk: hl.Expr, tile: hl.Expr) -> hl.Expr:
        """The place of a number in a patch that is laid out chunk after chunk."""
        lanes, vectors, chunks = self._tile
        return ((tile * chunks + chunk) * vectors + vector) * lanes + lane

    def offset(self, lane: hl.Expr, vector: hl.Expr, chunk: hl.Expr, tile: hl.Expr) -> hl.Expr:
        """The place of the same number in the image, from the start of the patch."""
        return self.chunks[tile * self._tile.chunks + chunk] + vector * self._tile.lanes + lane


def winners_filter_gradient(shape: Tile) -> Kernel:
    """Each filter's sum of dy × the winning patch, laid out in chunks."""
    x, patches = floats(), _Patches(shape)
    place = lane, vector, chunk, filter, tile, band = tuple(variables(6))
    entry = domain(patches.band_length)
    block = patches.block(entry, entry.x, filter, band)
    source = patches.starts[filter, block, band] + patches.offset(lane, vector, chunk, tile)
    sums = hl.Func()
    sums[place] = 0.0
    sums[place] += patches.dy[filter, block, band] * x[inside(source, x)]

    r = domain(*shape, *patches.outer_loops)
    out = hl.Func()
    out[tuple(variables(2))] = 0.0
    out[patches.slot(r[0], r[1], r[2], r[4]), r[3]] += sums[tuple(r[axis] for axis in range(6))]
    spread(out.update(), r[0], r[1], r[2])
    in_registers(sums, out, r[3], entry, unrolled=2)
    return Kernel(f"winners_filter_gradient{shape}", [x, *patches.inputs], [out])


def winners_input_gradient(shape: Tile) -> Kernel:
    """Add dy × its filter, which is laid out in chunks, onto each winning patch."""
    filters, patches = floats(2), _Patches(shape)
    r = domain(*shape, patches.band_length, *patches.outer_loops)
    lane, vector, chunk, entry, filter, tile, band = (r[axis] for axis in range(7))
    block = patches.block(r, entry, filter, band)
    target = patches.starts[filter, block, band] + patches.offset(lane, vector, chunk, tile)
    dx = unwritten(1)
    dx[promised(target)] += (
        patches.dy[filter, block, band] * filters[patches.slot(lane, vector, chunk, tile), filter]
    )
    spread(dx.update(), lane, vector, chunk)
    return Kernel(f"winners_input_gradient{shape}", [filters, *patches.inputs], [dx])
