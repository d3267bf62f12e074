"""Values as the file has them to pixels from 0 to 255, collected block by block."""

import numpy as np

from inkling.arrays import Pixels
from inkling.data import limits
from inkling.data.dataset import Conventions
from inkling.data.numbers import Values
from inkling.data.refusals import CellError
from inkling.errors import InklingError

_USUAL_SCALES = (1, 16, 255)
_ROUNDING = 1.00001  # float arithmetic leaves values such as 1.0000001
_FIRST_ROOM = 1 << 23  # pixels; by then the file's progress tells how many more will come


class PixelStore:
    """The first rows with any ink settle the value range. Every value must then keep to it."""

    def __init__(
        self, name: str, side: int, full_scale: float | None, like: Conventions | None
    ) -> None:
        self.notes: list[str] = []
        self.rows = 0
        self._name, self._side, self._like = name, side, like
        self._scale = full_scale
        self._corrected = full_scale is not None
        self._pixels = np.empty((0, side * side), np.uint8)

    @property
    def full_scale(self) -> float:
        return self._scale or (self._like or Conventions()).full_scale

    def add(self, values: Values, share: float, cell_error: CellError) -> None:
        """Take a block of rows, with which `share` of the file has been read."""
        if self._scale is None:
            self._settle_scale(values)
        self._check(values, cell_error)
        stop = self.rows + len(values)
        if stop > len(self._pixels):
            self.expect(stop)
            first = _FIRST_ROOM // self._side**2
            room = first if stop <= first else int(1.15 * stop / min(max(share, 0.001), 1))
            self._resize(min(room, limits.most_rows(self._side)))
        if self.full_scale != 255 or values.dtype.kind == "f":
            values = values * np.float32(255 / self.full_scale) + np.float32(0.5)
        self._pixels[self.rows : stop] = values
        self.rows = stop

    def expect(self, rows: int) -> None:
        """Refuse a number of rows that is over the limit."""
        if rows > (most := limits.most_rows(self._side)):
            raise InklingError(
                f"{self._name} has more rows than the limit of {most:,} for images of "
                f"{self._side} × {self._side}. Use fewer rows."
            )

    def images(self) -> Pixels:
        self._resize(self.rows)
        return self._pixels.reshape(self.rows, self._side, self._side)

    def _resize(self, rows: int) -> None:
        # In place where the allocator can, since a browser's heap never shrinks.
        self._pixels.resize((rows, self._side**2), refcheck=False)

    def _settle_scale(self, values: Values) -> None:
        peaks = values.max(axis=1)
        peaks = np.sort(peaks[peaks > 0])
        if not len(peaks):
            return
        # Most rows decide, so that one wild value is refused and doesn't darken all the others.
        peak = float(peaks[3 * len(peaks) // 4]) / _ROUNDING
        self._scale = next((scale for scale in _USUAL_SCALES if peak <= scale), 255)
        if self._like is None or self._scale == self._like.full_scale:
            return
        trained = self._like.full_scale
        if 1 < peak <= trained:
            if peak <= trained / 8:
                self.notes.append(
                    f"Its values are faint on the training data's range, 0–{trained:g}. If its "
                    "own range is smaller, correct the value range."
                )
            self._scale = trained
        else:
            self.notes.append(
                f"Its values run 0–{self._scale}, and the training data's 0–{trained:g}. "
                "They were scaled to match."
            )

    def _check(self, values: Values, cell_error: CellError) -> None:
        top = self.full_scale * _ROUNDING
        floats = values.dtype.kind == "f"
        peaks = values.max(axis=1)
        bottom = self.full_scale - top
        if not (peaks.max() <= top and (values.dtype.kind in "bu" or values.min() >= bottom)):
            row, column = np.argwhere(~((values >= bottom) & (values <= top)))[0].tolist()
            value = float(values[row, column])
            if np.isnan(value):
                raise cell_error(row, column, "the pixel is NaN (not a number).")
            cure = " If the range is another, correct the value range." if 0 < value < 1e10 else ""
            raise cell_error(
                row, column, f"{value:g} is outside the range 0–{self.full_scale:g}.{cure}"
            )
        if floats and self.full_scale > 1 and not self._corrected:
            for row in np.flatnonzero((peaks > 0) & (peaks <= 1)).tolist():
                if len(columns := np.flatnonzero(values[row] % 1)):
                    raise cell_error(
                        row,
                        int(columns[0]),
                        f"this row's values run 0–1, but the others' run 0–{self.full_scale:g}. "
                        "Put all the rows on one scale, or correct the value range.",
                    )
