"""A trained network, with all that it takes to ask it about files, drawings and pictures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from inkling.architecture import plan
from inkling.arrays import Floats, Hashes, Pixels
from inkling.data.dataset import Conventions, Dataset
from inkling.errors import InklingError
from inkling.ink import teaching
from inkling.ink.familiarity import Familiarity
from inkling.ink.lessons import Lessons
from inkling.ink.style import InkStyle
from inkling.network import Network
from inkling.network.fast.kernels import choose_primitives
from inkling.network.primitives import log_softmax
from inkling.reading.reader import Reader, Reading
from inkling.settings import Settings
from inkling.steps import Steps


def make_network(settings: Settings, side: int, classes: int, batch: int | None = None) -> Network:
    """The network that the settings describe, with no weights yet."""
    stages = plan(settings.layers, side, classes, batch)
    return Network(stages, settings.activation, choose_primitives(bool(settings.kernels)))


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    network: Network
    classes: tuple[str, ...]
    conventions: Conventions  # of the training data
    settings: Settings
    accuracy: float  # on the validation rows
    temperature: float  # divides the scores, so that probabilities are calibrated
    used_pen: bool
    ink: InkStyle
    familiarity: Familiarity
    row_hashes: Hashes  # of the training rows, sorted
    feature_moments: Floats | None = None  # what teaching needs; a run makes them as it ends
    lessons: Lessons | None = None

    def __repr__(self) -> str:
        return f"<Model {self.settings.layers}, {self.accuracy:.2%} on validation>"

    @property
    def side(self) -> int:
        return self.network.stages[0].input[0]

    def probabilities(self, upright: Pixels) -> Floats:
        """One row per image, one column per class."""
        return self._softmax(self.network.scores(upright))

    def _softmax(self, scores: Floats) -> Floats:
        return np.exp(log_softmax(scores / self.temperature))

    def score(self, dataset: Dataset) -> Steps[Floats]:
        """The probabilities for every row of a dataset."""
        if dataset.side != self.side:
            raise InklingError(
                f"These images are {dataset.side} × {dataset.side}, "
                f"but the model was trained on {self.side} × {self.side}."
            )
        probabilities = np.empty((len(dataset), len(self.classes)), np.float32)
        size = self.network.rows_per_step
        for start in range(0, len(dataset), size):
            rows = slice(start, start + size)
            probabilities[rows] = self.probabilities(dataset.upright(rows))
            yield min(1, rows.stop / len(dataset))
        return probabilities

    def trained_on(self, dataset: Dataset) -> "np.typing.NDArray[np.bool_]":
        """Which rows of a dataset were among the training rows."""
        hashes = dataset.row_hashes()
        nearest = np.searchsorted(self.row_hashes, hashes) % len(self.row_hashes)
        return np.equal(self.row_hashes[nearest], hashes)

    def read_strokes(self, strokes: Sequence[Sequence[Sequence[float]]]) -> Reading:
        """Read a drawing: each stroke is a list of (x, y), with y pointing down."""
        return self._reader().read_strokes(strokes)

    def read_picture(self, rgba: Pixels) -> Reading:
        return self._reader().read_picture(rgba)

    def _reader(self) -> Reader:
        return Reader(
            self.classes, self.side, self.ink, self.probabilities, self.familiarity, self.lessons
        )

    def teach(self, image: Pixels, label: str) -> "Model":
        """A copy that reads this upright image as `label`, and all else much as before."""
        if label not in self.classes:
            raise InklingError(f"This model has no class “{label}”.")
        return self._edited(teaching.teach, image, self.classes.index(label))

    def forget(self, image: Pixels) -> "Model":
        """A copy with the lesson about this image taken back."""
        return self._edited(teaching.forget, image) if self.lessons else self

    def _edited(self, edit: Callable[..., Lessons], *lesson: object) -> "Model":
        network = self.network.copy()
        lessons = edit(network, self.temperature, self.feature_moments, self.lessons, *lesson)
        return replace(self, network=network, lessons=lessons)
