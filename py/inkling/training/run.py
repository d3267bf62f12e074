"""One training run, as a generator of short steps that can stop and resume anywhere."""

import math
from dataclasses import replace

import numpy as np

from inkling.arrays import Floats, Indices
from inkling.data.dataset import Dataset
from inkling.errors import InklingError
from inkling.models.accuracy import Accuracy
from inkling.models.history import History, Point
from inkling.models.model import Model
from inkling.models.voting import CLEAR_LEAD, vote_on_rows
from inkling.network.architecture import check_ensemble, plan
from inkling.network.losses import target_table
from inkling.network.network import Network
from inkling.network.stage import count_parameters
from inkling.settings import Settings
from inkling.steps import Result, Steps, stretch
from inkling.training.calibration import USUAL_TEMPERATURES, fit_temperature
from inkling.training.collapse import Collapsed, has_collapsed
from inkling.training.continuing import in_classes_of
from inkling.training.learners import Learners
from inkling.training.pace import pace_for
from inkling.training.preparation import Preparation, has_few_drawings, prepare
from inkling.training.randomness import Use, stream
from inkling.training.replica import loss_for
from inkling.training.samples import Samples
from inkling.training.split import Split, split

CURVE_SHARE = 0.04  # rows scored for the live curves, per sample trained
FEWEST_CURVE_ROWS = 192
CURVE_ROWS_PER_VALIDATION = 5000  # whoever keeps more rows back gets smoother curves for it
CHECKED_ROWS = 512  # of the training rows, at the end


class Run:
    def __init__(
        self,
        dataset: Dataset,
        settings: Settings,
        drawings: Dataset | None = None,
        start: Model | None = None,
        length: int | None = None,
        more_to_come: bool = False,
    ) -> None:
        """With a model to `start` from, the run goes on from copies of its networks.

        `length` is the samples for each network, in place of what the settings lead to. With
        `more_to_come`, the data may hold a single class, and the run may end at chance.
        """
        if dataset.labels is None:
            raise InklingError("This data has no labels, so there is nothing to learn from it.")
        dataset = in_classes_of(start, dataset) if start else dataset
        settings = settings if start else settings.fitted(dataset.side, has_few_drawings(dataset))
        assert dataset.labels is not None
        self.dataset, self.drawings, self.start, self.length = dataset, drawings, start, length
        self._labels = dataset.labels
        networks = _first_networks(dataset, settings, start)
        self._more_to_come = more_to_come
        known = np.zeros(len(dataset), bool) if more_to_come else None
        self.split: Split = split(dataset, settings, start.trained_on(dataset) if start else known)
        samples = length or settings.samples(len(self.split.training))
        pace = pace_for([network.stages for network in networks], settings, samples)
        self.settings_given, self.settings = settings, replace(settings, replicas=pace.replicas)
        self.learners = Learners(networks, self.settings, pace)

        self.history: list[Point] = []
        self.accuracy: Accuracy | None = None  # at the last point
        self.loss_sum = 0.0  # over the samples since the last point
        self.all_rows_count = False  # as trained on, where it is not known which were seen
        self.preparation: Preparation | None = None  # known once training is under way
        self._streams: list[Samples] = []

    @property
    def samples(self) -> int:
        """So far, by all the networks together."""
        return self.learners.position * self.settings.networks

    @property
    def total_samples(self) -> int:
        """It grows once, when the rows that join the user's are known."""
        length = self.length or self.settings.samples(len(self.split.training))
        return length * self.settings.networks

    def steps(self) -> Steps[Model]:
        """Train to the end. A new generator goes on from where an abandoned one was."""
        length = yield from self.prepare()
        learners, validation = self.learners, self.split.validation
        spacing = learners.pace.point_spacing
        asked = CURVE_ROWS_PER_VALIDATION * self.settings.validation
        count = round(max(CURVE_SHARE * spacing, FEWEST_CURVE_ROWS, asked))
        known = self.split.training[: max(count // 2, FEWEST_CURVE_ROWS)]
        while learners.position < length:
            if self.samples - self.last_point >= spacing * self.settings.networks:
                # Together, the rows are more often worth sharing among the cores.
                rows = np.concatenate([known, validation[:count]])
                logits = yield from self._pausing(self._logits(rows))
                self._add_point(*np.split(logits, [len(known)]))
            loss_sum = yield from self._pausing(learners.train_a_round(self._streams, length))
            if not math.isfinite(loss_sum):
                self._add_blow_up()
                raise self._diverged()
            self.loss_sum += loss_sum
            yield learners.position / length
        logits = yield from self._pausing(self._logits(validation, self._clear_lead))
        self._add_point((yield from self._pausing(self._logits(known))), logits)
        if not self._more_to_come:
            yield from self._pausing(self._refuse_collapse())
        return (yield from self._pausing(self._finished(logits)))

    def model_so_far(self) -> Steps[Model | None]:
        """A copy of a stopped run's model, measured on all the validation rows."""
        if not self.samples:
            return None
        yield from self.prepare()  # a run that was just resumed has yet to
        logits = yield from self._pausing(self._logits(self.split.validation, self._clear_lead))
        return (yield from self._pausing(self._finished(logits)))

    def live_model(self) -> Model | None:
        """The weights so far, which go on changing. None until there are any worth asking."""
        if not self.preparation or not self.samples:
            return None
        return Model(
            networks=self.learners.networks,
            clear_lead=0,
            classes=self.dataset.classes,
            conventions=self.dataset.conventions,
            temperature=USUAL_TEMPERATURES[self.settings.loss],
            settings=replace(self.settings, cores=None),
            accuracy=self.accuracy,
            row_hashes=np.zeros(0, np.uint64),
            history=History(self.history),
            used_pen=self.preparation.used_pen,
            drawings=self.preparation.drawings,
            continued=self.start is not None,
            handwriting=self.preparation.handwriting,
            label_type=(self.start or self.dataset).label_type,
        )

    def prepare(self) -> Steps[int]:
        """The work before the first step. Gives the run's length."""
        dataset, rows, settings = self.dataset, self.split.training, self.settings
        if self.preparation is None or self.length is None:
            job = prepare(dataset, rows, settings, self.drawings, self.start)
            added = yield from self._pausing(job)
            self.length = self.length or settings.samples(len(rows), len(added.images))
            self._streams = [
                Samples(dataset, rows, added, settings, self.length, number)
                for number in range(settings.networks)
            ]
            self.preparation = added
        return self.length

    def _diverged(self) -> InklingError:
        return InklingError(
            f"Training diverged after {max(self.samples, self.last_point):,} samples: the weights "
            f"grew without bound. Lower the learning rate, which is {self.settings.rate:g}."
        )

    def _refuse_collapse(self) -> Steps[None]:
        rows = self.split.training[:CHECKED_ROWS]
        logits = yield from self._logits(rows)
        steps = self.learners.position // self.settings.batch
        if has_collapsed(logits, self._labels[rows], self.history, steps):
            raise Collapsed(
                "Training collapsed: the network does no better than chance, even on its own "
                f"training rows. Lower the learning rate, which is {self.settings.rate:g}, or "
                "check the layers and the labels."
            )

    def _pausing(self, job: Steps[Result]) -> Steps[Result]:
        """Do a part of the work, while the run's progress stands still."""
        share = self.samples / self.total_samples
        return stretch(job, share, share)

    @property
    def last_point(self) -> int:
        return self.history[-1].samples if self.history else 0

    @property
    def _clear_lead(self) -> float:
        return CLEAR_LEAD if self.settings.networks > 1 else 0

    def _logits(self, rows: Indices, clear_lead: float = 0) -> Steps[Floats]:
        networks = self.learners.networks
        # Kernels may swallow a NaN, so the weights are looked at as well as the loss.
        if not all(np.isfinite(network.values).all() for network in networks):
            raise self._diverged()
        logits = yield from vote_on_rows(
            networks, self.dataset, rows, clear_lead, self.settings.cores
        )
        if not np.isfinite(logits).all():
            raise self._diverged()
        return logits

    def _add_point(self, training_logits: Floats, logits: Floats) -> None:
        """From the logits of the first training rows, and of the first validation rows."""
        if self.samples == self.last_point:
            return
        known = self.split.training[: len(training_logits)]
        right = training_logits.argmax(axis=1) == self._labels[known]
        loss = self.loss_sum / (self.samples - self.last_point)
        point = Point(self.samples, loss, training_accuracy=float(right.mean()))
        self.accuracy, self.loss_sum = self._accuracy(logits), 0.0
        if self.accuracy is not None:
            labels = self._labels[self.split.validation[: len(logits)]]
            targets = target_table(logits.shape[1], self.settings.smoothing)[labels]
            loss, _ = loss_for(self.settings)(logits, targets)
            point = point._replace(validation_loss=loss, accuracy=float(self.accuracy))
        self.history.append(point)

    def _add_blow_up(self) -> None:
        """A run's last steps get a point each, so that its curve shows the loss running away."""
        start, settings = self.samples, self.settings
        per_step = settings.batch * self.learners.pace.replicas * settings.networks
        for step, loss in enumerate(self.learners.blow_up, 1):
            if math.isfinite(loss):
                self.history.append(Point(start + step * per_step, loss))

    def _accuracy(self, logits: Floats) -> Accuracy | None:
        if not len(logits):
            return None
        labels = self._labels[self.split.validation[: len(logits)]]
        return Accuracy.of(logits.argmax(axis=1), labels, np.bincount(self._labels))

    def _finished(self, validation_logits: Floats) -> Steps[Model]:
        live, (training, rows) = self.live_model(), self.split
        assert live is not None
        logits = validation_logits
        if not len(rows):  # training rows flatter the confidence, but less than no fit would err
            rows = training[:CHECKED_ROWS]
            logits = yield from self._logits(rows, self._clear_lead)
        seen = np.any([samples.seen(self.learners.position) for samples in self._streams], axis=0)
        hashes = self.dataset.row_hashes()[training[seen | self.all_rows_count]]
        return replace(
            live,
            networks=tuple(network.copy() for network in live.networks),
            clear_lead=self._clear_lead,
            accuracy=self._accuracy(validation_logits),
            temperature=fit_temperature(logits, self._labels[rows]),
            row_hashes=np.union1d(hashes, self.start.row_hashes) if self.start else np.sort(hashes),
        )


def _first_networks(dataset: Dataset, settings: Settings, start: Model | None) -> list[Network]:
    side, kernels = dataset.side, bool(settings.kernels)
    if start:
        blueprints = [network.blueprint for network in start.networks]
    else:
        blueprints = [settings.blueprint(len(dataset.classes))] * settings.networks
    planned = [plan(layers, side, settings.batch, training=True) for layers in blueprints]
    check_ensemble(list(map(count_parameters, planned)))
    networks = [Network(layers, (side, side, 1), kernels) for layers in blueprints]
    for number, network in enumerate(networks):
        if start:
            network.values[:] = start.networks[number].values
        else:
            network.initialise(stream(settings.seed, Use.WEIGHTS, number))
    return networks
