"""Folders, zips and loose pictures become datasets."""

import io
import zipfile

import numpy as np
import pytest
from picture_files import SHAPES, encoded, photo, written
from PIL import Image
from table_forms import blobs, load, names_of, zipped

import inkling
from inkling.data import limits
from inkling.data.containers import PictureFile
from inkling.data.dataset import Conventions
from inkling.data.fit import Fit
from inkling.data.pictures import batches
from inkling.data.reader import read
from inkling.data.refusals import NoLabels
from inkling.errors import InklingError
from inkling.steps import finish

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

IMAGES = blobs(12, side=11)
LABELS = [str(row // 4 + 6) for row in range(12)]
PNGS = list(map(encoded, IMAGES))
FOLDERS = {f"{LABELS[row]}/img{row}.png": png for row, png in enumerate(PNGS)}
DIGIT_MODEL = Fit(Conventions(), 11, tuple("0123456789"))


def named(pattern, labels=LABELS):
    return [
        (pattern.format(label=label, row=row, nth=row % 4 + 1), png)
        for row, (label, png) in enumerate(zip(labels, PNGS, strict=True))
    ]


def label_of_each(dataset):
    """In the order of `IMAGES`, whatever the order of the files."""
    found = dict(zip(map(bytes, dataset.images), names_of(dataset), strict=True))
    return [found.get(bytes(image)) for image in IMAGES]


def test_a_folder_a_zip_and_loose_files_give_the_same(tmp_path):
    clutter = {".DS_Store": b"\0", "6/Thumbs.db": b"\0", "__MACOSX/6/._a.png": b"\0"}
    for name, data in (FOLDERS | clutter).items():
        (tmp_path / "set" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "set" / name).write_bytes(data)
    for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        (tmp_path / f"{method}.zip").write_bytes(zipped(FOLDERS | clutter, method))
    for data in (tmp_path / "set", *tmp_path.glob("*.zip"), [*tmp_path.glob("set/?/img*")]):
        dataset = inkling.read(data)
        assert np.array_equal(dataset.images, IMAGES)
        assert (names_of(dataset), dataset.ids) == (LABELS, tuple(FOLDERS))
        assert dataset.source.notes == ("The pictures are 11 × 11, and were taken as they are.",)


@pytest.mark.parametrize(
    "pattern",
    [
        "{label}_{nth:03}.png",
        "{label}_{nth}.png",
        "{nth:03}-{label}.png",
        "{row}_{label}.png",
        "img{row}_label_{label}.png",
        "{nth}_class{label}.png",
        "digit {label} ({nth}).PNG",
        "scans/2024-05-01 {label} {row}.png",
        "set/{label}/images/{row}.png",
        "set/writer{nth}/{label}/a.png",
    ],
)
def test_the_label_is_found_in_the_path(pattern):
    assert label_of_each(load(*named(pattern))) == LABELS


@pytest.mark.parametrize("pattern", ["{label}{row}.png", "{label}_{nth}.png", "{label}.{row}.png"])
def test_words_in_names_are_labels(pattern):
    words = [["ankle_boot", "cat", "猫"][row // 4] for row in range(12)]
    assert label_of_each(load(*named(pattern, words))) == words


def test_another_part_of_the_path_can_be_chosen():
    files = named("pupil{nth}/{label}_{row}.png")
    assert load(*files).classes == ("pupil1", "pupil2", "pupil3", "pupil4")
    assert label_of_each(load(*files, label="name")) == LABELS


def test_a_table_of_names_gives_the_labels():
    rows = "".join(f"{row}.png,{label}\n" for row, label in reversed(list(enumerate(LABELS))))
    files = dict(named("train/{row}.png")) | {"train.csv": "filename,label\n" + rows}
    assert label_of_each(load(("set.zip", zipped(files)))) == LABELS


def test_numbered_pictures_have_no_labels_and_keep_their_order():
    files = named("img_{row}.png")
    with pytest.raises(NoLabels, match="a folder of its name"):
        load(*files)
    dataset = load(*sorted(files), fit=DIGIT_MODEL)
    assert dataset.labels is None
    assert np.array_equal(dataset.images, IMAGES)


def test_a_few_test_pictures_are_labelled_by_the_models_classes():
    assert names_of(load(("7_a.png", PNGS[0]), ("3_b.png", PNGS[1]), fit=DIGIT_MODEL)) == ["3", "7"]
    assert names_of(load(("7/a.png", PNGS[0]), fit=DIGIT_MODEL)) == ["7"]


def test_train_and_test_folders_are_told_apart():
    files = {f"data/train/{name}": png for name, png in FOLDERS.items()}
    archive = (
        "a.zip",
        zipped(files | {"data/test/6/a.png": PNGS[0], "data/test/8/a.png": PNGS[1]}),
    )
    assert (names_of(load(archive)), load(archive).source.has_test) == (LABELS, True)
    assert names_of(load(archive, fit=DIGIT_MODEL)) == ["6", "8"]


@pytest.mark.parametrize("classes", [("bus", "car", "train"), ("flask", "test tube", "valid")])
def test_a_class_may_be_named_like_a_split(classes):
    labels = [classes[row // 4] for row in range(12)]
    files = dict(named("{label}/{row}.png", labels))
    alone = load(("a.zip", zipped(files)))
    assert (label_of_each(alone), alone.source.has_test) == (labels, False)
    both = {f"{split}/{name}": png for name, png in files.items() for split in ("train", "test")}
    for fit in (Fit(), Fit(Conventions(), 11, classes)):
        assert names_of(load(("a.zip", zipped(both)), fit=fit)) == labels


def in_black_ink_on_nothing(image):
    return Image.fromarray(np.dstack([0 * image] * 3 + [image]))


@pytest.mark.parametrize(
    "save",
    [
        lambda image: encoded(Image.fromarray(image).convert("RGB")),
        lambda image: encoded(Image.fromarray(image).convert("LA"), optimize=True),
        lambda image: encoded(Image.fromarray(image).convert("RGB").quantize()),
        lambda image: encoded(image.astype(np.uint16) * 257),
        lambda image: encoded(in_black_ink_on_nothing(image)),
        lambda image: encoded(~image),
        lambda image: encoded(image, "BMP"),
        lambda image: encoded(image, "TIFF"),
    ],
)
def test_every_kind_of_small_picture_gives_its_exact_pixels(save, monkeypatch):
    monkeypatch.setattr(batches, "MOST_PIXELS", 5 * 11 * 12)  # five to a sheet
    dataset = load(*((name, save(image)) for name, image in zip(FOLDERS, IMAGES, strict=True)))
    assert np.array_equal(dataset.upright(slice(None)), IMAGES)


@pytest.mark.parametrize(
    "options", [{}, {"subsampling": 0}, {"optimize": True}, {"progressive": True}]
)
@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_small_jpegs_give_what_each_gives_alone(mode, options):
    images = [Image.fromarray(image).convert(mode) for image in blobs(12, side=20)]
    jpegs = [encoded(image, "JPEG", **options) for image in images]
    cut = ("6/cut.jpg", jpegs[0][:-40])
    dataset = load(cut, *zip(FOLDERS, jpegs, strict=True))
    assert np.array_equal(
        dataset.images, [Image.open(io.BytesIO(one)).convert("L") for one in jpegs]
    )
    assert dataset.source.unread == ("6/cut.jpg is damaged or cut off.",)


def test_one_bit_pictures_that_are_not_square_get_a_margin():
    bits = IMAGES[:, :, 1:10] > 100
    dataset = load(*((name, encoded(image)) for name, image in zip(FOLDERS, bits, strict=True)))
    assert np.array_equal(dataset.images, np.pad(255 * bits, ((0, 0), (0, 0), (1, 1))))


def test_what_cannot_be_read_is_listed_and_the_rest_is_kept():
    bad = {
        "6/cut.png": PNGS[0][:-30],
        "7/empty.png": b"",
        "8/text.jpg": b"hello",
        "cover.png": PNGS[0],
    }
    archive = zipped(FOLDERS | bad | {"8/rot.png": PNGS[0] + b"fresh"}, zipfile.ZIP_STORED)
    dataset = load(("a.zip", archive.replace(b"fresh", b"stale")))
    assert np.array_equal(dataset.images, IMAGES)
    listed = {cause.split()[0].removeprefix("a.zip/") for cause in dataset.source.unread}
    assert listed == {*bad, "8/rot.png"}
    assert "Left out 5 pictures." in dataset.source.notes


def test_writing_of_any_size_and_polarity_is_cropped_and_centred():
    ways = [((300, 200), (20, 30), 60, 20, 235), ((90, 120), (30, 50), 50, 255, 0)]
    ways += [((1400, 1000), (700, 200), 600, 90, 180), ((40, 50), (4, 10), 30, 0, 255)]
    files = [
        (f"{shape}/{at}.png", encoded(written(shape, *way)))
        for shape in SHAPES
        for at, way in enumerate(ways)
    ]
    dataset = load(*files)
    assert "cropped and centred" in dataset.source.notes[0]
    images = dataset.upright(slice(None))
    assert images.shape == (12, 28, 28)
    assert set((images.max(axis=1) > 60).sum(axis=1).tolist()) <= {19, 20, 21, 22}
    likeness = np.corrcoef(images.reshape(12, -1)) - 2 * np.eye(12)
    assert np.array_equal(dataset.labels[likeness.argmax(axis=1)], dataset.labels)
    assert load(*files, crop=False, side=16).source.notes[0].endswith("16 × 16 in grey.")


def test_photos_are_scaled_to_grey():
    photos = [photo((150 + 10 * at, 200), at) for at in range(4)]
    dataset = load(*((f"{at // 2}/{at}.png", encoded(one)) for at, one in enumerate(photos)))
    expected = [one.convert("L").resize((28, 28), Image.Resampling.BOX) for one in photos]
    assert np.abs(dataset.images - np.array(expected, float)).mean() < 3
    assert "photos" in dataset.source.notes[0]


def test_small_pictures_are_decoded_together_and_large_ones_alone():
    sizes = []

    def decoder(files):
        sizes.append(len(files))
        return batches.with_pillow(files)

    def batch_sizes(pictures):
        sizes.clear()
        files = [
            PictureFile(f"{at % 2}/{at}.png", 1, lambda d=d: d) for at, d in enumerate(pictures)
        ]
        finish(read(files, decoder=decoder))
        return [size for size in sizes if size]

    assert batch_sizes(PNGS * 20) == [1]
    assert batch_sizes([encoded(image, "JPEG") for image in IMAGES]) == [1]
    assert batch_sizes([encoded(photo((400, 400), 0), "JPEG")] * 3) == [1, 1, 1]


def test_too_many_pictures_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MOST_PICTURES", 11)
    with pytest.raises(InklingError, match=r"a\.zip holds more than 11 pictures"):
        load(("a.zip", zipped(FOLDERS)))
