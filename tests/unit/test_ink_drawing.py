"""From strokes to the image that the network sees."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ink_samples import MNIST, SEVEN, ring, written

from inkling.errors import InklingError
from inkling.ink import strokes
from inkling.ink.curves import lengths, resample
from inkling.ink.raster import render
from inkling.ink.style import InkStyle, measure_style

SMALL = InkStyle(box=8, widest=6, width=1.5, centre_x=3.5, centre_y=3.5, by_mass=0)
LARGE = InkStyle(box=50, widest=50, width=4, centre_x=31.5, centre_y=31.5, by_mass=0, paper=40)


def draw(drawing, style=MNIST, side=28):
    return strokes.draw([strokes.smoothed(path) for path in strokes.checked(drawing)], style, side)


def difference(a, b):
    return np.abs(a.astype(int) - b).sum() / a.sum()


def test_a_glyph_fills_the_box_and_is_centred_by_mass():
    image = draw(SEVEN)
    assert (image.max(axis=1) > 127).sum() == 20
    centre = (np.indices(image.shape) * image).sum(axis=(1, 2)) / image.sum()
    assert centre == pytest.approx([14, 14], abs=0.4)
    assert ((image > 20) & (image < 235)).sum() > 20  # anti-aliased


@pytest.mark.parametrize(("scale", "shift"), [(0.001, 0), (0.15, 400), (40, -9000)])
def test_size_and_place_change_nothing(scale, shift):
    assert difference(draw(SEVEN), draw([np.array(SEVEN[0]) * scale + shift])) < 0.03


def test_going_over_a_line_again_does_not_move_the_centre():
    assert difference(draw(SEVEN), draw(SEVEN + [SEVEN[0][:2]] * 5)) < 0.08


def test_few_points_are_rounded_off_but_corners_stay():
    boxed = InkStyle(by_mass=0)
    assert difference(draw([ring(60)], boxed), draw([ring(7)], boxed)) < 0.15
    assert difference(draw(SEVEN), draw([resample(np.array(SEVEN[0], "f4"), 1)])) < 0.05


def test_resampling_keeps_the_ends_and_evens_the_steps():
    path = np.array([(0, 0), (0, 0), (1, 0), (10, 0)], np.float32)
    points = resample(path, 0.7)
    np.testing.assert_allclose(points[[0, -1]], path[[0, -1]])
    assert lengths(points) == pytest.approx(10 / 15, abs=1e-4)


def test_rendering_matches_the_distance_to_every_point():
    style = InkStyle(by_mass=0, centre_x=13.5, centre_y=13.5)
    points = np.random.default_rng(0).uniform(0, 17.5, (2, 30)).astype(np.float32)
    points[:, 0], points[:, 1] = 0, 17.5  # already the size of the box, less the pen
    y, x = np.indices((28, 28))[..., None] - 4.75
    expected = 255 * np.clip(1.75 - np.hypot(x - points[0], y - points[1]).min(axis=2), 0, 1)
    np.testing.assert_allclose(render(points[None], style, 28)[0], expected, atol=0.6)


@pytest.mark.parametrize(("style", "side"), [(MNIST, 28), (SMALL, 8), (LARGE, 64)])
def test_a_style_is_recovered_from_its_images(style, side):
    found = measure_style(written(style, side)[0])
    assert (found.by_mass, found.paper) == (style.by_mass, style.paper)
    assert found.box == pytest.approx(style.box, abs=1)
    assert found.widest <= style.widest + 1
    assert found.width == pytest.approx(style.width, rel=0.15)
    assert (found.centre_x, found.centre_y) == pytest.approx((style.centre_x,) * 2, abs=0.3)


@pytest.mark.parametrize("grey", [0, 255])
def test_blank_data_still_gets_a_style_that_draws(grey):
    assert draw(SEVEN, measure_style(np.full((3, 8, 8), grey, np.uint8)), 8).max() > 200


def test_a_style_out_of_range_is_refused():
    with pytest.raises(ValueError, match="out of range"):
        InkStyle(box=1e9)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.lists(st.tuples(*[st.floats(-1e6, 1e6)] * 2), min_size=1), min_size=1, max_size=4),
    st.sampled_from([(MNIST, 28), (SMALL, 8)]),
)
def test_any_strokes_leave_ink(drawing, frame):
    with np.errstate(invalid="raise", divide="raise"):
        assert draw(drawing, *frame).max() > 100


@pytest.mark.parametrize(
    "drawing", [[[(0, np.nan)]], [[(0, 1e30)]], [[(1, 2, 3)]], [[(1, 2), (3,)]], [["ab"]], [[1, 2]]]
)
def test_malformed_strokes_are_refused(drawing):
    with pytest.raises(InklingError, match="two numbers"):
        strokes.checked(drawing)


def test_an_oversized_drawing_is_refused():
    with pytest.raises(InklingError, match="at most"):
        strokes.checked([[(0, 0)]] * (strokes.MOST_STROKES + 1))
