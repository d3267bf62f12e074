"""How a run is cut into rounds and replicas. The recipe decides; the clock and cores never do."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from inkling.errors import InklingError
from inkling.network.architecture import MOST_IN_TRAINING
from inkling.network.costs import exchange_seconds, seconds_per_sample
from inkling.network.stage import Stage, count_parameters
from inkling.presets import PRESETS
from inkling.settings import Settings

# All seconds here are those of `costs.py`, which reads no clock.
STEPS_APART = (8, 32)  # before replicas are averaged: more only where exchanging would cost much
WORK_PER_EXCHANGE = 25
LEAST_WORK_PER_EXCHANGE = 4
FEWEST_ROUNDS = 20  # a shorter run learns less in replicas than alone
SECONDS_PER_LONE_ROUND = 0.1
POINTS = (20, 200)  # on the curves: one a second, within these bounds


class Pace(NamedTuple):
    replicas: int
    steps: int  # that each takes in a round
    point_spacing: int  # in samples of one network


def pace_for(networks: Sequence[Sequence[Stage]], settings: Settings, samples: int) -> Pace:
    """`samples` is what each network is to train on."""
    parameters = sum(map(count_parameters, networks))
    sample_seconds = sum(seconds_per_sample(stages, settings.batch) for stages in networks)
    step_seconds = settings.batch * sample_seconds
    exchange = sum(map(exchange_seconds, networks))
    steps = _within(math.ceil(WORK_PER_EXCHANGE * exchange / step_seconds), STEPS_APART)

    replicas = settings.replicas or PRESETS[settings.preset].replicas
    fits = replicas * parameters <= MOST_IN_TRAINING
    if settings.replicas is None:
        long_enough = samples >= FEWEST_ROUNDS * replicas * steps * settings.batch
        gains = steps * step_seconds >= LEAST_WORK_PER_EXCHANGE * exchange
        replicas = replicas if long_enough and gains and fits else 1
    elif not fits:
        raise InklingError(
            f"{replicas} replicas of these networks have {replicas * parameters:,} parameters, and "
            f"the limit is {MOST_IN_TRAINING:,}. Use fewer replicas, or smaller layers."
        )
    points = _within(round(samples * sample_seconds), POINTS)
    spacing = max(1, math.ceil(samples / points) // settings.batch)
    if replicas == 1:
        worth_exchanging = steps if len(networks) > 1 else 1
        steps = min(max(round(SECONDS_PER_LONE_ROUND / step_seconds), worth_exchanging), spacing)
    return Pace(replicas, steps, spacing * settings.batch)


def _within(number: int, bounds: tuple[int, int]) -> int:
    return min(max(number, bounds[0]), bounds[1])
