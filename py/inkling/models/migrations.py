"""Older model files, brought up to today's format. Nothing here may depend on today's presets."""

from typing import Any

import numpy as np

from inkling.arrays import Array
from inkling.models.history import as_columns
from inkling.network.layers import NORM_MEMORY


def from_version_1(description: dict[str, Any], arrays: dict[str, Array]) -> None:
    """Its settings defined the network, and a lesson's edit is already in its weights."""
    settings = description["settings"]
    settings.pop("kernels", None)
    settings |= {"networks": 1, "replicas": 1}
    words = [] if settings["layers"] in ("", "none") else settings["layers"].split("-")
    layers: list[str] = []
    for word in map(str.strip, words):
        layers += [word, settings["activation"]] if word.startswith(("conv", "dense")) else [word]
    description["networks"] = [{"layers": [*layers, f"dense{len(description['classes'])}"]}]
    description |= {"validation": {"rows": None}, "history": as_columns([])}
    description |= {"drawings": 0, "continued": False, "clear_lead": 0}
    add_samples_seen(arrays, NORM_MEMORY)


def add_samples_seen(arrays: dict[str, Array], samples: int) -> None:
    """Version 1 didn't store how many samples a norm layer's moments stand for."""
    for name in [name for name in arrays if name.endswith(".moments")]:
        seen = np.array([min(samples, NORM_MEMORY)], np.float32)
        arrays[name.replace(".moments", ".seen")] = seen
