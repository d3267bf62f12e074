import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from table_forms import Form, idx
from toy_data import SMALL, toy_dataset

import inkling
from inkling.data.disk import write_atomically
from inkling.data.pictures.decoding import load_rgba

IMAGES, LABELS = toy_dataset().images, toy_dataset().labels


@pytest.fixture(scope="module")
def model():
    return inkling.train(IMAGES, LABELS, **SMALL)


@pytest.mark.filterwarnings("ignore:.*scaled to match")
def test_arrays_and_files_train_the_same_model(model, tmp_path):
    (tmp_path / "train.csv").write_bytes(Form().write(IMAGES, list(map(str, LABELS)))[1])
    (tmp_path / "images").write_bytes(idx(IMAGES))
    (tmp_path / "labels").write_bytes(idx(LABELS))
    expected = inkling.predict(model, IMAGES).probabilities
    for data in (
        [str(tmp_path / "train.csv")],
        [[tmp_path / "images", tmp_path / "labels"]],
        [(IMAGES.reshape(300, -1) / 255).tolist(), LABELS.astype(float)],
        [IMAGES.astype(str), LABELS.astype(object)],
        [inkling.read(IMAGES, LABELS)],
    ):
        again = inkling.train(*data, **SMALL)
        assert np.array_equal(inkling.predict(again, IMAGES).probabilities, expected)


def test_a_saved_model_gives_the_same_answers(model, tmp_path):
    inkling.save(model, tmp_path / "model")
    fresh = toy_dataset(seed=1)
    before = inkling.evaluate(model, fresh.images, fresh.labels)
    after = inkling.evaluate(inkling.load(tmp_path / "model"), fresh.images, fresh.labels)
    assert before.accuracy > 0.95
    assert np.array_equal(after.probabilities, before.probabilities)


def test_one_image_needs_no_batch_axis(model):
    assert inkling.predict(model, IMAGES[1]).labels.tolist() == [1]
    assert inkling.predict(model, IMAGES[2].ravel()).labels.tolist() == [2]


def test_what_the_reader_skips_is_a_warning(model, tmp_path):
    (tmp_path / "test.csv").write_bytes(Form(titles=True).write(IMAGES, None)[1])
    with pytest.warns(UserWarning, match="test.csv: Skipped 2 lines"):
        inkling.predict(model, tmp_path / "test.csv")


def test_progress_rises_to_the_end():
    shares = []
    inkling.train(IMAGES, LABELS, progress=shares.append, **SMALL)
    assert shares == sorted(shares)
    assert shares[-1] == 1


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (lambda model: inkling.train(IMAGES), "no labels"),
        (lambda model: inkling.train(IMAGES, LABELS[:9]), "one label per image"),
        (lambda model: inkling.train(IMAGES, 0 * LABELS), "a single class"),
        (lambda model: inkling.train(IMAGES, LABELS, epoch=1), "no setting “epoch”"),
        (lambda model: inkling.train("train.csv", LABELS), "A file brings its own"),
        (lambda model: inkling.train([[1, 2], [3]], [0, 1]), "as an array"),
        (lambda model: inkling.train([], []), "not rows of square grey images"),
        (lambda model: inkling.read(toy_dataset(), transposed=True), "already been read"),
        (lambda model: inkling.evaluate(model, IMAGES), "no labels"),
        (lambda model: inkling.predict(model, IMAGES[:, :8, :8]), "trained on 12 × 12"),
        (lambda model: inkling.predict(model, IMAGES - 300.0), "outside the range"),
    ],
)
def test_misuse_gets_a_clear_error(model, call, expected):
    with pytest.raises(inkling.InklingError, match=expected):
        call(model)


def test_every_public_name_loads_and_only_when_asked_for():
    for name in inkling.__all__:
        assert getattr(inkling, name).__name__ == name
    code = "import sys, inkling.cli.main as m; m.make_parser(); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "model.npz"
    path.write_bytes(b"old")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match=r"No space.*model\.npz"):
        write_atomically(path, b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_pictures_are_turned_scaled_and_brought_to_eight_bits(tmp_path):
    sideways = Image.Exif()
    sideways[0x0112] = 6
    Image.new("RGB", (2000, 1000)).save(tmp_path / "photo.jpg", exif=sideways)
    assert load_rgba(tmp_path / "photo.jpg", 500 * 250).shape == (500, 250, 4)
    Image.fromarray(np.array([[0, 0x8000, 0xFFFF]], np.uint16)).save(tmp_path / "scan.png")
    assert load_rgba(tmp_path / "scan.png")[0, :, 0].tolist() == [0, 128, 255]
