"""Teaching a model a drawing."""

from dataclasses import replace

import numpy as np
import pytest
from ink_samples import ONE, SEVEN, STAR, ZERO, model, written

from inkling.ink.teaching import MOST_FEATURES, feature_moments, forget

LIKE_AN_X = [[(0, 0), (70, 100)], [(70, 0), (0, 100)]]


def image_of(drawing):
    return model().read_strokes(drawing).glyphs[0].image


def answer(taught, drawing):
    reading = taught.read_strokes(drawing)
    return reading.label, reading.sure


def accuracy(taught):
    images, labels = written(seed=1)
    return (taught.probabilities(images).argmax(axis=1) == labels).mean()


def test_a_misread_image_changes_the_network_itself():
    images, labels = written(seed=1)
    probabilities = model().probabilities(images)
    wrong = np.flatnonzero(probabilities.argmax(axis=1) != labels)
    row = wrong[probabilities[wrong, labels[wrong]].argmax()]
    taught = model().teach(images[row], str(labels[row]))
    assert taught.probabilities(images[[row]]).argmax() == labels[row]
    assert accuracy(taught) >= accuracy(model()) - 0.005
    np.testing.assert_array_equal(model().probabilities(images), probabilities)


def test_lessons_all_hold_and_do_little_harm_even_when_they_contradict_the_data():
    lessons = [(STAR, "8"), (ONE, "6"), (LIKE_AN_X, "2"), (ZERO, "4")]
    taught = model()
    for drawing, label in lessons:
        taught = taught.teach(image_of(drawing), label)
    assert [answer(taught, drawing) for drawing, _ in lessons] == [(n, True) for _, n in lessons]
    assert answer(taught, SEVEN) == ("7", True)
    assert accuracy(taught) >= accuracy(model()) - 0.005


def test_a_lesson_covers_the_same_drawing_made_again():
    again = np.array(STAR[0]) * 3 + np.random.default_rng(0).normal(0, 3, (6, 2))
    assert answer(model().teach(image_of(STAR), "8"), [again]) == ("8", True)


def test_a_correction_replaces_the_lesson():
    taught = model().teach(image_of(STAR), "8").teach(image_of(STAR), "3")
    assert answer(taught, STAR) == ("3", True)
    assert list(taught.lessons.labels) == [3]


def test_a_model_still_in_training_can_be_taught():
    live = replace(model(), feature_moments=None)
    assert answer(live.teach(image_of(STAR), "8"), STAR) == ("8", True)


def test_forgetting_restores_the_weights_and_the_answer():
    image, weights = image_of(STAR), model().network.output.weights
    taught = model().teach(image, "8")
    assert not np.array_equal(taught.network.output.weights, weights)
    left = forget(taught.network, taught.temperature, taught.feature_moments, taught.lessons, image)
    np.testing.assert_array_equal(taught.network.output.weights, weights)
    assert answer(replace(taught, lessons=left), STAR) == answer(model(), STAR)


def test_moments_of_a_wide_layer_stay_small():
    moments = feature_moments(np.full((2000, 5000), 2, np.float32))
    assert moments.shape == (MOST_FEATURES + 1,) * 2
    assert (moments[0, 0], moments[0, -1], moments[-1, -1]) == pytest.approx((4, 2, 1))
