"""The stream of training samples. Any part of it can be made from the seed alone."""

import numpy as np

from inkling.arrays import Floats, Indices
from inkling.data.dataset import Dataset
from inkling.network import Network
from inkling.network.fast.buffers import BatchBuffer
from inkling.network.losses import target_table
from inkling.settings import Settings
from inkling.training.material import Material
from inkling.training.randomness import Use, stream
from inkling.training.warps import draw_warps, patterns

BLOCK_SAMPLES = 1024  # samples are drawn many batches at a time, which saves NumPy calls
FADE_SHARE = 0.35  # the warps die away over this much of a run, which so ends on images as they are


class Batches:
    def __init__(
        self,
        dataset: Dataset,
        rows: Indices,
        material: Material,
        settings: Settings,
        network: Network,
    ) -> None:
        assert dataset.labels is not None
        self._dataset, self._settings, self._network = dataset, settings, network
        self._extra_images, self._total_samples = material.images, settings.samples(len(rows))
        # Extra rows have negative numbers, counting back from the end of `_extra_images`.
        self._rows = np.concatenate([rows, np.arange(-len(material.images), 0)])
        self._labels = np.concatenate([dataset.labels[rows], material.labels])
        self._target_table = target_table(len(dataset.classes), settings.smoothing)
        self._block_size = settings.batch * (BLOCK_SAMPLES // settings.batch)
        self._block = self._epoch = -1
        self._warped = bool(settings.augment or settings.elastic)
        self._patterns = patterns(dataset.side, bends=bool(settings.elastic))
        self._no_bias = np.zeros(dataset.side**2, np.float32)
        self._targets = BatchBuffer((len(dataset.classes),))
        self._warps = BatchBuffer((len(self._patterns),))
        self._places = BatchBuffer((dataset.side**2,))

    def take(self, position: int, count: int) -> tuple[Floats, Floats]:
        """The input and targets of the batch that starts at this position in the stream."""
        block, start = divmod(position, self._block_size)
        if block != self._block:
            self._draw_block(block)
        images, targets = self._block_images[start : start + count], self._targets[count]
        targets[...] = self._block_targets[start : start + count]
        if not self._warped:
            return self._network.load(images), targets
        warps, places = self._warps[2 * count], self._places[2 * count]
        warps[...] = self._block_warps[2 * start : 2 * (start + count)]
        self._network.ops.dense(warps, self._patterns, self._no_bias, places)
        return self._network.load(images, places), targets

    def _draw_block(self, block: int) -> None:
        settings, size = self._settings, self._block_size
        rng = stream(settings.seed, Use.BLOCK, block)
        if settings.order == "random":
            picks = rng.integers(len(self._rows), size=size).astype(np.intp)
        else:
            picks = self._shuffled(block * size, (block + 1) * size)
        rows = self._rows[picks]
        self._block_images = self._dataset.upright(np.maximum(rows, 0))
        self._block_images[rows < 0] = self._extra_images[rows[rows < 0]]
        self._block_targets = self._target_table[self._labels[picks]]
        if self._warped:
            fade = min(1, (1 - block * size / self._total_samples) / FADE_SHARE)
            strengths = fade * settings.augment, fade * settings.elastic
            self._block_warps = draw_warps(size, self._dataset.side, *strengths, rng)
        self._block = block

    def _shuffled(self, start: int, stop: int) -> Indices:
        """A stretch of the endless row order in which one shuffled epoch follows another."""
        parts = []
        while start < stop:
            epoch, offset = divmod(start, len(self._rows))
            if epoch != self._epoch:
                rng = stream(self._settings.seed, Use.ORDER, epoch)
                self._epoch, self._order = epoch, rng.permutation(len(self._rows))
            parts.append(self._order[offset : offset + stop - start])
            start += len(parts[-1])
        return np.concatenate(parts)
