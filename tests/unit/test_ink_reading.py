"""Reading drawings: answers, numbers, and being unsure."""

from copy import copy
from dataclasses import replace

import numpy as np
import pytest
from ink_samples import (
    CROSSED_SEVEN,
    FIVE,
    FOUR,
    ONE,
    SEVEN,
    STAR,
    ZERO,
    in_a_row,
    model,
    ring,
    written,
)

from inkling.ink.familiarity import fit_familiarity
from inkling.ink.shapes import describe
from inkling.reading.reader import Reader
from inkling.steps import finish

TURNS = np.linspace(0, 5 * np.pi, 100)
DOODLES = {
    "star": STAR,
    "dash": [[(0, 0), (100, 3)]],
    "dot": [[(5, 5)]],
    "spiral": [np.stack([TURNS * np.cos(TURNS), TURNS * np.sin(TURNS)], axis=1)],
    "blob": [[(100 * (row % 2), 3 * row) for row in range(34)]],
    "face": [ring(width=100), [(35, 35)], [(65, 35)], [(28, 62), (50, 75), (72, 62)]],
    "K": [[(0, 0), (0, 100)], [(62, 0), (2, 54), (66, 100)]],
    "W in four lines": [
        [(25 * n, 100 * (n % 2)), (25 * n + 25, 100 - 100 * (n % 2))] for n in range(4)
    ],
}


def reader(classify):
    """One whose model answers as `classify` does."""
    stand_in = copy(model())
    vars(stand_in)["probabilities"] = classify
    return Reader(stand_in)


@pytest.mark.parametrize(
    ("drawing", "label"),
    [(ZERO, "0"), (ONE, "1"), (FOUR, "4"), (FIVE, "5"), (SEVEN, "7"), (CROSSED_SEVEN, "7")],
)
def test_a_digit_of_one_or_two_strokes_is_one_sure_digit(drawing, label):
    reading = model().read_strokes(drawing)
    assert (reading.label, reading.sure) == (label, True)
    assert reading.glyphs[0].probabilities.sum() == pytest.approx(1)


@pytest.mark.parametrize("drawing", [[], [[]]])
def test_an_empty_pad_has_no_answer(drawing):
    reading = model().read_strokes(drawing)
    assert (reading.glyphs, reading.label, reading.sure) == ((), "", False)


@pytest.mark.parametrize("stray", [[(400, 380)], [(10, 60), (12, 61)], [(300, 0), (315, 9)]])
def test_a_stray_mark_changes_nothing(stray):
    (clean,), (marked,) = (model().read_strokes(d).glyphs for d in (SEVEN, [*SEVEN, stray]))
    np.testing.assert_array_equal(marked.image, clean.image)
    assert marked.box == clean.box == pytest.approx((0, 0, 62, 100), abs=1)


def test_the_dot_of_an_i_stays_where_the_classes_are_letters():
    letters = replace(model(), classes=tuple("oizmyscTBg"))
    [glyph] = letters.read_strokes([[(0, 40), (0, 100)], [(1, 25)], [(300, 15)]]).glyphs
    assert glyph.box == (0, 25, 1, 100)


@pytest.mark.parametrize("gap", [12, 30, 300])
def test_a_number_is_read_from_left_to_right_in_any_order_of_strokes(gap):
    reading = model().read_strokes(in_a_row(FIVE, FOUR, ZERO, CROSSED_SEVEN, gap=gap)[::-1])
    assert reading.label == "5407"
    assert np.all(np.diff([glyph.box[::2] for glyph in reading.glyphs], axis=0) > 0)


def test_leaning_ones_stay_apart_though_their_boxes_overlap():
    assert model().read_strokes([[(40, 0), (0, 100)], [(70, 0), (30, 100)]]).label == "11"


def test_classes_with_long_names_do_not_line_up():
    named = replace(model(), classes=tuple(f"class {n}" for n in range(10)))
    assert len(named.read_strokes(in_a_row(ZERO, SEVEN)).glyphs) == 1


def test_a_drawing_takes_few_calls_of_the_model_and_a_scribble_few_images():
    seen = []

    def classify(images):
        seen.append(len(images))
        return model().probabilities(images)

    assert reader(classify).read_strokes(in_a_row(FIVE, FOUR, ZERO)).label == "540"
    assert len(seen) == 2, "one for the search, and one for a closer look"
    scribble = np.random.default_rng(0).uniform(0, 500, (900, 3, 2))
    assert not reader(classify).read_strokes(scribble).sure
    assert sum(seen) <= 1000


@pytest.mark.parametrize("name", DOODLES)
def test_a_doodle_is_unsure_and_still_has_a_best_guess(name):
    reading = model().read_strokes(DOODLES[name])
    assert not reading.sure
    assert reading.label.isdigit()


def test_one_doodle_makes_a_number_unsure():
    reading = model().read_strokes(in_a_row(SEVEN, STAR, gap=40))
    assert [glyph.sure for glyph in reading.glyphs] == [True, False]
    assert not reading.sure


def test_a_network_that_is_always_certain_is_still_unsure_of_a_doodle():
    certain = reader(lambda images: np.eye(10, dtype=np.float32)[[7] * len(images)])
    assert certain.read_strokes(SEVEN).sure
    assert not certain.read_strokes(STAR).sure


def test_a_network_that_has_learnt_nothing_is_unsure_of_a_digit():
    assert not reader(lambda images: np.full((len(images), 10), 0.1)).read_strokes(SEVEN).sure


def test_strangeness_is_scaled_to_unseen_rows_of_the_data():
    unseen = describe(written(seed=1)[0][:500])
    assert 0.8 < (model().handwriting.familiarity.strangeness(unseen) < 1).mean() < 0.99


@pytest.mark.parametrize(("rows", "classes"), [(2, 2), (20, 10), (1024, 256)])
def test_familiarity_fits_any_shape_of_data_and_stays_small(rows, classes):
    images = written()[0][:rows]
    familiarity = finish(fit_familiarity(images, np.arange(rows) % classes))
    assert familiarity.strangeness(describe(images[:2])).max() < 1
    assert familiarity.means.nbytes + familiarity.directions.nbytes < 650_000


def test_a_misshapen_familiarity_is_refused():
    with pytest.raises(ValueError, match="out of range"):
        replace(model().handwriting.familiarity, means=np.zeros((10, 3), np.float16))
