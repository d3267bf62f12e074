"""Before a stand-in is first used, it and the plain code get the same tiny input."""

import math
import sys
from collections.abc import Callable, Hashable, Sequence
from operator import is_

import numpy as np

from inkling.arrays import Array, Floats, Shape

TOLERANCE = 2e-4  # of the largest number of the same sample; kernels round differently
FLOOR = 2e-6

Trial = Callable[[bool], Sequence[Array]]  # the results of the stand-in, or else of the plain code

_verdicts: dict[Hashable, tuple[list[object], bool]] = {}


def scatter(*shape: int) -> Floats:
    """Irregular numbers from −1 to 1. Importing `numpy.random` would delay the first answer."""
    steps = np.arange(1, math.prod(shape) + 1) + sum(shape)
    return np.sin(steps * steps * 0.7).astype(np.float32).reshape(shape)


def samples(shape: Shape) -> Floats:
    """A faint, an ordinary and a huge sample, so that a changed threshold or a clip shows."""
    return (scatter(3, *shape).T * np.array([0.02, 1, 40], np.float32)).T.copy()


def agree(key: Hashable, plain: Sequence[type], trial: Trial) -> bool:
    """The verdict stands for as long as the plain classes, and their modules, stay as they are."""
    owners = [base for kind in plain for base in kind.__mro__[:-1]]
    spaces = [*map(vars, owners), *(vars(sys.modules[kind.__module__]) for kind in plain)]
    # Python itself adds the other names with underscores, as on the first copy or warning.
    code = [v for space in spaces for k, v in space.items() if k[:2] != "__" or callable(v)]
    judged, verdict = _verdicts.get(key, ([], False))
    if len(judged) != len(code) or not all(map(is_, judged, code)):
        verdict = _same(trial)
        _verdicts[key] = code, verdict
    return verdict


def _same(trial: Trial) -> bool:
    try:
        with np.errstate(all="ignore"):
            plain, fast = trial(False), trial(True)
            return all(_close(*pair) for pair in zip(plain, fast, strict=True))
    except Exception:  # an edit can break either; the plain code then shows its own error
        return False


def _close(wanted: Array, found: Array) -> bool:
    if wanted.shape != found.shape:
        return False
    rows = len(wanted) if wanted.ndim > 1 else 1
    wanted, found = wanted.reshape(rows, -1), found.reshape(rows, -1)
    margin = FLOOR + TOLERANCE * np.abs(wanted).max(axis=1, keepdims=True)
    return bool((np.abs(wanted - found) <= margin).all())
