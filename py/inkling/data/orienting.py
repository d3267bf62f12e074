"""Polarity and orientation, as far as a dataset shows them by itself."""

import numpy as np

from inkling.data.dataset import Dataset

_SAMPLE_ROWS = 300
_DIGITS = tuple("0123456789")


def is_dark_on_light(dataset: Dataset) -> bool:
    """The rim of an image is paper. If it is lighter than the whole, the ink is dark."""
    paper, whole = _greys(dataset)
    return paper > 96 and paper > whole + 4


def clear_polarity(dataset: Dataset) -> bool | None:
    """The same, or None where it is not beyond doubt, as in photos."""
    paper, whole = _greys(dataset)
    if paper > max(176, whole + 4):
        return True
    return False if paper < min(48, whole - 4) else None


def is_transposed(dataset: Dataset) -> bool | None:
    """None unless the rows look like the digits that they are labelled with, one way or other."""
    from inkling.ink.digits import looks_like_digits

    if dataset.labels is None:
        return None
    rows = dataset.examples(_SAMPLE_ROWS)
    images = dataset.seen_as(dark_on_light=dataset.conventions.dark_on_light, transposed=False)
    upright = images.upright(rows)
    names = [dataset.classes[label] for label in dataset.labels[rows]]
    if looks_like_digits(upright, names):
        return False
    return looks_like_digits(upright.swapaxes(1, 2), names) or None


def digits_from_one(dataset: Dataset) -> list[str]:
    """A note on digits labelled 1 to 10, as MATLAB likes them, whose model no 0–9 test suits."""
    if dataset.classes != (*_DIGITS[1:], "10"):
        return []
    for meaning, digits in {
        "10 stands for the digit 0": (*_DIGITS[1:], "0"),
        "each is one more than its digit": _DIGITS,
    }.items():
        if is_transposed(dataset.with_labels(dataset.labels, digits)) is not None:
            return [f"The labels run 1–10, and {meaning}. A model will answer with these labels."]
    return []


def _greys(dataset: Dataset) -> tuple[float, float]:
    """The mean of the images' rims, and of the whole."""
    images = dataset.images[dataset.spread(_SAMPLE_ROWS)]
    rims = np.concatenate([images[:, 0], images[:, -1], images[:, :, 0], images[:, :, -1]])
    return float(rims.mean()), float(images.mean())
