"""The libraries that are made, and the machines that each is for."""

from typing import NamedTuple


class Build(NamedTuple):
    file: str
    target: str  # Halide's name for the machine
    platform: str  # as in sys.platform
    needs: tuple[str, ...] = ()  # CPU features, by NumPy's names
    relaxed: bool = False  # relaxed SIMD has a fused multiply-add, but Safari can't load it


# Halide compiles AVX2 for a Haswell, so the code may use all of x86-64-v3, such as BMI2.
# Tuning for the CPU that the kernels were measured on adds no instruction to those.
AVX2, NEEDS_AVX2 = "sse41-avx-avx2-f16c-fma-tune_znver3", ("AVX2", "FMA3", "X86_V3")
AVX512, NEEDS_AVX512 = "sse41-avx-avx2-f16c-fma-avx512-avx512_skylake", (*NEEDS_AVX2, "AVX512_SKX")
WASM = "wasm-32-wasmrt-wasm_simd128"

# A machine takes the first that it can run. Only the page can tell if relaxed SIMD is there.
BUILDS = (
    Build("wasm-simd.so", WASM, "emscripten"),
    Build("wasm-relaxed.so", WASM, "emscripten", relaxed=True),
    Build("linux-x86-64-avx512.so", f"x86-64-linux-{AVX512}", "linux", NEEDS_AVX512),
    Build("linux-x86-64-avx2.so", f"x86-64-linux-{AVX2}", "linux", NEEDS_AVX2),
    Build("linux-x86-64-baseline.so", "x86-64-linux-sse41", "linux", ("SSE41",)),
    Build("linux-arm64.so", "arm-64-linux", "linux", ("ASIMD",)),
    Build("macos-arm64.dylib", "arm-64-osx", "darwin", ("ASIMD",)),
    Build("windows-x86-64-avx512.dll", f"x86-64-windows-{AVX512}", "win32", NEEDS_AVX512),
    Build("windows-x86-64-avx2.dll", f"x86-64-windows-{AVX2}", "win32", NEEDS_AVX2),
    Build("windows-x86-64-baseline.dll", "x86-64-windows-sse41", "win32", ("SSE41",)),
)
