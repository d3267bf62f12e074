"""An accuracy, with how far it can be trusted."""

import math
from typing import Any, Self

import numpy as np

from inkling.arrays import Indices

Z_95 = 1.96
UNEVEN = 5  # classes are very uneven when one has this many times the rows of another
NOT_MEASURED = "not measured"


class Accuracy(float):
    """The share of right answers. It is an ordinary number, which also knows its count."""

    rows: int | None  # None in a model file of format 1, which didn't record it
    mean_recall: float | None  # over the classes, if they are very uneven

    def __new__(cls, share: float, rows: int | None, mean_recall: float | None = None) -> Self:
        accuracy = super().__new__(cls, share)
        accuracy.rows, accuracy.mean_recall = rows, mean_recall
        return accuracy

    def __reduce__(self) -> tuple[Any, ...]:
        return Accuracy, (float(self), self.rows, self.mean_recall)

    @classmethod
    def of(cls, answers: Indices, labels: Indices, counts: Indices | None = None) -> "Accuracy":
        """`counts` are the classes' sizes in the whole data, if these rows are a part of it."""
        counts = np.bincount(labels) if counts is None else counts
        uneven = counts.max() >= UNEVEN * counts[counts > 0].min()
        share = float((answers == labels).mean())
        return cls(share, len(labels), mean_recall(answers, labels) if uneven else None)

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's 95% interval, which stays sound near 100% and on few rows."""
        if not self.rows:
            return None
        pull = Z_95**2 / self.rows
        centre = (self + pull / 2) / (1 + pull)
        reach = math.sqrt(pull * self * (1 - self) + pull**2 / 4) / (1 + pull)
        return max(0.0, centre - reach), min(1.0, centre + reach)

    @property
    def decimals(self) -> int:
        """Of a percentage, up to the first digit that the interval leaves in doubt."""
        low, high = self.interval or (0, 1)
        return min(max(-math.floor(math.log10(50 * (high - low))), 0), 2)

    @property
    def text(self) -> str:
        """Such as "99.2%"."""
        return percent(self, self.decimals)

    @property
    def detail(self) -> str:
        """Such as "2,100 rows, 95% interval 98.7–99.5%"."""
        if not self.interval:
            return "the number of rows was not recorded"
        scale = 10**self.decimals
        low, high = (round(100 * scale * end, 6) for end in self.interval)
        ends = (f"{end / scale:.{self.decimals}f}" for end in (math.floor(low), math.ceil(high)))
        detail = f"{self.rows:,} row{'s' * (self.rows != 1)}, 95% interval {'–'.join(ends)}%"
        if self.mean_recall is not None:
            detail += f", mean recall {percent(self.mean_recall, 0)}"
        return detail

    def facts(self) -> dict[str, Any]:
        """What goes with the number, ready for JSON."""
        return {"rows": self.rows, "interval": self.interval, "mean_recall": self.mean_recall}


def describe(accuracy: Accuracy | None) -> str:
    return NOT_MEASURED if accuracy is None else f"{accuracy.text} ({accuracy.detail})"


def percent(share: float, decimals: int) -> str:
    """Rounding never makes it 100% or 0%: those mean all and none."""
    least = 10.0**-decimals
    shown = min(max(100 * share, least), 100 - least) if 0 < share < 1 else 100 * share
    return f"{shown:.{decimals}f}%"


def mean_recall(answers: Indices, labels: Indices) -> float:
    """The accuracy if every class among the labels weighed the same."""
    totals = np.bincount(labels)
    return float((np.bincount(labels, answers == labels)[totals > 0] / totals[totals > 0]).mean())
