"""From planned stages to layers."""

import math
from itertools import pairwise
from typing import Any

from inkling.architecture import Stage
from inkling.arrays import Floats
from inkling.network.layers import (
    Activation,
    BatchNorm,
    Convolution,
    Dense,
    Dropout,
    Layer,
    MaxPool,
    PooledConvolution,
    Trainable,
)
from inkling.network.primitives import Primitives


def assemble(
    stages: list[Stage], activation: str, ops: Primitives, parameters: Floats, gradients: Floats
) -> list[Layer]:
    """Make the layers, and give each trainable one its share of the two flat arrays."""
    layers: list[Layer] = []
    start = 0
    for stage in _merge_pools(stages):
        layer = _make_layer(stage, ops, parameters.dtype)
        layers.append(layer)
        if isinstance(layer, Trainable):
            share = slice(start, start + stage.parameters)
            layer.attach(parameters[share], gradients[share], _weights_shape(stage))
            start = share.stop
        if isinstance(layer, Dense | Convolution):
            layers.append(Activation(ops, stage.output, parameters.dtype, activation))
    return layers[:-1]  # the scores go to the loss unbent


def _merge_pools(stages: list[Stage]) -> list[Stage]:
    """Join each convolution with a pool that follows it.

    That moves the activation behind the pool. The result is the same, because every activation
    keeps the order of its inputs, and there is a quarter as much to bend.
    """
    merged = stages[:1]
    for before, stage in pairwise(stages):
        if (before.token.kind, stage.token.kind) == ("conv", "pool"):
            token = before.token._replace(kind="conv+pool")
            merged[-1] = before._replace(token=token, output=stage.output)
        else:
            merged.append(stage)
    return merged


def _make_layer(stage: Stage, ops: Primitives, dtype: Any) -> Layer:
    kind = stage.token.kind
    if kind == "norm":
        return BatchNorm(ops, stage.input, dtype)
    if kind == "drop":
        return Dropout(ops, stage.input, dtype, percent=stage.token.units)
    layer = {"dense": Dense, "conv": Convolution, "pool": MaxPool, "conv+pool": PooledConvolution}
    return layer[kind](ops, stage.input, stage.output, dtype)


def _weights_shape(stage: Stage) -> tuple[int, ...]:
    token = stage.token
    if token.kind == "norm":
        return stage.input[-1:]
    if token.kind == "dense":
        return math.prod(stage.input), token.units
    return token.size, token.size, stage.input[-1], token.units
