"""Lessons that are laid over a model, and a model that learns the user's drawings."""

import numpy as np
import pytest
from ink_samples import DIGITS, ONE, SEVEN, STAR, ZERO, model, written

from inkling.data.dataset import Dataset
from inkling.errors import InklingError
from inkling.ink.lessons import Lessons
from inkling.reading.reader import Reader
from inkling.steps import finish
from inkling.training.teaching import learn_drawings

LIKE_AN_X = [[(0, 0), (70, 100)], [(70, 0), (0, 100)]]


def images_of(*drawings):
    return np.array([model().read_strokes(drawing).glyphs[0].image for drawing in drawings])


def answer(lessons, drawing):
    [glyph] = Reader(model(), lessons).read_strokes(drawing).glyphs
    return glyph.label, glyph.sure, glyph.remembered


def test_lessons_all_hold_even_when_they_contradict_the_model():
    drawings = STAR, ONE, LIKE_AN_X, ZERO
    lessons = Lessons(images_of(*drawings), tuple("8624"))
    assert [answer(lessons, drawing) for drawing in drawings] == [(n, True, True) for n in "8624"]
    assert answer(lessons, SEVEN) == ("7", True, False)


def test_a_lesson_covers_the_same_drawing_made_again():
    again = np.array(STAR[0]) * 3 + np.random.default_rng(0).normal(0, 3, (6, 2))
    assert answer(Lessons(images_of(STAR), ("8",)), [again]) == ("8", True, True)


def test_a_lesson_of_another_class_or_size_is_passed_over():
    assert answer(Lessons(images_of(SEVEN), ("cat",)), SEVEN) == ("7", True, False)
    assert answer(Lessons(images_of(SEVEN)[:, ::2, ::2], ("1",)), SEVEN) == ("7", True, False)


def test_training_on_drawings_teaches_the_network_itself_and_keeps_the_rest():
    images, (unseen, labels) = images_of(STAR, LIKE_AN_X), written(seed=1)
    before = model().probabilities(unseen)
    runners_up = model().probabilities(images).argsort(axis=1)[:, -2]
    drawings = Dataset(images, runners_up, DIGITS)
    taught = finish(learn_drawings(model(), Dataset(*written(), DIGITS), drawings))
    assert taught.probabilities(images).argmax(axis=1).tolist() == runners_up.tolist()
    assert taught.drawings == 2
    right = [(p.argmax(axis=1) == labels).mean() for p in (before, taught.probabilities(unseen))]
    assert right[1] >= right[0] - 0.015  # two standard errors on these 1,900 rows
    np.testing.assert_array_equal(model().probabilities(unseen), before)


def test_drawings_of_other_classes_are_refused():
    drawings = Dataset(images_of(STAR), np.array([0]), ("star",))
    with pytest.raises(InklingError, match="None of your drawings"):
        finish(learn_drawings(model(), Dataset(*written(), DIGITS), drawings))
