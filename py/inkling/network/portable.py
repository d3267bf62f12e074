"""A network in a form that is cheap to hand to another worker, again and again."""

import math
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from inkling.arrays import Floats, Pixels, Shape
from inkling.network.layer import Layer, is_built_in
from inkling.network.network import INFERENCE_BATCH, Network

# When a worker meets a new network, it keeps only this much of the others, and only those in use.
MOST_KEPT_BYTES = 24_000_000
IDLE_SECONDS = 0.5


class Bench(NamedTuple):
    """A worker's own copy of a network, with whatever else it has set up to go with it."""

    network: Network
    tools: dict[str, Any]


class _Shelf(threading.local):
    def __init__(self) -> None:
        self.benches: dict[bytes, tuple[Bench, float]] = {}  # with its last use; the oldest first

    def make_room(self) -> None:
        size = sum(_footprint(bench.network) for bench, _ in self.benches.values())
        for family, (bench, used) in list(self.benches.items()):
            if size > MOST_KEPT_BYTES or time.monotonic() - used > IDLE_SECONDS:
                size -= _footprint(bench.network)
                del self.benches[family]


_shelf = _Shelf()


class Portable(NamedTuple):
    family: bytes
    blueprint: list[Layer]
    shape: Shape
    kernels: bool
    values: Floats
    rows_per_step: int

    @classmethod
    def of(cls, network: Network) -> "Portable":
        shape, kernels = network.stages[0].input, network.accelerator.wanted
        layers, step = network.blueprint, network.rows_per_step
        return cls(network.family, layers, shape, kernels, network.values, step)

    @classmethod
    def of_each(cls, networks: Sequence[Network]) -> list["Portable"]:
        """Those that differ only in their values take turns at one bench."""
        families: dict[object, bytes] = {}
        portables = []
        for one in map(cls.of, networks):
            layers = (str(layer) if is_built_in(layer) else id(layer) for layer in one.blueprint)
            family = families.setdefault((one.shape, one.kernels, *layers), one.family)
            portables.append(one._replace(family=family))
        return portables

    @contextmanager
    def unpacked(self) -> Iterator[Bench]:
        """Setting a network up costs many steps' time, so a worker keeps it for the next task."""
        bench, _ = _shelf.benches.pop(self.family, (None, 0))
        if bench is None:
            _shelf.make_room()
            bench = Bench(Network(self.blueprint, self.shape, self.kernels), {})
        bench.network.values[:] = self.values
        try:
            yield bench
        finally:
            _shelf.benches[self.family] = bench, time.monotonic()

    def logits(self, images: Pixels) -> Floats:
        with self.unpacked() as bench:
            return bench.network.logits(images)


def _footprint(network: Network) -> int:
    """About how many bytes a worker needs to train it."""
    outputs = sum(math.prod(stage.output) for stage in network.stages)
    return 4 * (INFERENCE_BATCH * outputs + 10 * len(network.values))
