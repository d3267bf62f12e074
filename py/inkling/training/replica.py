"""A replica's round: a few training steps on a copy of the network, on whichever worker."""

import math
from typing import NamedTuple

import numpy as np

from inkling.arrays import Floats, Indices, Pixels
from inkling.network.architecture import from_token, kinds
from inkling.network.inputs import Scale, Warp
from inkling.network.layers import Activation
from inkling.network.losses import Loss, SoftmaxCrossEntropy, SquaredError, target_table
from inkling.network.network import Network, train_step
from inkling.network.optimizers import OPTIMIZERS, SCHEDULES, Optimizer
from inkling.network.portable import Portable
from inkling.settings import Settings
from inkling.steps import Steps
from inkling.training.randomness import Use, stream
from inkling.training.warps import draw_warps, patterns

DIVERGED_LOSS = 10_000  # guessing costs about 2
FADE_SHARE = 0.35  # the warps die away over this much of a run, which so ends on images as they are


class Round(NamedTuple):
    network: Portable
    memory: Floats  # this replica's optimiser's, a row for each of its arrays
    images: Pixels
    labels: Indices
    settings: Settings
    progress: tuple[float, float]  # the share of the run that is done, before and after
    steps_before: int
    chance: tuple[int, int]  # which random numbers are this round's: a network, and a position


class Outcome(NamedTuple):
    values: Floats
    memory: Floats
    losses: list[float]  # of each step; the last is past DIVERGED_LOSS, or NaN, if it diverged
    loss_sum: float  # over the samples; infinite if training has diverged
    notes: list[str]


class _Tools:
    def __init__(self, network: Network, settings: Settings) -> None:
        stand_in, stages = network.accelerator.stand_in, network.stages
        for stage in stages:
            stage.layer.needs_dx = not stage.first_to_learn
        self.optimizer: Optimizer = stand_in(optimizer_for(settings, len(network.parameters)))
        self.loss = stand_in(loss_for(settings))
        self.scale, self.warp = stand_in(Scale()), stand_in(Warp())
        self.patterns = patterns(stages[0].input[0], bends=bool(settings.elastic))
        self.targets = target_table(stages[-1].output[0], settings.smoothing)


def train_round(task: Round) -> Steps[Outcome]:
    settings, images, (before, after) = task.settings, task.images, task.progress
    with task.network.unpacked() as (network, kept):
        tools: _Tools = kept.get("training") or kept.setdefault(
            "training", _Tools(network, settings)
        )
        for array, remembered in zip(tools.optimizer.memory.values(), task.memory, strict=True):
            array[:] = remembered
        rng = stream(settings.seed, Use.ROUND, *task.chance)
        network.seed(rng)
        warped, fade = settings.augment or settings.elastic, min(1, (1 - before) / FADE_SHARE)
        if warped:
            strengths = fade * settings.augment, fade * settings.elastic
            warps = draw_warps(len(images), images.shape[1], *strengths, rng)

        targets, schedule, loss_sum = tools.targets[task.labels], SCHEDULES[settings.schedule], 0.0
        losses = []
        for number, start in enumerate(
            range(0, len(images), settings.batch), task.steps_before + 1
        ):
            stop = min(start + settings.batch, len(images))
            if warped:
                x = tools.warp(images[start:stop], warps[2 * start : 2 * stop], tools.patterns)
            else:
                x = tools.scale(images[start:stop])
            rate = settings.rate * schedule(before + (after - before) * start / len(images))
            with np.errstate(all="ignore"):  # the run reports an overflow, in plain words
                loss = train_step(
                    network, tools.loss, tools.optimizer, x, targets[start:stop], rate, number
                )
            losses.append(loss)
            if not loss < DIVERGED_LOSS:
                loss_sum = math.inf
                break
            loss_sum += loss * (stop - start)
            yield 0
        memory = np.array(list(tools.optimizer.memory.values()))
        return Outcome(network.values.copy(), memory, losses, loss_sum, network.accelerator.notes)


def optimizer_for(settings: Settings, parameters: int) -> Optimizer:
    return OPTIMIZERS[settings.optimizer](parameters, settings.momentum, settings.decay)


def loss_for(settings: Settings) -> Loss:
    if settings.loss == "softmax":
        return SoftmaxCrossEntropy()
    # ReLU has no slope below zero, so an output that fell there could never come back.
    activation = from_token(settings.activation, kinds(activations=True))
    if isinstance(activation, Activation) and activation.bounded:
        return SquaredError(activation)
    return SquaredError()
