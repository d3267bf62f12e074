"""Picture files to RGBA arrays. In the page, the browser does this."""

import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from inkling.arrays import Pixels
from inkling.data.foreign import is_picture
from inkling.errors import InklingError

LONGEST_SIDE = 512  # the size at which the page hands pictures over, too


def load_rgba(path: Path) -> Pixels:
    with path.open("rb") as file:
        if not is_picture(file.read(16)):
            raise InklingError(f"{path.name} is not a PNG, JPEG, GIF, BMP or WebP picture.")
    try:
        # Pillow warns about odd metadata, and about large sizes that are still within its limit.
        with warnings.catch_warnings(action="ignore"), Image.open(path) as stored:
            stored.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
            picture = ImageOps.exif_transpose(stored)
            if picture.mode.startswith("I;16"):  # converting would clip it, not scale it
                picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
            picture = picture.convert("RGBA")
    except Image.DecompressionBombError as error:
        raise InklingError(f"{path.name} is too large a picture. Scale it down.") from error
    except (OSError, ValueError, SyntaxError) as error:
        raise InklingError(f"{path.name} is damaged or cut off.") from error
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return np.asarray(picture)
