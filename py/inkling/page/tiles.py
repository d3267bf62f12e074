"""Grey pictures as the page draws them."""

from inkling.arrays import Pixels
from inkling.page.session import Reply


def tiles(images: Pixels) -> Reply:
    count, height, width = images.shape
    return {"count": count, "width": width, "height": height, "pixels": images.tobytes()}
