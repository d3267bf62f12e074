"""Data that a small network learns in a moment."""

import numpy as np

from inkling.data.dataset import Dataset
from inkling.settings import resolve
from inkling.steps import finish
from inkling.training import Run

SMALL = {"layers": "dense16", "epochs": 4, "batch": 16, "augment": 0}
EVERY_LAYER = "norm-conv3x3-norm-pool-pad1-conv5x2-pool-drop25-dense7-norm"


def toy_dataset(rows=300, side=12, classes=3, seed=0):
    """Noise, with a bright row whose height gives the class away."""
    rng = np.random.default_rng(seed)
    labels = np.arange(rows) % classes
    images = rng.integers(0, 90, (rows, side, side), np.uint8)
    images[np.arange(rows), 2 + labels * (side - 4) // classes, 2:-2] = 255
    return Dataset(images, labels, tuple("abcdefghij"[:classes]))


def toy_run(dataset=None, drawings=None, **settings):
    defaults = {"layers": "conv4x3-pool-norm-dense16", "epochs": 4, "batch": 16, "augment": 0.3}
    return Run(dataset or toy_dataset(), resolve(defaults | settings), drawings)


def toy_model(dataset=None, **settings):
    return finish(toy_run(dataset, **settings).steps())
