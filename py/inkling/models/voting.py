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
    def logits(self, images: Pixels) -> Floats: ...


def vote(voters: Sequence[Voter], images: Pixels, clear_lead: float) -> Floats:
    """An image whose answer has no clear lead is also scored shifted by a pixel each way."""
    logits = _mean_logits(voters, images)
    if clear_lead:
        runner_up, best = np.sort(logits, axis=1)[:, -2:].T
        doubtful = np.flatnonzero(best - runner_up < clear_lead)
        for down, across in SHIFTS if len(doubtful) else ():
            rows, columns = (shifted_places(images.shape[1], by) for by in (down, across))
            logits[doubtful] += _mean_logits(voters, images[doubtful][:, rows][:, :, columns])
        logits[doubtful] /= 1 + len(SHIFTS)
    return logits


def shifted_places(side: int, by: int) -> Indices:
    """Where each row, or column, of a shifted image is read. The edge is repeated."""
    return np.clip(np.arange(side) + by, 0, side - 1)


def _mean_logits(voters: Sequence[Voter], images: Pixels) -> Floats:
    logits = voters[0].logits(images)
    for voter in voters[1:]:
        logits += voter.logits(images)
    return logits / np.float32(len(voters))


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
    step = max(1, min(network.rows_per_step for network in networks) // len(networks))
    task = partial(_vote_in_steps, list(map(Portable.of, networks)), clear_lead, step)
    logits = np.empty((len(rows), *networks[0].stages[-1].output), np.float32)
    for start in range(0, len(rows), wave):
        parts = np.array_split(rows[start : start + wave], cores)
        tasks = [partial(task, dataset.upright(part)) for part in parts if len(part)]
        share = start / len(rows)
        results = yield from stretch(workers.gather(tasks, cores), share, share)
        logits[start : start + wave] = np.concatenate(results)
    return logits


def _vote_in_steps(
    voters: Sequence[Voter], clear_lead: float, step: int, images: Pixels
) -> Steps[Floats]:
    parts = []
    for start in range(0, len(images), step):
        parts.append(vote(voters, images[start : start + step], clear_lead))
        yield 0
    return np.concatenate(parts)
