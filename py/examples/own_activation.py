"""Your own activation: a ReLU that lets a little through below zero."""

import numpy as np

import inkling

LEAK = 0.1


class LeakyReLU(inkling.Layer):
    def forward(self, x):
        self.x = x  # backward will need it
        return np.where(x > 0, x, LEAK * x)

    def backward(self, dy):
        # dy is how the loss changes with the output. Times the slope, it is the same for x.
        return dy * np.where(self.x > 0, 1, LEAK)


assert inkling.check_gradients(LeakyReLU)
model = inkling.train("train.csv", preset="plain", activation=LeakyReLU, epochs=5)
print(model)
