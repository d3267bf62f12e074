"""About how long a run takes in the browser. No clock is read, so runs can be planned by it."""

import math

from inkling.network.architecture import plan, training_flops
from inkling.network.stage import Stage
from inkling.settings import Settings

# Fitted to Chromium on one core of a server CPU; see docs/performance.md.
FLOPS_PER_SECOND = {True: 33e9, False: 2e9}  # with the kernels, and without
SECONDS_TO_PREPARE = 1.0
SECONDS_PER_PIXEL = 8e-9  # gathering, warping and scaling the input
SECONDS_PER_LAYER = 18e-6  # Python's share of each step
SECONDS_PER_PARAMETER = {True: 1e-9, False: 8e-9}  # the optimiser's share of each step


def seconds_per_sample(stages: list[Stage], settings: Settings) -> float:
    kernels = bool(settings.kernels)
    parameters = sum(stage.parameters for stage in stages)
    per_step = len(stages) * SECONDS_PER_LAYER + parameters * SECONDS_PER_PARAMETER[kernels]
    per_pixel = math.prod(stages[0].input) * SECONDS_PER_PIXEL
    arithmetic = training_flops(stages) / FLOPS_PER_SECOND[kernels]
    return arithmetic + per_pixel + per_step / settings.batch


def estimate_seconds(settings: Settings, side: int, classes: int, rows: int) -> float:
    stages = plan(settings.fitted(side).blueprint(classes), side, settings.batch)
    training_rows = min(round(rows * (1 - settings.validation)), settings.rows or rows)
    training = settings.samples(training_rows) * seconds_per_sample(stages, settings)
    return SECONDS_TO_PREPARE + training
