"""One training run, as a generator of short steps that can stop and resume anywhere."""

import math
from dataclasses import replace

import numpy as np

from inkling.arrays import Floats, Indices
from inkling.data.dataset import Dataset
from inkling.errors import InklingError
from inkling.models.accuracy import Accuracy
from inkling.models.history import Point
from inkling.models.model import Model
from inkling.network.architecture import from_token, kinds, plan
from inkling.network.layers import Activation
from inkling.network.losses import Loss, SoftmaxCrossEntropy, SquaredError, target_table
from inkling.network.network import Network, train_step
from inkling.network.optimizers import OPTIMIZERS, SCHEDULES, Optimizer
from inkling.settings import Settings
from inkling.steps import Result, Steps, stretch
from inkling.training.batches import Batches
from inkling.training.calibration import USUAL_TEMPERATURES, fit_temperature
from inkling.training.collapse import has_collapsed
from inkling.training.continuing import in_classes_of
from inkling.training.estimate import seconds_per_sample
from inkling.training.preparation import Preparation, prepare
from inkling.training.randomness import Use, stream
from inkling.training.split import split

DIVERGED_LOSS = 10_000  # guessing costs about 2
CURVE_SHARE = 0.08  # rows scored for the live curves, per sample trained
CHECKED_ROWS = 512  # of the training rows, at the end


class Run:
    def __init__(
        self,
        dataset: Dataset,
        settings: Settings,
        drawings: Dataset | None = None,
        start: Model | None = None,
    ) -> None:
        """With a model to `start` from, the run goes on from a copy of its network."""
        if dataset.labels is None:
            raise InklingError("This data has no labels, so there is nothing to learn from it.")
        if start:
            dataset, layers = in_classes_of(start, dataset), start.network.blueprint
        else:
            settings = settings.fitted(dataset.side)
            layers = settings.blueprint(len(dataset.classes))
        assert dataset.labels is not None
        self.dataset, self.settings, self.drawings, self.start = dataset, settings, drawings, start
        self._labels = dataset.labels
        plan(layers, dataset.side, settings.batch, training=True)
        self.split = split(dataset, settings, start.trained_on(dataset) if start else None)

        self.rng = stream(settings.seed, Use.WEIGHTS)
        self.network = Network(layers, (dataset.side, dataset.side, 1), bool(settings.kernels))
        self.network.seed(self.rng)
        if start:
            self.network.values[:] = start.network.values
        else:
            self.network.initialise(self.rng)
        stand_in, size = self.network.accelerator.stand_in, len(self.network.parameters)
        self.optimizer: Optimizer = stand_in(
            OPTIMIZERS[settings.optimizer](size, settings.momentum, settings.decay)
        )
        self._loss = stand_in(_loss_for(settings))

        self.samples = 0
        self.length: int | None = None  # in samples; known once the added rows are
        self.history: list[Point] = []
        self.accuracy: Accuracy | None = None  # at the last point
        self.loss_sum = 0.0  # over the samples since the last point
        self.all_rows_count = False  # as trained on, where it is not known which were seen
        self._prepared: tuple[Preparation, Batches] | None = None

    @property
    def total_samples(self) -> int:
        return self.length or self.settings.samples(len(self.split.training))

    @property
    def preparation(self) -> Preparation | None:
        """What has joined the data. Known once training is under way."""
        return self._prepared[0] if self._prepared else None

    def steps(self) -> Steps[Model]:
        """Train to the end. A new generator goes on from where an abandoned one was."""
        _, batches = yield from self._pausing(self._prepare())
        total, validation = self.total_samples, self.split.validation
        seconds = total * seconds_per_sample(self.network.stages, self.settings)
        spacing = math.ceil(total / min(max(round(2 * seconds), 20), 200))
        while self.samples < total:
            if self.samples - self._last_point >= spacing:
                curve_rows = validation[: max(round(CURVE_SHARE * spacing), 192)]
                self._add_point((yield from self._pausing(self._logits(curve_rows))))
            self._step(batches)
            yield self.samples / total
        logits = yield from self._pausing(self._logits(validation))
        self._add_point(logits)
        yield from self._pausing(self._refuse_collapse())
        return (yield from self._pausing(self._finished(logits)))

    def model_so_far(self) -> Steps[Model | None]:
        """A copy of a stopped run's model, measured on all the validation rows."""
        if not self.samples:
            return None
        yield from self._pausing(self._prepare())  # a run that was just resumed has yet to
        logits = yield from self._pausing(self._logits(self.split.validation))
        return (yield from self._pausing(self._finished(logits)))

    def live_model(self) -> Model | None:
        """The weights so far, which go on changing. None until there are any worth asking."""
        if not self.preparation or not self.samples:
            return None
        return Model(
            network=self.network,
            classes=self.dataset.classes,
            conventions=self.dataset.conventions,
            temperature=USUAL_TEMPERATURES[self.settings.loss],
            settings=self.settings,
            accuracy=self.accuracy,
            row_hashes=np.zeros(0, np.uint64),
            history=tuple(self.history),
            used_pen=self.preparation.used_pen,
            drawings=self.preparation.drawings,
            continued=self.start is not None,
            handwriting=self.preparation.handwriting,
        )

    def _prepare(self) -> Steps[tuple[Preparation, Batches]]:
        if self._prepared is None:
            dataset, rows, settings = self.dataset, self.split.training, self.settings
            added = yield from prepare(dataset, rows, settings, self.drawings, self.start)
            self.length = self.length or settings.samples(len(rows), len(added.images))
            batches = Batches(dataset, rows, added, settings, self.length, self.network.accelerator)
            self._prepared = added, batches
        return self._prepared

    def _step(self, batches: Batches) -> None:
        settings, position, total = self.settings, self.samples, self.total_samples
        count = min(settings.batch, total - position)
        x, targets = batches.take(position, count)
        rate = settings.rate * SCHEDULES[settings.schedule](position / total)
        number = position // settings.batch + 1
        with np.errstate(all="ignore"):  # an overflow is reported below, in plain words
            loss = train_step(self.network, self._loss, self.optimizer, x, targets, rate, number)
        if not loss < DIVERGED_LOSS:
            raise self._diverged()
        self.samples += count
        self.loss_sum += loss * count

    def _diverged(self) -> InklingError:
        return InklingError(
            f"Training diverged after {self.samples:,} samples: the weights grew without bound. "
            f"Lower the learning rate, which is {self.settings.rate:g}."
        )

    def _refuse_collapse(self) -> Steps[None]:
        rows = self.split.training[:CHECKED_ROWS]
        logits = yield from self._logits(rows)
        steps = self.samples // self.settings.batch
        if has_collapsed(logits, self._labels[rows], self.history, steps):
            raise InklingError(
                "Training collapsed: the network does no better than chance, even on its own "
                f"training rows. Lower the learning rate, which is {self.settings.rate:g}, or "
                "check the layers and the labels."
            )

    def _pausing(self, job: Steps[Result]) -> Steps[Result]:
        """Do a side job, while the run's progress stands still."""
        share = self.samples / self.total_samples
        return stretch(job, share, share)

    @property
    def _last_point(self) -> int:
        return self.history[-1].samples if self.history else 0

    def _logits(self, rows: Indices) -> Steps[Floats]:
        # Kernels may swallow a NaN, so the weights are looked at as well as the loss.
        if not np.isfinite(self.network.values).all():
            raise self._diverged()
        size = self.network.rows_per_step
        logits = np.empty((len(rows), len(self.dataset.classes)), np.float32)
        for start in range(0, len(rows), size):
            part = slice(start, start + size)
            logits[part] = self.network.logits(self.dataset.upright(rows[part]))
            yield start / len(rows)
        if not np.isfinite(logits).all():
            raise self._diverged()
        return logits

    def _add_point(self, logits: Floats) -> None:
        """From the logits of the first validation rows."""
        if self.samples == self._last_point:
            return
        point = Point(self.samples, self.loss_sum / (self.samples - self._last_point))
        self.accuracy, self.loss_sum = self._accuracy(logits), 0.0
        if self.accuracy is not None:
            labels = self._labels[self.split.validation[: len(logits)]]
            loss, _ = self._loss(
                logits, target_table(logits.shape[1], self.settings.smoothing)[labels]
            )
            point = point._replace(validation_loss=loss, accuracy=float(self.accuracy))
        self.history.append(point)

    def _accuracy(self, logits: Floats) -> Accuracy | None:
        if not len(logits):
            return None
        labels = self._labels[self.split.validation[: len(logits)]]
        return Accuracy.of(logits.argmax(axis=1), labels, np.bincount(self._labels))

    def _finished(self, validation_logits: Floats) -> Steps[Model]:
        live, (training, rows) = self.live_model(), self.split
        assert live is not None
        assert self._prepared is not None
        logits = validation_logits
        if not len(rows):  # training rows flatter the confidence, but less than no fit would err
            rows = training[:CHECKED_ROWS]
            logits = yield from self._logits(rows)
        seen = self._prepared[1].order.seen(self.samples)[: len(training)] | self.all_rows_count
        hashes = self.dataset.row_hashes()[training[seen]]
        return replace(
            live,
            network=self.network.copy(),
            accuracy=self._accuracy(validation_logits),
            temperature=fit_temperature(logits, self._labels[rows]),
            row_hashes=np.union1d(hashes, self.start.row_hashes) if self.start else np.sort(hashes),
        )


def _loss_for(settings: Settings) -> Loss:
    if settings.loss == "softmax":
        return SoftmaxCrossEntropy()
    # ReLU has no slope below zero, so an output that fell there could never come back.
    activation = from_token(settings.activation, kinds(activations=True))
    return SquaredError(
        activation if isinstance(activation, Activation) and activation.bounded else None
    )
