"""Inkling: train a small neural network on images of digits, and read handwriting with it.

The names below load on first use, so that the CLI's help and the page start quickly.
"""

from importlib import import_module

TYPE_CHECKING = False  # `typing` is slow to load, and the command can't catch Ctrl-C until then

if TYPE_CHECKING:
    from inkling.api import (
        clean,
        combine,
        evaluate,
        export_onnx,
        load,
        merge,
        predict,
        read,
        read_picture,
        save,
        save_csv,
        suspects,
        train,
    )
    from inkling.classic import NeuralNetwork, logistic, logistic_derivative, tanh, tanh_derivative
    from inkling.data.dataset import Dataset
    from inkling.errors import InklingError
    from inkling.functions import use
    from inkling.models.accuracy import Accuracy
    from inkling.models.model import Model
    from inkling.models.results import Results
    from inkling.network.gradient_check import check_gradients
    from inkling.network.layer import Layer
    from inkling.training.suspects import Suspects

__version__ = "1.0.0"

__all__ = [
    "Accuracy",
    "Dataset",
    "InklingError",
    "Layer",
    "Model",
    "NeuralNetwork",
    "Results",
    "Suspects",
    "check_gradients",
    "clean",
    "combine",
    "evaluate",
    "export_onnx",
    "load",
    "logistic",
    "logistic_derivative",
    "merge",
    "predict",
    "read",
    "read_picture",
    "save",
    "save_csv",
    "suspects",
    "tanh",
    "tanh_derivative",
    "train",
    "use",
]

# The other names are in `api`.
_HOMES = {
    "Accuracy": "models.accuracy",
    "Layer": "network.layer",
    "Suspects": "training.suspects",
    "check_gradients": "network.gradient_check",
    "use": "functions",
    **dict.fromkeys(("NeuralNetwork", "logistic", "tanh"), "classic"),
    **dict.fromkeys(("logistic_derivative", "tanh_derivative"), "classic"),
}

if not TYPE_CHECKING:  # so that a type checker still objects to a misspelt name

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'inkling' has no attribute {name!r}")
        return getattr(import_module(f"inkling.{_HOMES.get(name, 'api')}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
