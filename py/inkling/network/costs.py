"""What the parts of a run cost in Chromium, on one core of a server CPU. No clock is read."""

import math
from collections.abc import Sequence

from inkling.network.architecture import training_flops
from inkling.network.stage import Stage, count_parameters

FLOPS_PER_SECOND = {True: 33e9, False: 2e9}  # with the kernels, and without
SECONDS_PER_PIXEL = 8e-9  # gathering, warping and scaling the input
SECONDS_PER_LAYER = 12e-6  # Python's share of each step
SECONDS_PER_PARAMETER = {True: 1e-9, False: 8e-9}  # the optimiser's share of each step
SECONDS_PER_EXCHANGE = 1.5e-3  # handing a replica to a worker and back, whatever its size
SECONDS_PER_EXCHANGED_PARAMETER = 12e-9


def seconds_per_sample(stages: Sequence[Stage], batch: int, kernels: bool = True) -> float:
    per_step = (
        len(stages) * SECONDS_PER_LAYER + count_parameters(stages) * SECONDS_PER_PARAMETER[kernels]
    )
    per_pixel = math.prod(stages[0].input) * SECONDS_PER_PIXEL
    return training_flops(stages) / FLOPS_PER_SECOND[kernels] + per_pixel + per_step / batch


def exchange_seconds(stages: Sequence[Stage]) -> float:
    return SECONDS_PER_EXCHANGE + count_parameters(stages) * SECONDS_PER_EXCHANGED_PARAMETER
