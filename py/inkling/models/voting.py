"""Several networks as one classifier. Their logits are averaged."""

from collections.abc import Sequence
from functools import partial
from typing import Protocol

import numpy as np

from inkling import workers
from inkling.arrays import Floats, Indices, Pixels
from inkling.data.dataset import Dataset
from inkling.network.costs import FLOPS_PER_SECOND
from inkling.network.network import Network
from inkling.network.portable import Portable
from inkling.steps import Steps, stretch

CLEAR_LEAD = 3.0  # of the best logit over the next; an ensemble looks again at any image below it
SHIFTS = ((0, 1), (0, -1), (1, 0), (-1, 0))  # down and across, in pixels
FLOPS_PER_TASK = 4_000_000_000
MOST_PIXELS_PER_TASK = 4_000_000


class Voter(Protocol):
    @property
    def rows_per_step(self) -> int: ...

    def logits(self, images: Pixels) -> Floats: ...


def vote(voters: Sequence[Voter], images: Pixels, clear_lead: float) -> Steps[Floats]:
    """An image whose answer has no clear lead is also scored shifted by a pixel each way."""
    logits = yield from _mean_logits(voters, images)
    if not clear_lead:
        return logits
    runner_up, best = np.sort(logits, axis=1)[:, -2:].T
    doubtful = np.flatnonzero(best - runner_up < clear_lead)
    if len(doubtful):
        shifted = np.concatenate([_shifted(images[doubtful], *shift) for shift in SHIFTS])
        again = yield from _mean_logits(voters, shifted)
        logits[doubtful] = np.mean([logits[doubtful], *np.split(again, len(SHIFTS))], axis=0)
    return logits


def shifted_places(side: int, by: int) -> Indices:
    """Where each row, or column, of a shifted image is read. The edge is repeated."""
    return np.clip(np.arange(side) + by, 0, side - 1)


def _shifted(images: Pixels, down: int, across: int) -> Pixels:
    side = images.shape[1]
    return images[:, shifted_places(side, down)][:, :, shifted_places(side, across)]


def _mean_logits(voters: Sequence[Voter], images: Pixels) -> Steps[Floats]:
    """Each voter sees every image before the next begins: a worker can't keep them all set up."""
    votes = []
    for voter in voters:
        parts, step = [], voter.rows_per_step
        for part in np.split(images, range(step, len(images), step)):
            parts.append(voter.logits(part))
            yield 0
        votes.append(np.concatenate(parts))
    mean: Floats = np.mean(votes, axis=0)
    return mean


def vote_on_rows(
    networks: Sequence[Network],
    dataset: Dataset,
    rows: Indices,
    clear_lead: float,
    cores: int | None,
) -> Steps[Floats]:
    """The same for any number of rows, on as many cores as they are worth."""
    flops = sum(network.flops for network in networks)
    cores = workers.cores_worth(len(rows) * flops / FLOPS_PER_SECOND[True], cores)
    wave = cores * max(1, min(FLOPS_PER_TASK // flops, MOST_PIXELS_PER_TASK // dataset.side**2))
    task = partial(vote, Portable.of_each(networks), clear_lead=clear_lead)
    logits = np.empty((len(rows), *networks[0].stages[-1].output), np.float32)
    for start in range(0, len(rows), wave):
        parts = np.array_split(rows[start : start + wave], cores)
        tasks = [partial(task, dataset.upright(part)) for part in parts if len(part)]
        share = start / len(rows)
        results = yield from stretch(workers.gather(tasks, cores), share, share)
        logits[start : start + wave] = np.concatenate(results)
    return logits
