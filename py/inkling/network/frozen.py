"""Batch norm for learning from a single image, which has no batch to be compared with."""

from inkling.arrays import Floats
from inkling.network.layers import BatchNorm, by_channel


class FrozenNorm(BatchNorm):
    """It keeps to the mean and variance that it remembers from training."""

    needs_company = False

    def forward(self, x: Floats) -> Floats:
        self.training = False
        return super().forward(x)

    def backward(self, dy: Floats) -> Floats:
        self.dweights = by_channel(dy * self.normal).sum(axis=0)
        self.dbias = by_channel(dy).sum(axis=0)
        # With the mean and variance fixed, each channel is only stretched and shifted.
        return dy * (self.weights / self.deviation)

    def __str__(self) -> str:
        return self.token
