"""The neural network. To learn backpropagation, read `layers.py`, `losses.py` and `network.py`."""
