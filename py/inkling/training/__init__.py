"""From a dataset and settings to a model."""

from inkling.training.continuing import resolve_for
from inkling.training.run import Run

__all__ = ["Run", "resolve_for"]
