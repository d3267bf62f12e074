"""Picture files to RGBA arrays. In the page, the browser does this."""

import math
import warnings
from pathlib import Path
from typing import IO

import numpy as np
from PIL import ExifTags, Image

from inkling.arrays import Pixels
from inkling.data import foreign
from inkling.errors import InklingError

MOST_PIXELS = 4096 * 4096  # the page hands over no more either
PIXELS_PER_BAND = 2**21
# By EXIF orientation
UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def load_rgba(path: Path, most_pixels: int = MOST_PIXELS) -> Pixels:
    with path.open("rb") as file:
        return decode(file, path.name, most_pixels)


def decode(file: IO[bytes], name: str, most_pixels: int = MOST_PIXELS) -> Pixels:
    """The picture as its camera was held, shrunk by a whole factor if it has too many pixels."""
    kind = foreign.picture_format(file.read(foreign.PICTURE_HEAD))
    if kind is None:
        raise InklingError(f"{name} is not a PNG, JPEG, GIF, BMP, WebP, TIFF or AVIF picture.")
    if kind == "HEIF" and kind not in Image.OPEN:  # a program may have registered pillow-heif
        raise InklingError(f"{name} is a HEIC picture, which Pillow can't open. Save it as a JPEG.")
    if kind == "AVIF" and kind not in Image.registered_extensions().values():
        raise InklingError(f"{name} is an AVIF picture, which takes Pillow 11.3 or later.")
    try:
        # Pillow warns about odd metadata, and about large sizes that are still within its limit.
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=[kind]) as stored:
            factor = _factor(stored, most_pixels)
            stored.draft(None, (max(stored.width // factor, 1), max(stored.height // factor, 1)))
            stored.load()
            picture, turn = _shrunk(stored, _factor(stored, most_pixels)), _turn(stored)
    except Image.DecompressionBombError as error:
        raise InklingError(f"{name} is too large a picture. Scale it down.") from error
    except (OSError, ValueError, SyntaxError, RuntimeError, EOFError) as error:
        raise InklingError(f"{name} is damaged or cut off.") from error
    return np.asarray(picture if turn is None else picture.transpose(turn))


def _factor(picture: Image.Image, most_pixels: int) -> int:
    return math.ceil(math.sqrt(picture.width * picture.height / most_pixels))


def _shrunk(stored: Image.Image, factor: int) -> Image.Image:
    """A band at a time, so that a huge picture never exists as RGBA."""
    width, height = stored.size
    small = Image.new("RGBA", (math.ceil(width / factor), math.ceil(height / factor)))
    rows = factor * math.ceil(PIXELS_PER_BAND / width / factor)
    # Converting more than 8 bits would clip them, not scale them.
    deep = stored.mode.startswith(("I", "F"))
    brightest = float(np.asarray(stored).max()) if deep else 0
    for top in range(0, height, rows):
        band = stored.crop((0, top, width, min(top + rows, height)))
        if deep:
            grey = np.asarray(band) * np.float32(255 / (brightest or 1))
            band = Image.fromarray(grey.clip(0, 255).round().astype(np.uint8))
        small.paste(band.convert("RGBA").reduce(factor), (0, top // factor))
    return small


def _turn(stored: Image.Image) -> Image.Transpose | None:
    try:
        return UPRIGHT.get(stored.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # broken EXIF data raises errors of many kinds, and the pixels are still good
        return None
