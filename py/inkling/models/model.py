"""A trained classifier, and the record of how it came to be."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from inkling.arrays import Array, Floats, Hashes, Mask, Pixels
from inkling.data.dataset import Conventions, Dataset
from inkling.data.fit import Fit
from inkling.data.label_types import AS_FOUND, LabelType
from inkling.errors import InklingError
from inkling.models.accuracy import Accuracy, describe
from inkling.models.history import History
from inkling.models.voting import vote, vote_on_rows
from inkling.network.losses import log_softmax
from inkling.network.network import Network
from inkling.settings import Settings
from inkling.steps import Steps, finish

if TYPE_CHECKING:
    from inkling.ink.handwriting import Handwriting
    from inkling.reading.reader import Reading

ROWS_PER_SOFTMAX = 4096


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    networks: tuple[Network, ...]  # they vote
    clear_lead: float  # an image whose answer leads by less is also scored shifted
    classes: tuple[str, ...]
    conventions: Conventions  # of the training data
    temperature: float  # divides the logits, so that probabilities are calibrated

    settings: Settings  # a record only: `networks` is the architecture
    accuracy: Accuracy | None  # on the validation rows, if there were any
    row_hashes: Hashes  # of the rows that it has been trained on, sorted
    history: History
    used_pen: bool
    drawings: int  # how many of the user's joined the data
    continued: bool  # it started from another model

    handwriting: "Handwriting"  # travels with the model, for `reading/`; classifying needs none
    label_type: LabelType = AS_FOUND

    def __repr__(self) -> str:
        return f"<Model {self.architecture}, validation accuracy {describe(self.accuracy)}>"

    def _repr_html_(self) -> str:
        from inkling.models.summaries import model_html

        return model_html(self)

    @property
    def labels(self) -> Array:
        """The classes, in the type that the training data had them in."""
        return self.label_type.labels(self.classes)

    @property
    def parameter_count(self) -> int:
        return sum(len(network.parameters) for network in self.networks)

    @property
    def architecture(self) -> str:
        """In words, such as "dense64" or "3 networks of dense64"."""
        count = len(self.networks)
        return f"{count} networks of " * (count > 1) + self.settings.layers

    @property
    def side(self) -> int:
        return self.network.stages[0].input[0]

    @property
    def network(self) -> Network:
        """The first, which is mostly the only one."""
        return self.networks[0]

    def probabilities(self, upright: Pixels) -> Floats:
        """One row per image, one column per class."""
        return self._softmax(finish(vote(self.networks, upright, self.clear_lead)))

    def classify(self, dataset: Dataset, cores: int | None = None) -> Steps[Floats]:
        """The probabilities for every row of a dataset."""
        self.check_side(dataset)
        rows = np.arange(len(dataset))
        result = yield from vote_on_rows(self.networks, dataset, rows, self.clear_lead, cores)
        for start in range(0, len(result), ROWS_PER_SOFTMAX):  # in place, to need no more memory
            part = result[start : start + ROWS_PER_SOFTMAX]
            part[:] = self._softmax(part)
            yield 1
        return result

    @property
    def fit(self) -> Fit:
        """What the reader needs to know of this model, to read a test file for it."""
        return Fit(self.conventions, self.side, self.classes, self.handwriting.style)

    def _softmax(self, logits: Floats) -> Floats:
        return np.exp(log_softmax(logits / self.temperature))

    def check_side(self, dataset: Dataset) -> None:
        if dataset.side != self.side:
            raise InklingError(
                f"These images are {dataset.side} × {dataset.side}, "
                f"but the model was trained on {self.side} × {self.side}."
            )

    def trained_on(self, dataset: Dataset) -> Mask:
        """Which rows of a dataset the model has learnt from."""
        hashes = dataset.row_hashes()
        if not len(self.row_hashes):
            return np.zeros(len(hashes), bool)
        nearest = np.searchsorted(self.row_hashes, hashes) % len(self.row_hashes)
        return np.equal(self.row_hashes[nearest], hashes)

    def read_strokes(self, strokes: Sequence[Sequence[Sequence[float]]]) -> "Reading":
        """A shortcut to the reader. Each stroke is a list of (x, y), with y pointing down."""
        from inkling.reading.reader import Reader

        return Reader(self).read_strokes(strokes)
