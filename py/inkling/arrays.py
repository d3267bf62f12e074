"""Names for the array types that the package passes around."""

from typing import Any

import numpy as np

Array = np.ndarray[tuple[Any, ...], np.dtype[Any]]
Floats = np.ndarray[tuple[Any, ...], np.dtype[np.float32]]
Pixels = np.ndarray[tuple[Any, ...], np.dtype[np.uint8]]
Indices = np.ndarray[tuple[Any, ...], np.dtype[np.intp]]
Hashes = np.ndarray[tuple[Any, ...], np.dtype[np.uint64]]
Mask = np.ndarray[tuple[Any, ...], np.dtype[np.bool_]]
Shape = tuple[int, ...]
