"""Your own layer, with weights that training adjusts: a residual block."""

import numpy as np

import inkling


class Residual(inkling.Layer):
    """y = x + tanh(x @ weights). The input skips past, so the block learns only a correction."""

    def parameter_shapes(self, shape):
        return {"weights": (shape[-1], shape[-1])}

    def initialise(self, rng):
        self.weights[...] = rng.normal(0, 0.05, self.weights.shape)

    def forward(self, x):
        self.x, self.correction = x, np.tanh(x @ self.weights)
        return x + self.correction

    def backward(self, dy):
        dsums = dy * (1 - self.correction**2)
        self.dweights = self.x.T @ dsums  # a parameter's gradient is its name with a d in front
        return dy + dsums @ self.weights.T


assert inkling.check_gradients(Residual, shape=(8,))
model = inkling.train("train.csv", preset="plain", layers=["dense64", Residual()], epochs=5)
print(model)
