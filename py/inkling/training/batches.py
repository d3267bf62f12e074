"""The stream of training samples. Any part of it can be made from the seed alone."""

import numpy as np

from inkling.arrays import Floats, Indices, Mask
from inkling.data.dataset import Dataset
from inkling.network.fast import Accelerator
from inkling.network.inputs import Scale, Warp
from inkling.network.losses import target_table
from inkling.settings import Settings
from inkling.training.preparation import Preparation
from inkling.training.randomness import Use, stream
from inkling.training.warps import draw_warps, patterns

BLOCK_SAMPLES = 1024  # samples are drawn many batches at a time, which saves NumPy calls
FADE_SHARE = 0.35  # the warps die away over this much of a run, which so ends on images as they are


class Order:
    """Which of so many rows comes at each position of a run."""

    def __init__(self, rows: int, settings: Settings) -> None:
        self._rows, self._settings, self._epoch = rows, settings, -1
        self.block_size = settings.batch * (BLOCK_SAMPLES // settings.batch)

    def block(self, number: int) -> tuple[Indices, np.random.Generator]:
        """A block's picks, and the generator for whatever else is random in it."""
        size, rng = self.block_size, stream(self._settings.seed, Use.BLOCK, number)
        if self._settings.order == "random":
            return rng.integers(self._rows, size=size).astype(np.intp), rng
        return self._shuffled(number * size, (number + 1) * size), rng

    def seen(self, samples: int) -> Mask:
        """The rows that are among the first samples."""
        seen = np.full(self._rows, self._settings.order != "random" and samples >= self._rows)
        for number, start in enumerate(range(0, samples, self.block_size)):
            if seen.all():
                break
            seen[self.block(number)[0][: samples - start]] = True
        return seen

    def _shuffled(self, start: int, stop: int) -> Indices:
        """A stretch of the endless row order in which one shuffled epoch follows another."""
        parts = []
        while start < stop:
            epoch, offset = divmod(start, self._rows)
            if epoch != self._epoch:
                rng = stream(self._settings.seed, Use.ORDER, epoch)
                self._epoch, self._order = epoch, rng.permutation(self._rows)
            parts.append(self._order[offset : offset + stop - start])
            start += len(parts[-1])
        return np.concatenate(parts)


class Batches:
    def __init__(
        self,
        dataset: Dataset,
        rows: Indices,
        added: Preparation,
        settings: Settings,
        total_samples: int,
        accelerator: Accelerator,
    ) -> None:
        assert dataset.labels is not None
        self._dataset, self._settings = dataset, settings
        self._added_images, self._total_samples = added.images, total_samples
        # Added rows have negative numbers, counting back from the end of `_added_images`.
        self._rows = np.concatenate([rows, np.arange(-len(added.images), 0)])
        self._labels = np.concatenate([dataset.labels[rows], added.labels])
        self.order = Order(len(self._rows), settings)
        self._target_table = target_table(len(dataset.classes), settings.smoothing)
        self._block = -1
        self._warped = bool(settings.augment or settings.elastic)
        self._patterns = patterns(dataset.side, bends=bool(settings.elastic))
        self._scale, self._warp = accelerator.stand_in(Scale()), accelerator.stand_in(Warp())

    def take(self, position: int, count: int) -> tuple[Floats, Floats]:
        """The input and targets of the batch that starts at this position in the stream."""
        block, start = divmod(position, self.order.block_size)
        if block != self._block:
            self._draw_block(block)
        images, targets = self._images[start : start + count], self._targets[start : start + count]
        if not self._warped:
            return self._scale(images), targets
        weights = self._warps[2 * start : 2 * (start + count)]
        return self._warp(images, weights, self._patterns), targets

    def _draw_block(self, block: int) -> None:
        settings, (picks, rng) = self._settings, self.order.block(block)
        rows = self._rows[picks]
        self._images = self._dataset.upright(np.maximum(rows, 0))
        self._images[rows < 0] = self._added_images[rows[rows < 0]]
        self._targets = self._target_table[self._labels[picks]]
        if self._warped:
            fade = min(1, (1 - block * len(picks) / self._total_samples) / FADE_SHARE)
            strengths = fade * settings.augment, fade * settings.elastic
            self._warps = draw_warps(len(picks), self._dataset.side, *strengths, rng)
        self._block = block
