"""What the kernels are made of."""

from dataclasses import dataclass

import halide as hl

from inkling.network.fast.chunks import Width


@dataclass(frozen=True)
class Kernel:
    name: str
    inputs: list[hl.ImageParam]
    outputs: list[hl.Func]


def floats(dimensions: int = 1) -> hl.ImageParam:
    return _buffer(hl.Float(32), dimensions)


def integers(dimensions: int = 1) -> hl.ImageParam:
    return _buffer(hl.Int(32), dimensions)


def pixels(dimensions: int = 1) -> hl.ImageParam:
    return _buffer(hl.UInt(8), dimensions)


def _buffer(element: hl.Type, dimensions: int) -> hl.ImageParam:
    buffer = hl.ImageParam(element, dimensions)
    for axis in range(dimensions):
        buffer.dim(axis).set_min(0)
    return buffer


def extent(buffer: hl.ImageParam, axis: int = 0) -> hl.Expr:
    return buffer.dim(axis).extent()


def inside(index: hl.Expr, buffer: hl.ImageParam, axis: int = 0) -> hl.Expr:
    """Promise that a computed index is in range, which Halide can't work out from a table."""
    return hl.unsafe_promise_clamped(index, 0, extent(buffer, axis) - 1)


def promised(index: hl.Expr) -> hl.Expr:
    """The same for an index into a result."""
    return hl.unsafe_promise_clamped(index, 0, 2**29)


def tiles(count: hl.Expr, size: int) -> hl.Expr:
    return (count + size - 1) // size


def domain(*extents: hl.Expr | int) -> hl.RDom:
    return hl.RDom([(0, size) for size in extents])


def variables(count: int) -> list[hl.Var]:
    return [hl.Var() for _ in range(count)]


@dataclass(frozen=True)
class Strip:
    """Columns that are worked on together: a few vectors of a few lanes.

    A vector that would pass the last column slides back and repeats some of its neighbour's
    work. So any width of at least `lanes` is covered, and nothing is touched out of bounds.
    """

    columns: hl.Expr
    lanes: int
    vectors: int = 2

    @property
    def count(self) -> hl.Expr:
        return tiles(self.columns, self.lanes * self.vectors)

    def column(self, lane: hl.Expr, vector: hl.Expr, strip: hl.Expr) -> hl.Expr:
        first = (strip * self.vectors + vector) * self.lanes
        return hl.min(first, self.columns - self.lanes) + lane


@dataclass(frozen=True)
class Rows:
    """Rows that are worked on together, in tiles. Past the end, the last row is repeated."""

    rows: hl.Expr
    height: int

    @property
    def count(self) -> hl.Expr:
        return tiles(self.rows, self.height)

    def row(self, member: hl.Expr, tile: hl.Expr) -> hl.Expr:
        return hl.min(tile * self.height + member, self.rows - 1)


def rows_for(width: Width) -> int:
    """Of a product's tile. It takes eight sums to keep both multiply-add units busy."""
    return 8 if width.vectors == 1 else 4


def in_registers(sums: hl.Func, user: hl.Func, at: hl.RVar, over: hl.RDom, unrolled: int) -> None:
    """Keep a tile of sums in registers while the loop `over` adds to it.

    The first axis of `sums` is the lane, and the next `unrolled` axes make up the tile.
    """
    lane, *tile = sums.args()[: unrolled + 1]
    sums.compute_at(user, at)
    sums.update().reorder(lane, *tile, over.x)
    for stage in (sums, sums.update()):
        spread(stage, lane, *tile)


def spread(stage: hl.Func | hl.Stage, lane: hl.Var | hl.RVar, *tile: hl.Var | hl.RVar) -> None:
    """Turn the innermost loops into straight vector code."""
    if isinstance(stage, hl.Stage):
        stage.allow_race_conditions()  # the lanes of one vector never write to the same place
    stage.vectorize(lane)
    for axis in tile:
        stage.unroll(axis)


def unwritten(dimensions: int, *elements: hl.Type) -> hl.Func:
    """An output that only its updates fill. With several element types, it is several buffers."""
    output = hl.Func()
    values = tuple(hl.undef(element) for element in elements or (hl.Float(32),))
    output[tuple(variables(dimensions))] = values if len(values) > 1 else values[0]
    return output
