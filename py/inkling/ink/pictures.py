"""Find the writing in a picture: first roughly, and then at the resolution that its size needs."""

import math
from dataclasses import dataclass, replace

import numpy as np

from inkling.arrays import Floats, Indices, Pixels
from inkling.errors import InklingError
from inkling.ink import paper
from inkling.ink.filters import dilate, enlarge, shrink
from inkling.ink.marks import THINNEST, Body, Box, Ink, draw
from inkling.ink.patches import Patches
from inkling.ink.ruling import remove_ruling, writing_height
from inkling.ink.style import InkStyle, quantile, weighted_median
from inkling.steps import Steps, finish, stretch

FEWEST_PIXELS = 8
ROUGH_PIXELS = 800_000
SMALLEST_SIDE = 96  # for the rough look; smaller pictures are enlarged
# Writing is scaled by a whole factor to at least these heights. Small writing is blurred as well.
SHRUNK_HEIGHT, ENLARGED_HEIGHT = 34, 48
MOST_ENLARGED_PIXELS = 9_000_000
FAINT_MARK = 0.55  # of the ink's contrast
UNBROKEN = 0.7
MOST_PATCHES = 30_000
UNTURNED = np.eye(2, dtype=np.float32)
NO_WRITING = "No writing was found in this picture: nothing stands out in it."


@dataclass(frozen=True)
class _View:
    """A part of the picture, at another size."""

    left: int
    top: int
    right: int
    bottom: int
    zoom: float  # the picture's pixels per pixel of the view: a whole number, or one over one

    def colours(self, rgba: Pixels, backdrop: Floats | None) -> Pixels:
        """(channels, height, width), with one channel if the picture is grey."""
        planes = rgba[self.top : self.bottom, self.left : self.right].transpose(2, 0, 1)
        planes = shrink(planes[: 3 if backdrop is None else 4], max(1, round(self.zoom)))
        if backdrop is not None:
            under = backdrop[:, None, None]
            planes = (under + (planes[:3] - under) * (planes[3] / np.float32(255))).astype(np.uint8)
        return enlarge(np.ascontiguousarray(planes), max(1, round(1 / self.zoom)))

    def in_picture(self, points: Floats) -> Floats:
        return (points * self.zoom + (self.left, self.top)).astype(np.float32)


@dataclass(frozen=True, eq=False)
class _Writing:
    view: _View
    contrast: Pixels
    levels: paper.Levels
    patches: Patches
    height: float
    lone_lines: Indices


def find_ink(rgba: Pixels) -> Steps[Ink]:
    """Separate the writing from the background, or say that there is none."""
    if rgba.ndim != 3 or rgba.shape[2] != 4 or not rgba.size or rgba.dtype != np.uint8:
        raise InklingError("A picture must be an array of height × width × 4 RGBA bytes.")
    if max(rgba.shape[:2]) < FEWEST_PIXELS:
        raise InklingError(
            f"This picture is too small to read: it needs {FEWEST_PIXELS} pixels a side."
        )
    backdrop, whole = _backdrop(rgba), _rough_view(rgba)
    colours = whole.colours(rgba, backdrop)
    if _is_one_stroke(colours):
        return _upright_line(rgba)
    channels = slice(1 if _is_grey(colours) else 3)
    yield 0.1
    if not (pen := paper.find_pen(colours[channels])):
        raise InklingError(NO_WRITING)
    yield 0.25
    writing = yield from stretch(_find_writing(colours[channels], pen, whole), 0.25, 0.55)
    closer = _closer_view(writing)
    if closer.zoom != whole.zoom:
        pen = replace(pen, reach=pen.reach * whole.zoom / closer.zoom)
        colours = closer.colours(rgba, backdrop)[channels]
        lone_lines = _boxes(writing.lone_lines, whole)
        try:
            writing = yield from stretch(_find_writing(colours, pen, closer), 0.55, 0.9)
        except InklingError:  # hairlines can fade when they are shrunk
            return _trace(writing)
        return replace(_trace(writing), left_out=lone_lines or _boxes(writing.lone_lines, closer))
    return _trace(writing)


def as_one_glyph(rgba: Pixels, side: int, style: InkStyle | None = None) -> Pixels | None:
    """All of a picture's writing as one image, by default in MNIST's style. None if it has none."""
    try:
        ink = finish(find_ink(rgba))
    except InklingError:
        return None
    if not _is_on_plain_paper(rgba, ink):
        return None
    style = style or InkStyle.for_side(side)
    rows = ink.without_dirt()
    [thin] = draw([ink.points[rows]], style, side)
    written, boldness = ink.as_written(rows, UNTURNED, thin, style)
    return written if boldness >= THINNEST else thin


def _is_on_plain_paper(rgba: Pixels, ink: Ink) -> bool:
    """Whether the ink is in strokes, and accounts for most of what changes in the picture."""
    if not ink.body:
        return True
    left, top, right, bottom = ink.box(ink.everything)
    thickness = 4 * float(np.hypot(*ink.body.offsets.T).mean())
    if thickness > 0.42 * max(right - left, bottom - top):
        return False
    zoom = math.ceil(max(rgba.shape[:2]) / 64)
    view = _View(0, 0, rgba.shape[1], rgba.shape[0], zoom)
    colours = view.colours(rgba, _backdrop(rgba)).astype(np.float32)
    inked = np.zeros(colours.shape[1:], bool)
    x, y = np.minimum(ink.outline(ink.everything) / zoom, np.array(inked.shape[::-1]) - 1).T
    inked[y.astype(np.intp), x.astype(np.intp)] = True
    steps = [np.diff(colours, axis=axis, append=colours.take([-1], axis)) for axis in (1, 2)]
    edges = np.square(steps).sum(axis=(0, 1))
    inside = np.s_[
        int(top / zoom) : int(bottom / zoom) + 1, int(left / zoom) : int(right / zoom) + 1
    ]
    return bool((edges * dilate(inked, 1))[inside].sum() >= 0.85 * edges[inside].sum())


def _backdrop(rgba: Pixels) -> Floats | None:
    """The colour to lay behind a picture that has transparent parts."""
    if rgba[..., 3].min() == 255:
        return None
    sample = rgba[:: len(rgba) // 1000 + 1, :: rgba.shape[1] // 1000 + 1]
    solid = sample[..., 3] > sample[..., 3].max() / 2
    if not solid.any():
        return np.zeros(3, np.float32)
    usual = np.array([quantile(channel) for channel in sample[solid].T[:3]], np.float32)
    is_card = solid.sum() > 0.75 * solid.any(axis=0).sum() * solid.any(axis=1).sum()
    if is_card and np.ptp(sample[solid][:, :3], axis=0).max() >= paper.FAINTEST:
        return usual
    return np.full(3, 255 * (usual.mean() < 128), np.float32)  # what is not transparent is the ink


def _is_grey(colours: Pixels) -> bool:
    return int((colours.max(axis=0) - colours.min(axis=0)).max()) < paper.FAINTEST


def _is_one_stroke(colours: Pixels) -> bool:
    """A plain 1, cropped to its ink, leaves a dark bar and no paper."""
    _, height, width = colours.shape
    return bool(3 * width < height < 40 * width and (colours.max(axis=0) < 128).mean() > 0.9)


def _upright_line(rgba: Pixels) -> Ink:
    height, width = rgba.shape[:2]
    points = np.linspace((width / 2, 0), (width / 2, height), 64, dtype=np.float32)
    return Ink(points, [np.arange(len(points))])


def _rough_view(rgba: Pixels) -> _View:
    height, width = rgba.shape[:2]
    zoom: float = math.ceil(math.sqrt(height * width / ROUGH_PIXELS))
    if max(height, width) < SMALLEST_SIDE:
        zoom = 1 / math.ceil(SMALLEST_SIDE / max(height, width))
    return _View(0, 0, width, height, zoom)


def _closer_view(writing: _Writing) -> _View:
    whole = writing.view
    scale = writing.height * whole.zoom / SHRUNK_HEIGHT
    enlarging = ENLARGED_HEIGHT / (writing.height * whole.zoom)
    if (
        scale >= whole.zoom and enlarging * min(whole.zoom, 1) <= 1
    ):  # large writing keeps its detail, as far as thinning it stays quick
        width = weighted_median(
            writing.patches.stroke_widths(writing.contrast.shape), writing.patches.areas
        )
        return replace(whole, zoom=max(whole.zoom, int(min(scale / 2, width * whole.zoom / 4))))
    boxes, margin = writing.patches.boxes, 3 * writing.height
    corners = np.array([boxes[:2].min(axis=1) - margin, boxes[2:].max(axis=1) + margin])
    edges = whole.in_picture(corners).clip(0, (whole.right, whole.bottom)).astype(int)
    (left, top), (right, bottom) = edges.tolist()
    room = int(math.sqrt(MOST_ENLARGED_PIXELS / ((right - left) * (bottom - top))))
    zoom = int(scale) if enlarging <= 1 else 1 / max(1, min(math.ceil(enlarging), room, 4))
    return _View(left, top, right, bottom, min(zoom, whole.zoom))


def _find_writing(colours: Pixels, pen: paper.Pen, view: _View) -> Steps[_Writing]:
    contrast = paper.find_contrast(colours, pen)
    yield 0.3
    if not (levels := paper.find_levels(contrast)):
        raise InklingError(NO_WRITING)
    unruled = remove_ruling(contrast, levels)
    yield 0.8
    if unruled.contrast is not contrast:  # the ruling may have been darker than the writing
        contrast = unruled.contrast
        levels = paper.find_levels(contrast)
    if not levels or not len(patches := paper.find_strokes(contrast, levels)):
        raise InklingError(NO_WRITING)
    if len(patches) > MOST_PATCHES:
        raise InklingError(f"This picture has more than {MOST_PATCHES:,} marks. Crop it.")
    patches = _without_frames(patches, contrast.shape)
    height = writing_height(patches, contrast.shape)
    patches = _without_dirt(patches, contrast, levels, height)
    # Gaps of a pixel or two were bridged. Unless glyphs fall apart without that, they part glyphs.
    apart = Patches.of(patches.mask(contrast.shape))
    if writing_height(apart, contrast.shape) > UNBROKEN * height:
        patches = _without_dirt(apart, contrast, levels, height)
    return _Writing(view, contrast, levels, patches, height, unruled.lone_lines)


def _without_frames(patches: Patches, shape: tuple[int, ...]) -> Patches:
    """A frame runs along the outline of a box, which may be tilted, and has writing inside."""
    left, top, right, bottom = patches.boxes
    frames = np.zeros(len(patches), bool)
    for at in np.argsort(-patches.heights)[:300].tolist():
        inside = (left > left[at]) & (right < right[at]) & (top > top[at]) & (bottom < bottom[at])
        if not inside.any():
            continue
        tallest = np.flatnonzero(inside)[patches.heights[inside].argmax()]
        if patches.heights[tallest] < 0.25 * patches.heights[at] and inside.sum() < 4:
            continue
        own = slice(patches.starts[at], patches.starts[at] + patches.areas[at])
        frames[at] = _is_rectangle(patches.x[own] + 1j * patches.y[own])
    return patches.only(~frames)


def _is_rectangle(points: "np.typing.NDArray[np.complexfloating]") -> bool:
    turned = points[:: len(points) // 400 + 1] * np.exp(1j * np.linspace(-0.3, 0.3, 13))[:, None]
    axes = np.stack([turned.real, turned.imag])
    low, size = axes.min(axis=2, keepdims=True), np.ptp(axes, axis=2, keepdims=True)
    inward = np.minimum(axes - low, low + size - axes) / np.maximum(size, 1)
    on_outline = (inward.min(axis=0) < 0.09).mean(axis=1) > 0.95
    in_corners = (inward.max(axis=0) < 0.1).mean(axis=1) > 0.08  # a 0 cuts them
    return bool((on_outline & in_corners).any())


def _without_dirt(
    patches: Patches, contrast: Pixels, levels: paper.Levels, height: float
) -> Patches:
    """Specks finer or fainter than the pen, and the slivers of desk that show along the border."""
    shape = contrast.shape
    widths = patches.stroke_widths(shape)
    glyphlike = (patches.heights > 0.5 * height) & (patches.heights < 1.7 * height)
    pen = weighted_median(widths[glyphlike], np.ones(glyphlike.sum())) if glyphlike.any() else 0
    dirt = patches.areas < 0.4 * min(pen, height / 8) ** 2
    dirt |= (patches.heights < 0.4 * height) & (patches.peaks(contrast) < FAINT_MARK * levels.ink)
    if shape[0] > 1.7 * height:
        at_border = (patches.y % (shape[0] - 1) == 0) | (patches.x % max(shape[1] - 1, 1) == 0)
        along = np.bincount(patches.owners, at_border) / np.maximum(patches.widths, patches.heights)
        dirt |= (along > 0.8) & (patches.heights > 1.5 * height)
        dirt |= (along > 0.3) & (
            (patches.heights < 0.5 * height) | (widths > 2 * pen) | (shape[0] > 3 * height)
        )
    return patches if dirt.all() else patches.only(~dirt)


def _trace(writing: _Writing) -> Ink:
    patches, view, levels = writing.patches, writing.view, writing.levels
    centres, nearest = patches.centre_lines(writing.contrast.shape)
    pixels = view.in_picture(np.stack([patches.x, patches.y], axis=1) + np.float32(0.5))
    own = writing.contrast[patches.y, patches.x] - np.float32(levels.grain)
    full = dilate(writing.contrast, 2)[patches.y, patches.x] - np.float32(levels.grain)
    areas = np.minimum(own / np.maximum(0.75 * full, 1), 1) * np.float32(view.zoom**2)
    order = np.argsort(nearest, kind="stable")
    points = pixels[centres]
    starts = np.searchsorted(nearest[order], np.arange(len(points) + 1))
    pieces = np.split(np.arange(len(points)), np.flatnonzero(np.diff(patches.owners[centres])) + 1)
    body = Body((pixels - points[nearest])[order], areas[order], starts)
    return Ink(points, pieces, body, _boxes(writing.lone_lines, view))


def _boxes(boxes: Indices, view: _View) -> tuple[Box, ...]:
    corners = view.in_picture(boxes.T.reshape(-1, 2).astype(np.float32))
    return tuple((a, b, c, d) for a, b, c, d in corners.reshape(-1, 4).tolist())
