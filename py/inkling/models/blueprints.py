"""Layers as a file holds them: a token for a built-in one, and a name for a user's. Never code."""

import ast
from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any

import numpy as np

from inkling.arrays import Array
from inkling.errors import InklingError
from inkling.network.architecture import MOST_LAYERS, as_layer, from_token, kinds
from inkling.network.layer import Layer, is_built_in

OwnLayers = Sequence[Layer | type[Layer]]


def describe(layers: Sequence[Layer], prefix: str) -> tuple[list[Any], dict[str, Array]]:
    """The layers, ready for JSON, and the arrays that users' layers were made with."""
    entries: list[Any] = []
    arrays = {}
    for place, layer in enumerate(layers):
        if is_built_in(layer):
            entries.append(str(layer))
            continue
        entry: dict[str, Any] = {"class": type(layer).__name__, "values": {}, "unsaved": []}
        for name, value in vars(layer).items():
            if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
                arrays[f"{prefix}made{place}.{name}"] = value
            elif (text := _literal(value)) is not None:
                entry["values"][name] = text
            else:
                entry["unsaved"].append(name)
        entries.append(entry)
    return entries, arrays


def rebuild(
    entries: Sequence[Any], arrays: Mapping[str, Array], prefix: str, own: OwnLayers
) -> list[Layer]:
    if not 0 < len(entries) <= 2 * MOST_LAYERS + 1:
        raise ValueError("the list of layers has an impossible length")
    layers = []
    for place, entry in enumerate(entries):
        if isinstance(entry, str):
            layers.append(_built_in(entry))
            continue
        layer, made = _blank(entry, own), f"{prefix}made{place}."
        vars(layer).update(
            {name: ast.literal_eval(text) for name, text in entry["values"].items()},
            **{name.removeprefix(made): a for name, a in arrays.items() if name.startswith(made)},
        )
        layers.append(layer)
    return layers


def _literal(value: object) -> str | None:
    """Numbers, text and collections of them, as Python writes them."""
    text = repr(value.item() if isinstance(value, np.generic) else value)
    try:
        ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return None
    return text


def _built_in(token: str) -> Layer:
    if layer := from_token(token, [*kinds(), *kinds(activations=True)]):
        return layer
    raise InklingError(f"This model has a layer “{token}” that this Inkling lacks. Update Inkling.")


def _blank(entry: Mapping[str, Any], own: OwnLayers) -> Layer:
    """A user's layer, still without the values that the file holds for it."""
    name = entry["class"]
    for given in own:
        if isinstance(given, Layer) and type(given).__name__ == name:
            return copy(given)
        if isinstance(given, type) and issubclass(given, Layer) and given.__name__ == name:
            if not entry["unsaved"]:
                return given.__new__(given)
            if _takes_arguments(given):
                raise InklingError(
                    f"A file can't hold {name}'s {entry['unsaved'][0]}, so give the layer as it "
                    f"was made: inkling.load(path, layers=[{name}(…)])."
                )
            return as_layer(given, "layers")
    raise InklingError(
        f"This model has a layer of its maker's own, {name}, and a file holds no code. Open it in "
        f"Python, with that class: inkling.load(path, layers=[{name}])."
    )


def _takes_arguments(kind: type[Layer]) -> bool:
    from inspect import signature

    return bool(signature(kind).parameters)
