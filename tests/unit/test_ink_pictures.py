"""Reading pictures of digits."""

import io

import numpy as np
import pytest
from ink_samples import FIVE, FOUR, SEVEN, ZERO, in_a_row, model
from PIL import Image, ImageDraw

from inkling.errors import InklingError
from inkling.ink.filters import dilate, label_patches
from inkling.reading.reader import Reader


def coverage(drawing, size=(400, 300), scale=1.6, corner=(120, 60), pen=8):
    """Ink from 0 to 1, (height, width, 1)."""
    image = Image.new("L", (2 * size[0], 2 * size[1]))
    for stroke in drawing:
        points = 2 * (np.array(stroke) * scale + corner)
        ImageDraw.Draw(image).line(points.ravel().tolist(), 255, 2 * pen, "curve")
    return np.array(image.reduce(2))[..., None] / 255


def painted(ink, colour=(0, 0, 0, 255), paper=(255, 255, 255, 255)):
    return (ink * colour + (1 - ink) * paper).round().astype(np.uint8)


def photographed(ink, table=False):
    """Blue ink on grey paper, in uneven light, with a hard shadow across it, noise and JPEG."""
    y, x = np.indices(ink.shape[:2])[..., None] / max(ink.shape)
    light = (1 - 0.3 * x) * np.where(x + 0.4 * y > 0.5, 0.5, 1)
    if table:
        light *= np.where(y < 0.04, 0.2, 1)
    rgb = painted(ink, (50, 60, 130), (215, 210, 200)) * light
    rgb += np.random.default_rng(0).normal(0, 4, rgb.shape)
    jpeg = io.BytesIO()
    Image.fromarray(rgb.clip(0, 255).astype(np.uint8)).save(jpeg, "JPEG", quality=70)
    return np.array(Image.open(jpeg).convert("RGBA"))


def on_a_card(ink):
    return np.pad(painted(ink), ((150, 150), (150, 150), (0, 0)))


LOOKS = {
    "dark on light": painted,
    "light on dark": lambda ink: painted(ink, (240, 240, 240, 255), (20, 30, 20, 255)),
    "yellow on white": lambda ink: painted(ink, (255, 240, 0, 255)),
    "black on transparent": lambda ink: painted(ink, paper=(0, 0, 0, 0)),
    "white on transparent": lambda ink: painted(ink, (255, 255, 255, 255), (255, 255, 255, 0)),
    "a card on transparent": on_a_card,
    "a photo": photographed,
    "a photo with the table": lambda ink: photographed(ink, table=True),
    "chalk": lambda ink: photographed(ink) ^ np.array([255, 255, 255, 0], np.uint8),
}
FRAMES = {
    "tiny": {"size": (28, 28), "scale": 0.2, "corner": (7, 4), "pen": 1},
    "a hairline": {"size": (900, 1200), "scale": 6, "corner": (200, 300), "pen": 2},
    "small in a corner": {"size": (512, 512), "scale": 0.5, "corner": (440, 20), "pen": 3},
    "a marker": {"scale": 2, "pen": 34, "corner": (120, 50)},
    "cropped to the ink": {"size": (132, 208), "scale": 2, "corner": (4, 4)},
}


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize(("drawing", "label"), [(ZERO, "0"), (FOUR, "4"), (FIVE, "5")])
def test_any_colours_and_light(look, drawing, label):
    reading = Reader(model()).read_picture(LOOKS[look](coverage(drawing)))
    assert (reading.label, reading.sure) == (label, True)


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize(("drawing", "label"), [(ZERO, "0"), (SEVEN, "7")])
def test_any_size_and_pen(frame, drawing, label):
    reading = Reader(model()).read_picture(painted(coverage(drawing, **FRAMES[frame])))
    assert (reading.label, reading.sure) == (label, True)


def test_a_number_with_a_speck_gets_boxes_in_the_pictures_pixels():
    drawing = [*in_a_row(SEVEN, ZERO), [(250, 130), (252, 131)]]
    reading = Reader(model()).read_picture(painted(coverage(drawing, (1000, 500), 3, (100, 50))))
    assert reading.label == "70"
    assert reading.glyphs[0].box == pytest.approx((100, 50, 286, 350), abs=10)


@pytest.mark.parametrize("look", ["dark on light", "black on transparent", "a photo"])
def test_a_blank_picture_is_refused(look):
    with pytest.raises(InklingError, match="No writing"):
        Reader(model()).read_picture(LOOKS[look](coverage([])))


@pytest.mark.parametrize("shape", [(1, 1), (1, 700), (700, 2), (2, 3), (200, 200)])
def test_noise_of_any_shape_is_refused_or_unsure(shape):
    noise = np.random.default_rng(0).integers(0, 256, (*shape, 4), np.uint8)
    try:
        outcome = Reader(model()).read_picture(noise).sure
    except InklingError:
        outcome = False
    assert not outcome


def test_an_array_that_is_no_picture_is_refused():
    with pytest.raises(InklingError, match="RGBA"):
        Reader(model()).read_picture(np.zeros((5, 5), np.uint8))


@pytest.mark.parametrize("radius", [0, 1, 4, 20])
def test_dilation_is_the_maximum_over_a_square(radius):
    image = np.random.default_rng(0).random((13, 17), np.float32)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(image, radius), (2 * radius + 1,) * 2)
    np.testing.assert_array_equal(dilate(image, radius), windows.max(axis=(2, 3)))


def test_patches_that_join_lower_down_get_one_number():
    expected = np.array([[1, 0, 1, 0, 2], [1, 0, 1, 0, 2], [1, 1, 1, 0, 0], [0, 0, 0, 3, 3]])
    patches = label_patches(expected > 0)
    assert len(set(zip(expected.flat, patches.flat, strict=True))) == len(set(patches.flat)) == 4
