"""Memory that is allocated once, so that a training step allocates none."""

import math
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from inkling.arrays import Array, Shape

CACHE_LINE = 64

_SCRATCH: WeakValueDictionary[int, Array] = WeakValueDictionary()


def zeros(shape: Shape, dtype: Any = np.float32) -> Array:
    """Zeros that start on a cache line, so that no vector load straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % CACHE_LINE
    return np.ndarray(shape, dtype, raw, start)


class BatchBuffer(dict[int, Array]):
    """`buffer[n]` is an array for a batch of n: the same one each time, as kernels prefer."""

    def __init__(self, shape: Shape, dtype: Any = np.float32) -> None:
        self._memory = zeros((0, *shape), dtype)

    def __missing__(self, rows: int) -> Array:
        if rows > len(self._memory):
            self.clear()
            self._memory = zeros((rows, *self._memory.shape[1:]), self._memory.dtype)
        self[rows] = view = self._memory[:rows]
        _SCRATCH[id(view)] = view
        return view


def lasting(array: Array, dtype: Any = np.float32) -> Array:
    """An array to bind a kernel to: this one if it comes back with every batch, or else a copy."""
    if _SCRATCH.get(id(array)) is array:
        return array
    copy = zeros(array.shape, dtype)
    copy[...] = array
    return copy
