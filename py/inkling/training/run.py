"""One training run, as a generator of short steps that can stop and resume anywhere."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inkling.arrays import Floats, Indices, Pixels
from inkling.data.dataset import Dataset
from inkling.errors import InklingError
from inkling.ink.teaching import feature_moments
from inkling.models.model import Model, make_network
from inkling.network.losses import LOSSES, target_table
from inkling.network.optimizers import OPTIMIZERS, SCHEDULES
from inkling.settings import Settings
from inkling.steps import Result, Steps, finish, stretch
from inkling.training.batches import Batches
from inkling.training.calibration import fit_temperature
from inkling.training.estimate import seconds_per_sample
from inkling.training.material import Material, prepare
from inkling.training.randomness import Use, stream
from inkling.training.split import split

DIVERGED_LOSS = 10_000  # guessing costs about 2
CURVE_SHARE = 0.08  # rows scored for the live curves, per sample trained
FEATURE_ROWS = 1000
STOP_SECONDS = 0.05  # Stop scores as many rows as this much training would take in


class Point(NamedTuple):
    """A point on the curves. All but the last are measured on a part of the validation rows."""

    samples: int
    loss: float  # in training, since the point before
    validation_loss: float
    accuracy: float


class Run:
    def __init__(
        self, dataset: Dataset, settings: Settings, drawings: Dataset | None = None
    ) -> None:
        if dataset.labels is None:
            raise InklingError("This data has no labels, so there is nothing to learn from it.")
        settings = settings.fitted(dataset.side)
        self.dataset, self.settings, self.drawings = dataset, settings, drawings
        self._labels = dataset.labels
        self.network = make_network(settings, dataset.side, len(dataset.classes), settings.batch)
        self.training_rows, self.validation_rows = split(dataset.labels, settings)
        self.rng = stream(settings.seed, Use.WEIGHTS)
        self.network.initialise(self.rng)
        self.optimizer = OPTIMIZERS[settings.optimizer](
            self.network, settings.momentum, settings.decay
        )
        self._loss = LOSSES[settings.loss](self.network)
        self.samples, self.total_samples = 0, settings.samples(len(self.training_rows))
        self.history: list[Point] = []
        self.loss_sum = 0.0  # over the samples since the last point
        self._material: Material | None = None

        sample_seconds = seconds_per_sample(self.network.stages, settings)
        points = min(max(round(2 * self.total_samples * sample_seconds), 20), 200)
        self._point_spacing = math.ceil(self.total_samples / points)
        self._curve_rows = max(round(CURVE_SHARE * self._point_spacing), 192)
        self._stop_rows = max(round(STOP_SECONDS / sample_seconds), 64)

    @property
    def used_pen(self) -> bool:
        """Whether generated digits have joined the data. Known once training is under way."""
        return self._material is not None and self._material.used_pen

    def steps(self) -> Steps[Model]:
        """Train to the end. A new generator goes on from where an abandoned one was."""
        dataset, rows, settings = self.dataset, self.training_rows, self.settings
        if self._material is None:
            self._material = yield from self._pausing(
                prepare(dataset, rows, settings, self.drawings)
            )
        batches = Batches(dataset, rows, self._material, settings, self.network)
        while self.samples < self.total_samples:
            if self.samples - self._last_point >= self._point_spacing:
                yield from self._pausing(self._add_point(self.validation_rows[: self._curve_rows]))
            self._step(batches)
            yield self.samples / self.total_samples
        scores = yield from self._pausing(self._add_point(self.validation_rows))
        return (yield from self._pausing(self._calibrated(scores, FEATURE_ROWS)))

    def _step(self, batches: Batches) -> None:
        settings, position = self.settings, self.samples
        count = min(settings.batch, self.total_samples - position)
        x, targets = batches.take(position, count)
        with np.errstate(all="ignore"):  # an overflow is reported below, in plain words
            loss, dscores = self._loss(self.network.forward(x, training=True), targets)
            self.network.backward(dscores)
            rate = settings.rate * SCHEDULES[settings.schedule](position / self.total_samples)
            self.optimizer.step(rate, position // settings.batch + 1)
        if not loss < DIVERGED_LOSS:
            raise self._diverged()
        self.samples += count
        self.loss_sum += loss * count

    def _diverged(self) -> InklingError:
        return InklingError(
            f"Training diverged after {self.samples:,} samples: the weights grew without bound. "
            f"Lower the learning rate, which is {self.settings.rate:g}."
        )

    def _pausing(self, job: Steps[Result]) -> Steps[Result]:
        """Do a side job, while the run's progress stands still."""
        share = self.samples / self.total_samples
        return stretch(job, share, share)

    @property
    def _last_point(self) -> int:
        return self.history[-1].samples if self.history else 0

    def _infer(self, ask: Callable[[Pixels], Floats], rows: Indices) -> Steps[Floats]:
        size, results = self.network.rows_per_step, []
        for start in range(0, len(rows), size):
            results.append(ask(self.dataset.upright(rows[start : start + size])))
            yield start / len(rows)
        return np.concatenate(results)

    def _validate(self, rows: Indices) -> Steps[Floats]:
        # Kernels may swallow a NaN, so the parameters are looked at as well as the loss.
        if not all(np.isfinite(array).all() for array in self.network.state().values()):
            raise self._diverged()
        scores = yield from self._infer(self.network.scores, rows)
        if not np.isfinite(scores).all():
            raise self._diverged()
        return scores

    def _add_point(self, rows: Indices) -> Steps[Floats]:
        scores = yield from self._validate(rows)
        if self.samples > self._last_point:
            labels = self._labels[rows]
            targets = target_table(scores.shape[1], self.settings.smoothing)[labels]
            loss = self.loss_sum / (self.samples - self._last_point)
            validation_loss, _ = self._loss(scores, targets)
            self.history.append(Point(self.samples, loss, validation_loss, self._accuracy(scores)))
            self.loss_sum = 0.0
        return scores

    def _accuracy(self, scores: Floats) -> float:
        return float((scores.argmax(1) == self._labels[self.validation_rows[: len(scores)]]).mean())

    def model(self) -> Model | None:
        """The weights so far, which go on changing. None until there are any worth asking."""
        material = self._material
        if material is None or not self.samples:
            return None
        return Model(
            network=self.network,
            classes=self.dataset.classes,
            conventions=self.dataset.conventions,
            settings=self.settings,
            accuracy=self.history[-1].accuracy if self.history else 0.0,
            temperature=self._loss.TEMPERATURE,
            used_pen=material.used_pen,
            ink=material.ink,
            familiarity=material.familiarity,
            row_hashes=material.row_hashes,
        )

    def _calibrated(self, validation_scores: Floats, feature_rows: int) -> Steps[Model]:
        live = self.model()
        assert live is not None
        labels = self._labels[self.validation_rows[: len(validation_scores)]]
        features = yield from self._infer(self.network.features, self.training_rows[:feature_rows])
        return replace(
            live,
            network=self.network.copy(),
            accuracy=self._accuracy(validation_scores),
            temperature=fit_temperature(validation_scores, labels),
            feature_moments=feature_moments(features),
        )

    def stop(self) -> Model | None:
        """A finished copy of the model so far, measured on as many rows as a moment allows."""
        if self.model() is None:
            return None
        scores = finish(self._validate(self.validation_rows[: self._stop_rows]))
        return finish(self._calibrated(scores, min(self._stop_rows, FEATURE_ROWS)))
