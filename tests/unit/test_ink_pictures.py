"""Reading pictures of digits."""

import numpy as np
import pytest
from ink_pictures import coverage, painted, photographed
from ink_samples import FIVE, FOUR, SEVEN, ZERO, in_a_row, model, starter, text
from PIL import Image, ImageDraw, ImageFont

from inkling.errors import InklingError
from inkling.ink.filters import dilate, shrink
from inkling.ink.patches import Patches
from inkling.ink.pictures import as_one_glyph
from inkling.reading.reader import Reader


def on_a_card(ink):
    return np.pad(painted(ink), ((150, 150), (150, 150), (0, 0)))


LOOKS = {
    "dark on light": painted,
    "light on dark": lambda ink: painted(ink, (240, 240, 240, 255), (20, 30, 20, 255)),
    "yellow on white": lambda ink: painted(ink, (255, 240, 0, 255)),
    "red on green of the same brightness": lambda ink: painted(
        ink, (230, 60, 60, 255), (40, 157, 60, 255)
    ),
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


def test_shrinking_averages_blocks():
    image = np.random.default_rng(0).integers(0, 256, (3, 41, 62), np.uint8)
    means = image[:, :40, :60].reshape(3, 2, 20, 3, 20).mean(axis=(2, 4))
    np.testing.assert_allclose(shrink(image, 20), means, atol=0.5)


def test_patches_that_join_lower_down_or_at_a_corner_get_one_number():
    expected = np.array([[1, 0, 1, 0, 2], [1, 0, 1, 0, 2], [0, 1, 0, 0, 0], [0, 0, 0, 3, 3]])
    patches = Patches.of(expected > 0)
    np.testing.assert_array_equal(patches.owners + 1, expected[patches.y, patches.x])


def test_thinning_leaves_each_patch_a_connected_centre_line():
    mask = coverage(in_a_row(ZERO, SEVEN, gap=30), corner=(30, 60), pen=21)[..., 0] > 0.5
    patches = Patches.of(mask)
    centres, nearest = patches.centre_lines(mask.shape)
    lines = np.zeros_like(mask)
    lines[patches.y[centres], patches.x[centres]] = True
    assert len(Patches.of(lines)) == 2
    assert lines.sum() < mask.sum() / 15
    places = np.stack([patches.y, patches.x])
    assert np.abs(places - places[:, centres[nearest]]).max() < 21


def cropped(ink):
    rows, columns = (np.flatnonzero(ink.max(axis=axes) > 0.5) for axes in ((1, 2), (0, 2)))
    return ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]


def printed(words, size=140, bold=0):
    image = Image.new("L", (size * (len(words) + 1), 2 * size))
    ImageDraw.Draw(image).text(
        (20, 20), words, 255, ImageFont.load_default(size), stroke_width=bold
    )
    return np.array(image)[..., None] / 255


@pytest.mark.parametrize("words", [*"0123456789", "12", "11", "47", "71"])
def test_writing_that_is_cropped_to_its_ink_keeps_the_strokes_along_the_border(words):
    for ink in coverage(text(words), (600, 400), 2.5, pen=18), printed(words):
        assert Reader(starter()).read_picture(painted(cropped(ink))).label == words


def test_bold_print_is_read():
    assert Reader(starter()).read_picture(painted(printed("2 3 5 6 8 9", 60, 1))).label == "235689"


@pytest.mark.parametrize("look", ["dark on light", "light on dark", "black on transparent"])
def test_a_picture_of_any_size_and_polarity_gives_the_pads_image(look):
    [glyph] = starter().read_strokes(FIVE).glyphs
    image = as_one_glyph(LOOKS[look](coverage(FIVE)), 28, starter().handwriting.style)
    assert np.corrcoef(image.ravel(), glyph.image.ravel())[0, 1] > 0.85


def test_a_blank_a_solid_shape_and_a_scene_are_no_glyph():
    clouds = np.random.default_rng(0).integers(0, 256, (12, 12, 3), np.uint8)
    scene = Image.fromarray(clouds).resize((200, 200), Image.Resampling.BICUBIC).convert("RGBA")
    shirt = Image.new("RGBA", (200, 200), "white")
    ImageDraw.Draw(shirt).polygon([(20, 40), (180, 40), (150, 180), (50, 180)], "navy")
    for picture in painted(coverage([])), np.array(scene), np.array(shirt):
        assert as_one_glyph(picture, 28) is None
