"""Whatever can't be read as it is gets an error that names the cause and the place."""

import gzip
import io
import pickle
import zipfile
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from table_forms import Form, blobs, idx, load, npz, zipped

from inkling.data import containers, limits, pixels
from inkling.data.dataset import Conventions
from inkling.data.reader import read
from inkling.data.refusals import NoLabels
from inkling.errors import InklingError
from inkling.steps import finish

IMAGES = blobs(20)
LABELS = [str(row % 10) for row in range(20)]
DIGITS = np.array(LABELS, np.uint8)
CLEAN = Form().write(IMAGES, LABELS)[1]
WORDS = ["Age", "Height", "Weight", "Town"]


def edited(line, column, cell, form=None, labels=LABELS):
    """A file with one cell replaced, or removed if `cell` is None. Both count from 1."""
    form = form or Form()
    _, data = form.write(blobs(20, spelling=form.spelling), labels)
    rows = [row.split(form.separator) for row in data.decode().split("\n")]
    rows[line - 1][column - 1 : column] = [] if cell is None else [cell]
    return "\n".join(map(form.separator.join, rows))


def refusal(*files, **options):
    with pytest.raises(InklingError) as caught:
        load(*files, **options)
    return str(caught.value)


@pytest.mark.parametrize("line", [2, 9, 21])
@pytest.mark.parametrize(
    ("column", "cell", "expected"),
    [
        (5, "abc", "column 5 (pixel3): “abc” is text, not a number."),
        (5, "1_0", "column 5 (pixel3): “1_0” is text"),
        (5, "1 2", "column 5 (pixel3): “1 2” is text"),
        (5, "", "column 5 (pixel3): the cell is empty."),
        (65, "", "column 65 (pixel63): the cell is empty."),
        (5, "NaN", "column 5 (pixel3): the pixel is NaN"),
        (5, "inf", "column 5 (pixel3): inf is outside the range 0–255."),
        (5, "256", "column 5 (pixel3): 256 is outside the range 0–255."),
        (5, "999", "column 5 (pixel3): 999 is outside"),
        (5, "1000", "column 5 (pixel3): 1000 is outside"),
        (5, "65536", "column 5 (pixel3): 65536 is outside"),
        (5, "-1", "column 5 (pixel3): -1 is outside"),
        (5, None, "column 65 (pixel63): the row has 64 values, but should have 65."),
        (5, "1,2", "column 66: the row has 66 values, but should have 65."),
        (5, '"1', "a quotation mark in this row is never closed."),
        (1, "", "column 1 (label): the label is empty."),
        (1, "#DIV/0!", "column 1 (label): the label is missing (#DIV/0!)."),
        (1, "NaN", "column 1 (label): the label is missing (NaN)."),
        (1, "a\x1b[2J", "column 1 (label): the label “a�[2J” holds a control character."),
        (1, "x" * 201, "column 1 (label): the label is longer than the limit"),
    ],
)
def test_a_faulty_cell(line, column, cell, expected):
    message = refusal(edited(line, column, cell))
    assert message.startswith(f"data.csv, line {line}, ")
    assert expected in message


@pytest.mark.parametrize(
    ("spelling", "cell", "top"), [("unit", "1.5", 1), ("binary", "2", 1), ("sixteen", "200", 16)]
)
def test_one_wild_value_does_not_change_the_range(spelling, cell, top):
    text = edited(2, 5, cell, Form(spelling=spelling))
    assert f"line 2, column 5 (pixel3): {cell} is outside the range 0–{top}." in refusal(text)
    assert load(text, full_scale=255).conventions.full_scale == 255


def test_line_numbers_count_titles_and_empty_rows():
    form = Form(titles=True, empty_rows=True, separator=";")
    assert "line 12, column 3 (pixel1)" in refusal(edited(12, 3, "x", form))


@pytest.mark.parametrize("cut", [2, 3, 41])
def test_a_file_cut_off_in_a_row(cut):
    message = refusal(CLEAN[:-cut])
    assert "line 21" in message
    assert "cut off in the middle of a row" in message


def test_a_stump_of_a_first_row_is_not_skipped_as_a_title():
    _, data = Form(header="none").write(IMAGES, LABELS)
    assert "line 1, column 4: the row has 3 values" in refusal(b"5,0,0\n" + data)


def test_a_missing_label_at_the_end_of_a_row():
    text = edited(7, 65, "", Form(label_last=True))
    assert "line 7, column 65 (label): the label is empty" in refusal(text)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"", "is empty"),
        (b"\n \r\n", "is empty"),
        (b"," * 99, "is empty"),
        (CLEAN.split(b"\n")[0], "a header, but no rows"),
        (Form().write(IMAGES, ["7"] * 20)[1], "a single class: every label is “7”"),
        (b"ImageId,Label\n1,0\n2,0\n", "not a table of images: it has only 2 columns"),
        (",".join(WORDS * 16 + ["y"]) + ("\n" + "1," * 64 + "2") * 3, "are not numbered pixels"),
        (("a,b," * 40 + "\n") * 3, "are not numbered pixels"),
        (("1," * 76 + "2\n") * 3, "77 columns don't make a square"),
        (("1," * 65**2 + "2\n") * 3, "from 8 × 8 to 64 × 64"),
        (CLEAN + CLEAN, "line 22, column 2 (pixel0): the header comes again"),
        (CLEAN + Form(header="none", spelling="unit").write(IMAGES[:2], LABELS[:2])[1], "run 0–1"),
        (CLEAN.removeprefix(b"label,").replace(b"pixel9,", b"pixel9,label,"), "among the pixels"),
        (CLEAN.replace(b"\n", b",0\n").replace(b",0\n", b"\n", 1), "but the header has 65"),
        (CLEAN.replace(b"label", b"a").replace(b"\n", b",b\n"), "could be “a” or “b”"),
        (Form(encoding="cp1252").write(IMAGES, ["é", "è"] * 10)[1], "is not in UTF-8"),
        (Form().write(blobs(300), [str(r % 257) for r in range(300)])[1], "limit of 256 classes"),
        (bytes(range(256)) * 4, "none of the kinds of file"),
        (b"%PDF-1.7\n", "a PDF document"),
        (b"\n<!DOCTYPE html><html>", "a saved web page"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\n", "git lfs pull"),
        (zipped({"[Content_Types].xml": b"", "xl/workbook.xml": b""}), "(.xlsx). Open it"),
        (b"\x89PNG\r\n\x1a\n", "damaged"),
        (b"\0\0\0\x18ftypheic" + bytes(2_000_000), "HEIC"),
        (bytes(2_000_000), "begins with zero bytes"),
        (
            zipped({"a.csv": CLEAN, "b.zip": zipped({"c": b""})}, zipfile.ZIP_STORED)[:-150],
            "broken",
        ),
        (gzip.compress(pickle.dumps([1])), "a Python pickle"),
        (npz(inkling=np.array("{}")), "an Inkling model"),
        (gzip.compress(CLEAN)[:-30], "a broken archive"),
        (gzip.compress(CLEAN)[:-8] + bytes(8), "a broken archive"),
        (zipped({"train.csv": CLEAN})[:-30], "a broken archive"),
        (
            zipped({"a.csv": CLEAN}, zipfile.ZIP_STORED).replace(b"255", b"254", 1),
            "a broken archive",
        ),
        (zipped({"a.csv": CLEAN}, zipfile.ZIP_BZIP2), "Unpack it first"),
        (zipped({"train.csv": b"<html>", "test.csv": CLEAN}), "train.csv is a saved web page"),
        (zipped({"3/a.png": b""}), "3/a.png is empty"),
        (zipped({"notes.md": b""}), "holds no pictures, and no CSV"),
        (zipped({f"{n}.csv": b"" for n in range(301)}), "more than 300 files"),
        (gzip.compress(gzip.compress(gzip.compress(gzip.compress(CLEAN)))), "too many archives"),
        (idx(DIGITS), "holds labels, but no images"),
        (npz(x=IMAGES, y=DIGITS[:19]), "has 20 images, but"),
        (npz(x=IMAGES, y=DIGITS.astype(object)), "pickled Python objects"),
        (npz(x=np.zeros((20, 8, 8, 3)), y=DIGITS), "the shape (20, 8, 8, 3)"),
        (npz(x=IMAGES - np.arange(1, 21)[:, None, None], y=DIGITS), "pixel 1: -1 is outside"),
        (npz(x=IMAGES, y=np.ones((20, 10))), "row 1: it is neither one label nor a one-hot row"),
        (npz(x=IMAGES, a=DIGITS, b=DIGITS), "could be a.npy or b.npy"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 60 else "file",
)
def test_a_file_that_cannot_be_read(data, expected):
    message = refusal(data)
    assert "data.csv" in message
    assert expected in message


def test_idx_files_of_the_wrong_length():
    labels = ("labels", idx(DIGITS))
    assert "cut off" in refusal(("images", idx(IMAGES)[:-1]), labels)
    assert "goes on after the 20 rows" in refusal(("images", idx(IMAGES) + b"\0"), labels)


def test_a_zip_that_is_damaged_at_its_start():
    assert "a.zip is damaged" in refusal(("a.zip", bytes(99) + zipped({"a.csv": CLEAN})[99:]))


@pytest.mark.parametrize(
    ("corrections", "expected"),
    [
        ({"label": "colour"}, "no column “colour”"),
        ({"label": "9"}, "don't make a square"),
        ({"side": 9}, "don't make images of 9 × 9"),
        ({"side": 0}, "Images must be from 8 × 8"),
        ({"full_scale": 16}, "outside the range 0–16"),
        ({"full_scale": float("nan")}, "value range must be"),
        ({"member": "b.csv"}, "no file “b.csv”"),
    ],
)
def test_a_correction_that_does_not_fit(corrections, expected):
    assert expected in refusal(CLEAN, **corrections)


@pytest.mark.parametrize("header", ["kaggle", "numbers", "none"])
@pytest.mark.parametrize("extra", [None, "index", "id"])
def test_a_test_file_is_no_training_data(header, extra):
    with pytest.raises(NoLabels, match=r"has no labels.*test file"):
        load(Form(header=header, extra=extra).write(IMAGES, None))


def test_idx_images_alone_ask_for_their_labels():
    with pytest.raises(NoLabels, match="together with its labels file"):
        load(idx(IMAGES))


class Endless(io.RawIOBase):
    """A gigabyte of one line over and over, which knows how far it was read."""

    def __init__(self, start, line):
        self.start, self.line, self.position, self.furthest = start, line, 0, 0

    def seek(self, offset, whence=0):
        self.position = 10**9 if whence == io.SEEK_END else offset
        return self.position

    def tell(self):
        return self.position

    def read(self, count):
        stop = self.position + count
        data = (self.start + self.line * (stop // len(self.line) + 1))[self.position : stop]
        self.position, self.furthest = stop, max(stop, self.furthest)
        return data


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (b"0,", "line 22: the line is longer than the limit of 1,000,000 characters"),
        (b" " * 9999 + b"\n", "more than 1,000,000 characters in empty lines"),
        (b"\n", "more lines than the limit of 100,000"),
        (CLEAN.split(b"\n")[1] + b"\n", "more rows than the limit of 5,000"),
        (b"x" + b",x" * 64 + b"\n", "line 22, column 2"),
    ],
)
def test_a_huge_file_is_refused_as_soon_as_it_goes_wrong(line, expected, monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROWS", 5000)
    monkeypatch.setattr(limits, "MOST_LINES", 100_000)
    monkeypatch.setattr(limits, "MOST_BLANKS", 1_000_000)
    file = Endless(CLEAN, line)
    with pytest.raises(InklingError, match=expected):
        finish(read([("huge.csv", file)]))
    assert file.furthest < 3_000_000


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: zipped({"a.csv": data})])
def test_the_unpacked_size_is_limited(pack, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", len(CLEAN) - 1)
    assert "GB, unpacked" in refusal(pack(CLEAN))


@pytest.mark.parametrize(
    ("limit", "expected"), [("MOST_BYTES", "GB, unpacked"), ("MOST_ROWS", "more rows than")]
)
def test_a_gzipped_file_is_refused_once_it_shows_how_large_it_is(limit, expected, monkeypatch):
    trust = (containers, "_TRUSTED_BYTES") if limit == "MOST_BYTES" else (pixels, "_TRUSTED_PIXELS")
    monkeypatch.setattr(*trust, 1_000_000)
    monkeypatch.setattr(limits, limit, {"MOST_BYTES": 10**9, "MOST_ROWS": 10**6}[limit])
    blank_rows = gzip.compress((b"0," * 64 + b"0\n") * 8000)
    steps = read([("a.csv.gz", io.BytesIO(gzip.compress(CLEAN) + blank_rows * 2000))])
    with pytest.raises(InklingError, match=expected):
        list(islice(steps, 200))


def test_a_header_that_claims_too_much_takes_no_memory():
    claim = b"\0\0\x08\x03" + b"\xff" * 4 + b"\0\0\0\x1c" * 2
    assert "more rows than the limit" in refusal(claim, like=Conventions())


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    data=st.sampled_from([CLEAN, zipped({"a.csv": CLEAN}), npz(x=IMAGES, y=DIGITS), idx(IMAGES)]),
    place=st.floats(0, 1),
    removed=st.integers(0, 40),
    added=st.binary(max_size=4) | st.sampled_from([b'"', b",", b"\n", b"e9", b"-", b"."]),
)
def test_damage_gives_a_dataset_or_our_own_error(data, place, removed, added):
    start = int(place * len(data))
    try:
        dataset = load(data[:start] + added + data[start + removed :], like=Conventions())
    except InklingError as error:
        message = str(error)
    else:
        message = dataset.source.name
        assert dataset.images.shape[1:] == (8, 8)
    assert "data.csv" in message
