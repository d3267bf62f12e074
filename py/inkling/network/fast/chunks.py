"""How the kernels cut rows and patches into vectors."""

from typing import NamedTuple

import numpy as np

from inkling.arrays import Array

LANES = (8, 4, 1)  # wasm has 4 at most
SPARSE_COLUMNS = 32  # the strip of a product that skips zeros


class Tile(NamedTuple):
    """The part of a patch that a kernel holds in registers: chunks of adjacent vectors."""

    lanes: int
    vectors: int
    chunks: int

    def __str__(self) -> str:
        return "x".join(map(str, self))


def tiles(lanes: int) -> list[Tile]:
    """The shapes that are compiled. Longer chunks come first: they need fewer addresses."""
    return [Tile(lanes, 5, 2), Tile(lanes, 3, 3), Tile(lanes, 1, 10)]


class Chunks:
    """A size × size patch of an image, cut along its rows to fill the tile that wastes least.

    The last chunk of a row slides back to end with it, and the last tile is filled up with
    repeats. So some of the patch's numbers land in several slots, of which only the first counts.
    """

    def __init__(self, size: int, channels: int, width: int, lanes: int) -> None:
        length = size * channels

        def chunk_count(tile: Tile) -> int:
            needed = size * -(-length // (lanes * tile.vectors))
            return needed + -needed % tile.chunks

        fitting = [tile for tile in tiles(lanes) if lanes * tile.vectors <= length]
        self.tile = min(fitting, key=lambda tile: chunk_count(tile) * (tile.vectors + 0.5))
        span = lanes * self.tile.vectors
        along_row = np.minimum(np.arange(0, length, span), length - span)
        chunks = np.minimum(np.arange(chunk_count(self.tile)), size * len(along_row) - 1)
        rows, starts = chunks // len(along_row), along_row[chunks % len(along_row)]
        self.offsets = (rows * width * channels + starts).astype(np.int32)
        terms = ((rows * length + starts)[:, None] + np.arange(span)).ravel()
        self.slot_of_term: Array = np.full(size * length, len(terms), np.int32)
        np.minimum.at(self.slot_of_term, terms, np.arange(len(terms), dtype=np.int32))
        self.term_in_slot: Array = np.full(len(terms), -1, np.int32)  # -1 for a repeat
        self.term_in_slot[self.slot_of_term] = np.arange(size * length)
