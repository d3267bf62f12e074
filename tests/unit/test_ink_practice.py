"""The generated rows, and telling which data should get them."""

import numpy as np
import pytest
from ink_samples import DIGITS, MNIST, written
from PIL import Image, ImageDraw, ImageFont

from inkling.ink.digits import looks_like_digits
from inkling.ink.practice import NO_CLASS, practice_images
from inkling.steps import finish


def practice(classes=DIGITS, rows=100, seed=0):
    return finish(practice_images(classes, MNIST, 28, rows, np.random.default_rng(seed)))


def printed(characters, side):
    """Two rows a character, labelled 0, 1, 2... A font shares nothing with the templates."""
    images = []
    for angle in (-6, 5):
        for character in characters:
            image = Image.new("L", (100, 100))
            font = ImageFont.load_default(98 if side > 8 else 130)
            ImageDraw.Draw(image).text((50, 50), character, 255, font, "mm", stroke_width=2)
            images.append(image.rotate(angle).resize((side, side), Image.Resampling.BOX))
    return np.array(images), list(DIGITS[: len(characters)]) * 2


def test_the_seed_decides_the_rows():
    np.testing.assert_array_equal(practice()[0], practice()[0])
    assert not np.array_equal(practice()[0], practice(seed=1)[0])


def test_every_digit_gets_a_fair_share_and_scrawls_get_none_of_the_classes():
    images, labels = practice()
    counts = np.bincount(labels[labels != NO_CLASS])
    assert len(counts) == 10
    assert counts.max() < 3 * counts.min()
    assert 0.1 < (labels == NO_CLASS).mean() < 0.4
    assert images.max(axis=(1, 2)).min() > 200


def test_labels_follow_the_names_and_letters_get_no_scrawls():
    images, labels = practice(("A", "7", "1"))
    assert set(labels) == {1, 2}
    assert images[labels == 1].mean() > images[labels == 2].mean()


def test_data_without_digits_gets_no_rows():
    assert practice(("cat", "dog"))[0].shape == (0, 28, 28)


def test_large_data_keeps_its_share_by_repeating_rows():
    images, _ = practice(rows=420_000)
    assert 0.15 < len(images) / 420_000 < 0.3
    assert len({image.tobytes() for image in images}) < 0.3 * 42_000


@pytest.mark.parametrize("side", [8, 28, 64])
def test_twenty_digits_are_recognised_but_not_when_transposed(side):
    images, names = printed(DIGITS, side)
    assert looks_like_digits(images, names)
    assert not looks_like_digits(images.swapaxes(1, 2), names)


def test_other_things_labelled_with_digits_are_not_digits():
    assert not looks_like_digits(*printed("ABCDEFGHIJ", 28))
    assert not looks_like_digits(*printed("OA", 28))  # one look-alike in two is not enough
    noise = np.random.default_rng(0).integers(0, 256, (20, 28, 28), np.uint8)
    assert not looks_like_digits(noise, DIGITS * 2)
    assert not looks_like_digits(np.zeros_like(noise), DIGITS * 2)


def test_digits_under_other_names_are_not_digits():
    images, labels = written()
    assert looks_like_digits(images, [str(label) for label in labels])
    assert not looks_like_digits(images, [str(label + 1) for label in labels])
    assert not looks_like_digits(images, [f"class {label}" for label in labels])
