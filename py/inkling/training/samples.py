"""The stream of training samples. Any part of it can be made from the seed alone."""

import numpy as np

from inkling.arrays import Indices, Mask, Pixels
from inkling.data.dataset import Dataset
from inkling.ink.practice import NO_CLASS
from inkling.settings import Settings
from inkling.training.preparation import LONG_RUN, Preparation
from inkling.training.randomness import Use, stream

# A long run ends without generated digits, to settle the line between the real data's classes.
REAL_ENDING = 0.08


class Samples:
    """One epoch after another, each of the user's rows and those that were added."""

    def __init__(
        self,
        dataset: Dataset,
        rows: Indices,
        added: Preparation,
        settings: Settings,
        length: int,
        network: int,
    ) -> None:
        self._dataset, self._rows, self._added = dataset, rows, added
        self._settings, self._network = settings, network
        self._epoch_size, self._epoch = len(rows) + len(added.images), -1
        self._ending = (1 - REAL_ENDING) * length if length > LONG_RUN else length
        self._is_generated_digit = np.zeros(self._epoch_size, bool)
        generated = added.labels[: added.generated]
        self._is_generated_digit[len(rows) :][: added.generated] = generated != NO_CLASS

    def take(self, start: int, stop: int) -> tuple[Pixels, Indices]:
        """Upright images, and their labels."""
        assert self._dataset.labels is not None
        picks = self._picks(start, stop)
        added = np.flatnonzero(picks >= len(self._rows))
        rows, added_rows = self._rows.take(picks, mode="clip"), picks[added] - len(self._rows)
        images, labels = self._dataset.upright(rows), self._dataset.labels[rows]
        images[added], labels[added] = (
            self._added.images[added_rows],
            self._added.labels[added_rows],
        )
        return np.ascontiguousarray(images), labels

    def seen(self, samples: int) -> Mask:
        """Which of the user's rows are among the first samples."""
        seen = np.zeros(self._epoch_size, bool)
        for start in range(0, samples, self._epoch_size):
            if seen.all():
                break
            seen[self._picks(start, min(start + self._epoch_size, samples))] = True
        return seen[: len(self._rows)]

    def _picks(self, start: int, stop: int) -> Indices:
        parts, size = [], self._epoch_size
        while start < stop:
            epoch, offset = divmod(start, size)
            if epoch != self._epoch:
                rng = stream(self._settings.seed, Use.ORDER, epoch, self._network)
                at_random = self._settings.order == "random"
                self._order = rng.integers(size, size=size) if at_random else rng.permutation(size)
                self._epoch = epoch
            parts.append(self._order[offset : offset + stop - start])
            start += len(parts[-1])
        picks = np.concatenate(parts, dtype=np.intp, casting="same_kind")
        if stop > self._ending:
            positions = np.arange(stop - len(picks), stop)
            replaced = self._is_generated_digit[picks] & (positions >= self._ending)
            picks[replaced] = positions[replaced] % len(self._rows)
        return picks
