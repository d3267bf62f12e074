"""Loading the compiled kernels, and calling them on NumPy's own memory."""

import contextlib
import ctypes
import functools
import sys
import threading
from collections.abc import Callable
from pathlib import Path

import numpy as np

from inkling.arrays import Array
from inkling.network.fast.chunks import LANES, Width, widths
from inkling.network.fast.compiled import choose_file

Call = Callable[[], object]

MOST_AXES = 6
ELEMENTS = frozenset(map(np.dtype, ("float32", "int32", "uint8")))


class _Buffer(ctypes.Structure):
    """`halide_buffer_t` of HalideRuntime.h. Kernels without checks read only host and dim."""

    _fields_ = (
        ("device", ctypes.c_uint64),
        ("device_interface", ctypes.c_void_p),
        ("host", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("type", ctypes.c_uint32),
        ("dimensions", ctypes.c_int32),
        ("dim", ctypes.c_void_p),
        ("padding", ctypes.c_void_p),
        ("axes", ctypes.c_int32 * (4 * MOST_AXES)),  # ours: the room that `dim` points to
    )


def _describe(array: Array) -> _Buffer:
    if array.dtype not in ELEMENTS:
        raise TypeError(f"Kernels don't take {array.dtype}.")
    shape, strides, size = array.shape, array.strides, array.itemsize
    if shape[-1] > 1 and strides[-1] != size:
        raise ValueError("Kernels need a contiguous last axis.")
    axes: list[int] = []
    for axis in reversed(range(array.ndim)):
        axes += 0, shape[axis], strides[axis] // size, 0  # min, extent, stride, flags
    buffer = _Buffer()
    buffer.axes[: len(axes)] = axes
    buffer.host, buffer.dim = array.ctypes.data, ctypes.addressof(buffer) + _Buffer.axes.offset
    return buffer


class Library:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._symbols = ctypes.CDLL(str(path))  # whose calls release the GIL
        self.all_lanes = [
            lanes for lanes in LANES if hasattr(self._symbols, f"inkling_pool{lanes}_argv")
        ]

    def lanes(self, length: int) -> int:
        """The widest vector that fits in a row of this length."""
        return next(lanes for lanes in self.all_lanes if lanes <= length)

    def width(self, columns: int) -> Width:
        """The strip of vectors that covers a product's columns with the least overlap."""
        choices = widths(self.lanes(columns))
        return min(choices, key=lambda width: width.passes(columns) * width.vectors)

    def bind(self, kernel: str, *arrays: Array) -> Call:
        """Describing arrays costs many times as much as a call, so it is done once, here."""
        buffers = [_describe(array) for array in arrays]
        arguments = (ctypes.c_void_p * len(buffers))(*map(ctypes.addressof, buffers))
        call = functools.partial(getattr(self._symbols, f"inkling_{kernel}_argv"), arguments)
        vars(arguments)["memory"] = buffers, arrays  # lives for as long as its addresses do
        return call


_loading = threading.Lock()


def find_library() -> Library | None:
    """This machine's kernels. If they can't be loaded, it says why, once, and gives None."""
    with _loading:
        return _load()


@functools.cache
def _load() -> Library | None:
    try:
        return Library(choose_file())
    except Exception as error:  # whatever the cause, NumPy can do the work
        reason = " ".join(str(error).split()).rstrip(".")
        with contextlib.suppress(AttributeError, OSError, ValueError):  # stderr is gone or closed
            sys.stderr.write(f"Using plain NumPy, which is slower. No fast kernels: {reason}.\n")
        return None
