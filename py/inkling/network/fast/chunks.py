"""How the kernels cut rows and patches into vectors."""

from typing import NamedTuple

import numpy as np

from inkling.arrays import Array

LANES = (16, 8, 4, 1)  # wasm has 4 at most
SPARSE_VECTORS = 8  # in the strip of a product that skips zeros
WINOGRAD_CHANNELS = range(8, 129)  # fewer fill no vector, and more don't fit the kernel's scratch


class Width(NamedTuple):
    """The columns of a product that a kernel holds in registers."""

    lanes: int
    vectors: int

    def __str__(self) -> str:
        return f"{self.lanes}x{self.vectors}"

    def passes(self, columns: int) -> int:
        return -(-columns // (self.lanes * self.vectors))


def widths(lanes: int) -> list[Width]:
    """Those that are compiled, the widest first. Browsers have too few registers for three."""
    return [Width(lanes, vectors) for vectors in ((3, 2, 1) if lanes > 4 else (2,))]


class Tile(NamedTuple):
    """The part of a patch that a kernel holds in registers: chunks of adjacent vectors."""

    lanes: int
    vectors: int
    chunks: int

    def __str__(self) -> str:
        return "x".join(map(str, self))


def tiles(lanes: int) -> list[Tile]:
    """The shapes that are compiled. Longer chunks come first: they need fewer addresses."""
    return [Tile(lanes, 5, 2), Tile(lanes, 3, 3), Tile(lanes, 2, 5), Tile(lanes, 1, 5)]


class Chunks:
    """A size × size patch of an image, cut along its rows to fill the tile that wastes least.

    A chunk may run past the end of its row, though never out of the span of memory between the
    patch's corners, and the last tile is filled up with repeats. So some slots hold a number
    from outside the patch, or one that an earlier slot has, and those count for nothing.
    """

    def __init__(self, size: int, channels: int, width: int, lanes: list[int]) -> None:
        length = size * channels
        places = (np.arange(size)[:, None] * width * channels + np.arange(length)).ravel()
        reach = int(places[-1]) + 1

        def chunk_count(tile: Tile) -> int:
            needed = size * -(-length // (tile.lanes * tile.vectors))
            return needed + -needed % tile.chunks

        def cost(tile: Tile) -> float:
            # A wider vector more often lies across two cache lines, and is then loaded twice.
            straddling = 0 if channels % tile.lanes == 0 else tile.lanes / 16
            return chunk_count(tile) * (tile.vectors * (1 + straddling) + 0.5)

        every = (tile for count in reversed(lanes) for tile in tiles(count))
        self.tile = min((tile for tile in every if tile.lanes * tile.vectors <= reach), key=cost)
        span = self.tile.lanes * self.tile.vectors
        starts = places.reshape(size, length)[:, ::span].ravel()
        chunks = np.minimum(np.arange(chunk_count(self.tile)), len(starts) - 1)
        self.offsets = np.minimum(starts[chunks], reach - span).astype(np.int32)
        in_slots = (self.offsets[:, None] + np.arange(span)).ravel()
        first_slot = np.full(reach, len(in_slots), np.int32)
        np.minimum.at(first_slot, in_slots, np.arange(len(in_slots), dtype=np.int32))
        self.slot_of_term: Array = first_slot[places]
        self.term_in_slot: Array = np.full(len(in_slots), -1, np.int32)  # -1 counts for nothing
        self.term_in_slot[self.slot_of_term] = np.arange(len(places))
