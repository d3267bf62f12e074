"""Kernel calls are planned once for a size of batch, and replayed from then on."""

from collections.abc import Iterator
from typing import TypeVar

from inkling.network.fast.library import Call

MOST_PLANS = 32

Plan = Iterator[Call]
Planned = TypeVar("Planned")


class Plans(dict[int, Planned]):
    """By the size of the batch. A network that is asked about many sizes forgets the old ones."""

    def add(self, rows: int, planned: Planned) -> Planned:
        if len(self) >= MOST_PLANS:
            self.clear()
        self[rows] = planned
        return planned
