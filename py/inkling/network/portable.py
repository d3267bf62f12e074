"""A network in a form that is cheap to hand to another worker, again and again."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from inkling.arrays import Floats, Pixels, Shape
from inkling.network.layer import Layer
from inkling.network.network import INFERENCE_BATCH, Network

MOST_KEPT_BYTES = 24_000_000  # besides the network that was used last


class Bench(NamedTuple):
    """A worker's own copy of a network, with whatever else it has set up to go with it."""

    network: Network
    tools: dict[str, Any]


class _Shelf(threading.local):
    def __init__(self) -> None:
        self.benches: dict[bytes, Bench] = {}  # the oldest first


_shelf = _Shelf()


class Portable(NamedTuple):
    family: bytes
    blueprint: list[Layer]
    shape: Shape
    kernels: bool
    values: Floats

    @classmethod
    def of(cls, network: Network) -> "Portable":
        shape, kernels = network.stages[0].input, network.accelerator.wanted
        return cls(network.family, network.blueprint, shape, kernels, network.values)

    @contextmanager
    def unpacked(self) -> Iterator[Bench]:
        """Setting a network up costs many steps' time, so a worker keeps it for the next task."""
        benches = _shelf.benches
        bench = benches.pop(self.family, None)
        if bench is None:
            while sum(footprint(kept.network) for kept in benches.values()) > MOST_KEPT_BYTES:
                del benches[next(iter(benches))]
            bench = Bench(Network(self.blueprint, self.shape, self.kernels), {})
        bench.network.values[:] = self.values
        try:
            yield bench
        finally:
            benches[self.family] = bench

    def logits(self, images: Pixels) -> Floats:
        with self.unpacked() as bench:
            return bench.network.logits(images)


def footprint(network: Network, batch: int = INFERENCE_BATCH) -> int:
    """About how many bytes a worker needs to train it."""
    outputs = sum(math.prod(stage.output) for stage in network.stages)
    return 4 * (batch * outputs + 10 * len(network.values))
