"""The `layers` setting: its tokens, and the shapes and sizes that they lead to."""

import math
import re
from typing import NamedTuple

from inkling.errors import InklingError

MOST_LAYERS = 32
MOST_PARAMETERS = 5_000_000
MOST_NUMBERS = 200_000_000  # that a step on one batch holds in memory
NO_LAYERS = "none"

Shape = tuple[int, ...]

_TOKEN = re.compile(r"(conv)(\d{1,9})x(\d{1,9})|(dense|drop)(\d{1,9})|(pool|norm)", re.ASCII)


class Token(NamedTuple):
    kind: str  # conv, pool, norm, drop or dense
    units: int = 0  # filters, neurons, or the percentage dropped
    size: int = 0  # the side of a convolution's filters

    def __str__(self) -> str:
        if self.kind in ("pool", "norm"):
            return self.kind
        return f"{self.kind}{self.units}" + (f"x{self.size}" if self.kind == "conv" else "")


class Stage(NamedTuple):
    """One layer in its place. Shapes are (height, width, channels) or (neurons,)."""

    token: Token
    input: Shape
    output: Shape
    parameters: int
    flops: int  # of the matrix products, forward, for one image


def parse_layers(text: str) -> list[Token]:
    words = [] if text in ("", NO_LAYERS) else text.split("-")
    if len(words) > MOST_LAYERS:
        raise InklingError(f"The setting layers has {len(words)} layers; {MOST_LAYERS} at most.")
    return [_parse_token(word.strip()) for word in words]


def _parse_token(word: str) -> Token:
    match = _TOKEN.fullmatch(word)
    if not match:
        raise InklingError(
            f"The setting layers has an unknown layer “{word}”. "
            "Layers look like conv8x5, pool, norm, drop25 and dense64."
        )
    kind, *digits = (group for group in match.groups() if group)
    numbers = [int(number) for number in digits]
    if kind == "drop" and numbers[0] > 95:
        raise InklingError(f"In the setting layers, {word} drops too much: 95 percent at most.")
    if kind != "drop" and 0 in numbers:
        raise InklingError(f"In the setting layers, {word} is empty: its sizes start at 1.")
    return Token(kind, *numbers)


def plan(layers: str, side: int, classes: int, batch: int | None = None) -> list[Stage]:
    """Follow an image through the layers and the implied output layer, or say why it can't go."""
    stages = follow([*parse_layers(layers), Token("dense", classes)], (side, side, 1))
    parameters = sum(stage.parameters for stage in stages)
    if parameters > MOST_PARAMETERS:
        largest = max(stages, key=lambda stage: stage.parameters)
        raise InklingError(
            f"These layers have {parameters:,} parameters, and the limit is {MOST_PARAMETERS:,}. "
            f"Make {largest.token} or its input smaller."
        )
    if batch:
        _check_batch(stages, batch)
    return stages


def _check_batch(stages: list[Stage], batch: int) -> None:
    # Each output has a gradient too, and NumPy copies out the patches of one layer at a time.
    outputs = sum(math.prod(stage.output) for stage in stages)
    patches = max(stage.flops // (2 * stage.token.units) for stage in stages if stage.flops)
    numbers = batch * (2 * outputs + patches)
    if numbers > MOST_NUMBERS:
        raise InklingError(
            f"A batch of {batch} fills these layers with {numbers:,} numbers, and the limit "
            f"is {MOST_NUMBERS:,}. Use a smaller batch, or fewer or smaller filters."
        )
    for stage in stages:
        if stage.token.kind == "norm" and batch * math.prod(stage.input[:-1]) == 1:
            raise InklingError(
                "In the layers, norm has only one number per channel to average with a batch of 1. "
                "Use a larger batch, or remove norm."
            )


def follow(tokens: list[Token], shape: Shape) -> list[Stage]:
    """The stages that an input of this shape goes through."""
    stages = []
    for token in tokens:
        stages.append(_stage(token, shape))
        shape = stages[-1].output
    return stages


def training_flops(stages: list[Stage]) -> int:
    """The work of training on one image. The first layer needs no gradient for its input."""
    products = [stage.flops for stage in stages if stage.flops]
    return 3 * sum(products) - products[0]


def _stage(token: Token, shape: Shape) -> Stage:
    if token.kind == "dense":
        weights = math.prod(shape) * token.units
        return Stage(token, shape, (token.units,), weights + token.units, 2 * weights)
    if token.kind in ("norm", "drop"):
        return Stage(token, shape, shape, 2 * shape[-1] if token.kind == "norm" else 0, 0)
    if len(shape) == 1:
        raise InklingError(
            f"In the layers, {token} comes after a dense layer, whose output is no image. "
            "Put conv and pool layers first."
        )
    height, width, channels = shape
    window = token.size if token.kind == "conv" else 2
    if window > min(height, width):
        raise InklingError(
            f"In the layers, {token} needs an input of at least {window} × {window}, but gets "
            f"{height} × {width}. Remove a conv or pool layer, or use smaller filters."
        )
    if token.kind == "pool":
        return Stage(token, shape, (height // 2, width // 2, channels), 0, 0)
    output = (height - window + 1, width - window + 1, token.units)
    weights = window * window * channels * token.units
    return Stage(token, shape, output, weights + token.units, 2 * weights * output[0] * output[1])
