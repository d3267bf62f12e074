"""What files are read for: a model that is to answer them, or data that they are to join."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from inkling.data.dataset import Conventions, Dataset

if TYPE_CHECKING:
    from inkling.ink.style import InkStyle

USUAL_SIDE = 28  # of pictures and drawings that have nothing to fit
_STYLE_ROWS = 250


@dataclass(frozen=True)
class Fit:
    """As it stands, it is new training data, which has nothing to fit."""

    like: Conventions | None = None  # of a model's training data; so the files are test files
    side: int | None = None
    classes: tuple[str, ...] = ()
    style: "InkStyle | None" = None

    @classmethod
    def joining(cls, dataset: Dataset) -> "Fit":
        from inkling.ink.style import measure_style

        style = measure_style(dataset.upright(dataset.spread(_STYLE_ROWS)))
        return cls(None, dataset.side, dataset.classes, style)

    @property
    def peak(self) -> float:
        """The usual highest value of an image, as the training data stores it, from 0 to 255."""
        if self.like is None or self.style is None:
            return 255
        return 255 - self.style.paper if self.like.dark_on_light else self.style.peak


NEW_DATA = Fit()
