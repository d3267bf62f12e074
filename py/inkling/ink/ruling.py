"""Ruled lines, squares, tables and underlines: straight runs too long to be part of a glyph."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from inkling.arrays import Array, Indices, Mask, Pixels
from inkling.ink.filters import close, dilate, erode
from inkling.ink.paper import Levels, find_strokes
from inkling.ink.patches import Patches
from inkling.ink.style import quantile, weighted_median

# The shortest runs, in heights of the writing:
LEVEL_RULE, UPRIGHT_RULE = 2.2, 3.0
ACROSS_THE_PICTURE = 1.4
BETWEEN_RULES = 1.25  # the wall of a box

DARKER = 1.35  # than a rule, ink is writing that crosses it
SLOPES = np.linspace(-1, 1, 81)
MOST_TURNS = 4  # to either side of the main slope, for a page in perspective or a bent one
SAMPLE_PIXELS = 20_000


@dataclass(frozen=True, eq=False)
class Unruled:
    contrast: Pixels
    lone_lines: Indices  # (4, lines): the boxes of lines that were drawn, not printed on the paper


def writing_height(patches: Patches, shape: tuple[int, ...]) -> float:
    """That of the usual patch. Straight ones may be stray lines, and count for less."""
    if not len(patches):
        return 0
    lengths = patches.areas / patches.stroke_widths(shape)
    straight = lengths < 1.15 * np.hypot(patches.widths, patches.heights)
    weights = np.minimum(lengths, 4 * patches.heights) * np.where(straight, 0.3, 1)
    weights[straight & (patches.heights == shape[0])] *= 0.1
    # No one patch, such as a frame or a pen on the desk, outweighs a few glyphs.
    weights = np.minimum(weights, np.sort(weights)[-min(3, len(weights)) :].mean())
    return weighted_median(patches.heights, weights)


def remove_ruling(contrast: Pixels, levels: Levels) -> Unruled:
    shape = contrast.shape
    untouched = Unruled(contrast, np.zeros((4, 0), np.intp))
    patches = find_strokes(contrast, levels)
    if not len(patches):
        return untouched
    width = weighted_median(patches.stroke_widths(shape), patches.areas)
    level, upright = _Direction(contrast, levels), _Direction(contrast.T, levels)

    def without(ruling: Mask) -> Patches:
        return find_strokes(_erase(contrast, ruling, levels, width), levels)

    # Ruling joins the glyphs up, so their height is measured without whatever might be ruling.
    long = max(10 * width, min(0.3 * max(shape), 40 * width))
    suspects = level.rules(long)
    rest = without(suspects) if suspects.any() else patches
    if _count_lines(suspects) > 1:
        height = writing_height(rest, shape)
        lower = writing_height(without(suspects | upright.rules(long).T), shape)
        height = lower if 4 * width < lower < 0.8 * height else height
    else:  # the bar of a lone 4 is long and straight too
        is_one_glyph = len(patches) == 1 and suspects.any(axis=0).mean() < 0.9
        height = writing_height(patches if is_one_glyph else rest, shape)
    if height < 3 * width:
        return untouched

    across = 0.9 * shape[1] if shape[1] > 25 * width else np.inf
    rows = level.rules(min(LEVEL_RULE * height, max(across, ACROSS_THE_PICTURE * height)))
    walls = _walls(upright.rules(BETWEEN_RULES * height).T, rows) if rows.any() else False
    columns = walls | upright.rules(UPRIGHT_RULE * height).T
    ruling = rows | columns
    if not ruling.any():
        return untouched
    dark = contrast > (levels.grain + levels.ink) / 2
    written_on = (_swellings(rows, dark) | _swellings(columns.T, dark.T).T) & ~(rows & columns)
    if written_on.any():
        written_on &= dilate(dark & ~dilate(ruling, 2), round(height / 3))
    left = _erase(contrast, ruling & ~written_on, levels, width)
    left *= ~_shreds(find_strokes(left, levels, bridge=0), contrast, ruling, width, height)
    is_grid = rows.any() and (columns & ~dilate(rows, 2)).any()
    return Unruled(left, untouched.lone_lines if is_grid else _lone_lines(ruling & dark))


def _swellings(rules: Mask, dark: Mask) -> Mask:
    """Where level rules are thicker than usual, since a stroke lies along them or crosses them."""
    own = rules & dark
    if own.sum() <= 0.1 * rules.sum():
        return np.zeros_like(rules)
    thickness = own.sum() / max((own[1:] & ~own[:-1]).sum() + own[0].sum(), 1)
    reach = (int(thickness + 2.5) // 2, 0)
    swollen: Mask = rules & dilate(erode(dark, reach), reach)
    return swollen


def _shreds(patches: Patches, contrast: Pixels, ruling: Mask, width: float, height: float) -> Mask:
    """What is left of rules: flat bits where they waver, and ends that the border cuts short."""
    if not len(patches):
        return np.zeros_like(ruling)
    near = dilate(ruling, max(2, round(width)))[patches.y, patches.x]
    is_shred = np.bincount(patches.owners, near) > 0.7 * patches.areas
    is_shred &= (patches.heights < 0.25 * height) & (patches.widths > 2 * patches.heights)
    is_all_rule = np.bincount(patches.owners, ruling[patches.y, patches.x]) > 0.95 * patches.areas
    # Elsewhere than at the border, that is a 1 written on an upright rule.
    left, top, right, bottom = patches.boxes
    depth = np.minimum.reduce([left, top, ruling.shape[1] - right, len(ruling) - bottom])
    is_shred |= is_all_rule & (depth < 0.05 * min(ruling.shape))
    peaks, darkest_rule = patches.peaks(contrast), DARKER * quantile(contrast[ruling], 0.9)
    if darkest_rule < 0.8 * weighted_median(peaks, patches.areas):
        is_shred |= peaks < darkest_rule
    return dilate(patches.only(is_shred).mask(ruling.shape), 1)


class _Direction:
    """Finds the runs that go more or less along an image's rows."""

    def __init__(self, contrast: Pixels, levels: Levels) -> None:
        self._contrast = np.ascontiguousarray(contrast)
        self._least = max(levels.grain + 0.12 * (levels.ink - levels.grain), 1)
        self._slope = _main_slope(self._contrast, self._least)
        # A run may waver by a pixel, and a printed one be dotted.
        self._thick = close(dilate(self._contrast, (1, 0)), (0, 1))

    def rules(self, length: float) -> Mask:
        found = self._runs(length, self._slope)
        for sense in (-1, 1) if found.any() else ():
            for turn in range(1, MOST_TURNS + 1):
                more = self._runs(length, self._slope + sense * turn * 2.5 / length) & ~found
                if more.sum() < 0.01 * found.sum():
                    break
                found |= more
        return found

    def _runs(self, length: float, slope: float) -> Mask:
        height, width = self._contrast.shape
        radius = round(length / np.hypot(1, slope) / 2)
        if 2 * radius >= width:
            return np.zeros((height, width), bool)
        drops = np.round(-slope * np.arange(width)).astype(np.intp)
        drops -= drops.min()
        edges = [0, *(np.flatnonzero(np.diff(drops)) + 1).tolist(), width]
        strips = [
            (slice(drops[left], drops[left] + height), slice(left, right))
            for left, right in pairwise(edges)
        ]
        sheared = np.zeros((height + drops.max(), width), np.uint8)
        for rows, columns in strips:
            sheared[rows, columns] = self._thick[:, columns]
        sheared[:, [0, -1]] = 0  # no run goes on beyond the picture
        cores = erode(sheared, (0, radius))
        if cores.max() < self._least:
            return np.zeros((height, width), bool)
        opened = dilate(cores, (0, radius + 1))
        strength = np.concatenate([opened[strip] for strip in strips], axis=1)
        greys = np.arange(256)
        ceilings = np.minimum(DARKER * greys, 255).astype(np.uint8) * (greys >= self._least)
        runs: Mask = (self._contrast <= ceilings[strength]) & (self._contrast >= self._least)
        return runs


def _main_slope(contrast: Pixels, least: float) -> float:
    """The one along which the ink piles up most sharply."""
    places = np.flatnonzero(contrast >= least)
    sample = places[:: len(places) // SAMPLE_PIXELS + 1]
    y, x = np.array(np.divmod(sample, contrast.shape[1]), np.float32)
    x -= contrast.shape[1] / 2

    def sharpness(slope: float, step: float) -> float:
        rows = ((y - np.float32(slope) * x + contrast.shape[1]) / step).astype(np.intp)
        profile = np.bincount(rows, minlength=1)
        return float(np.square(np.diff(profile, append=0), dtype=float).sum())

    spacing = SLOPES[1] - SLOPES[0]
    rough = max(SLOPES, key=lambda slope: sharpness(slope, max(2, spacing * len(contrast.T) / 4)))
    return float(max(rough + spacing * np.linspace(-1, 1, 17), key=lambda s: sharpness(s, 1)))


def _erase(contrast: Pixels, ruling: Mask, levels: Levels, width: float) -> Pixels:
    """A stroke that goes in on one side of a rule and comes out on the other is mended."""
    rest: Pixels = contrast * ~ruling
    reach = max(2, round(width))
    mended = np.maximum(close(rest, (reach, 0), 0), close(rest, (0, reach), 0))
    mended *= mended > (levels.grain + levels.ink) / 2
    return np.maximum(rest, np.minimum(mended, contrast))


def _count_lines(ruling: Mask) -> int:
    """How many a column usually crosses, if any."""
    counts = (ruling[1:] & ~ruling[:-1]).sum(axis=0) + ruling[0]
    return int(quantile(counts[counts > 0], 0.75)) if counts.any() else 0


def _walls(runs: Mask, rules: Mask) -> Mask:
    """The upright runs that have a level rule at both ends."""
    patches = Patches.of(runs, 1)
    if not len(patches):
        return runs
    on_rule = dilate(rules, 2)[patches.y, patches.x]
    _, top, _, bottom = patches.boxes
    depth = (patches.y - top[patches.owners]) / (bottom - top)[patches.owners]
    ends: list[Array] = [
        np.bincount(patches.owners, on_rule & end) > 0 for end in (depth < 0.15, depth > 0.85)
    ]
    return patches.only(ends[0] & ends[1]).mask(runs.shape)


def _lone_lines(dark_rules: Mask) -> Indices:
    """One or two lines as dark as the writing, that end inside the picture, were drawn."""
    lines = Patches.of(dark_rules, 3)
    ruling = dilate(dark_rules, 3)
    if not len(lines) or max(_count_lines(ruling), _count_lines(ruling.T)) > 2:
        return np.zeros((4, 0), np.intp)
    extent = np.maximum(lines.widths / ruling.shape[1], lines.heights / ruling.shape[0])
    lengths = np.maximum(lines.widths, lines.heights)
    left, top, right, bottom = lines.boxes
    height, width = ruling.shape
    depth = np.minimum.reduce([right, bottom, width - left, height - top])  # from the nearest side
    is_inside = (extent < 0.9) & (depth > 0.02 * max(height, width))
    return lines.boxes[:, is_inside & (lengths > lengths.max() / 2)]
