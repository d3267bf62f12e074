"""The gradients of a convolution that is pooled, from the winning patches alone.

Three of the four corners of a block get no gradient, so this is a quarter of the arithmetic.
Each filter has its own winner, so vectors run along the patch: `chunks` lists where they start,
and `group` of them are held in registers at a time.
"""

import halide as hl

from inkling_kernels.parts import (
    Kernel,
    domain,
    extent,
    floats,
    in_registers,
    inside,
    integers,
    spread,
    unwritten,
    variables,
)

LARGEST_INDEX = 2**29


class _Patches:
    """The inputs that both kernels share, and where they say that a winning patch lies."""

    def __init__(self) -> None:
        self.dy, self.winners = floats(3), integers(3)  # (filter, block, image)
        self.blocks, self.corners, self.chunks = integers(2), integers(), integers()
        self.inputs = [self.dy, self.winners, self.blocks, self.corners, self.chunks]
        self.winners.dim(1).set_stride(self.dy.dim(1).stride())
        self.winners.dim(2).set_stride(self.dy.dim(2).stride())

    def start(self, chunk: hl.Expr, filter: hl.Expr, block: hl.Expr, image: hl.Expr) -> hl.Expr:
        corner = self.corners[inside(self.winners[filter, block, image], self.corners)]
        return self.blocks[block, image] + corner + self.chunks[chunk]


def winners_filter_gradient(lanes: int, group: int) -> Kernel:
    """Each filter's sum of dy × the winning patch, chunk by chunk."""
    x, patches = floats(), _Patches()
    place = lane, member, groups, filter, image = tuple(variables(5))
    block = domain(extent(patches.dy, 1))
    start = patches.start(groups * group + member, filter, block.x, image)
    sums = hl.Func()
    sums[place] = 0.0
    sums[place] += patches.dy[filter, block.x, image] * x[inside(start + lane, x)]

    group_count = extent(patches.chunks) // group
    r = domain(lanes, group, extent(patches.dy), group_count, extent(patches.dy, 2))
    out = hl.Func()
    out[tuple(variables(2))] = 0.0
    out[(r[3] * group + r[1]) * lanes + r[0], r[2]] += sums[r[0], r[1], r[3], r[2], r[4]]
    spread(out.update(), r[0], r[1])
    in_registers(sums, out, r[2], block, unrolled=1)
    return Kernel(f"winners_filter_gradient{lanes}x{group}", [x, *patches.inputs], [out])


def winners_input_gradient(lanes: int, group: int) -> Kernel:
    """Add dy × its filter, which is laid out in chunks, onto each winning patch."""
    filters, patches = floats(2), _Patches()
    dy = patches.dy
    r = domain(
        lanes, group, extent(dy, 1), extent(dy), extent(patches.chunks) // group, extent(dy, 2)
    )
    lane, member, block, filter, groups, image = (r[axis] for axis in range(6))
    chunk, dx = groups * group + member, unwritten(1)
    place = patches.start(chunk, filter, block, image) + lane
    target = hl.unsafe_promise_clamped(place, 0, LARGEST_INDEX)
    dx[target] += dy[filter, block, image] * filters[chunk * lanes + lane, filter]
    spread(dx.update(), lane, member)
    return Kernel(f"winners_input_gradient{lanes}x{group}", [filters, *patches.inputs], [dx])
