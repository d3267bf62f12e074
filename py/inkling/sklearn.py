"""Inkling as a scikit-learn classifier. No other module needs scikit-learn."""

import math
import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.multiclass import check_classification_targets, unique_labels
from sklearn.utils.validation import check_is_fitted, validate_data

from inkling.arrays import Array
from inkling.data import limits, reader
from inkling.data.corrections import Corrections
from inkling.data.dataset import Dataset
from inkling.data.label_types import LabelType
from inkling.data.labels import from_texts
from inkling.data.pixels import usual_scale
from inkling.errors import InklingError
from inkling.models.model import Model
from inkling.notebook import with_progress_bar
from inkling.settings import Settings, resolve
from inkling.steps import finish
from inkling.training import Run
from inkling.training.collapse import Collapsed
from inkling.training.streaming import Stream

_SAMPLE_ROWS = 2000
_TAILS = (0.001, 0.995)  # beyond these quantiles, values on no usual scale are clipped
_NO_IMAGE = {"augment": 0, "elastic": 0, "pen": 0}


class InklingClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A neural network for square grey images, given as rows of pixels or as (n, side, side).

    The parameters are the settings of `inkling.train`, and None leaves one to the preset.
    `verbose` shows a progress bar in a notebook. Once fitted, `model_` is the `inkling.Model`.
    """

    def __init__(
        self,
        preset: str = "quick",
        *,
        layers: object = None,
        activation: object = None,
        epochs: float | None = None,
        batch: int | None = None,
        order: str | None = None,
        optimizer: str | None = None,
        rate: float | None = None,
        schedule: str | None = None,
        momentum: float | None = None,
        decay: float | None = None,
        loss: str | None = None,
        smoothing: float | None = None,
        augment: float | None = None,
        elastic: float | None = None,
        pen: int | None = None,
        validation: float | None = None,
        rows: int | None = None,
        seed: int | None = None,
        networks: int | None = None,
        replicas: int | None = None,
        cores: int | None = None,
        kernels: int | None = None,
        verbose: bool = False,
    ) -> None:
        for name, value in dict(locals()).items():
            if name != "self":
                setattr(self, name, value)

    def fit(self, X: Any, y: Any) -> Self:
        """Train a new model."""
        X, y = self._checked(X, y, reset=True)
        classes = unique_labels(y)
        intake = _Intake.of(X, classes)
        run = Run(intake.dataset(X, np.searchsorted(classes, y)), self._settings())
        try:
            model = finish(with_progress_bar(run, run.steps()) if self.verbose else run.steps())
        except Collapsed as failure:  # a search or a permutation test wants the poor score
            warnings.warn(str(failure), ConvergenceWarning, stacklevel=2)
            at_chance = finish(run.model_so_far())
            assert at_chance is not None
            model = at_chance
        return self._keep(classes, intake, Stream.after(model))

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Make one more pass, over these rows. The first call needs all the `classes`."""
        first = not hasattr(self, "classes_")
        if first and classes is None:
            raise InklingError("classes must be passed on the first call to partial_fit.")
        known = self.classes_ if classes is None else unique_labels(classes)
        if not first and not np.array_equal(known, self.classes_):
            raise InklingError(f"classes={classes} is not the same as before, {self.classes_}.")
        X, y = self._checked(X, y, reset=first)
        if len(unknown := np.setdiff1d(y, known)):
            raise InklingError(f"y has the label {unknown[0]}, which is not among the classes.")
        intake, stream = (_Intake.of(X, known), Stream()) if first else (self._intake, self._stream)
        part = intake.dataset(X, np.searchsorted(known, y))
        return self._keep(known, intake, finish(stream.learn(part, self._settings())))

    def predict_proba(self, X: Any) -> Array:
        """A row for each image, and a column for each of `classes_`."""
        check_is_fitted(self, "classes_")
        dataset = self._intake.dataset(validate_data(self, _flat(X), reset=False))
        shares = finish(self.model_.classify(dataset, self._settings().cores))
        ordered: Array = shares[:, self._intake.places].astype(np.float64)
        ordered /= ordered.sum(axis=1, keepdims=True)  # scikit-learn's metrics check it closely
        return ordered

    def predict(self, X: Any) -> Array:
        answers = self.predict_proba(X).argmax(axis=1)
        labels: Array = self.classes_[answers]
        return labels

    @property
    def model_(self) -> Model:
        check_is_fitted(self, "classes_")
        assert self._stream.model is not None
        return self._stream.model

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "classes_")

    def _checked(self, X: Any, y: Any, reset: bool) -> tuple[Array, Array]:
        X, y = validate_data(self, _flat(X), y, reset=reset)
        check_classification_targets(y)
        return X, y

    def _settings(self) -> Settings:
        given = {key: value for key, value in self.get_params(False).items() if value is not None}
        given.pop("verbose", None)
        return resolve(_NO_IMAGE | given if self.n_features_in_ < limits.FEWEST_PIXELS else given)

    def _keep(self, classes: Array, intake: "_Intake", stream: Stream) -> Self:
        self.classes_: Array = classes
        self._intake: _Intake = intake
        self._stream: Stream = stream
        return self


@dataclass
class _Intake:
    """How rows become images. The first data settles it, so no row's answer depends on another."""

    lowest: float
    full_scale: float
    names: tuple[str, ...]  # of the classes, in the model's order
    places: Array  # of scikit-learn's classes among those
    label_type: LabelType
    dark_on_light: bool | None
    transposed: bool | None

    @classmethod
    def of(cls, X: Array, classes: Array) -> "_Intake":
        width = X.shape[1]
        is_image = width >= limits.FEWEST_PIXELS
        if is_image and math.isqrt(width) ** 2 != width:
            raise InklingError(
                f"X has {width:,} columns, which don't make a square image. If some of them hold "
                "labels or ids, drop those."
            )
        if len(classes) < 2:
            raise InklingError("y has only one class, and training needs at least two.")
        labels = np.array(classes.tolist()) if classes.dtype.hasobject else classes
        places, names = from_texts(list(map(str, labels.tolist())), lambda _: "In y")
        if places is None or len(names) < len(classes):
            raise InklingError("Some labels in y are one number or word, written in two ways.")
        way = None if is_image else False
        return cls(*_value_range(X, is_image), names, places, LabelType.of(labels), way, way)

    def dataset(self, X: Array, y: Array | None = None) -> Dataset:
        lowest, top = self.lowest, self.full_scale
        if (lowest, top) != (0, usual_scale(top)):  # as after a scaler, at any magnitude
            X, top = (X - lowest) / (top - lowest), 1
        if X.min() < 0 or X.max() > top:  # a scaler keeps only its own rows within the range
            X = X.clip(0.0, float(top))
        if X.shape[1] < limits.FEWEST_PIXELS:
            X = np.pad(X, ((0, 0), (0, limits.FEWEST_PIXELS - X.shape[1])))
        fixes = Corrections(
            full_scale=top, lowest=0, dark_on_light=self.dark_on_light, transposed=self.transposed
        )
        labels = None if y is None else np.array(self.names)[self.places[y]]
        dataset = finish(reader.read_arrays(X, labels, corrections=fixes))
        self.dark_on_light = dataset.conventions.dark_on_light
        self.transposed = dataset.conventions.transposed
        if y is None:
            return dataset
        return dataset.with_labels(self.places[y], self.names).with_label_type(self.label_type)


def _value_range(X: Array, is_image: bool) -> tuple[float, float]:
    low, high = float(X.min()), float(X.max())
    if is_image and low >= 0 and (scale := usual_scale(high)):
        return 0, scale
    if is_image:  # a rare pixel that was standardised can be hundreds of times the others
        tails = np.quantile(X[:: math.ceil(len(X) / _SAMPLE_ROWS)], _TAILS).tolist()
        low, high = tails if tails[0] < tails[1] else (low, high)
    return low, high if high > low else low + 1


def _flat(X: Any) -> Any:
    """Images as rows of pixels."""
    shape = np.shape(X) if isinstance(X, np.ndarray | list) else ()
    sides = [size for size in shape[1:] if size != 1]
    return np.reshape(X, (len(X), -1)) if len(sides) == 2 and sides[0] == sides[1] else X
