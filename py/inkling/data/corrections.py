"""What the user may say about a file, where the reader's own choice is wrong."""

from dataclasses import dataclass

from inkling.data.limits import LARGEST_SIDE, SIDES, SMALLEST_SIDE
from inkling.errors import InklingError


@dataclass(frozen=True)
class Corrections:
    """Whatever is None is found from the file."""

    label: str | None = None  # "first", "last", "none", a heading, or a column's number from 1
    side: int | None = None
    full_scale: float | None = None  # the value that stands for full ink
    lowest: float | None = None  # the value that stands for none
    crop: bool | None = None  # pictures are writing, to be cropped and centred
    dark_on_light: bool | None = None
    transposed: bool | None = None
    member: str | None = None  # the one file of several to read

    def __post_init__(self) -> None:
        if self.side is not None and not SMALLEST_SIDE <= self.side <= LARGEST_SIDE:
            raise InklingError(f"Images must be {SIDES}, not {self.side} × {self.side}.")
        if self.full_scale is not None and not 0.001 <= self.full_scale <= 1e10:
            raise InklingError(
                f"The top of the value range must be from 0.001 to 1e10, not {self.full_scale:g}."
            )
        if self.lowest is not None and not -1e10 <= self.lowest < (self.full_scale or 1e10):
            raise InklingError(
                f"The bottom of the value range must be below its top, not {self.lowest:g}."
            )


NO_CORRECTIONS = Corrections()
