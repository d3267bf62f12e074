"""Ready-made comparisons: a few runs that differ in one thing, and what to look for in them."""

from collections.abc import Mapping
from typing import NamedTuple

from inkling.settings import TABLE, Value, resolve

# Many validation rows give smooth curves, and few training rows a quick answer on any file.
SHARED: Mapping[str, Value] = {"preset": "plain", "validation": 0.2, "rows": 4000}
# AdamW keeps its stride as the gradient fades, so it goes on memorising where SGD would halt.
MEMORISER: Mapping[str, Value] = {
    "layers": "dense128-dense128-dense128",
    "optimizer": "adamw",
    "rate": 0.0002,
    "rows": 200,
}
# With one hidden layer a huge rate kills every neuron, and the loss never gets to blow up.
TWO_LAYERS: Mapping[str, Value] = {"layers": "dense128-dense128"}


class Experiment(NamedTuple):
    title: str
    question: str
    look_for: str
    samples: int  # the same for every variant, so that their curves end together
    charts: tuple[str, ...]  # each compares one or two of a run's curves
    variants: Mapping[str, Mapping[str, Value]]


EXPERIMENTS = {
    "overfitting": Experiment(
        "Overfitting",
        "What does a network do with only 200 images?",
        "The plain network soon gets every training image right, yet its validation loss turns and "
        "climbs: it has memorised them. Augmentation, which varies the images, holds that off.",
        30_000,
        ("losses", "accuracies"),
        {"plain": MEMORISER, "augmented": {**MEMORISER, "augment": 1}},
    ),
    "rate": Experiment(
        "Learning rate",
        "How large should each step be?",
        "Tiny steps crawl, good ones drop quickly, large ones overshoot and stay high, and huge "
        "ones blow the loss up within a few steps.",
        20_000,
        ("blow-up", "accuracy"),
        {f"rate {rate:g}": {**TWO_LAYERS, "rate": rate} for rate in (0.0005, 0.05, 0.3, 10)},
    ),
    "depth": Experiment(
        "Depth",
        "What does another layer buy?",
        "The first hidden layer gains several points over none. More of the same kind add little, "
        "but layers that suit images, convolutions, gain several more.",
        40_000,
        ("accuracy",),
        {
            "no hidden layer": {"layers": "none"},
            "1 dense": {"layers": "dense128"},
            "3 dense": {"layers": "dense128-dense128-dense128"},
            "2 convolutions, 1 dense": {"layers": "conv8x3-pool-conv16x3-pool-dense128"},
        },
    ),
    "data": Experiment(
        "Amount of data",
        "Is it better to see more images, or the same ones more often?",
        "Every run takes the same number of steps, yet each levels off at its own height: more "
        "images lift the ceiling, and repeating a few does not.",
        30_000,
        ("accuracy",),
        {f"{rows:,} rows": {"rows": rows} for rows in (50, 200, 1000, 4000)},
    ),
}


def variants(experiment: Experiment, rows: int) -> dict[str, dict[str, Value]]:
    """Each variant's settings, for data with this many rows."""
    return {
        name: _lasting(experiment.samples, {**SHARED, **changes}, rows)
        for name, changes in experiment.variants.items()
    }


def _lasting(samples: int, overrides: dict[str, Value], rows: int) -> dict[str, Value]:
    settings = resolve(overrides)
    training = max(1, min(round(rows * (1 - settings.validation)), settings.rows or rows))
    return overrides | {"epochs": min(round(samples / training, 2), TABLE["epochs"].high)}
