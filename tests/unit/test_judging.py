"""A test file is read the way that fits the model, and labels that don't fit it are named."""

from itertools import product

import numpy as np
import pytest
from table_forms import Form, generated_digits, load

import inkling
from inkling.data.dataset import Conventions

IMAGES, LABELS = generated_digits(per_class=50)
TRAINING, TEST = slice(400), slice(400, None)
WAYS = [Conventions(255, *way) for way in product((False, True), repeat=2)]
SMALL = {"layers": "dense32", "epochs": 12, "rate": 0.005, "augment": 0, "pen": 0, "validation": 0}

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(scope="module")
def model():
    return inkling.train(IMAGES[TRAINING], LABELS[TRAINING], **SMALL)


@pytest.mark.parametrize("trained", WAYS)
@pytest.mark.parametrize("noticed", [True, False])
def test_any_way_of_storing_the_test_file_gives_the_same_answers(trained, noticed):
    """Unnoticed, the network itself learns the images inverted or on their side."""
    corrections = {} if noticed else {"dark_on_light": False, "transposed": False}
    data = inkling.read(trained.upright(IMAGES[TRAINING]), LABELS[TRAINING], **corrections)
    model = inkling.train(data, **SMALL)
    expected = model.probabilities(data.conventions.upright(trained.upright(IMAGES[TEST])))
    for way in WAYS:
        results = inkling.predict(model, way.upright(IMAGES[TEST]))
        assert np.allclose(results.probabilities, expected, atol=1e-5)
        changes = (way.dark_on_light != trained.dark_on_light) + (
            way.transposed != trained.transposed
        )
        assert len(results.dataset.source.notes) == changes


def test_the_change_is_said_and_the_user_has_the_last_word(model):
    sideways = IMAGES[TEST].swapaxes(1, 2)
    with pytest.warns(UserWarning, match="It was read transposed"):
        inkling.predict(model, inkling.read(sideways))
    insisted = inkling.read(sideways, transposed=False)
    assert not inkling.predict(model, insisted).dataset.conventions.transposed


def test_one_image_is_never_turned_by_chance_but_its_polarity_shows(model):
    for image in IMAGES[TEST][::2]:
        assert inkling.read(~image, like=model).conventions == Conventions(dark_on_light=True)
        assert inkling.read(image, like=model).conventions == model.conventions


@pytest.mark.parametrize("ends", [(0, 1), (0, 16), (0, 100), (0, 65535), (-1, 1), (-0.42, 2.82)])
def test_the_range_is_the_test_files_own(model, ends):
    low, high = ends
    dataset = inkling.read(low + IMAGES[TEST] / 255 * (high - low), like=model)
    assert np.array_equal(dataset.images, IMAGES[TEST])
    assert "scaled" in dataset.source.notes[0]


def test_a_model_of_faint_data_keeps_its_range():
    faint = inkling.read(IMAGES[TRAINING] // 16, LABELS[TRAINING], full_scale=255)
    dataset = inkling.read(IMAGES[TEST] // 16, like=inkling.train(faint, **SMALL))
    assert np.array_equal(dataset.images, IMAGES[TEST] // 16)


@pytest.mark.parametrize(
    ("rename", "expected"),
    [
        (lambda digit: digit or 10, "“10” seems to mean “0”"),
        (lambda digit: digit + 1, "they run 1–10 and its classes 0–9, and each is 1 higher"),
        (lambda digit: "abcdefghij"[digit], "“a” seems to mean “0”"),
    ],
)
def test_labels_that_mean_the_models_classes_are_named(model, rename, expected):
    with pytest.warns(UserWarning, match=expected):
        inkling.evaluate(model, IMAGES[TRAINING], [rename(int(y)) for y in LABELS[TRAINING]])


def test_labels_that_are_right_or_merely_random_are_not(model):
    assert inkling.evaluate(model, IMAGES[TEST], LABELS[TEST]).notes == []
    assert inkling.evaluate(model, IMAGES[TEST], sorted(LABELS[TEST])).notes == []


@pytest.mark.parametrize(
    ("rename", "expected"),
    [(lambda digit: digit or 10, "10 stands for the digit 0"), (lambda d: d + 1, "one more than")],
)
def test_training_digits_labelled_from_1_get_a_note(rename, expected):
    file = Form().write(IMAGES[TEST], [str(rename(int(label))) for label in LABELS[TEST]])
    assert expected in load(file).source.notes[0]
