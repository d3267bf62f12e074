"""Pictures of what goes on inside a network. Tiles are (count, height, width), from 0 to 255.

`member` says which of a model's networks.
"""

import math

import numpy as np

from inkling.arrays import Floats, Pixels
from inkling.models.model import Model
from inkling.network.layer import is_built_in
from inkling.network.layers import Weighted

MOST_TILES = 32
MOST_NEURONS = 512
LONGEST_ROW = 12  # more neurons than this are laid out as a square
PATCHES_ACROSS = 7


def filters(model: Model, member: int = 0) -> Pixels:
    """The weights that look at the pixels, a tile per filter or neuron. Mid-grey is zero."""
    stage = next(
        stage for stage in model.networks[member].stages if isinstance(stage.layer, Weighted)
    )
    weights = stage.arrays["weights"]
    if weights.ndim == 2:  # a dense layer has a weight for each number of its input
        height, width = stage.input[:2] if len(stage.input) > 1 else (1, *stage.input)
        weights = weights.reshape(height, width, -1, weights.shape[-1])
    tiles = weights[:, :, 0, :MOST_TILES].transpose(2, 0, 1)
    reach = np.maximum(np.abs(tiles).max(axis=(1, 2), keepdims=True), 1e-12)
    shades: Pixels = (128 + 127 * tiles / reach).astype(np.uint8)
    return shades


def activations(model: Model, image: Pixels, member: int = 0) -> list[tuple[str, Pixels]]:
    """Each layer's output for an upright image: a tile per channel, or one tile of neurons."""
    stages = model.networks[member].stages
    pictures: list[tuple[str, Pixels]] = []
    activated = False
    for stage, outputs in zip(stages, model.networks[member].trace(image[None]), strict=True):
        if activated:  # shown in place of the layer that it follows
            pictures.append((pictures.pop()[0], _tiles(outputs[0])))
        elif stage.layer.activated or stage.output != stage.input or not is_built_in(stage.layer):
            name = "output" if stage is stages[-1] else str(stage.layer)
            pictures.append((name, _tiles(outputs[0])))
        activated = stage.layer.activated
    return pictures


def _tiles(values: Floats) -> Pixels:
    values = values if values.ndim == 3 else values.ravel()
    values = values[:MOST_NEURONS] if values.ndim == 1 else values[..., :MOST_TILES]
    shades = (255 * (values - values.min()) / max(np.ptp(values), 1e-12)).astype(np.uint8)
    if shades.ndim == 3:
        return np.ascontiguousarray(shades.transpose(2, 0, 1))
    rows = 1 if len(shades) <= LONGEST_ROW else round(math.sqrt(len(shades)))
    return np.pad(shades, (0, -len(shades) % rows)).reshape(1, rows, -1)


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
