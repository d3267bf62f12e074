"""Matrix products that skip the zeros of A. Four in five of a handwritten digit's pixels are 0.

As in `products.py`, A[row, term] = a[rows[row] + terms[term]]. The terms that remain are added
in the same order, so the result is the same.
"""

import halide as hl

from inkling.network.fast.chunks import SPARSE_VECTORS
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
    tiles,
    unwritten,
    variables,
)

ROWS_AT_ONCE = 4  # each row's count waits for its last one, so a few rows take turns


def nonzero_terms() -> Kernel:
    """For each row of A: the number of its terms that are not zero, and then those terms."""
    a, rows, terms = floats(), integers(), integers()
    r = domain(2, extent(terms))
    lists = unwritten(2, hl.Int(32))
    row = lists.args()[1]
    lists[0, row] = 0
    # Without a branch: write the term to the next free place, and keep the place if it counts.
    count, counts = lists[0, row], hl.i32(a[inside(rows[row] + terms[r.y], a)] != 0)
    lists[promised(hl.select(r.x == 0, count + 1, 0)), row] = hl.select(
        r.x == 0, r.y, count + counts
    )
    lists.update(0).unscheduled()
    turn = hl.Var()
    listing = lists.update(1).split(row, row, turn, ROWS_AT_ONCE, hl.TailStrategy.GuardWithIf)
    listing.reorder(r.x, turn, r.y, row).unroll(r.x).unroll(turn)
    return Kernel("nonzero_terms", [a, rows, terms], [lists])


def sparse_product(lanes: int) -> Kernel:
    """out = bias + A · b"""
    a, rows, terms, lists = floats(), integers(), integers(), integers(2)
    b, bias, columns = floats(2), floats(), SPARSE_VECTORS * lanes

    def column(lane: hl.Expr, vector: hl.Expr, strip: hl.Expr) -> hl.Expr:
        return hl.min(strip * columns, extent(b) - columns) + vector * lanes + lane

    place = lane, vector, row, strip = tuple(variables(4))
    entry = domain(extent(terms))
    entry.where(entry.x < lists[0, row])
    term = inside(lists[entry.x + 1, row], terms)
    sums = hl.Func()
    sums[place] = bias[column(lane, vector, strip)]
    sums[place] += a[inside(rows[row] + terms[term], a)] * b[column(lane, vector, strip), term]

    r = domain(lanes, SPARSE_VECTORS, extent(rows), tiles(extent(b), columns))
    out = unwritten(2)
    out[column(r[0], r[1], r[3]), r[2]] = sums[r[0], r[1], r[2], r[3]]
    spread(out.update(), r[0], r[1])
    in_registers(sums, out, r[2], entry, unrolled=1)
    return Kernel(f"sparse_product{lanes}", [a, rows, terms, lists, b, bias], [out])
