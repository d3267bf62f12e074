"""Training that goes on from a model."""

from collections.abc import Mapping
from dataclasses import replace

from inkling.data.dataset import Dataset
from inkling.errors import InklingError
from inkling.models.model import Model
from inkling.presets import PRESETS
from inkling.settings import Settings, resolve

RATE_SHARE = 0.03  # of the rate that the model first learnt at
EPOCHS = 2
ARCHITECTURE = ("layers", "activation", "networks")
AFRESH = (
    "epochs",
    "rows",
    "validation",
    "seed",
    "pen",
    "replicas",
)  # these belonged to the earlier data


def resolve_for(start: Model | None, overrides: Mapping[str, object]) -> Settings:
    """A model goes on with its own recipe, or a preset's, at a rate that keeps what it knows."""
    if start is None:
        return resolve(overrides)
    before = start.settings.recipe()
    for key in ARCHITECTURE:
        if key in overrides and getattr(resolve({key: overrides[key]}), key) != before[key]:
            raise InklingError(
                f"A model goes on with its own {key}, {before[key]}. Leave that setting out, or "
                "train a new model."
            )
    inherited = {key: value for key, value in before.items() if key not in ARCHITECTURE + AFRESH}
    if "preset" in overrides or before["preset"] not in PRESETS:
        inherited = {}
    settings = resolve({**inherited, **overrides})
    if "rate" not in overrides and not (inherited and start.continued):
        settings = replace(settings, rate=float(f"{RATE_SHARE * settings.rate:.2g}"))
    return replace(
        settings,
        layers=start.settings.layers,
        activation=start.settings.activation,
        networks=len(start.networks),
        epochs=settings.epochs or EPOCHS,
    )


def in_classes_of(start: Model, dataset: Dataset) -> Dataset:
    """The same data, with the model's numbering of the classes."""
    start.check_side(dataset)
    if unknown := [
        name for name, rows in dataset.class_counts().items() if rows and name not in start.classes
    ]:
        raise InklingError(
            f"The model to start from has no class “{unknown[0]}”. New classes need a new model."
        )
    return dataset.with_labels(dataset.labels_among(start.classes), start.classes)
