"""How a data set sets its ink in the frame, measured so that drawings can be set the same way."""

from dataclasses import dataclass

import numpy as np

from inkling.arrays import Array, Floats, Pixels

SAMPLE_PIXELS = 200_000
FAINTEST_INK = 0.25  # share of full strength at which a pixel counts towards the box


@dataclass(frozen=True)
class InkStyle:
    """Lengths are in pixels, and pixel (0, 0) is centred on (0, 0). The defaults suit MNIST."""

    box: float = 20.0  # the longer side of a glyph
    widest: float = 20.0  # wider glyphs are squeezed to this
    width: float = 2.5  # of a stroke
    softness: float = 1.0  # the width of a stroke's blurred edge
    centre_x: float = 14.0
    centre_y: float = 14.0
    by_mass: float = 1.0  # 1 puts the centre of mass on the centre, 0 the middle of the box
    paper: float = 0.0  # the grey of the background
    peak: float = 255.0  # the grey of full ink

    def __post_init__(self) -> None:
        lengths = (self.box, self.widest, self.width, self.softness)
        if not (min(lengths) > 0 and max(lengths) <= 64 and 0 <= self.paper < self.peak <= 255):
            raise ValueError("the ink style is out of range")

    @classmethod
    def for_side(cls, side: int) -> "InkStyle":
        """MNIST's proportions."""
        box, centre = side * 5 / 7, side / 2
        return cls(box, box, max(1.0, box / 8), centre_x=centre, centre_y=centre)

    def shade(self, coverage: Floats) -> Pixels:
        """Turn ink coverage from 0 to 1 into the data's greys."""
        return (coverage * (self.peak - self.paper) + (self.paper + 0.5)).astype(np.uint8)


def measure_style(upright: Pixels) -> InkStyle:
    """The typical glyph of a sample of images."""
    side = upright.shape[1]
    count = min(len(upright), SAMPLE_PIXELS // side**2)
    images = upright[np.linspace(0, len(upright) - 1, count).astype(np.intp)]
    paper = quantile(images[:, [0, -1]][:, :, [0, -1]])
    peaks = images.max(axis=(1, 2))
    inked = peaks > paper
    if not inked.any():
        return InkStyle.for_side(side)

    strength = (peaks[inked] - np.float32(paper))[:, None, None]
    ink = np.maximum(images[inked] - np.float32(paper), 0) / strength
    widths, box_x, mass_x = _along(ink.swapaxes(1, 2))
    heights, box_y, mass_y = _along(ink)
    by_mass = mass_x.var() + mass_y.var() <= box_x.var() + box_y.var()
    box = quantile(np.maximum(widths, heights))

    width = quantile(stroke_widths(ink))
    # An edge that fades over a width w leaves w / 6 of half-tones along each unit of outline.
    softness = quantile(6 * (ink * (1 - ink)).sum(axis=(1, 2)) / _outlines(ink))
    return InkStyle(
        box=box,
        widest=min(box, max(box / 2, quantile(widths, 0.95))),
        width=min(width, box / 4),
        softness=min(max(softness, 0.3), max(1.0, box / 8)),
        centre_x=quantile(mass_x if by_mass else box_x),
        centre_y=quantile(mass_y if by_mass else box_y),
        by_mass=float(by_mass),
        paper=paper,
        peak=quantile(peaks[inked]),
    )


def stroke_widths(ink: Floats) -> Floats:
    """Of each glyph. A stroke's area is its width times half its outline."""
    widths: Floats = 2 * ink.sum(axis=(1, 2)) / _outlines(ink)
    return widths


def quantile(values: Floats | Pixels, share: float = 0.5) -> float:
    """By default the median. NumPy's own functions import numpy.ma, which is slow to load."""
    return float(np.sort(values, axis=None)[round(share * (values.size - 1))])


def weighted_median(values: Array, weights: Array) -> float:
    order = np.argsort(values)
    total = weights[order].cumsum()
    return float(values[order[np.searchsorted(total, total[-1] / 2)]])


def _outlines(ink: Floats) -> Floats:
    framed = np.pad(ink, ((0, 0), (1, 1), (1, 1)))
    across, down = np.diff(framed, axis=2)[:, 1:], np.diff(framed, axis=1)[:, :, 1:]
    outlines: Floats = np.maximum(np.sqrt(across**2 + down**2).sum(axis=(1, 2)), 1)
    return outlines


def _along(ink: Floats) -> tuple[Floats, Floats, Floats]:
    """Each glyph's extent, middle and centre of mass, down its rows."""
    side = ink.shape[1]
    present = ink.max(axis=2) >= FAINTEST_INK
    first = present.argmax(axis=1).astype(np.float32)
    last = side - 1 - present[:, ::-1].argmax(axis=1).astype(np.float32)
    mass = ink.sum(axis=2)
    centre = mass @ np.arange(side, dtype=np.float32) / mass.sum(axis=1)
    return last - first + 1, (first + last) / 2, centre
