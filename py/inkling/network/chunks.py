"""How the kernels cut rows and patches into vectors."""

import numpy as np

from inkling.arrays import Array

LANES = (8, 4, 1)  # wasm has 4 at most
GROUP_SIZES = (10, 9)  # 5 × 5 and 3 × 3 patches fill these evenly, and they fit the registers


class Chunks:
    """A size × size patch of an image, cut along its rows into vectors of `lanes` numbers.

    The last vector of a row slides back to end with it, and the last group is filled up with
    repeats. So some of the patch's numbers land in several slots, of which only the first counts.
    """

    def __init__(self, size: int, channels: int, width: int, lanes: int) -> None:
        length = size * channels
        along_row = np.minimum(np.arange(0, length, lanes), length - lanes)
        count = size * len(along_row)
        self.group = min(GROUP_SIZES, key=lambda group: -count % group)
        chunks = np.minimum(np.arange(count + -count % self.group), count - 1)
        rows, starts = chunks // len(along_row), along_row[chunks % len(along_row)]
        self.offsets = (rows * width * channels + starts).astype(np.int32)
        terms = ((rows * length + starts)[:, None] + np.arange(lanes)).ravel()
        self.slot_of_term: Array = np.full(size * length, len(terms), np.int32)
        np.minimum.at(self.slot_of_term, terms, np.arange(len(terms), dtype=np.int32))
        self.term_in_slot: Array = np.full(len(terms), -1, np.int32)  # -1 for a repeat
        self.term_in_slot[self.slot_of_term] = np.arange(size * length)
