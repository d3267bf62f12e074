"""DataFrames go by the rules of files, and labels come back as they went in."""

import io

import numpy as np
import pandas as pd
import pytest
from toy_data import SMALL, toy_dataset

import inkling

IMAGES, Y = toy_dataset().images, toy_dataset().labels
BARE = pd.DataFrame(IMAGES.reshape(300, -1).astype(int))
PIXELS = BARE.add_prefix("pixel")
LABEL, IDS = pd.Series(Y, name="label"), pd.Series(np.arange(300) * 7 + 1000, name="id")


def beside(*columns, **options):
    return pd.concat(columns, axis=1, **options)


KAGGLE = beside(LABEL, PIXELS)
FRAMES = {
    "kaggle": KAGGLE,
    "test file": PIXELS,
    "label last": beside(PIXELS, LABEL.rename("target")),
    "odd heading": beside(LABEL.rename("Ziffer"), PIXELS),
    "ids": beside(IDS, LABEL, PIXELS),
    "ids as the index": KAGGLE.set_index(IDS),
    "saved index": beside(pd.Series(range(300), name="Unnamed: 0"), KAGGLE),
    "no header": beside(LABEL, BARE, ignore_index=True),
    "no header, label last": beside(BARE, LABEL, ignore_index=True),
    "one-hot": beside(PIXELS, pd.get_dummies(LABEL, prefix="is")),
    "sorted as text": KAGGLE[sorted(KAGGLE.columns)],
    "scaled": beside(LABEL, PIXELS / 255),
    "shuffled": KAGGLE.sample(frac=1, random_state=0),
    "nullable": KAGGLE.convert_dtypes(),
    "text": KAGGLE.astype(str),
    "words": beside(LABEL.map("abc".__getitem__).astype("category"), PIXELS),
    "no labels in their column": beside(LABEL * np.nan, PIXELS),
}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", FRAMES)
def test_a_frame_reads_as_its_file_does(name, tmp_path):
    frame = FRAMES[name]
    frame.to_csv(tmp_path / "file.csv", index=frame.index.name is not None)
    ours, files = inkling.read(frame), inkling.read(tmp_path / "file.csv")
    assert np.array_equal(ours.images, files.images)
    assert np.array_equal(ours.labels, files.labels)
    assert (ours.classes, ours.ids, ours.conventions) == (
        files.classes,
        files.ids,
        files.conventions,
    )
    assert (ours.source.label, ours.source.notes) == (files.source.label, files.source.notes)
    assert ours.pixel_sum == IMAGES.sum()


def test_frames_serve_every_function(tmp_path):
    model = inkling.train([KAGGLE[:100], KAGGLE[100:]], **SMALL)
    apart = inkling.train(PIXELS, KAGGLE[["label"]], **SMALL)
    assert np.array_equal(model.network.values, apart.network.values)
    assert inkling.evaluate(model, KAGGLE).accuracy > 0.95
    assert inkling.predict(model, PIXELS.iloc[1]).labels.tolist() == [1]
    submission = inkling.predict(model, beside(IDS, PIXELS)).submission_csv()
    assert submission.startswith(b"id,label\n1000,0\n1007,1\n")
    inkling.save_csv(inkling.clean(KAGGLE, drop=[1]), tmp_path / "train.csv")
    assert np.array_equal(pd.read_csv(tmp_path / "train.csv"), KAGGLE[1:])


def with_cell(column, value):
    frame = KAGGLE.astype({column: object})
    frame.loc[4, column] = value
    return frame


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        (PIXELS, "has no labels"),
        (KAGGLE[:0], "is empty"),
        (with_cell("pixel3", "x"), r"row 5, column 5 \(pixel3\): “x” is text"),
        (with_cell("pixel3", None), r"row 5, column 5 \(pixel3\): the cell is empty"),
        (with_cell("pixel3", 300), "row 5, column 5.*outside the range"),
        (with_cell("label", None), r"row 5, column 1 \(label\): the label is empty"),
        (pd.DataFrame({"Age": [22], "Fare": [7.25]}), "“Age”, “Fare”.*not numbered pixels"),
        (KAGGLE.iloc[:, :-1], "don't make a square"),
        (pd.read_csv(io.StringIO(KAGGLE.to_csv(header=False, index=False))), "header=None"),
    ],
)
def test_a_fault_is_named(frame, expected):
    with pytest.raises(inkling.InklingError, match=expected):
        inkling.train(frame)


@pytest.mark.parametrize(
    "classes",
    [
        np.array([10, 9, -1]),
        np.array([0, 1, 200], np.uint8),
        np.array([0.1, 1, 2], np.float32),
        np.array([True, False, False]),
        np.array(["0", "1", "2"]),
        np.array(["0.0", " 1", "'=2"]),
        np.array([b"a", b"b", "é".encode()]),
    ],
    ids=str,
)
def test_labels_come_back_as_they_went_in(classes, tmp_path):
    y = classes[Y]
    inkling.save(inkling.train(IMAGES, y, **SMALL), tmp_path / "model.npz")
    model = inkling.train(IMAGES, y, start=tmp_path / "model.npz")
    labels = inkling.predict(model, IMAGES).labels
    assert labels.dtype == y.dtype
    assert (labels == y).mean() > 0.95


@pytest.mark.parametrize("kind", [int, float, str, object, "category", "Int64"])
def test_a_frames_labels_compare_with_its_column(kind):
    frame = KAGGLE.astype({"label": kind})
    results = inkling.predict(inkling.train(frame, **SMALL), frame)
    assert (results.labels == frame["label"]).mean() > 0.95
    assert results.submission_csv().startswith(b"ImageId,Label\n1,0\n2,1\n")


@pytest.mark.parametrize(
    ("written", "expected"),
    [("7.0 8 -9", [7, 8, -9]), ("07 7 8", ["07", "7", "8"]), ("a b c", ["a", "b", "c"])],
)
def test_a_files_whole_numbers_are_integers(written, expected, tmp_path):
    frame = beside(LABEL.map(written.split().__getitem__), PIXELS)
    frame.to_csv(tmp_path / "train.csv", index=False)
    model = inkling.train(tmp_path / "train.csv", **SMALL)
    assert inkling.predict(model, IMAGES[:3]).labels.tolist() == expected


def test_a_class_that_the_type_cannot_hold_widens_it():
    edited = inkling.clean(inkling.read(IMAGES, Y.astype(np.uint8)), relabel={1: 300})
    assert inkling.train(edited, **SMALL).labels.tolist() == [0, 1, 2, 300]


def test_suspects_have_the_datas_labels(monkeypatch):
    monkeypatch.setattr("inkling.training.suspects.LEAST_SAMPLES", 0)
    found = inkling.suspects(with_cell("label", 2))
    assert (found.rows[0], found.labels[0], found.answers[0]) == (5, 2, 1)
    assert "of 300 rows" in found._repr_html_()
