"""What a network looks for, and which ink decided its answer.

`member` says which of a model's networks.
"""

import math

import numpy as np

from inkling.arrays import Floats, Pixels
from inkling.models.columns import MOST_CHANNELS, signed_shades
from inkling.models.model import Model
from inkling.network.layers import Convolution, Dense
from inkling.network.stage import Stage

PATCHES_ACROSS = 7


def first_weighted(model: Model, member: int = 0) -> Stage:
    stages = model.networks[member].stages
    return next(stage for stage in stages if type(stage.layer) in (Convolution, Dense))


def filters(model: Model, member: int = 0) -> Pixels:
    """That layer's weights on its input's first channel, a tile per filter or neuron."""
    stage = first_weighted(model, member)
    weights = stage.arrays["weights"]
    if weights.ndim == 2:  # a dense layer has a weight for each number of its input
        height, width = stage.input[:2] if len(stage.input) > 1 else (1, *stage.input)
        weights = weights.reshape(height, width, -1, weights.shape[-1])
    return signed_shades(weights[:, :, 0, :MOST_CHANNELS].transpose(2, 0, 1), axis=(1, 2))


def evidence(model: Model, image: Pixels, member: int = 0) -> Floats:
    """Which ink counted: from 1, for the answer, to −1, against it.

    Small patches are rubbed out in turn, to see how much of its lead the answer loses.
    """
    size = math.ceil(model.side / PATCHES_ACROSS)
    paper = np.uint8(model.handwriting.style.paper)
    ink = np.maximum(image.astype(np.float32) - paper, 0)
    starts = range(0, model.side, max(1, size // 2))
    patches = [np.s_[y : y + size, x : x + size] for y in starts for x in starts]
    patches = [patch for patch in patches if ink[patch].any()]
    trials = image[None].repeat(1 + len(patches), axis=0)
    for trial, patch in zip(trials[1:], patches, strict=True):
        trial[patch] = paper

    logits = model.networks[member].logits(trials)
    answer = logits[0].argmax()
    leads = logits[:, answer] - np.delete(logits, answer, axis=1).max(axis=1)
    weight = np.zeros(image.shape, np.float32)
    for lost, patch in zip(leads[0] - leads[1:], patches, strict=True):
        weight[patch] += lost
    weight *= ink
    return weight / max(float(np.abs(weight).max()), 1e-12)
