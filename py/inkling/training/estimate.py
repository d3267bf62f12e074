"""About how long a run will take on this device."""

import math
import time
from typing import NamedTuple

import numpy as np

from inkling import workers
from inkling.data.fit import USUAL_SIDE
from inkling.network.architecture import check_ensemble, plan
from inkling.network.costs import exchange_seconds, seconds_per_sample
from inkling.network.network import Network
from inkling.network.portable import Portable
from inkling.network.stage import count_parameters
from inkling.settings import Settings, resolve
from inkling.steps import Steps
from inkling.training.pace import pace_for
from inkling.training.preparation import SECONDS_TO_PREPARE
from inkling.training.randomness import Use, stream
from inkling.training.replica import Round, train_round

PROBE_SIDE, PROBE_CLASSES = USUAL_SIDE, 10
PROBE_STEPS = 40  # a browser takes the first half to optimise the kernels


class Estimate(NamedTuple):
    parameters: int
    workers: int
    seconds: float  # on the device of `costs.py`


def estimate(settings: Settings, side: int, classes: int, rows: int) -> Estimate:
    """It leaves out generated rows, which only a fixed number of epochs has on top."""
    stages = plan(settings.fitted(side).blueprint(classes), side, settings.batch, training=True)
    parameters = [count_parameters(stages)] * settings.networks
    check_ensemble(parameters)
    samples = settings.samples(min(round(rows * (1 - settings.validation)), settings.rows or rows))
    replicas, steps, _ = pace_for([stages] * settings.networks, settings, samples)
    tasks = replicas * settings.networks
    cores = min(workers.cores_for(settings.cores), tasks)
    task = (
        steps * settings.batch * seconds_per_sample(stages, settings.batch, bool(settings.kernels))
    )
    turns = math.ceil(tasks / min(cores, workers.pool.cores))
    one_round = turns * task + (tasks - math.ceil(tasks / cores)) * exchange_seconds(stages)
    rounds = samples / (replicas * steps * settings.batch)
    return Estimate(sum(parameters), cores, SECONDS_TO_PREPARE + rounds * one_round)


def measure_slowness() -> Steps[float]:
    """How many times as long as `costs.py` says this device takes over a few real steps."""
    settings, rng = resolve({}), stream(0, Use.WEIGHTS)
    network = Network(settings.blueprint(PROBE_CLASSES), (PROBE_SIDE, PROBE_SIDE, 1))
    network.initialise(rng)
    samples = PROBE_STEPS * settings.batch
    images = rng.integers(256, size=(samples, PROBE_SIDE, PROBE_SIDE), dtype=np.uint8)
    memory = np.zeros((2, len(network.parameters)), np.float32)
    labels = np.arange(samples) % PROBE_CLASSES
    probe = Round(Portable.of(network), memory, images, labels, settings, (0, 0), 0, (0, 0))
    times, began = [], time.perf_counter()
    for _ in train_round(probe):
        times.append(time.perf_counter() - began)
        yield len(times) / PROBE_STEPS
        began = time.perf_counter()
    usual = sorted(times)[PROBE_STEPS // 4]  # other work only ever makes a step slower
    return usual / (settings.batch * seconds_per_sample(network.stages, settings.batch))
