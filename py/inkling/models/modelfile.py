"""A model as one versioned `.npz`. docs/model-file.md describes the format."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields
from typing import Any

import numpy as np

from inkling.arrays import Array
from inkling.data.dataset import Conventions
from inkling.data.label_types import LabelType
from inkling.ink.familiarity import Familiarity
from inkling.ink.handwriting import Handwriting
from inkling.ink.lessons import Lessons
from inkling.ink.style import InkStyle
from inkling.models import archive, blueprints, history, migrations
from inkling.models.accuracy import Accuracy
from inkling.models.model import Model
from inkling.network.architecture import check_ensemble, plan
from inkling.network.network import Network
from inkling.network.stage import count_parameters
from inkling.settings import Settings

VERSION = 2


def to_bytes(model: Model) -> bytes:
    entries, arrays = [], named_state(model.networks)
    for number, network in enumerate(model.networks):
        layers, made_with = blueprints.describe(network.blueprint, _prefix(number))
        entries.append({"layers": layers})
        arrays |= made_with
    accuracy, handwriting = model.accuracy, model.handwriting
    description = {
        "classes": model.classes,
        "label_type": asdict(model.label_type),
        "side": model.side,
        "networks": entries,
        "clear_lead": model.clear_lead,
        "temperature": model.temperature,
        "conventions": asdict(model.conventions),
        "accuracy": accuracy,
        "validation": None
        if accuracy is None
        else {"rows": accuracy.rows, "mean_recall": accuracy.mean_recall},
        "settings": model.settings.recipe(),
        "history": history.as_columns(model.history),
        "used_pen": model.used_pen,
        "drawings": model.drawings,
        "continued": model.continued,
        "ink": asdict(handwriting.style),
    }
    arrays["row_hashes"] = model.row_hashes
    arrays |= {f"familiarity.{key}": a for key, a in asdict(handwriting.familiarity).items()}
    if lessons := handwriting.lessons:
        arrays["lessons.images"] = lessons.images
        arrays["lessons.labels"] = np.array(list(map(model.classes.index, lessons.labels)), "i4")
    return archive.pack("model", VERSION, description, arrays)


def from_bytes(data: bytes, own_layers: blueprints.OwnLayers = ()) -> Model:
    with archive.unpack(data, "model", VERSION) as (description, arrays):
        if description["version"] == 1:
            migrations.from_version_1(description, arrays)
        _check(description, arrays)
        side, classes = description["side"], tuple(description["classes"])
        layer_lists = [
            blueprints.rebuild(entry["layers"], arrays, _prefix(number), own_layers)
            for number, entry in enumerate(description["networks"])
        ]
        planned = [plan(layers, side) for layers in layer_lists]
        check_ensemble(list(map(count_parameters, planned)))
        if any(stages[-1].output != (len(classes),) for stages in planned):
            raise ValueError("the last layer doesn't fit the classes")
        networks = tuple(Network(layers, (side, side, 1)) for layers in layer_lists)
        archive.restore(named_state(networks), arrays)
        share = description["accuracy"]
        return Model(
            networks=networks,
            clear_lead=description["clear_lead"],
            classes=classes,
            conventions=Conventions(**description["conventions"]),
            temperature=description["temperature"],
            settings=Settings(**description["settings"]),
            accuracy=None if share is None else Accuracy(share, **description["validation"]),
            row_hashes=arrays["row_hashes"],
            history=history.from_columns(description["history"]),
            used_pen=bool(description["used_pen"]),
            drawings=int(description["drawings"]),
            continued=bool(description["continued"]),
            handwriting=_handwriting(description, arrays),
            label_type=LabelType(**description.get("label_type", {})),
        )


def named_state(networks: Sequence[Network]) -> dict[str, Array]:
    """The live arrays of all the networks, by their names in a file."""
    return {
        _prefix(number) + name: array
        for number, network in enumerate(networks)
        for name, array in network.state().items()
    }


def _prefix(number: int) -> str:
    return f"network{number}." if number else ""


def _handwriting(description: Mapping[str, Any], arrays: Mapping[str, Array]) -> Handwriting:
    parts = {field.name: arrays[f"familiarity.{field.name}"] for field in fields(Familiarity)}
    lessons = None
    if "lessons.images" in arrays:
        images, labels, side = (
            arrays["lessons.images"],
            arrays["lessons.labels"],
            description["side"],
        )
        if images.shape != (len(labels), side, side):
            raise ValueError("lessons has an impossible shape")
        lessons = Lessons(images, tuple(description["classes"][label] for label in labels.tolist()))
    return Handwriting(InkStyle(**description["ink"]), Familiarity(**parts), lessons)


def _check(description: Mapping[str, Any], arrays: Mapping[str, Array]) -> None:
    """Refuse now what would otherwise fail at the first drawing or test file."""
    classes, hashes = description["classes"], arrays["row_hashes"]
    numbers = [*description["ink"].values(), *description["conventions"].values()]
    validation = description["validation"] or {}
    sound = {
        "classes": len(set(classes)) == len(classes) > 1
        and all(isinstance(name, str) for name in classes),
        "side": isinstance(description["side"], int) and 2 <= description["side"] <= 64,
        "accuracy": 0 <= (description["accuracy"] or 0) <= 1
        and 0 <= (validation.get("mean_recall") or 0) <= 1
        and 0 <= (validation.get("rows") or 0) < 2**53,
        "temperature": 0 < description["temperature"] < math.inf,
        "clear_lead": 0 <= description["clear_lead"] < math.inf,
        "networks": 0 < len(description["networks"]) == description["settings"]["networks"],
        "conventions": all(map(math.isfinite, numbers)),
        "settings": isinstance(description["settings"]["layers"], str),
        "row_hashes": hashes.dtype == np.uint64 and hashes.ndim == 1,
    }
    for name, is_sound in sound.items():
        if not is_sound:
            raise ValueError(f"{name} has an impossible shape or value")
