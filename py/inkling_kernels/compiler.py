"""Compile all the kernels into one shared library: for wasm, or for this machine."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import halide as hl

from inkling.network.fast.chunks import LANES, tiles
from inkling_kernels import channels, elementwise, loss, products, sparse, winners
from inkling_kernels.parts import Kernel

BARE = "no_runtime-no_asserts-no_bounds_query"
WASM = f"wasm-32-wasmrt-wasm_simd128-{BARE}"


def kernels(widest: int) -> Iterator[Kernel]:
    """Those that need a row at least a vector long also come in narrower widths."""
    for lanes in (lanes for lanes in LANES if lanes <= widest):
        for kernel in (
            products.product,
            products.pooled_product,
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
        for tile in tiles(lanes):
            yield winners.winners_filter_gradient(tile)
            yield winners.winners_input_gradient(tile)
    yield from elementwise.maps(widest)
    yield from (elementwise.sgd(widest), elementwise.adamw(widest), elementwise.resample(widest))
    yield from (sparse.nonzero_terms(), sparse.sparse_product(widest))
    yield from (products.gather(), loss.softmax_cross_entropy())


def compile_for_browsers(folder: Path) -> None:
    """Relaxed SIMD has a fused multiply-add, but Safari can't load it, so there are two builds."""
    folder.mkdir(parents=True, exist_ok=True)
    link = ["wasm-ld", "--shared", "--experimental-pic", "--export-dynamic", "--strip-debug"]
    with TemporaryDirectory() as scratch:
        assembly = Path(scratch, "kernels.ll")
        _module(hl.Target(WASM)).compile({hl.OutputFileType.llvm_assembly: str(assembly)})
        plain = assembly.read_text()
        # Halide has no target flag for relaxed SIMD, so LLVM is told directly.
        relaxed = plain.replace("+simd128", "+simd128,+relaxed-simd")
        for name, source, flags in (("simd", plain, []), ("relaxed", relaxed, ["-mrelaxed-simd"])):
            assembly.write_text(source)
            code = assembly.with_suffix(".o")
            target = ["-target", "wasm32-wasi", "-msimd128", *flags, "-fPIC"]
            _zig("cc", *target, "-O2", "-g0", "-w", "-c", assembly, "-o", code)
            _zig(*link, code, "-o", folder / f"kernels-{name}.so")


def compile_for_host(library: Path) -> None:
    target = hl.get_host_target()
    for feature in (hl.TargetFeature.NoRuntime, hl.TargetFeature.NoAsserts):
        target.set_feature(feature)
    target.set_feature(hl.TargetFeature.NoBoundsQuery)
    library.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=library.parent) as scratch:
        code, linked = Path(scratch, "kernels.o"), Path(scratch, library.name)
        _module(target).compile({hl.OutputFileType.object: str(code)})
        _zig("cc", "-shared", "-nostdlib", code, "-o", linked)
        linked.replace(library)


def _module(target: hl.Target) -> hl.Module:
    widest = min(target.natural_vector_size(hl.Float(32)), max(LANES))
    modules = []
    for kernel in kernels(widest):
        for output in kernel.outputs:
            for axis in range(output.dimensions()):
                output.output_buffers()[0].dim(axis).set_min(0)
        symbol = f"inkling_{kernel.name}"  # a bare `tanh` would clash with the C library's
        modules.append(hl.Pipeline(kernel.outputs).compile_to_module(kernel.inputs, symbol, target))
    return hl.link_modules("kernels", modules)


def _zig(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "ziglang", *map(str, arguments)], check=True)
