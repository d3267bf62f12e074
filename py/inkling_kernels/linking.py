"""Turning Halide's output into each system's kind of shared library, with Zig's linkers.

Tools run in the folder that holds `code`, and see only bare names, so no path gets into a library.
The kernels need nothing from a C library but `memset`, or `bzero` on macOS, and on Windows the
routine that grows the stack.
"""

import subprocess
import sys
from pathlib import Path

from inkling_kernels.builds import Build


def link(build: Build, code: Path, exports: list[str]) -> Path:
    """Write the library beside its code: LLVM assembly for wasm, and otherwise an object file."""
    linker = {"emscripten": _wasm, "linux": _elf, "darwin": _mach_o, "win32": _dll}
    linker[build.platform](build, code, exports)
    return code.with_name(build.file)


def _wasm(build: Build, code: Path, exports: list[str]) -> None:
    target = ["-target", "wasm32-wasi", "-msimd128", "-fPIC"]
    if build.relaxed:  # Halide has no target flag for it, so LLVM is told directly
        code.write_bytes(code.read_bytes().replace(b"+simd128", b"+simd128,+relaxed-simd"))
        target.append("-mrelaxed-simd")
    _zig(code.parent, "cc", *target, "-O2", "-g0", "-w", "-c", code.name, "-o", "kernels.o")
    _zig(
        code.parent,
        *("wasm-ld", "--shared", "--experimental-pic", "--strip-all", "-Bsymbolic"),
        *("--no-export-dynamic", *(f"--export={name}" for name in exports)),
        *("kernels.o", "-o", build.file),
    )


def _elf(build: Build, code: Path, exports: list[str]) -> None:
    """No C library is named, so `memset` comes from the one that Python runs on: glibc or musl."""
    code.with_name("exports").write_text(f"{{ global: {'; '.join(exports)}; local: *; }};")
    _zig(
        code.parent,
        *("ld.lld", "--shared", "--strip-all", "--gc-sections", "--version-script=exports"),
        *("-z", "now", code.name, "-o", build.file),
    )


def _mach_o(build: Build, code: Path, exports: list[str]) -> None:
    """Zig also signs it, without which Apple's ARM machines load nothing."""
    _zig(
        code.parent,
        *("cc", "-target", "aarch64-macos.11.0", "-shared", "-s"),
        *(f"-Wl,-install_name,{build.file}", code.name, "-o", build.file),
    )


def _dll(build: Build, code: Path, exports: list[str]) -> None:
    """Both libraries that it imports from are part of Windows 10 and later."""
    imports = {"ucrtbase": "memset", "ntdll": "__chkstk"}
    for name, symbol in imports.items():
        code.with_name(f"{name}.def").write_text(f"LIBRARY {name}.dll\nEXPORTS\n{symbol}\n")
        _zig(code.parent, "dlltool", "-m", "i386:x86-64", "-d", f"{name}.def", "-l", f"{name}.lib")
    _zig(
        code.parent,
        *("lld-link", "/dll", "/noentry", "/nodefaultlib", "/timestamp:0"),
        # Code with floats names this marker and never reads it, so any symbol can stand for it.
        f"/alternatename:_fltused={exports[0]}",
        *(f"/export:{name}" for name in exports),
        *(code.name, *(f"{name}.lib" for name in imports), f"/out:{build.file}"),
    )


def _zig(folder: Path, *arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "ziglang", *arguments], cwd=folder, check=True)
