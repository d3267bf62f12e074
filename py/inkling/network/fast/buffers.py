"""Memory that is allocated once, so that a training step allocates none."""

import math
from typing import Any

import numpy as np

from inkling.architecture import Shape
from inkling.arrays import Array

CACHE_LINE = 64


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
        self[rows] = self._memory[:rows]
        return self[rows]
