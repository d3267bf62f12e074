"""Find the ink in a picture, whatever its colours and lighting, and draw it as the data would."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inkling.arrays import Array, Floats, Indices, Pixels
from inkling.errors import InklingError
from inkling.ink.filters import area_weights, close, dilate, enlarge, label_patches, shrink
from inkling.ink.style import InkStyle, quantile, stroke_widths

WORKING_SIDE = 320
SMALLEST_SIDE = 96  # at work; smaller pictures are enlarged
FEWEST_PIXELS = 8
MOST_PATCHES = 64
LUMA = np.array([0.299, 0.587, 0.114], np.float32) / 255
FAINTEST = 0.07  # the least contrast that counts as ink
FAINT_INK, STRONG_INK, FULL_INK = 0.2, 0.45, 0.65  # as shares of the strongest contrast
GAP = 0.02  # of the picture's side
WIDEST_STROKE = 0.2  # likewise
EVEN_LIGHT = 0.1  # the most that the paper's brightness varies without a shadow
GRAIN_PEAKS = 5  # noise reaches this many times its usual contrast


@dataclass(frozen=True, eq=False)
class PictureInk:
    """A picture's ink at working size, and its connected patches."""

    strength: Floats  # from 0 to 1
    owners: Indices  # the patch that each pixel belongs to
    patches: list[int]
    pieces: list[Floats]  # each patch's pixels as points
    zoom: float  # the picture's pixels per working pixel

    def draw(self, pieces: Sequence[int], style: InkStyle, side: int) -> Pixels:
        """One glyph's image. Thin lines are thickened to the data's stroke width."""
        points = np.concatenate([self.pieces[piece] for piece in pieces]).astype(np.intp)
        (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0) + 1
        wanted = np.zeros(self.owners.max() + 1, bool)
        wanted[[self.patches[piece] for piece in pieces]] = True
        ink = self.strength[top:bottom, left:right] * wanted[self.owners[top:bottom, left:right]]

        share = style.width / style.box
        missing = (share * max(ink.shape) - float(stroke_widths(ink[None])[0])) / (1 - share)
        radius = max(0, round(missing / 2.5))  # a square pen is a quarter wider than its side
        ink = dilate(np.pad(ink, radius), radius)

        scale = style.box / max(ink.shape)
        down = _fit(ink.sum(axis=1), scale, style.centre_y, style, side)
        scale = min(scale, style.widest / ink.shape[1])
        across = _fit(ink.sum(axis=0), scale, style.centre_x, style, side)
        return style.shade(np.clip(down @ ink @ across.T, 0, 1))


def find_ink(rgba: Pixels) -> PictureInk:
    """Separate the writing from the background, or say that there is none."""
    if rgba.ndim != 3 or rgba.shape[2] != 4 or not rgba.size:
        raise InklingError("A picture must be an array of height × width × 4 RGBA values.")
    if max(rgba.shape[:2]) < FEWEST_PIXELS:
        raise InklingError(
            f"This picture is too small to read: it needs {FEWEST_PIXELS} pixels a side."
        )
    grey, zoom = _working_grey(rgba)
    contrast = _contrast(grey)
    # A few pixels of glare or dirt must not set the scale.
    strongest = quantile(contrast, 1 - min(0.01, 20 / contrast.size))
    grain = quantile(contrast, 0.3)
    if strongest < FAINTEST + min(GRAIN_PEAKS * grain, grain + 0.2):
        raise InklingError("No writing was found in this picture: nothing stands out in it.")
    level = (contrast - grain) / (strongest - grain)

    # Faint ink counts only beside strong ink: it bridges the gaps of a pencil or a dry pen.
    reach = max(1, round(GAP * max(level.shape)))
    inked = (level >= FAINT_INK) & (dilate(level, reach) >= STRONG_INK)
    owners = label_patches(dilate(inked.astype(np.float32), 1) > 0)
    strength = np.interp(level, (FAINT_INK, FULL_INK), (0.02, 1)).astype(np.float32) * inked
    patches = _writing(owners, np.bincount(owners[inked]))
    points, owner = np.argwhere(inked)[:, ::-1].astype(np.float32), owners[inked]
    return PictureInk(strength, owners, patches, [points[owner == p] for p in patches], zoom)


def as_one_glyph(rgba: Pixels, side: int, style: InkStyle | None = None) -> Pixels | None:
    """All of a picture's writing as one image, by default in MNIST's style. None if it has none."""
    try:
        ink = find_ink(rgba)
    except InklingError:
        return None
    grey, inked = _working_grey(rgba)[0], dilate(ink.strength, 2) > 0
    edges = np.square(np.gradient(grey)).sum(axis=0)
    if inked.mean() > 0.75 or edges[inked].sum() < 0.8 * edges.sum():  # no plain paper: a photo
        return None
    return ink.draw(range(len(ink.pieces)), style or InkStyle.for_side(side), side)


def _writing(owners: Indices, areas: Indices) -> list[int]:
    """The largest patches, less those along a side of the picture: the table beyond the paper."""
    patches = [int(patch) for patch in np.argsort(-areas)[:MOST_PATCHES] if areas[patch]]
    sides = _sides(owners)
    inner = [patch for patch in patches if all((side == patch).mean() < 0.5 for side in sides)]
    return inner if inner and areas[inner[0]] >= 30 else patches


def _working_grey(rgba: Pixels) -> tuple[Floats, float]:
    """The picture's brightness at a size that suits the filters, and its pixels per new pixel."""
    longest = max(rgba.shape[:2])
    if longest < SMALLEST_SIDE:
        times = math.ceil(SMALLEST_SIDE / longest)
        return enlarge(_grey(rgba.astype(np.float32)), times), 1 / times
    block = math.ceil(longest / WORKING_SIDE)
    return _grey(shrink(rgba, block)), block


def _grey(rgba: Floats) -> Floats:
    """Brightness from 0 to 1, with the transparent parts as background."""
    grey, alpha = rgba[..., :3] @ LUMA, (rgba[..., 3] / 255).astype(np.float32)
    solid = alpha > alpha.max() / 2
    if not solid.any():
        return alpha
    is_card = solid.sum() > 0.75 * solid.any(axis=0).sum() * solid.any(axis=1).sum()
    if not is_card or np.ptp(grey[solid]) < FAINTEST:
        return alpha  # what is not transparent is the ink, in whichever colour
    card = quantile(grey[solid])
    blended: Floats = (card + (grey - card) * alpha).astype(np.float32)
    return blended


def _contrast(grey: Floats) -> Floats:
    """How far each pixel stands out from the paper around it."""
    plain = quantile(grey)
    apart: Floats = np.abs(grey - plain)
    if (np.concatenate(_sides(apart)) < 0.02).mean() > 0.9:
        return apart  # one colour all round, so even a solid shape is ink

    # Try both polarities. Wiping off the true ink leaves the smoother paper.
    candidates = [(view, _paper(view)) for view in (grey, 1 - grey)]
    view, paper = min(candidates, key=lambda candidate: _roughness(*candidate))
    # A shadow dims ink and paper by the same factor.
    contrast: Floats = (paper - view) / np.maximum(paper, 0.15)
    return contrast


def _paper(view: Floats) -> Floats:
    """The picture without its dark strokes."""
    radius = round(WIDEST_STROKE * max(view.shape) / 2)
    paper = close(view, radius)
    if np.ptp(paper) < EVEN_LIGHT:
        return paper
    # Whatever is dark at the border goes on beyond it: the tip of a shadow is no stroke.
    return close(np.pad(view, radius, mode="edge"), radius)[radius:-radius, radius:-radius]


def _roughness(view: Floats, paper: Floats) -> float:
    """The paper's edges, and to settle a tie, the ink's area in the same unit."""
    edges = np.abs(np.diff(paper, axis=0)).sum() + np.abs(np.diff(paper, axis=1)).sum()
    return float(edges + (paper - view).sum() / (WIDEST_STROKE * max(view.shape)))


def _sides(image: Array) -> list[Array]:
    return [image[0], image[-1], image[:, 0], image[:, -1]]


def _fit(mass: Floats, scale: float, centre: float, style: InkStyle, side: int) -> Floats:
    """The weights that scale one axis of a glyph and move it onto the centre."""
    middle_of_mass = float(mass @ (np.arange(len(mass)) + 0.5) / mass.sum())
    anchor = middle_of_mass if style.by_mass else len(mass) / 2
    start = min(max(centre + 0.5 - anchor * scale, 0), side - len(mass) * scale)
    return area_weights(len(mass), side, start, scale)
