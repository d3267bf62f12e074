"""The named recipes that a run's settings start from."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Preset:
    """A named recipe. Its length is a number of samples, so that it suits any size of data."""

    title: str
    summary: str
    samples: int
    most_epochs: float  # less data than that takes gets a shorter run,
    least_samples: int  # but never shorter than this
    values: Mapping[str, str | float]
    replicas: int = 1  # for a run that is long enough to gain
    pen_share: float = 1  # of the usual generated rows, which cost a little on test files
    small_layers: str | None = None  # for images that the usual layers would shrink to nothing
    # For a few line drawings. Pictures of solid things lose by such warps.
    strong_warps: Mapping[str, float] = field(default_factory=dict)


PRESETS = {
    "quick": Preset(
        "Quick",
        "A small convolutional network that learns in seconds.",
        samples=160_000,
        most_epochs=28,
        least_samples=100_000,
        values={},
        replicas=2,
        small_layers="conv16x3-norm-conv32x3-pool-norm-dense128",
        strong_warps={"augment": 2.0, "elastic": 2.0},
    ),
    "best": Preset(
        "Best",
        "A larger convolutional network for a higher score. Takes minutes.",
        samples=620_000,
        most_epochs=60,
        least_samples=100_000,
        values={
            "layers": "conv16x5-pool-norm-conv32x3-norm-conv48x3-pool-norm-drop15-dense128",
            "batch": 32,
            "rate": 0.01,
            "smoothing": 0.03,
            "augment": 1.3,
            "elastic": 0.8,
            "validation": 0.03,
        },
        replicas=4,
        small_layers="conv24x3-norm-conv48x3-pool-norm-dense256",
    ),
    "ensemble": Preset(
        "Ensemble",
        "Deep networks that vote, for the last few digits in a thousand. Takes longest.",
        samples=400_000,
        most_epochs=40,
        least_samples=100_000,
        values={
            "layers": "conv24x3-norm-conv24x3-pool-norm-"
            "conv48x3-norm-conv48x3-norm-conv64x3-pool-norm-drop20-dense128",
            "networks": 6,
            "batch": 32,
            "rate": 0.01,
            "smoothing": 0.03,
            "augment": 1.5,
            "elastic": 1.0,
            "validation": 0.01,
        },
        pen_share=0.25,
        small_layers="conv24x3-norm-conv48x3-pool-norm-dense256",
    ),
    "dense": Preset(
        "Dense",
        "A multilayer perceptron: every pixel feeds every neuron.",
        samples=240_000,
        most_epochs=50,
        least_samples=100_000,
        values={"layers": "dense256-dense128", "rate": 0.003, "augment": 0.8},
    ),
    "plain": Preset(
        "Plain",
        "One hidden layer and no tricks, so that its curves are the textbook's.",
        samples=200_000,
        most_epochs=30,
        least_samples=30_000,
        values={
            "layers": "dense128",
            "optimizer": "sgd",
            "rate": 0.05,
            "schedule": "constant",
            "batch": 32,
            "decay": 0.0,
            "smoothing": 0.0,
            "augment": 0.0,
            "pen": 0,
        },
    ),
    "classic": Preset(
        "Classic",
        "The from-scratch textbook script: tanh, squared error, one row at a time.",
        samples=100_000,
        most_epochs=0,
        least_samples=100_000,
        values={
            "layers": "dense30-dense30-dense30",
            "activation": "tanh",
            "loss": "squared",
            "smoothing": 0.0,
            "optimizer": "sgd",
            "rate": 0.08,
            "momentum": 0.0,
            "decay": 0.0,
            "schedule": "constant",
            "batch": 1,
            "order": "random",
            "augment": 0.0,
            "pen": 0,
        },
    ),
}
