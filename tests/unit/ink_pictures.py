"""Pictures of drawings, for the tests of reading them."""

import io

import numpy as np
from PIL import Image, ImageDraw


def coverage(drawing, size=(400, 300), scale=1.6, corner=(120, 60), pen=8):
    """Ink from 0 to 1, (height, width, 1)."""
    image = Image.new("L", (2 * size[0], 2 * size[1]))
    for stroke in drawing:
        points = 2 * (np.array(stroke) * scale + corner)
        ImageDraw.Draw(image).line(points.ravel().tolist(), 255, 2 * pen, "curve")
        for end in points[[0, -1]].tolist():
            ImageDraw.Draw(image).ellipse([*np.subtract(end, pen - 1), *np.add(end, pen - 1)], 255)
    return np.array(image.reduce(2))[..., None] / 255


def painted(ink, colour=(0, 0, 0, 255), paper=(255, 255, 255, 255)):
    return (ink * colour + (1 - ink) * paper).round().astype(np.uint8)


def photographed(ink, table=False, penumbra=0.001):
    """Blue ink on grey paper, in uneven light, with a shadow across it, noise and JPEG."""
    y, x = np.indices(ink.shape[:2])[..., None] / max(ink.shape)
    light = (1 - 0.3 * x) * (1 - 0.5 * ((x + 0.4 * y - 0.5) / penumbra).clip(0, 1))
    if table:
        light *= np.where(y < 0.04, 0.2, 1)
    rgb = painted(ink, (50, 60, 130), (215, 210, 200)) * light
    rgb += np.random.default_rng(0).normal(0, 4, rgb.shape)
    jpeg = io.BytesIO()
    Image.fromarray(rgb.clip(0, 255).astype(np.uint8)).save(jpeg, "JPEG", quality=70)
    return np.array(Image.open(jpeg).convert("RGBA"))
