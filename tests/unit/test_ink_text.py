"""Reading more than one glyph, drawn and photographed alike: lines, numbers, signs and cuts."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ink_pictures import coverage, painted
from ink_samples import STAR, digit, ring, starter, text, turned

from inkling.reading.reader import Reader
from inkling.reading.signs import wide_gaps


def drawn(strokes):
    return starter().read_strokes(strokes)


def pictured(strokes):
    points = np.concatenate(strokes)
    size = (0.5 * np.ptp(points, axis=0) + 60).astype(int).tolist()
    ink = coverage(strokes, size, 0.5, 30 - 0.5 * points.min(axis=0), pen=4)
    return Reader(starter()).read_picture(painted(ink))


both = pytest.mark.parametrize("read", [drawn, pictured])


@both
@pytest.mark.parametrize(
    "words",
    [
        *("10\n10", "0\n0", "1\n1", "7\n2345\n68", "12 345 6", "25 7\n803"),
        *("3.5", "1,000", "-42", "-0.75", "2,500.25", "14 -6", "8.25\n-3", ".25", "1, 2, 35"),
    ],
)
def test_text_is_read_as_it_was_written(read, words):
    reading = read(text(words))
    assert (reading.label, reading.sure) == (words, True)
    assert "".join(glyph.label for glyph in reading.glyphs) == "".join(filter(str.isdigit, words))


@both
@pytest.mark.parametrize("degrees", [-20, -7, 12])
def test_tilted_lines_stay_apart(read, degrees):
    words = "20358649\n73590826\n46812"
    assert read(turned(text(words, leading=150), degrees)).label == words


@both
def test_lines_of_different_sizes_are_both_read(read):
    small = [0.42 * stroke + (0, 160) for stroke in text("3508")]
    assert read(text("72") + small).label == "72\n3508"


@both
@pytest.mark.parametrize("words", ["2 5", "2 5 8 3"])
def test_evenly_spaced_digits_are_one_number(read, words):
    assert read(text(words)).label == words.replace(" ", "")


def test_only_clearly_wider_gaps_part_numbers():
    assert wide_gaps(np.array([0.2, 0.3, 1.2, 0.25])) == [False, False, True, False]
    assert not any(wide_gaps(np.array([0.8, 1.1, 0.5, 1.4, 1.7, 1.2])))


@both
def test_an_8_of_two_rings_is_not_two_lines(read):
    assert read([np.add(ring(40, 46, 44), (4, 0)), np.add(ring(40, 54, 52), (0, 47))]).label == "8"


@both
def test_touching_digits_are_parted(read):
    numbers = ["20", "00", "38", "56", "304", "2569", "48", "72", "95", "630", "87", "24"]
    assert sum(read(text(words, gap=-3)).label == words for words in numbers) >= 10


@pytest.mark.parametrize("words", ["20", "23", "230", "27", "72"])
def test_digits_drawn_in_one_stroke_are_parted(words):
    assert drawn([np.concatenate(text(words, gap=20))]).label == words


def test_the_long_tail_of_a_drawn_2_is_no_1():
    assert drawn([np.concatenate([*digit("2"), [(110, 88), (150, 62)]])]).label == "2"


@both
@pytest.mark.parametrize("words", ["1/2", "3/4", "7-5", "25-"])
def test_signs_that_are_not_read_make_the_answer_unsure(read, words):
    assert not read(text(words)).sure


@both
@pytest.mark.parametrize(
    "extra",
    [
        [[(-10, 130), (170, 128)]],
        [[(0, 260), (150, 262)]],
        [0.4 * np.array(STAR[0]) + (260, -120)],
        [[(200, 40), (250, 40)], [(200, 65), (250, 65)]],
    ],
    ids=["an underline", "a stray line", "a small star", "an equals sign"],
)
def test_ink_that_is_left_out_is_reported(read, extra):
    reading = read(text("35") + extra)
    assert (reading.label, reading.sure) == ("35", False)
    assert reading.left_out


def test_a_point_before_a_lone_digit_is_not_dropped_silently():
    assert not drawn(text(".5")).sure


def test_a_model_needs_no_more_than_this_and_no_lessons_in_half_digits():
    model = starter()

    def always_certain(images):
        return np.eye(10, dtype=np.float32)[model.probabilities(images).argmax(axis=1)]

    bare = SimpleNamespace(
        side=28, classes=model.classes, handwriting=model.handwriting, probabilities=always_certain
    )
    assert Reader(bare).read_strokes(text("4.5\n807")).label == "4.5\n807"
    assert [Reader(bare).read_strokes(digit(name)).label for name in "0468"] == [*"0468"]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(
        st.lists(
            st.tuples(*[st.integers(0, 300) | st.floats(-1e6, 1e6)] * 2), min_size=1, max_size=4
        ),
        min_size=1,
        max_size=6,
    )
)
def test_any_strokes_get_an_answer(strokes):
    with np.errstate(invalid="raise", divide="raise"):
        reading = drawn(strokes)
    assert reading.glyphs
    assert reading.label == reading.label.strip()
