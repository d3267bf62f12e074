"""Compile all the kernels into one shared library."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import halide as hl

from inkling.network.fast.chunks import LANES, tiles, widths
from inkling_kernels import channels, elementwise, loss, products, sparse, winners, winograd
from inkling_kernels.builds import Build
from inkling_kernels.linking import link
from inkling_kernels.parts import Kernel

BARE = "no_runtime-no_asserts-no_bounds_query"


def kernels(widest: int) -> Iterator[Kernel]:
    """Those that need a row at least a vector long also come in narrower widths."""
    for lanes in (lanes for lanes in LANES if lanes <= widest):
        for kernel in (
            channels.column_sums,
            channels.moments,
            channels.normalise,
            channels.normalise_gain_gradient,
            channels.normalise_input_gradient,
            channels.pool,
            channels.pool_gradient,
            winners.winning_starts,
        ):
            yield kernel(lanes)
        for width in widths(lanes):
            yield from (products.product(width), products.pooled_product(width))
            if lanes > 1:
                yield from (winograd.winograd(width), winograd.pooled_winograd(width))
        if lanes > 1:
            yield sparse.sparse_product(lanes)
        for tile in tiles(lanes):
            yield winners.winners_filter_gradient(tile)
            yield winners.winners_input_gradient(tile)
    yield from elementwise.maps(widest)
    yield from (elementwise.sgd(widest), elementwise.adamw(widest))
    yield from (elementwise.neighbours(widest), elementwise.resample(widest))
    yield from (sparse.nonzero_terms(), winograd.winograd_filters(widest))
    yield from (products.gather(), loss.softmax_cross_entropy())


def compile_library(build: Build) -> bytes:
    target = hl.Target(f"{build.target}-{BARE}")
    widest = min(target.natural_vector_size(hl.Float(32)), max(LANES))
    # A bare `tanh` would clash with the C library's.
    named = {f"inkling_{kernel.name}": kernel for kernel in kernels(widest)}
    modules = [_module(kernel, symbol, target) for symbol, kernel in named.items()]
    with TemporaryDirectory() as scratch:
        if build.platform == "emscripten":
            kind, code = hl.OutputFileType.llvm_assembly, Path(scratch, "kernels.ll")
        else:
            kind, code = hl.OutputFileType.object, Path(scratch, "kernels.o")
        hl.link_modules("kernels", modules).compile({kind: str(code)})
        return link(build, code, [f"{symbol}_argv" for symbol in named]).read_bytes()


def _module(kernel: Kernel, symbol: str, target: hl.Target) -> hl.Module:
    for output in kernel.outputs:
        for axis in range(output.dimensions()):
            output.output_buffers()[0].dim(axis).set_min(0)
    return hl.Pipeline(kernel.outputs).compile_to_module(kernel.inputs, symbol, target)
