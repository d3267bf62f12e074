"""Finding the compiled kernels, and calling them on NumPy's own memory."""

import ctypes
import functools
import importlib.util
import os
import sys
from collections.abc import Callable
from pathlib import Path

from inkling.arrays import Array
from inkling.network.fast.chunks import LANES

Call = Callable[[], object]


class _Dimension(ctypes.Structure):
    _fields_ = tuple((name, ctypes.c_int32) for name in ("min", "extent", "stride", "flags"))


class _Buffer(ctypes.Structure):
    """`halide_buffer_t` of HalideRuntime.h. Kernels without checks read only host and dim."""

    _fields_ = (
        ("device", ctypes.c_uint64),
        ("device_interface", ctypes.c_void_p),
        ("host", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("type", ctypes.c_uint32),
        ("dimensions", ctypes.c_int32),
        ("dim", ctypes.POINTER(_Dimension)),
        ("padding", ctypes.c_void_p),
    )


def _describe(array: Array) -> _Buffer:
    if array.dtype.name not in ("float32", "int32", "uint8"):
        raise TypeError(f"Kernels don't take {array.dtype}.")
    if array.shape[-1] > 1 and array.strides[-1] != array.itemsize:
        raise ValueError("Kernels need a contiguous last axis.")
    axes = zip(array.shape[::-1], array.strides[::-1], strict=True)
    dimensions = [_Dimension(0, extent, stride // array.itemsize) for extent, stride in axes]
    buffer = _Buffer(host=array.ctypes.data, dim=(_Dimension * array.ndim)(*dimensions))
    buffer.array = array  # keeps the memory alive
    return buffer


class Library:
    def __init__(self, path: Path) -> None:
        self._symbols = ctypes.CDLL(str(path))
        self._lanes = [
            lanes for lanes in LANES if hasattr(self._symbols, f"inkling_product{lanes}")
        ]

    def lanes(self, length: int) -> int:
        """The widest vector that fits in a row of this length."""
        return next(lanes for lanes in self._lanes if lanes <= length)

    def bind(self, kernel: str, *arrays: Array) -> Call:
        """Describing arrays costs ten times as much as a call, so it is done once, here."""
        pointers = [ctypes.pointer(_describe(array)) for array in arrays]
        arguments = (ctypes.POINTER(_Buffer) * len(arrays))(*pointers)
        return functools.partial(getattr(self._symbols, f"inkling_{kernel}_argv"), arguments)


@functools.cache
def find_library() -> Library | None:
    """The page names its kernels in the environment. Natively, the extra `fast` builds them."""
    if path := os.environ.get("INKLING_KERNELS"):
        return Library(Path(path))
    extra = ("halide", "ziglang", "platformdirs", "inkling_kernels")
    if sys.platform != "linux" or not all(map(importlib.util.find_spec, extra)):
        return None
    from inkling_kernels.cache import host_library

    return Library(host_library())
