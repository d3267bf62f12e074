"""Picture files to RGBA arrays. In the page, the browser does this."""

import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from inkling.arrays import Pixels
from inkling.errors import InklingError

LONGEST_SIDE = 512  # the size at which the page hands pictures over, too
FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP")


def load_rgba(path: Path) -> Pixels:
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about odd metadata, and sizes below Pillow's limit
        try:
            picture: Image.Image = Image.open(file, formats=FORMATS)
            picture.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
            picture = ImageOps.exif_transpose(picture)
            if picture.mode.startswith("I;16"):  # converting would clip it, not scale it
                picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
            picture = picture.convert("RGBA")
        except Image.DecompressionBombError as error:
            raise InklingError(f"{path.name} is too large a picture. Scale it down.") from error
        except (OSError, ValueError, SyntaxError) as error:
            raise InklingError(
                f"{path.name} is damaged, or is not a picture in one of the formats "
                f"{', '.join(FORMATS)}."
            ) from error
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return np.asarray(picture)
