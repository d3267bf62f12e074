"""Each use of chance has its own stream from the seed, so that a run can resume anywhere."""

from enum import IntEnum

import numpy as np
from numpy.random import default_rng


class Use(IntEnum):
    SPLIT = 0
    WEIGHTS = 1
    PRACTICE = 2
    ORDER = 3
    ROUND = 4


def stream(seed: int, use: Use, index: int = 0, *more: int) -> np.random.Generator:
    return default_rng((seed, use, index, *more))
