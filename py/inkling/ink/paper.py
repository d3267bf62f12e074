"""Tell ink from paper, whatever their colours and the light. Ink is what comes in thin strokes."""

from dataclasses import dataclass

import numpy as np

from inkling.arrays import Array, Floats, Mask, Pixels
from inkling.ink.filters import close, dilate, histogram, histogram_quantile, shrink
from inkling.ink.patches import Patches
from inkling.ink.style import quantile

FAINTEST = 18  # of 255: the least contrast that counts as ink
GRAIN_PEAKS = 3.5  # noise reaches this many times its usual contrast
PATTERN_PEAKS = 1.9  # and a pattern this many times what 95% of the paper stays below
DARK_INK_ODDS = (0.4, 3, 12)  # beyond these, the thinness of the marks decides alone
WIDEST_SHARE = 0.35  # of the commonest strokes' length, that the widest must have to count
WIDEST_REACH = 0.17  # of the picture
SCRAPS, SOLID = 0.06, 0.3  # the pen is bolder than was thought; there is none
EVEN_LIGHT = 0.65  # the darkest paper, as a share of the brightest
DARKEST_PAPER = 0.35  # of the brightest; anything darker is the desk
# As shares of the usual ink's contrast:
FAINT_INK, FAINT_PATCH = 0.22, 0.38
MOST_FLOOR = 0.6
STROKE_EDGE = 0.45  # of the strongest contrast nearby


@dataclass(frozen=True)
class Pen:
    light: Mask  # in which colour channels the ink is lighter than the paper
    reach: float  # a square of this radius fits into no stroke
    beyond: int | None  # the paper outside the picture, if a stroke along the border is one


def find_pen(colours: Pixels) -> Pen | None:
    """`colours` is (channels, height, width). None for a solid shape or a bare shadow."""
    levels = [colours]
    while max(levels[-1].shape[1:]) > 16 and min(levels[-1].shape[1:]) > 5:
        levels.append(shrink(levels[-1], 2))
    dark, light = (
        np.array([_stroke_lengths(level ^ flip, None) for level in levels])
        for flip in np.array([0, 255], np.uint8)
    )
    # The gaps between strokes are thin too, but less so than the strokes.
    thinness = 0.7 ** np.arange(len(levels))
    for_dark, for_light = thinness @ dark, thinness @ light
    odds = np.array([_odds_of_dark_ink(channel) for channel in colours])
    is_light = np.full(len(colours), for_light.sum() > odds.mean() * for_dark.sum())
    # Red on green is light in one channel and dark in another.
    is_light = (is_light | (for_light > 3 * odds * for_dark)) & ~(odds * for_dark > 3 * for_light)

    # A desk that shows along the border would pass for a wide stroke.
    lengths = np.array([_stroke_lengths(_darkened(level, is_light), None) for level in levels])
    with_border = np.array([_stroke_lengths(_darkened(level, is_light), 255) for level in levels])
    lengths = (lengths if lengths.max() > 0.1 * with_border.max() else with_border).sum(axis=1)
    widest = int(np.flatnonzero(lengths >= WIDEST_SHARE * lengths.max())[-1])
    views = [_darkened(level, is_light) for level in levels]
    most = WIDEST_REACH * max(colours.shape[1:])

    def pen_at(level: int) -> tuple[Pen, float]:
        """With its share of scraps."""
        reach = min(5 * 2.0**level, most)
        view, radius = views[level], round(reach / 2**level)
        # In even light, what is dark along the border is a stroke. Otherwise it is a shadow's tip.
        paper = close(view, radius, 255).max(axis=0)
        is_even = quantile(paper, 0.03) > EVEN_LIGHT * quantile(paper, 0.97)
        scraps = _share_of_scraps(view, radius, if_none=reach == most)
        return Pen(is_light, reach, 255 if is_even else None), scraps

    first = max(widest - 1, 0)
    pen, scraps = pen_at(first)
    if scraps > SCRAPS:  # bolder strokes, unless what is bolder stays on as a shadow or a desk
        for level in range(first + 1, len(levels)):
            if 5 * 2 ** (level - 1) < most and (bolder := pen_at(level)[0]).beyond:
                return bolder
    return None if scraps > SOLID and not pen.beyond else pen


def find_contrast(colours: Pixels, pen: Pen) -> Pixels:
    """How far each pixel stands out from the paper around it."""
    view = _darkened(colours, pen.light)
    down, across = (min(max(round(pen.reach), 2), (side - 1) // 2) for side in view.shape[1:])
    paper = close(view, (down, across), pen.beyond)
    depth = paper - view
    contrast = depth[0].astype(np.float32)
    if len(depth) > 1:
        contrast = np.sqrt(sum(np.square(part, dtype=np.float32) for part in depth) / len(depth))
    # A shadow dims ink and paper by the same factor.
    brightness = np.maximum.reduce(paper)
    # The edge of a hard shadow is ragged with noise, and rings in a JPEG.
    contrast -= np.minimum((dilate(brightness, 2) - brightness) // 3, contrast)
    brightest = max(histogram_quantile(histogram(brightness), 0.9), 1)
    greys = np.arange(256, dtype=np.float32)
    gains = 255 / np.maximum(greys, max(0.6 * brightest, 40)) * (greys >= DARKEST_PAPER * brightest)
    contrast *= gains[brightness]
    clipped: Pixels = np.minimum(contrast, 255).astype(np.uint8)
    return clipped


@dataclass(frozen=True)
class Levels:
    """Contrasts."""

    grain: float  # the paper's usual one
    floor: float  # hardly any paper has more, be it patterned
    ink: float  # the usual one in the middle of a stroke


def find_levels(contrast: Pixels) -> Levels | None:
    """None if nothing stands out."""
    counts = histogram(contrast)
    grain = histogram_quantile(counts, 0.3)
    least = int(FAINTEST + min(GRAIN_PEAKS * grain, grain + 30))
    above = np.bincount(contrast[contrast >= least], minlength=256)
    if above.sum() < 4:
        return None
    ink = _mean_of_upper_class(above)
    blank = contrast[~dilate(contrast >= (grain + ink) / 2, 2)]
    floor = histogram_quantile(histogram(blank), 0.95) if blank.size > contrast.size / 10 else 0
    return Levels(grain, min(PATTERN_PEAKS * floor, grain + MOST_FLOOR * (ink - grain)), ink)


def find_strokes(contrast: Pixels, levels: Levels, bridge: int = 1) -> Patches:
    """A stroke ends where it falls to about half its own contrast, so faint ones count too."""
    span = levels.ink - levels.grain
    edges = np.maximum(np.arange(256) - levels.grain, 0) * STROKE_EDGE + levels.grain
    edges = np.maximum(edges, max(levels.grain + FAINT_INK * span, levels.floor))
    patches = Patches.of(contrast > edges.astype(np.uint8)[dilate(contrast, 2)], bridge)
    if not len(patches):
        return patches
    least = max(levels.grain + FAINT_PATCH * span, (levels.floor + levels.ink) / 2.5)
    return patches.only(patches.peaks(contrast) >= least)


def _odds_of_dark_ink(channel: Pixels) -> float:
    """From where the light is. Paper fills the middle of a photo, and the corners of a crop."""
    grey = (int(channel.min()) + int(channel.max())) / 2
    light = channel > grey
    height, width = light.shape
    middle = light[height // 4 : height - height // 4, width // 4 : width - width // 4].mean()
    corners = light[[0, 0, -1, -1], [0, -1, 0, -1]].mean()
    y, x = np.nonzero(light != light[0, 0])  # within a plain margin, as that of a screenshot
    within = light[y.min() : y.max() + 1, x.min() : x.max() + 1] if len(y) else light
    evidence = 6 * (middle + corners - _rim(light)) + 2 * _rim(within) - 3.3
    # Only bold print has gaps that are thinner than its strokes, and it has no half-tones.
    half_tones = (np.abs(channel - np.float32(grey)) < 0.3 * np.ptp(channel)).mean()
    least, most, most_for_print = DARK_INK_ODDS
    return float(np.clip(np.exp(evidence), least, most if half_tones > 0.2 else most_for_print))


def _rim(light: Mask) -> float:
    return float(np.concatenate([light[0], light[-1], light[:, 0], light[:, -1]]).mean())


def _share_of_scraps(view: Pixels, radius: int, if_none: float) -> float:
    """How much of the thin marks' outline is joined to something bolder, as its corners are."""
    grey = view[np.ptp(view, axis=(1, 2)).argmax()]
    paper, half = close(grey, radius), np.ptp(grey) // 2
    marks, bolder = paper - grey > half, paper < grey.min() + half
    outline = dilate(marks, 2) & ~marks
    return float(bolder[outline].mean()) if outline.any() else float(if_none)


def _darkened(colours: Pixels, light: Mask) -> Pixels:
    return colours ^ (255 * light).astype(np.uint8)[:, None, None]


def _stroke_lengths(level: Pixels, beyond: int | None) -> Floats:
    """For each channel, how much lies in dark marks of up to four pixels' width."""
    scale = level.shape[1] * level.shape[2]
    lengths = []
    for depths in close(level, 2, beyond) - level:
        counts = histogram(depths)
        excess = np.maximum(np.arange(256) - GRAIN_PEAKS * histogram_quantile(counts, 0.5), 0)
        lengths.append(counts @ excess**2 / counts.sum() * scale**0.5)
    return np.array(lengths, np.float32)


def _mean_of_upper_class(counts: Array) -> float:
    """Of the two into which Otsu's method splits a histogram."""
    number, total = counts[::-1].cumsum(), (counts * np.arange(256))[::-1].cumsum()
    upper = total / np.maximum(number, 1)
    lower = (total[-1] - total) / np.maximum(number[-1] - number, 1)
    spread = number * (number[-1] - number) * (upper - lower) ** 2
    return float(upper[spread.argmax()] if spread.any() else upper[-1])
