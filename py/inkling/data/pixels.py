"""Values as the file has them to pixels from 0 to 255, collected block by block."""

import numpy as np

from inkling.arrays import Pixels
from inkling.data import limits
from inkling.data.corrections import Corrections
from inkling.data.dataset import Conventions
from inkling.data.fit import Fit
from inkling.data.numbers import Values
from inkling.data.refusals import CellError
from inkling.errors import InklingError

_USUAL_SCALES = (1, 16, 255)
_RARE_SCALES = (100, 65535)  # only a model can tell that a file has one of these
_SIGNED_RANGES = ((-0.5, 0.5), (-1, 1), (-128, 127))
_ROUNDING = 1.00001  # float arithmetic leaves values such as 1.0000001
_FIRST_ROOM = 1 << 23  # pixels; by then the file's progress tells how many more will come
_TRUSTED_PIXELS = 1 << 25  # and by then, well enough to refuse it


class PixelStore:
    """The first rows with any ink settle the value range. Every value must then keep to it."""

    def __init__(self, name: str, side: int, corrections: Corrections, fit: Fit) -> None:
        self.notes: list[str] = []
        self.rows = 0
        self.lowest = corrections.lowest or 0.0
        self.full_scale = corrections.full_scale or (fit.like or Conventions()).full_scale
        self._name, self._side, self._corrections, self._fit = name, side, corrections, fit
        self._settled = False
        self._pixels = np.empty((0, side * side), np.uint8)

    def add(self, values: Values, share: float, cell_error: CellError) -> None:
        """Take a block of rows, with which `share` of the file has been read."""
        if not self._settled:
            self._settle_range(values)
        self._check(values, cell_error)
        stop = self.rows + len(values)
        likely_rows = stop / min(max(share, 0.001), 1)
        if stop * self._side**2 > _TRUSTED_PIXELS:
            self.expect(int(likely_rows / 2))
        if stop > len(self._pixels):
            self.expect(stop)
            first = _FIRST_ROOM // self._side**2
            room = first if stop <= first else int(1.15 * likely_rows)
            self._resize(min(room, limits.most_rows(self._side)))
        if (self.lowest, self.full_scale) != (0, 255) or values.dtype.kind == "f":
            gain = 255 / (self.full_scale - self.lowest)
            values = values * np.float32(gain) + np.float32(0.5 - gain * self.lowest)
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

    def _settle_range(self, values: Values) -> None:
        peaks, floors = values.max(axis=1), values.min(axis=1)
        inked = (peaks > 0) | (floors < 0)
        if not inked.any():
            return
        self._settled = True
        peaks, floors = np.sort(peaks[inked]), np.sort(floors[inked])
        lowest, top = self._corrections.lowest, self._corrections.full_scale
        if lowest is None and (signed := _signed_range(floors, peaks)):
            self.lowest, self.full_scale = signed[0], top or signed[1]
            self.notes.append(f"Its values run {self._range}. They were scaled to 0–255.")
        elif top is None:
            self.full_scale = self._scale(_most(peaks), float(peaks[len(peaks) // 2]))
        if self.full_scale <= self.lowest:
            raise InklingError(f"The values of {self._name} are all below {self.lowest:g}.")

    def _scale(self, peak: float, usual_peak: float) -> float:
        own = usual_scale(peak * _ROUNDING) or 255
        if self._fit.like is None or usual_peak <= 0:
            return own
        trained = self._fit.like.full_scale

        def misfit(scale: float) -> float:
            """Of the ink's strength on this scale, against that in the training data."""
            ratio = 255 * usual_peak / scale / self._fit.peak
            return max(ratio, 1 / ratio) / (1.5 if scale == trained else 1)

        scales = (trained, *_USUAL_SCALES, *_RARE_SCALES[: 1 + (peak > 4 * 1024)])
        scale = min((scale for scale in scales if peak <= scale), key=misfit, default=trained)
        if scale != trained:
            self.notes.append(
                f"Its values run 0–{scale:g}, and the training data's 0–{trained:g}. They were "
                "scaled to match. If that is wrong, correct the value range."
            )
        return scale

    @property
    def _range(self) -> str:
        return describe_range(self.lowest, self.full_scale)

    def _check(self, values: Values, cell_error: CellError) -> None:
        slack = (self.full_scale - self.lowest) * (_ROUNDING - 1)
        bottom, top = self.lowest - slack, self.full_scale + slack
        floats = values.dtype.kind == "f"
        peaks = values.max(axis=1)
        never_below = values.dtype.kind in "bu" and bottom <= 0
        if not (peaks.max() <= top and (never_below or values.min() >= bottom)):
            row, column = np.argwhere(~((values >= bottom) & (values <= top)))[0].tolist()
            value = float(values[row, column])
            if np.isnan(value):
                raise cell_error(row, column, "the pixel is NaN (not a number).")
            cure = " If the range is another, correct the value range." * (abs(value) < 1e10)
            raise cell_error(row, column, f"{value:g} is outside the range {self._range}.{cure}")
        if floats and self.full_scale > 1 and not (self._corrections.full_scale or self.lowest):
            for row in np.flatnonzero((peaks > 0) & (peaks <= 1)).tolist():
                if len(columns := np.flatnonzero(values[row] % 1)):
                    raise cell_error(
                        row,
                        int(columns[0]),
                        f"this row's values run 0–1, but the others' run 0–{self.full_scale:g}. "
                        "Put all the rows on one scale, or correct the value range.",
                    )


def usual_scale(peak: float) -> float | None:
    """The top of the usual range that values up to `peak` are in, if there is one."""
    return next((scale for scale in _USUAL_SCALES if peak <= scale * _ROUNDING), None)


def describe_range(lowest: float, top: float) -> str:
    return f"from {lowest:g} to {top:g}" if lowest else f"0–{top:g}"


def _most(peaks: Values) -> float:
    """Most rows decide, so that one wild value is refused and doesn't darken all the others."""
    return float(peaks[3 * len(peaks) // 4]) / _ROUNDING


def _signed_range(floors: Values, peaks: Values) -> tuple[float, float] | None:
    """The range of a file in which most rows go below zero, from their sorted extremes."""
    deep, shallow = float(floors[len(floors) // 4]), float(floors[3 * len(floors) // 4])
    if not (-1e10 < deep <= shallow < 0):
        return None
    for low, high in _SIGNED_RANGES:
        if low * _ROUNDING <= deep < low / 2 and _most(peaks) <= high:
            return low, high
    # Standardised with one mean and deviation: all rows have the same paper, and like ink.
    if deep == shallow and 0 < peaks[-1] <= 1.5 * _most(peaks) < 1e10:
        return deep, float(peaks[-1])
    return None
