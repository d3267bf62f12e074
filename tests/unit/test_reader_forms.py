"""Every form of a file gives the dataset that was written."""

import gzip
import io
import os

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from table_forms import HEADERS, SPELLINGS, Form, blobs, idx, load, names_of, npz, zipped

from inkling.data import pixels
from inkling.data.dataset import Conventions
from inkling.data.integers import small_integers
from inkling.data.reader import read
from inkling.data.tables import lines

EXAMPLES = int(os.environ.get("INKLING_EXAMPLES", "50"))
seeded = settings(max_examples=EXAMPLES, derandomize=True, deadline=None, database=None)

CLASSES = [
    list("0123456789"),
    ["1", "2", "3"],
    ["-1", "5", "40", "255", "1000"],
    ["cat", "T-shirt/top", "Ankle boot", "na", "0"],
    ["あ", "ب", "क", "é", "😀"],
    ["a,b", "c;d", 'say "hi"', "=1+1", "<b>", ",", '"'],
]
forms = st.builds(
    Form,
    header=st.sampled_from(list(HEADERS)),
    upper_case=st.booleans(),
    label_name=st.sampled_from(["label", "class", "target", "y", "digit", "Ziffer"]),
    label_last=st.booleans(),
    label_format=st.sampled_from(["{}", "{:.1f}", "{:.3e}", "{:.18e}"]),
    extra=st.sampled_from([None, "index", "id"]),
    spelling=st.sampled_from(list(SPELLINGS)),
    quoted=st.booleans(),
    separator=st.sampled_from(",;\t |"),
    space_after=st.booleans(),
    decimal_comma=st.booleans(),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be"]),
    newline=st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"]),
    titles=st.booleans(),
    empty_rows=st.booleans(),
    trailing_separator=st.booleans(),
    final_newline=st.booleans(),
    container=st.sampled_from([None, "gz", "zip", "mac"]),
)
IMAGES = blobs(20)
LABELS = [str(row * 7 % 10) for row in range(20)]


@seeded
@given(
    form=forms,
    classes=st.sampled_from(CLASSES),
    rows=st.integers(20, 40),
    side=st.integers(8, 13),
    by_label=st.booleans(),
    block=st.sampled_from([1001, 1 << 18]),
    seed=st.integers(0, 99),
)
@example(Form(spelling="savetxt"), CLASSES[0], 20, 64, False, 1 << 18, 0)
def test_labelled_data_reads_back_in_any_mix_of_forms(
    form, classes, rows, side, by_label, block, seed
):
    images = blobs(rows, side, seed, form.spelling)
    labels = np.random.default_rng(seed).permutation((classes * rows)[:rows]).tolist()
    labels = sorted(labels) if by_label else labels
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "_BLOCK", block)
        dataset = load(form.write(images, labels))
    assert np.array_equal(dataset.images, images)
    assert names_of(dataset) == labels
    assert dataset.ids == form.ids(rows)
    assert dataset.conventions == Conventions(SPELLINGS[form.spelling][1])


@seeded
@given(form=forms, rows=st.integers(11, 30), side=st.integers(8, 13))
def test_unlabelled_data_reads_back_in_any_mix_of_forms(form, rows, side):
    images = blobs(rows, side, spelling=form.spelling)
    dataset = load(form.write(images, None), like=Conventions(SPELLINGS[form.spelling][1]))
    assert np.array_equal(dataset.images, images)
    assert dataset.labels is None
    assert dataset.ids == form.ids(rows)


@seeded
@given(
    st.lists(
        st.lists(
            st.text("0129 .-x", max_size=4) | st.integers(0, 1100).map(str), min_size=2, max_size=3
        ),
        min_size=1,
        max_size=3,
    )
)
@example([["1", "2"], ["30", "255"]])
@example([["1"], ["999", "2", "3"]])
@example([["1", "2", "999", "3"]])
def test_the_fast_parser_agrees_with_int_or_declines(table):
    found = small_integers([",".join(row) for row in table], ",", 2)
    small = all(c.isdigit() and len(c) < 4 and c != "999" for row in table for c in row)
    if small and all(len(row) == 2 for row in table):
        assert found.tolist() == [[int(cell) for cell in row] for row in table]
    else:
        assert found is None


@pytest.mark.parametrize("label_last", [False, True])
def test_a_sorted_headerless_file_with_ink_in_its_corners(label_last):
    """For the first 400 rows, the corner pixels vary and the label doesn't."""
    images = np.random.default_rng(0).integers(0, 256, (800, 8, 8), np.uint8)
    labels = ["0"] * 400 + ["1"] * 400
    dataset = load(Form(header="none", label_last=label_last).write(images, labels))
    assert np.array_equal(dataset.images, images)
    assert names_of(dataset) == labels


@pytest.mark.parametrize("label_last", [False, True])
def test_a_headerless_test_file_of_one_row(label_last):
    file = Form(header="none", label_last=label_last).write(IMAGES[:1], ["7"])
    assert names_of(load(file, like=Conventions())) == ["7"]


def test_256_classes_in_turn_are_not_taken_for_an_index():
    labels = [str(row % 256) for row in range(300)]
    dataset = load(Form(header="none").write(blobs(300), labels))
    assert names_of(dataset) == labels
    assert dataset.classes == tuple(map(str, range(256)))


def test_a_doubtful_label_column_is_reported_and_can_be_corrected():
    images = blobs(20)
    images[:, -1, -1] = [int(label) for label in reversed(LABELS)]
    file = Form(header="none").write(images, LABELS)
    assert "Either end" in load(file).source.notes[0]
    assert names_of(load(file, label="first")) == LABELS
    assert names_of(load(file, label="last")) == LABELS[::-1]


def test_every_offered_label_column_can_be_chosen():
    file = Form(header="none", label_last=True, extra="index").write(IMAGES, LABELS)
    source = load(file).source
    assert source.label == "last"
    assert list(source.label_options) == ["first", "2", "last", "none"]
    assert load(file, like=Conventions(), label="2").classes == ("0",)
    unlabelled = load(file, like=Conventions(), label="none")
    assert unlabelled.labels is None
    assert np.array_equal(unlabelled.images, IMAGES)


def test_a_correction_overrules_a_wrong_header():
    header, _ = Form().write(IMAGES, LABELS)[1].split(b"\n", 1)
    _, body = Form(header="none", label_last=True).write(IMAGES, LABELS)
    assert names_of(load(header + b"\n" + body, label="last")) == LABELS


def with_columns(before=(), after=(), header="kaggle"):
    """The clean file with more columns, each given as (heading, cells)."""
    rows = Form(header=header).write(IMAGES, LABELS)[1].decode().splitlines()
    skip = header == "none"
    for name, cells in before:
        rows = [f"{cell},{row}" for cell, row in zip([name, *cells][skip:], rows, strict=True)]
    for name, cells in after:
        rows = [f"{row},{cell}" for cell, row in zip([name, *cells][skip:], rows, strict=True)]
    return "\n".join(rows)


def test_other_columns_are_left_out_with_a_note():
    dataset = load(with_columns([("font", ["Arial"] * 20)], [("note", [""] * 19 + ["smudged"])]))
    assert np.array_equal(dataset.images, IMAGES)
    assert names_of(dataset) == LABELS
    assert dataset.source.notes == ("Not used: column 1 (font), column 67 (note).",)


def test_a_corrected_size_leaves_out_unnamed_columns():
    dataset = load(with_columns([("", ["3"] * 20)] * 5, header="none"), side=8, label="6")
    assert np.array_equal(dataset.images, IMAGES)
    assert names_of(dataset) == LABELS


@pytest.mark.parametrize("separator", [",", " "])
def test_savetxt_with_its_header_as_a_comment(separator):
    assert (
        load("# " + with_columns().replace(",", separator)).source.label_options["first"]
        == "column 1 (label)"
    )


@pytest.mark.parametrize("header", ["kaggle", "none"])
@pytest.mark.parametrize("label_last", [False, True])
@pytest.mark.parametrize(
    "resave",
    [
        lambda line: '"' + line.replace('"', '""') + '"',
        lambda line: '"' + line.replace('"', '""') + '";;',
        lambda line: line + ";;",
        lambda line: line + "\t",
    ],
)
def test_a_spreadsheet_that_took_each_line_for_one_cell(header, label_last, resave):
    labels = ["a,b", "c"] * 10
    text = Form(header=header, label_last=label_last).write(IMAGES, labels)[1].decode()
    dataset = load("\r\n".join(map(resave, text.splitlines())) + "\r\n")
    assert np.array_equal(dataset.images, IMAGES)
    assert names_of(dataset) == labels


@pytest.mark.parametrize("header", ["kaggle", "numbers", "none"])
def test_power_querys_headings_above_the_files_own(header):
    headings = ",".join(f"Column{number}" for number in range(1, 66))
    dataset = load(f"{headings}\n{with_columns(header=header)}")
    assert np.array_equal(dataset.images, IMAGES)
    assert names_of(dataset) == LABELS


@pytest.mark.parametrize("ends", [(-1, 1), (-0.5, 0.5), (-128, 127), (-0.4242, 2.8215)])
@pytest.mark.parametrize("label_last", [False, True])
def test_values_that_go_below_zero(ends, label_last):
    low, high = ends
    parts = [DIGITS, low + IMAGES.reshape(20, -1) / 255 * (high - low)]
    file = io.BytesIO()
    np.savetxt(file, np.column_stack(parts[:: -1 if label_last else 1]), "%.4f")
    dataset = load(file.getvalue())
    assert np.array_equal(dataset.images, IMAGES)
    assert names_of(dataset) == LABELS
    assert f"from {low:g} to {high:g}" in dataset.source.notes[0]


def test_both_ends_of_the_range_can_be_set():
    data = npz(x=IMAGES.astype(int) + 1000, y=DIGITS)
    assert np.array_equal(load(data, lowest=1000, full_scale=1255).images, IMAGES)


def test_r_row_names_without_a_heading():
    text = with_columns([("", [f'"{row + 1}"' for row in range(20)])]).removeprefix(",")
    assert names_of(load(text.replace(",", " "))) == LABELS


def test_pixel_columns_sorted_as_text_are_put_back_in_order():
    table = np.array([row.split(",") for row in with_columns().splitlines()])
    dataset = load("\n".join(map(",".join, table[:, np.argsort(table[0])])))
    assert np.array_equal(dataset.images, IMAGES)


@pytest.mark.parametrize("label_last", [False, True])
@pytest.mark.parametrize("mark", ["", "?", "NaN", "-1"])
def test_a_test_file_whose_labels_are_all_missing_is_unlabelled(mark, label_last):
    _, data = Form(label_last=label_last).write(IMAGES, [mark] * 20)
    dataset = load(data.replace(b'""', b""), like=Conventions())
    assert dataset.labels is None
    assert np.array_equal(dataset.images, IMAGES)


def test_spellings_of_a_label_make_one_class_and_classes_sort_by_number():
    labels = ["7.0", "7e+00", "7", "10", "-1", "2", "e\u0301", "é", "007", "1.5"] * 2
    _, data = Form().write(IMAGES, [f" {label}" for label in labels])
    assert load(data).classes == ("-1", "2", "007", "7", "10", "1.5", "é")


@pytest.mark.parametrize(
    ("labels", "doubted"),
    [
        ([*LABELS, "about 8"], ["about 8"]),
        (["cat", "dog"] * 10 + ["Cat."], ["Cat."]),
        (["A"] * 20 + ["a"], []),
        ([*LABELS, "８"], []),
    ],
)
def test_a_class_that_looks_like_a_slip_gets_a_note(labels, doubted):
    notes = load(Form().write(blobs(21), labels)).source.notes
    assert list(notes) == [f"The class “{name}” has only 1 row: is it a slip?" for name in doubted]


@pytest.mark.parametrize("separator", [",", "   "])
def test_fractions_of_any_value_are_rounded_to_the_nearest_grey(separator):
    noise = np.random.default_rng(0).uniform(0, 0.49, (80, 64))
    images = blobs(80)
    values = np.abs(images.reshape(80, 64) - noise) / 255
    file = io.BytesIO()
    np.savetxt(file, np.column_stack([np.arange(80) % 3, values]), delimiter=separator)
    assert np.array_equal(load(file.getvalue()).images, images)


def test_the_pixels_outgrow_their_first_room(monkeypatch):
    monkeypatch.setattr(pixels, "_FIRST_ROOM", 640)
    monkeypatch.setattr(lines, "_BLOCK", 1000)
    images = np.concatenate([blobs(100), np.zeros((400, 8, 8), np.uint8)])  # short rows come late
    assert np.array_equal(load(Form().write(images, LABELS * 25)).images, images)


def test_reading_goes_in_steps_whose_progress_rises(monkeypatch):
    monkeypatch.setattr(lines, "_BLOCK", 1000)
    name, data = Form().write(IMAGES, LABELS)
    shares = list(read([(name, io.BytesIO(data))]))
    assert shares == sorted(shares)
    assert len(set(shares)) > 3
    assert shares[-1] == 1


TRAIN, TEST = Form().write(IMAGES, LABELS)[1], Form().write(IMAGES[:5], None)[1]
KAGGLE = {"sample_submission.csv": b"ImageId,Label\n1,0\n", "test.csv": TEST, "train.csv": TRAIN}
DIGITS = np.array(LABELS, np.uint8)


@pytest.mark.parametrize("files", [[("digit-recognizer.zip", zipped(KAGGLE))], KAGGLE.items()])
def test_kaggles_files_give_the_one_that_is_needed(files):
    training = load(*files)
    assert names_of(training) == LABELS
    assert training.source.members == ("test.csv", "train.csv")
    assert len(load(*files, like=Conventions())) == 5
    assert len(load(*files, like=Conventions(), member="train.csv")) == 20


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_idx_files_pair_up_by_their_split(pack):
    files = {
        "t10k-labels-idx1-ubyte": pack(idx(DIGITS[::-1])),
        "train-labels-idx1-ubyte": pack(idx(DIGITS)),
        "t10k-images-idx3-ubyte": pack(idx(IMAGES[::-1])),
        "train-images-idx3-ubyte": pack(idx(IMAGES)),
    }
    for picked in (files.items(), [("mnist.zip", zipped(files))]):
        training, test = load(*picked), load(*picked, like=Conventions())
        assert np.array_equal(training.images, IMAGES)
        assert names_of(training) == LABELS
        assert np.array_equal(test.images, IMAGES[::-1])
        assert names_of(test) == LABELS[::-1]


@pytest.mark.parametrize(
    "arrays",
    [
        {"x_test": IMAGES[::-1], "x_train": IMAGES, "y_test": DIGITS[::-1], "y_train": DIGITS},
        {"arr_0": IMAGES.reshape(20, -1) / 255, "arr_1": DIGITS.astype(float)},
        {"images": IMAGES[..., None].astype(">i4"), "labels": np.eye(10)[DIGITS]},
        {"X": np.asfortranarray(IMAGES), "y": np.array(LABELS), "names": np.array(list("abc"))},
        {"data": IMAGES[:, None], "target": np.array(LABELS, "S")[:, None]},
    ],
)
def test_npz(arrays):
    dataset = load(("mnist.npz", npz(**arrays)))
    assert np.array_equal(dataset.images, IMAGES)
    assert names_of(dataset) == LABELS


def test_images_and_labels_in_separate_npz_files():
    arrays = {"test-imgs": IMAGES[::-1], "test-labels": DIGITS[::-1]}
    arrays |= {"train-imgs": IMAGES, "train-labels": DIGITS}
    dataset = load(*((f"kmnist-{name}.npz", npz(arr_0=array)) for name, array in arrays.items()))
    assert np.array_equal(dataset.images, IMAGES)
    assert names_of(dataset) == LABELS


def test_test_images_never_get_the_training_labels():
    data = npz(x_train=IMAGES, y_train=DIGITS, x_test=IMAGES[::-1])
    assert load(data, like=Conventions()).labels is None
