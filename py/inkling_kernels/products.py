"""Matrix products whose left side is read through two tables of offsets.

With A[row, term] = a[rows[row] + terms[term]], one kernel serves a plain matrix, a transposed
one and the patches of an image, and none of them is ever copied.
"""

import halide as hl

from inkling.network.fast.chunks import Width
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
    rows_for,
    spread,
    unwritten,
    variables,
)


def product(width: Width) -> Kernel:
    """out = start + A · b"""
    a, rows, terms, b, start = floats(), integers(), integers(), floats(2), floats(2)
    strips, tiles = Strip(extent(b), *width), Rows(extent(rows), rows_for(width))

    place = lane, vector, tile_row, strip, tile = tuple(variables(5))
    column, term = strips.column(lane, vector, strip), domain(extent(terms))
    row, sums = tiles.row(tile_row, tile), hl.Func()
    sums[place] = start[column, row]
    sums[place] += a[inside(rows[row] + terms[term.x], a)] * b[column, term.x]

    r = domain(*width, tiles.height, strips.count, tiles.count)
    out = unwritten(2)
    out[strips.column(r[0], r[1], r[3]), tiles.row(r[2], r[4])] = sums[r[0], r[1], r[2], r[3], r[4]]
    spread(out.update(), r[0], r[1], r[2])
    in_registers(sums, out, r[3], term, unrolled=2)
    return Kernel(f"product{width}", [a, rows, terms, b, start], [out])


def pooled_product(width: Width) -> Kernel:
    """The largest of A · b + bias over each block's four corners, and which corner it was."""
    a, blocks, corners, terms = floats(), integers(), integers(), integers()
    b, bias = floats(2), floats()
    strips, tiles = Strip(extent(b), *width), Rows(extent(blocks), rows_for(width) // 4)

    place = lane, vector, corner, member, strip, tile = tuple(variables(6))
    column, term = strips.column(lane, vector, strip), domain(extent(terms))
    start = blocks[tiles.row(member, tile)] + corners[corner]
    sums = hl.Func()
    sums[place] = bias[column]
    sums[place] += a[inside(start + terms[term.x], a)] * b[column, term.x]

    r = domain(*width, tiles.height, strips.count, tiles.count)
    out = unwritten(2, hl.Float(32), hl.Int(32))
    candidates = [sums[r[0], r[1], index, r[2], r[3], r[4]] for index in range(4)]
    out[strips.column(r[0], r[1], r[3]), tiles.row(r[2], r[4])] = first_largest(*candidates)
    spread(out.update(), r[0], r[1], r[2])
    in_registers(sums, out, r[3], term, unrolled=3)
    return Kernel(f"pooled_product{width}", [a, blocks, corners, terms, b, bias], [out])


def gather() -> Kernel:
    """Write A out as a plain matrix, with zeros in the columns whose offset is negative."""
    a, rows, columns = floats(), integers(), integers()
    column, row = variables(2)
    out = hl.Func()
    value = a[inside(rows[row] + hl.max(columns[column], 0), a)]
    out[column, row] = hl.select(columns[column] < 0, 0.0, value)
    inner = hl.Var()
    out.split(row, row, inner, 8, hl.TailStrategy.GuardWithIf).reorder(inner, column, row)
    out.unroll(inner)
    return Kernel("gather", [a, rows, columns], [out])
