"""The dataset, its stored form, and how polarity, orientation and range are settled."""

import io
import json
from dataclasses import replace

import numpy as np
import pytest
from table_forms import Form, blobs, generated_digits, load

from inkling.data import stored
from inkling.data.dataset import Conventions, Dataset
from inkling.errors import InklingError

IMAGES = blobs(20, side=9)
LABELS = [str(row % 4) for row in range(20)]
DATASET = load(Form(extra="id").write(IMAGES, LABELS))


def test_the_summary_is_what_the_page_contract_asks_for():
    assert json.loads(json.dumps(DATASET.summary())) == {
        "rows": 20,
        "width": 9,
        "height": 9,
        "classes": {"0": 5, "1": 5, "2": 5, "3": 5},
        "pixel_sum": sum(IMAGES.ravel().tolist()),
    }


def test_examples_take_the_classes_in_turn():
    dataset = Dataset(IMAGES[:6], np.array([0, 0, 0, 0, 1, 1]), ("a", "b"))
    assert dataset.examples(5).tolist() == [0, 4, 1, 5, 2]


def test_take_keeps_each_rows_label_and_id():
    taken = DATASET.take(np.array([7, 2]))
    assert np.array_equal(taken.images, IMAGES[[7, 2]])
    assert taken.labels.tolist() == [3, 2]
    assert taken.ids == (DATASET.ids[7], DATASET.ids[2])


def test_row_hashes_never_change_because_model_files_hold_them():
    first_of_splitmix64 = 0xE220A8397B1DCDAF
    images = np.zeros((2, 9, 9), np.uint8)
    images[0, 0, :2] = 3, 1
    images[1] = np.arange(81).reshape(9, 9)
    hashes = Dataset(images, None, ()).row_hashes().tolist()
    assert hashes == [259 * first_of_splitmix64 % 2**64, 3569639156853330216]


def test_any_one_changed_pixel_changes_the_hash():
    images = np.tile(128 * np.eye(81, dtype=np.uint8).reshape(81, 9, 9), (30, 1, 1))
    hashes = Dataset(images, None, ()).row_hashes().reshape(30, 81)
    assert len(set(hashes[0])) == 81
    assert (hashes == hashes[0]).all()


@pytest.mark.parametrize("changes", [{}, {"labels": None, "classes": (), "ids": None}])
def test_a_stored_dataset_comes_back_whole(changes):
    dataset = replace(DATASET, **changes).seen_as(dark_on_light=True, transposed=True)
    back = stored.from_file(io.BytesIO(b"".join(stored.to_pieces(dataset))))
    for name, value in vars(back).items():
        np.testing.assert_equal(value, getattr(dataset, name))


def test_a_damaged_or_newer_stored_dataset_is_refused():
    data = b"".join(stored.to_pieces(DATASET))
    with pytest.raises(InklingError, match="damaged"):
        stored.from_file(io.BytesIO(data[:-1]))
    with pytest.raises(InklingError, match="newer"):
        stored.from_file(io.BytesIO(data.replace(b'"version": 2', b'"version": 3')))


def test_a_stored_dataset_of_version_1_opens():
    head = (
        b'{"version": 1, "rows": 1, "side": 8, "classes": ["a"], "conventions": {"full_scale": 16, '
        b'"dark_on_light": false, "transposed": true}, "ids": null, "source": {"name": "a.csv", '
        b'"form": "", "label": "first", "label_options": {}, "id_name": "", "members": ["a.csv"], '
        b'"notes": []}}\n'
    )
    dataset = stored.from_file(io.BytesIO(head + bytes([0, *range(64)])))
    assert dataset.upright(slice(None))[0, 0, :2].tolist() == [0, 8]
    assert (dataset.source.members, dataset.source.unread) == (("a.csv",), ())


@pytest.mark.parametrize("dark_on_light", [False, True])
@pytest.mark.parametrize("transposed", [False, True])
def test_digits_are_found_upright_however_they_are_stored(dark_on_light, transposed):
    images, labels = generated_digits(per_class=10)
    conventions = Conventions(255, dark_on_light, transposed)
    dataset = load(Form().write(conventions.upright(images), labels))
    assert dataset.conventions == conventions
    assert np.array_equal(dataset.upright(slice(None)), images)


def test_the_user_has_the_last_word_on_polarity_and_orientation():
    dataset = load(Form().write(IMAGES, LABELS), dark_on_light=True, transposed=True)
    assert np.array_equal(dataset.upright(slice(None)), 255 - IMAGES.swapaxes(1, 2))


@pytest.mark.parametrize(("trained", "spelling"), [(255, "unit"), (1, "plain"), (16, "plain")])
def test_a_test_file_that_cannot_be_in_the_training_range_is_scaled_to_match(trained, spelling):
    dataset = load(Form(spelling=spelling).write(IMAGES, None), like=Conventions(trained))
    assert np.array_equal(dataset.images, IMAGES)
    assert "scaled to match" in dataset.source.notes[0]
