"""Pictures of what goes on inside a network. Tiles are (count, height, width), from 0 to 255."""

import math

import numpy as np

from inkling.arrays import Floats, Pixels
from inkling.models.model import Model
from inkling.network.layers import (
    Activation,
    BatchNorm,
    Convolution,
    Dropout,
    Layer,
    MaxPool,
)

MOST_TILES = 32
MOST_NEURONS = 512
LONGEST_ROW = 12  # more neurons than this are laid out as a square
PATCHES_ACROSS = 7


def filters(model: Model) -> Pixels:
    """The weights that look at the pixels, a tile per filter or neuron. Mid-grey is zero."""
    layer = next(layer for layer in model.network.trainable if not isinstance(layer, BatchNorm))
    side = len(layer.weights) if isinstance(layer, Convolution) else layer.input[0]
    tiles = layer.matrix[:-1, :MOST_TILES].T.reshape(-1, side, side)
    reach = np.maximum(np.abs(tiles).max(axis=(1, 2), keepdims=True), 1e-12)
    shades: Pixels = (128 + 127 * tiles / reach).astype(np.uint8)
    return shades


def activations(model: Model, image: Pixels) -> list[tuple[str, Pixels]]:
    """Each layer's output for an upright image: a tile per channel, or one tile of neurons."""
    network = model.network
    pictures: list[tuple[str, Pixels]] = []
    x = network.load(image[None])
    for layer in network.layers:
        x = layer.forward(x, training=False)
        if isinstance(layer, Activation):  # shown in place of the layer that it bends
            pictures.append((pictures.pop()[0], _tiles(x[0])))
        elif not isinstance(layer, BatchNorm | Dropout):
            pictures.append(("output" if layer is network.output else _name(layer), _tiles(x[0])))
    return pictures


def _name(layer: Layer) -> str:
    if isinstance(layer, Convolution):
        pooled = "-pool" if isinstance(layer, MaxPool) else ""
        return f"conv{layer.output[-1]}x{len(layer.weights)}{pooled}"
    return "pool" if isinstance(layer, MaxPool) else f"dense{layer.output[0]}"


def _tiles(values: Floats) -> Pixels:
    values = values[:MOST_NEURONS] if values.ndim == 1 else values[..., :MOST_TILES]
    shades = (255 * (values - values.min()) / max(np.ptp(values), 1e-12)).astype(np.uint8)
    if shades.ndim == 3:
        return np.ascontiguousarray(shades.transpose(2, 0, 1))
    rows = 1 if len(shades) <= LONGEST_ROW else round(math.sqrt(len(shades)))
    return np.pad(shades, (0, -len(shades) % rows)).reshape(1, rows, -1)


def evidence(model: Model, image: Pixels) -> Floats:
    """Which ink counted: from 1, for the answer, to −1, against it.

    Small patches are rubbed out in turn, to see how much of its lead the answer loses.
    """
    size = math.ceil(model.side / PATCHES_ACROSS)
    paper = np.uint8(model.ink.paper)
    ink = np.maximum(image.astype(np.float32) - paper, 0)
    starts = range(0, model.side, max(1, size // 2))
    patches = [np.s_[y : y + size, x : x + size] for y in starts for x in starts]
    patches = [patch for patch in patches if ink[patch].any()]
    trials = image[None].repeat(1 + len(patches), axis=0)
    for trial, patch in zip(trials[1:], patches, strict=True):
        trial[patch] = paper

    scores = model.network.scores(trials)
    answer = scores[0].argmax()
    leads = scores[:, answer] - np.delete(scores, answer, axis=1).max(axis=1)
    weight = np.zeros(image.shape, np.float32)
    for lost, patch in zip(leads[0] - leads[1:], patches, strict=True):
        weight[patch] += lost
    weight *= ink
    return weight / max(float(np.abs(weight).max()), 1e-12)
