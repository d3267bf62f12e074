"""The neural network. To learn backpropagation, read `network.py` and then `layers.py`."""

from inkling.network.network import Network

__all__ = ["Network"]
