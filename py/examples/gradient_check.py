"""A gradient check: nudge a number, and see if the output moves as backward says it will."""

import numpy as np

import inkling


class Cube(inkling.Layer):
    def forward(self, x):
        self.x = x
        return x**3

    def backward(self, dy):
        return dy * 2 * self.x**2  # There is a slip in this line. Can you fix it?


layer, x, nudge = Cube(), np.array([[1.5]]), 1e-6
measured = (layer.forward(x + nudge) - layer.forward(x - nudge)) / (2 * nudge)
layer.forward(x)
claimed = layer.backward(np.ones_like(x))
print(f"At x = 1.5 the slope is {measured.item():.3f}, and backward says {claimed.item():.3f}.\n")

# This does the same for every input and every parameter.
print("Right!" if inkling.check_gradients(Cube) else "\nNot yet.")
