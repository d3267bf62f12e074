"""The `layers` setting: its grammar, which follows from the classes, and the limits on its size."""

import math
import re
from collections.abc import Sequence

from inkling.errors import InklingError
from inkling.network import layers as built_in
from inkling.network.layer import Layer
from inkling.network.layers import Activation, Dense
from inkling.network.stage import Stage, count_parameters, follow

MOST_LAYERS = 32
MOST_PARAMETERS = 5_000_000
MOST_NETWORKS = 16
MOST_IN_TRAINING = 10_000_000  # parameters of all the networks and their replicas
MOST_NUMBERS = 200_000_000  # that a step on one batch holds in memory
NO_LAYERS = "none"

_OPTION = re.compile(r"\{(\w+)\}")


def kinds(activations: bool = False) -> list[type[Layer]]:
    """The built-in layers, or the built-in activations: every class that has a token."""
    classes = [kind for kind in vars(built_in).values() if isinstance(kind, type)]
    named = [kind for kind in classes if issubclass(kind, Layer) and kind.token]
    return [kind for kind in named if issubclass(kind, Activation) == activations]


def options(kind: type[Layer]) -> dict[str, tuple[int, int]]:
    """The numbers in a token, each with its lowest and highest value."""
    return {
        name: kind.limits.get(name, (1, MOST_PARAMETERS)) for name in _OPTION.findall(kind.token)
    }


def from_token(word: str, among: Sequence[type[Layer]]) -> Layer | None:
    for kind in among:
        if match := re.fullmatch(_OPTION.sub(r"(?P<\1>[0-9]{1,9})", kind.token), word):
            numbers = {name: int(digits) for name, digits in match.groupdict().items()}
            for name, (low, high) in options(kind).items():
                if not low <= numbers[name] <= high:
                    raise InklingError(
                        f"In the layer {word}, {name} must be from {low} to {high:,}."
                    )
            return kind(**numbers)
    return None


def parse_layers(given: object) -> list[Layer]:
    """From text, or from a list of tokens, layers and classes of layers."""
    items = list(given) if isinstance(given, list | tuple) else [given]
    parts: list[object] = []
    for item in items:
        if not isinstance(item, str):
            parts.append(item)
        elif (text := item.strip().lower()) not in ("", NO_LAYERS):
            parts += text.split("-")
    if len(parts) > MOST_LAYERS:
        raise InklingError(f"The setting layers has {len(parts)} layers; {MOST_LAYERS} at most.")
    return [_parse_layer(p.strip()) if isinstance(p, str) else as_layer(p, "layers") for p in parts]


def _parse_layer(word: str) -> Layer:
    if layer := from_token(word, kinds()):
        return layer
    examples = ", ".join(str(kind()) for kind in kinds())
    raise InklingError(
        f"The setting layers has an unknown layer “{word}”. Layers look like {examples}."
    )


def parse_activation(given: object) -> Layer:
    if not isinstance(given, str):
        return as_layer(given, "activation")
    if layer := from_token(given.strip().lower(), kinds(activations=True)):
        return layer
    names = ", ".join(kind.token for kind in kinds(activations=True))
    raise InklingError(f"The setting activation must be one of {names}, not “{given}”.")


def as_layer(given: object, what: str) -> Layer:
    """A layer as it is, or a class of layers with its defaults."""
    if isinstance(given, Layer):
        return given
    if not (isinstance(given, type) and issubclass(given, Layer)):
        shown = getattr(given, "__name__", given)
        raise InklingError(f"In {what}, “{shown}” is not a subclass of inkling.Layer.")
    try:
        return given()
    except TypeError as error:
        name = given.__name__
        raise InklingError(f"In {what}, give {name}(…) with its arguments: {error}.") from error


def classifier(hidden: Sequence[Layer], activation: Layer, classes: int) -> list[Layer]:
    """All the layers: with the activations, and with the output layer, which has none."""
    layers = []
    for layer in hidden:
        layers += [layer, activation] if layer.activated else [layer]
    return [*layers, Dense(classes)]


def plan(layers: Sequence[Layer], side: int, batch: int = 1, training: bool = False) -> list[Stage]:
    """Follow an image through the layers, or say why it can't go. Nothing is allocated."""
    stages = follow(layers, (side, side, 1))
    parameters = count_parameters(stages)
    if parameters > MOST_PARAMETERS:
        largest = max(stages, key=lambda stage: stage.parameters)
        raise InklingError(
            f"These layers have {parameters:,} parameters, and the limit is {MOST_PARAMETERS:,}. "
            f"Make {largest.layer} or its input smaller."
        )
    # Each output has a gradient too, and NumPy copies out the patches of one layer at a time.
    outputs = sum(math.prod(s.output) for s in stages if not isinstance(s.layer, Activation))
    patches = max(stage.flops // (2 * stage.output[-1]) for stage in stages)
    if (numbers := batch * (2 * outputs + patches)) > MOST_NUMBERS:
        raise InklingError(
            f"A batch of {batch} fills these layers with {numbers:,} numbers, and the limit "
            f"is {MOST_NUMBERS:,}. Use a smaller batch, or fewer or smaller filters."
        )
    for stage in stages:
        if training and stage.layer.needs_company and batch * math.prod(stage.input[:-1]) == 1:
            raise InklingError(
                f"In the layers, {stage.layer} has only one number per channel to average with a "
                f"batch of 1. Use a larger batch, or remove {stage.layer}."
            )
    return stages


def check_ensemble(parameters: Sequence[int]) -> None:
    """Takes each network's number of parameters."""
    if len(parameters) > MOST_NETWORKS or sum(parameters) > MOST_IN_TRAINING:
        raise InklingError(
            f"These are {len(parameters)} networks with {sum(parameters):,} parameters in all. A "
            f"model can have {MOST_NETWORKS}, with {MOST_IN_TRAINING:,}."
        )


def training_flops(stages: Sequence[Stage]) -> int:
    """The work of training on one image. The first layer needs no gradient for its input."""
    products = [stage.flops for stage in stages if stage.flops]
    return 3 * sum(products) - products[0]
