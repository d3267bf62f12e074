"""A model as one versioned `.npz`. docs/model-file.md describes the format."""

import math
from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any, TypeVar

import numpy as np

from inkling.arrays import Array
from inkling.data.dataset import Conventions
from inkling.ink.familiarity import Familiarity
from inkling.ink.lessons import Lessons
from inkling.ink.style import InkStyle
from inkling.ink.teaching import MOST_FEATURES
from inkling.models import archive
from inkling.models.model import Model, make_network
from inkling.settings import resolve

VERSION = 1

Group = TypeVar("Group", Familiarity, Lessons)


def to_bytes(model: Model) -> bytes:
    description = {
        "classes": model.classes,
        "side": model.side,
        "conventions": asdict(model.conventions),
        "settings": model.settings.as_dict(),
        "accuracy": model.accuracy,
        "temperature": model.temperature,
        "used_pen": model.used_pen,
        "ink": asdict(model.ink),
    }
    arrays: dict[str, Array] = {**model.network.state(), "row_hashes": model.row_hashes}
    if model.feature_moments is not None:
        arrays["feature_moments"] = model.feature_moments
    for name, group in (("familiarity", model.familiarity), ("lessons", model.lessons)):
        arrays |= {
            f"{name}.{key}": array for key, array in (asdict(group) if group else {}).items()
        }
    return archive.pack("model", VERSION, description, arrays)


def from_bytes(data: bytes) -> Model:
    with archive.unpack(data, "model", VERSION) as (description, arrays):
        settings, classes = resolve(description["settings"]), tuple(description["classes"])
        _check(description, arrays)
        network = make_network(settings, description["side"], len(classes))
        archive.restore(network.state(), arrays)
        taught = any(name.startswith("lessons.") for name in arrays)
        model = Model(
            network=network,
            classes=classes,
            conventions=Conventions(**description["conventions"]),
            settings=settings,
            accuracy=description["accuracy"],
            temperature=description["temperature"],
            used_pen=bool(description["used_pen"]),
            ink=InkStyle(**description["ink"]),
            familiarity=_group(Familiarity, "familiarity", arrays),
            row_hashes=arrays["row_hashes"],
            feature_moments=arrays.get("feature_moments"),
            lessons=_group(Lessons, "lessons", arrays) if taught else None,
        )
        _check_extras(model)
        return model


def _group(kind: type[Group], name: str, arrays: Mapping[str, Array]) -> Group:
    return kind(**{field.name: arrays[f"{name}.{field.name}"] for field in fields(kind)})


def _check(description: Mapping[str, Any], arrays: Mapping[str, Array]) -> None:
    """Refuse now what would otherwise fail at the first drawing or test file."""
    classes, hashes = description["classes"], arrays["row_hashes"]
    numbers = [*description["ink"].values(), *description["conventions"].values()]
    sound = {
        "classes": len(set(classes)) == len(classes) > 1
        and all(isinstance(name, str) for name in classes),
        "side": isinstance(description["side"], int) and 2 <= description["side"] <= 64,
        "accuracy": 0 <= description["accuracy"] <= 1,
        "temperature": 0 < description["temperature"] < math.inf,
        "conventions": all(map(math.isfinite, numbers)),
        "row_hashes": hashes.dtype == np.uint64 and hashes.ndim == 1 and len(hashes) > 0,
    }
    _refuse_unsound(sound)


def _check_extras(model: Model) -> None:
    moments, lessons = model.feature_moments, model.lessons
    width = min(len(model.network.output.weights), MOST_FEATURES) + 1
    sound = {
        "feature_moments": moments is None or moments.shape == (width, width),
        "lessons": lessons is None
        or (
            lessons.images.shape == (len(lessons.labels), model.side, model.side)
            and set(lessons.labels.tolist()) <= set(range(len(model.classes)))
            and lessons.untaught.shape == model.network.output.matrix.shape
        ),
    }
    _refuse_unsound(sound)


def _refuse_unsound(sound: Mapping[str, object]) -> None:
    for name, is_sound in sound.items():
        if not is_sound:
            raise ValueError(f"{name} has an impossible shape or value")
