"""Any function from an image to a score per class, as a model."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from inkling.api import Data, read
from inkling.arrays import Floats, Shape
from inkling.data.dataset import Dataset
from inkling.errors import InklingError
from inkling.models.history import History
from inkling.models.model import Model
from inkling.network.inputs import Scale
from inkling.network.layer import Layer
from inkling.network.network import Network
from inkling.settings import resolve
from inkling.steps import finish
from inkling.training import audience
from inkling.training.calibration import fit_temperature
from inkling.training.preparation import prepare
from inkling.training.split import shuffled_rows

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Scorer = Callable[[Any], "ArrayLike"]

CALIBRATION_ROWS = 200
LEAST_PROBABILITY = 1e-9


def use(function: Scorer | Model, data: Data = "train.csv") -> Model:
    """Make a model of a function. In the page it then answers the pad, as a `Model` does too.

    The function gets one image: side × side floats, from 0 to 255, light ink on black. It returns a
    score for each class of `data`, in the order of `inkling.read(data).classes`. The highest wins.
    """
    if not (isinstance(function, Model) or callable(function)):
        raise InklingError(
            f"inkling.use takes a function or a model, not {type(function).__name__}. "
            "Give the function's name alone, without calling it."
        )
    model = function if isinstance(function, Model) else _as_model(function, data)
    audience.current.use(model, getattr(function, "__name__", "model").strip("<>"))
    return model


class Function(Layer):
    """A network's only layer. What goes on within it is unknown, so it has no gradient."""

    def __init__(self, function: Scorer, classes: int) -> None:
        # A network copies its layers, and would copy a method's whole object along with it.
        self.scores: Scorer = lambda image: function(image)
        self.classes = classes
        self.logarithm = False

    def output_shape(self, shape: Shape) -> Shape:
        return (self.classes,)

    def forward(self, x: Floats) -> Floats:
        self.shape = x.shape
        scores = np.array([self._checked(image) for image in np.rint(255.0 * x[..., 0])])
        return np.log(scores.clip(LEAST_PROBABILITY)) if self.logarithm else scores

    def backward(self, dy: Floats) -> Floats:
        return np.zeros(self.shape, np.float32)

    def _checked(self, image: Floats) -> Floats:
        found = self.scores(image.astype(float))
        scores = np.asarray(found)
        if scores.size != self.classes or scores.dtype.kind not in "biuf":
            returned = f"{scores.size} values" if scores.ndim else repr(found)[:60]
            raise InklingError(
                f"The function must return {self.classes} numbers, a score for each class, "
                f"but it returned {returned}."
            )
        if not np.all(scores < np.inf):
            raise InklingError("The function returned a score that is NaN or infinite.")
        # The logarithm of no chance at all is minus infinity.
        return np.nan_to_num(scores.ravel().astype(np.float32), neginf=-1e6)


def _as_model(function: Scorer, data: Data) -> Model:
    dataset: Dataset = read(data, need_labels=True)
    if dataset.labels is None:
        raise InklingError("This data has no labels, so it can't say what the scores stand for.")
    settings = resolve({"preset": "plain"})
    rows = shuffled_rows(dataset, settings)
    tried = rows[:CALIBRATION_ROWS]
    layer = Function(function, len(dataset.classes))
    logits = layer.forward(Scale()(dataset.upright(tried)))
    if logits.min() >= 0 and np.allclose(logits.sum(axis=1), 1, atol=1e-3):
        layer.logarithm, logits = True, np.log(logits.clip(LEAST_PROBABILITY))
    spread = float(np.median(np.ptp(logits, axis=1))) or 1.0  # scores come on any scale
    return Model(
        networks=(Network([layer], (dataset.side, dataset.side, 1), kernels=False),),
        clear_lead=0,
        classes=dataset.classes,
        conventions=dataset.conventions,
        temperature=spread * fit_temperature(logits / spread, dataset.labels[tried]),
        settings=replace(settings, layers=getattr(function, "__name__", "function")),
        accuracy=None,
        row_hashes=np.zeros(0, np.uint64),
        history=History(),
        used_pen=False,
        drawings=0,
        continued=False,
        handwriting=finish(prepare(dataset, rows, settings, None, None)).handwriting,
        label_type=dataset.label_type,
    )
