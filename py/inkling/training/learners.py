"""The networks in training. Each round, their replicas train apart and are then averaged."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from inkling import workers
from inkling.arrays import Floats
from inkling.network.network import Network
from inkling.network.portable import Portable
from inkling.settings import Settings
from inkling.steps import Steps
from inkling.training.pace import Pace
from inkling.training.replica import Round, optimizer_for, train_round
from inkling.training.samples import Samples


class Learners:
    """Nothing here changes until a round is over, so a run can be left at any step."""

    def __init__(self, networks: Sequence[Network], settings: Settings, pace: Pace) -> None:
        self.networks, self.settings, self.pace = tuple(networks), settings, pace
        self.memories: list[list[Floats]] = []  # of each network, of each replica's optimiser
        for network in networks:
            blank = optimizer_for(settings, len(network.parameters)).memory
            self.memories.append([np.array(list(blank.values()))] * pace.replicas)
        self.position = 0  # the samples that each network has trained on
        self.steps_before = 0  # of earlier runs, whose memories these are
        self.notes: list[str] = []  # on edited layers that run without their kernels
        self.blow_up: list[float] = []  # the loss of each step in the round that diverged

    def train_a_round(self, streams: Sequence[Samples], length: int) -> Steps[float]:
        """Gives the sum of the samples' losses, or infinity if a replica has diverged."""
        start, (replicas, steps, _), batch = self.position, self.pace, self.settings.batch
        stop = min(start + replicas * steps * batch, length)
        share = batch * math.ceil((stop - start) / (replicas * batch))
        parts = list(pairwise([*range(start, stop, share), stop]))
        rounds = [
            Round(
                network,
                self.memories[number][replica],
                *streams[number].take(*part),
                self.settings,
                progress=(start / length, stop / length),
                steps_before=self.steps_before + start // (replicas * batch),
                chance=(number, part[0]),
            )
            for number, network in enumerate(Portable.of_each(self.networks))
            for replica, part in enumerate(parts)
        ]
        tasks = [partial(train_round, one) for one in rounds]
        outcomes = yield from workers.gather(tasks, self.settings.cores)
        self.notes = sorted({*self.notes, *(note for one in outcomes for note in one.notes)})
        loss_sum = sum(outcome.loss_sum for outcome in outcomes)
        if math.isfinite(loss_sum):
            for number, network in enumerate(self.networks):
                own = outcomes[number * len(parts) :][: len(parts)]
                _average([outcome.values for outcome in own], network.values)
                self.memories[number][: len(own)] = [outcome.memory for outcome in own]
            self.position = stop
        else:
            self.blow_up = max(outcomes, key=lambda outcome: outcome.loss_sum).losses
        return loss_sum


def _average(arrays: Sequence[Floats], out: Floats) -> None:
    total, *others = arrays
    with np.errstate(all="ignore"):
        for array in others:
            total += array
        np.multiply(total, np.float32(1 / len(arrays)), out)
