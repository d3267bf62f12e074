"""Pictures as files."""

import io

import numpy as np
from PIL import Image, ImageDraw

SHAPES = {
    "box": [[(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]],
    "cross": [[(0, 0), (1, 1)], [(1, 0), (0, 1)]],
    "roof": [[(0, 1), (0.5, 0), (1, 1)]],
}


def encoded(image, kind="PNG", **options):
    file = io.BytesIO()
    (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(
        file, kind, **options
    )
    return file.getvalue()


def written(shape, size, corner, extent, ink=20, paper=235):
    """A shape in pen, somewhere on a sheet."""
    sheet = Image.new("L", size, paper)
    for stroke in SHAPES[shape]:
        points = [(corner[0] + x * extent, corner[1] + y * extent) for x, y in stroke]
        ImageDraw.Draw(sheet).line(points, ink, max(2, extent // 15))
    return sheet


def photo(size, seed):
    """Patches of every colour, with no paper between them."""
    patches = np.random.default_rng(seed).integers(0, 256, (12, 12, 3), np.uint8)
    return Image.fromarray(patches).resize(size, Image.Resampling.BICUBIC)
