"""Labels that are kept apart, files that are merged, and how a file's name is taken."""

import gzip
import io

import numpy as np
import pytest
from table_forms import Form, blobs, generated_digits, idx, load, names_of, npy, zipped

from inkling.data.dataset import Conventions
from inkling.data.fit import Fit
from inkling.data.reader import read_more
from inkling.data.refusals import NoLabels
from inkling.errors import InklingError
from inkling.steps import finish

IMAGES = blobs(20)
LABELS = [str(row * 7 % 10) for row in range(20)]
WORDS = [["Ankle boot", "bag", "T-shirt/top"][int(label) % 3] for label in LABELS]
ONE_HOT = np.eye(10, dtype=int)[list(map(int, LABELS))]
BARE = Form(header="none").write(IMAGES, None)[1]


def csv(images, labels, **form):
    return Form(**form).write(images, labels)[1]


def lines(rows, separator=","):
    cells = (row if isinstance(row, list) else [row] for row in rows)
    return "".join(separator.join(map(str, row)) + "\r\n" for row in cells)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (lines(LABELS), LABELS),
        (lines(["label", *LABELS]), LABELS),
        (lines(["0", *LABELS]), LABELS),
        (lines(["Column1", "label", *LABELS]), LABELS),
        (lines(f"{int(label):.18e}" for label in LABELS), LABELS),
        (lines(f"{label},0" for label in LABELS), LABELS),
        (lines(f"{label};;" for label in LABELS), LABELS),
        (lines([LABELS], " "), LABELS),
        (lines([["", "0"], *map(list, enumerate(LABELS))]), LABELS),
        (lines([["ImageId", "Label"], *map(list, enumerate(LABELS, 1))], ";"), LABELS),
        (lines(['"x"', *([f'"{at}"', y] for at, y in enumerate(LABELS, 1))], " "), LABELS),
        (lines(WORDS), WORDS),
        (lines(["garment", *WORDS]), WORDS),
        (lines(ONE_HOT.tolist(), "     "), LABELS),
        (lines((2.0 * ONE_HOT - 1).tolist(), "\t"), LABELS),
        (lines([list(range(10)), *ONE_HOT.tolist()]), LABELS),
        (lines([[f"is_{n}" for n in range(10)], *ONE_HOT.astype(bool).tolist()]), LABELS),
        (lines(np.pad(ONE_HOT, ((0, 0), (0, 90))).tolist()), LABELS),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_labels_in_a_text_file_of_their_own(text, expected):
    dataset = load(("y_train.csv", text), ("x_train.csv", BARE))
    assert np.array_equal(dataset.images, IMAGES)
    assert names_of(dataset) == expected
    assert (dataset.source.label, dataset.source.notes) == ("y_train.csv", ())


@pytest.mark.parametrize(
    "pattern",
    ["{role}_{split}.csv", "{split}/{role}.csv", "{role}{split}.txt", "csv{Split}{Role} 1k.csv"],
)
def test_each_split_gets_its_own_labels(pattern):
    def name(split, role, word):
        return pattern.format(split=split, Split=split.title(), role=role, Role=word)

    archive = zipped(
        {
            name("test", "y", "Label"): lines(LABELS[::-1]),
            name("train", "y", "Label"): lines(LABELS),
            name("test", "x", "Images"): csv(IMAGES[::-1], None),
            name("train", "x", "Images"): BARE,
        }
    )
    assert names_of(load(("all.zip", archive))) == LABELS
    assert names_of(load(("all.zip", archive), like=Conventions())) == LABELS[::-1]


def test_tables_and_arrays_lend_each_other_labels():
    assert names_of(load(("x.npy", npy(IMAGES)), ("answers.txt", lines(LABELS)))) == LABELS
    assert names_of(load(("x.csv", BARE), ("y.npy", npy(ONE_HOT)))) == LABELS


def test_labels_follow_the_ids_and_not_the_order():
    form = Form(extra="id")
    table = [["id", "label"], *map(list, zip(form.ids(20), LABELS, strict=True))][::-1]
    dataset = load(form.write(IMAGES, None), ("labels.csv", lines([table[-1], *table[:-1]])))
    assert names_of(dataset) == LABELS


def test_a_sample_submission_is_never_the_labels():
    submission = (
        "sample_submission.csv",
        lines([["ImageId", "Label"], *map(list, enumerate(LABELS))]),
    )
    assert load(("test.csv", BARE), submission, like=Conventions()).labels is None


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (lines(LABELS[:-1]), "has 20 images, but y.csv has 19 labels"),
        (lines(["label", *LABELS[:-1]]), "has 20 images, but y.csv has 19 labels"),
        (lines(["7", *LABELS]), "has 20 images, but y.csv has 21 labels"),
        (lines([*LABELS[:-1], "NaN"]), "y.csv, line 20: the label is missing"),
        (lines([*ONE_HOT.tolist()[:-1], [1] * 10]), "y.csv, line 20: it is neither"),
        (lines(list(pair) for pair in zip(LABELS, WORDS, strict=True)), "could be column 1 or 2"),
    ],
    ids=lambda value: value[-12:],
)
def test_labels_that_do_not_fit_are_never_passed_over(labels, expected):
    with pytest.raises(InklingError, match=expected):
        load(("x.csv", BARE), ("y.csv", labels), like=Conventions())


def test_a_needless_labels_file_gets_a_note():
    dataset = load(("a.csv", csv(IMAGES, LABELS)), ("y.csv", lines(WORDS)))
    assert (names_of(dataset), dataset.source.notes) == (LABELS, ("Took no labels from y.csv.",))


@pytest.mark.parametrize("first", [False, True])
@pytest.mark.parametrize("classes", [2, 10, 26])
@pytest.mark.parametrize("header", ["none", "numbers", "named"])
@pytest.mark.parametrize("corrections", [{}, {"side": 8}])
def test_one_hot_columns_beside_the_pixels(first, classes, header, corrections):
    images, labels = blobs(52, spelling="binary"), np.sort(np.arange(52) % classes)
    parts = [images.reshape(52, -1) // 255, np.eye(classes, dtype=int)[labels]]
    names = [[f"pixel{n}" for n in range(64)], [f"label_{n}" for n in range(classes)]]
    order = slice(None, None, -1 if first else 1)
    headings = {"none": [], "numbers": [list(range(64 + classes))]}
    top = headings.get(header, [[name for part in names[order] for name in part]])
    dataset = load(lines(top + np.hstack(parts[order]).tolist(), " "), **corrections)
    assert np.array_equal(dataset.images, images)
    assert names_of(dataset) == list(map(str, labels))


def test_a_corrected_size_leaves_out_the_columns_on_the_labels_side():
    rows = np.column_stack([IMAGES.reshape(20, -1), np.full((20, 5), 3), list(map(int, LABELS))])
    dataset = load(lines(rows.tolist()), side=8, label="last")
    assert np.array_equal(dataset.images, IMAGES)


@pytest.mark.parametrize("folder", ["train_test_data", "test", "latest/training"])
def test_a_files_own_name_decides_its_split(folder):
    files = {"test.csv": csv(IMAGES[:5], LABELS[:5]), "train.csv": csv(IMAGES, LABELS)}
    archive = ("a.zip", zipped({f"{folder}/{name}": data for name, data in files.items()}))
    assert (len(load(archive)), load(archive).source.has_test) == (20, True)
    assert len(load(archive, like=Conventions())) == 5


@pytest.mark.parametrize("pack", [dict.items, lambda files: [("class.zip", zipped(files))]])
def test_files_of_one_size_are_merged_and_the_test_file_stays_out(pack):
    files = {
        "anna.csv": csv(IMAGES[:8], LABELS[:8]),
        "ben.csv": csv(~IMAGES[8:14], WORDS[8:14], spelling="unit", separator=";"),
        "cleo.csv.gz": gzip.compress(csv(IMAGES[14:], LABELS[14:])),
        "test.csv": csv(IMAGES[:3], LABELS[:3]),
    }
    dataset = load(*pack(files))
    assert np.array_equal(dataset.upright(slice(None)), IMAGES)
    assert names_of(dataset) == LABELS[:8] + WORDS[8:14] + LABELS[14:]
    assert "ben.csv (6)" in dataset.source.notes[0]
    assert len(load(*pack(files), like=Conventions())) == 3


def test_a_transposed_file_is_turned_to_join_the_others():
    images, labels = generated_digits(per_class=10)
    halves = csv(images[:50], labels[:50]), csv(images[50:].swapaxes(1, 2), labels[50:])
    for order in (slice(None), slice(None, None, -1)):
        dataset = load(*zip(("a.csv", "b.csv"), halves[order], strict=True))
        expected = np.concatenate([images[:50], images[50:]][order])
        assert np.array_equal(dataset.upright(slice(None)), expected)


def test_a_download_that_holds_its_data_twice_is_read_once():
    files = {"train-images.idx3": idx(IMAGES), "train-labels.idx1": idx(np.array(LABELS, int))}
    files |= {f"copy/{name}": data for name, data in files.items()}
    dataset = load(("mnist.zip", zipped(files)))
    assert names_of(dataset) == LABELS
    assert dataset.source.notes == ("Left out copy/train-images.idx3, which is a copy.",)


def test_a_file_that_repeats_another_gets_a_note():
    dataset = load(("a.csv", csv(IMAGES, LABELS)), ("b.csv", csv(IMAGES[:5], LABELS[:5])))
    assert (len(dataset), dataset.source.notes[1]) == (
        25,
        "b.csv repeats 5 images of earlier files.",
    )


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (csv(blobs(20, side=9), LABELS), "b.csv has images of 9 × 9, and a.csv of 8 × 8"),
        (csv(IMAGES, WORDS), "b.csv has 20 images that an earlier file labels differently"),
        (csv(blobs(250, seed=1), [f"c{n}" for n in range(250)]), "260 classes"),
    ],
    ids=["size", "labels", "classes"],
)
def test_files_that_cannot_be_merged(other, expected):
    with pytest.raises(InklingError, match=expected):
        load(("a.csv", csv(IMAGES, LABELS)), ("b.csv", other))


@pytest.mark.parametrize("pattern", ["{}.npy", "full_numpy_bitmap_{}.npy", "doodles/{}/data.npy"])
def test_unlabelled_files_take_their_class_from_their_names(pattern):
    classes = ["car", "cat", "hot air balloon"] + ["train"] * pattern.endswith("}.npy")
    files = [
        (pattern.format(name), npy(blobs(3, seed=len(name) + at)))
        for at, name in enumerate(classes)
    ]
    assert load(*files).class_counts() == dict.fromkeys(classes, 3)
    for_model = Fit(Conventions(), 8, tuple(classes))
    assert load(*files, fit=for_model).classes == tuple(classes)
    assert load(*files, fit=Fit(Conventions(), 8, ("0", "1"))).labels is None


def test_two_test_files_are_no_classes():
    with pytest.raises(NoLabels):
        load(("test1.csv", BARE), ("test2.csv", BARE))


def test_more_can_be_added_to_data_that_has_been_turned():
    before = load(csv(~IMAGES[:10], LABELS[:10]), transposed=True)
    files = [("full_numpy_bitmap_cat.npy", io.BytesIO(npy(IMAGES[10:])))]
    after = finish(read_more(before, files))
    assert names_of(after) == LABELS[:10] + ["cat"] * 10
    assert np.array_equal(after.upright(slice(None)), IMAGES.swapaxes(1, 2))
