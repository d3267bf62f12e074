"""Whole sheets, as they are photographed: ruled, boxed, on a desk, large, and oddly stored."""

import io

import numpy as np
import pytest
from ink_pictures import coverage, painted, photographed
from ink_samples import starter, text, turned
from picture_files import encoded
from PIL import Image

from inkling.data.pictures.decoding import decode
from inkling.errors import InklingError
from inkling.reading.reader import Reader

WORDS = "20358\n71469\n5804"
SIZE = (520, 400)


def read(rgba):
    return Reader(starter()).read_picture(rgba)


def level(ys, left=-400, right=1200):
    return [[(left, y), (right, y)] for y in ys]


def upright(xs, top=-400, bottom=1200):
    return [[(x, top), (x, bottom)] for x in xs]


def sheet(words, lines, darkness, degrees=0):
    writing = text(words)
    strokes = turned(writing + lines, degrees)
    corner = (90, 80) - 0.5 * np.concatenate(strokes[: len(writing)]).min(axis=0)
    ink = coverage(strokes[: len(writing)], SIZE, 0.5, corner, pen=4)
    return np.maximum(ink, darkness * coverage(strokes[len(writing) :], SIZE, 0.5, corner, pen=2))


RULINGS = {
    "ruled": level(range(-238, 900, 170)),
    "ruled through the digits": level(range(-270, 900, 110)),
    "ruled, with a margin": level(range(-238, 900, 170)) + upright([-50]),
    "squared": level(range(-390, 900, 60)) + upright(range(-385, 1200, 60)),
}


@pytest.mark.parametrize("ruling", RULINGS)
@pytest.mark.parametrize(("darkness", "degrees"), [(0.35, 0), (0.6, 4), (0.8, -2)])
def test_ruling_is_paper(ruling, darkness, degrees):
    ink = sheet(WORDS, RULINGS[ruling], darkness, degrees)
    assert read(photographed(ink, penumbra=0.1)).label == WORDS


@pytest.mark.parametrize("words", ["7", "4", "35"])
@pytest.mark.parametrize("ruling", ["ruled", "squared"])
def test_a_digit_or_two_on_a_ruled_page(words, ruling):
    reading = read(painted(sheet(words, RULINGS[ruling], 0.5)))
    assert (reading.label, reading.sure) == (words, True)


def test_an_underline_that_touches_the_digits_is_left_out():
    reading = read(painted(sheet("20358", level([101], -20, 450), 1)))
    assert (reading.label, len(reading.left_out)) == ("20358", 1)


@pytest.mark.parametrize(("words", "right"), [("3", 90), ("0", 95), ("2058", 360)])
def test_a_box_is_no_glyph(words, right):
    box = level([-25, 125], -30, right) + upright([-30, right], -25, 125)
    reading = read(painted(sheet(words, box, 1, 3)))
    assert (reading.label, reading.sure) == (words, True)


def test_the_uneven_margin_of_a_screenshot_is_no_1():
    ink = np.pad(
        coverage(text("7"), (200, 200), 1.1, (105, 45), 14),
        ((6, 3), (9, 4), (0, 0)),
        constant_values=1,
    )
    assert read(painted(1 - ink)).label == "7"


def test_the_walls_of_a_row_of_boxes_are_no_ones():
    digits = [
        np.add(stroke, (120 * n + 28, 0)) for n, name in enumerate("3170") for stroke in text(name)
    ]
    cells = level([-25, 125], 0, 480) + upright(range(0, 481, 120), -25, 125)
    ink = coverage(digits + cells, SIZE, 0.8, (50, 100), pen=4)
    assert read(painted(ink)).label.replace(" ", "") == "3170"


@pytest.mark.parametrize("colour", [(70, 45, 30), (150, 110, 70), (250, 250, 250)])
@pytest.mark.parametrize("degrees", [0, 8])
def test_a_sheet_on_a_desk(colour, degrees):
    rng = np.random.default_rng(0)
    grain = rng.normal(1, 0.04, (700, 1, 1)) + rng.normal(0, 0.02, (700, 800, 1))
    desk = Image.fromarray((grain * colour).clip(0, 255).astype(np.uint8)).convert("RGBA")
    page = Image.fromarray(painted(sheet(WORDS, [], 0), (30, 30, 60, 255), (215, 215, 210, 255)))
    desk.alpha_composite(page.rotate(degrees, Image.Resampling.BICUBIC, expand=True), (100, 110))
    assert read(np.array(desk)).label == WORDS


def test_small_writing_in_a_large_picture_is_read_from_its_own_pixels():
    picture = np.full((3000, 4000, 4), 255, np.uint8)
    picture[2000:2200, 3000:3200] = painted(coverage(text(WORDS), (200, 200), 0.26, (20, 20), 2))
    shares = []
    reading = Reader(starter()).read_picture(picture, shares.append)
    assert reading.label == WORDS
    assert reading.glyphs[0].box == pytest.approx((3020, 2020, 3038, 2046), abs=3)
    assert len(shares) > 5
    assert shares == sorted(shares)


def test_a_dense_grid_of_tiny_digits_is_read_in_order():
    rows = np.random.default_rng(0).integers(0, 10, (8, 30)).astype(str)
    strokes = [
        stroke + 140 * np.array([column, row])
        for (row, column), name in np.ndenumerate(rows)
        for stroke in text(name)
    ]
    ink = coverage(strokes, (600, 160), 1 / 7, (5, 3), pen=2)
    label = read(painted(ink, (255, 255, 255, 255), (0, 0, 0, 255))).label
    assert label == "\n".join(map("".join, rows))


def stored(picture, kind, **options):
    return io.BytesIO(encoded(picture, kind, **options))


SEVENTY = Image.fromarray(painted(coverage(text("70"), corner=(60, 60)))).convert("RGB")


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "AVIF", "PPM"])
def test_each_format_is_read_and_named_when_cut_off(kind):
    if kind not in Image.registered_extensions().values():
        pytest.skip(f"this Pillow has no {kind}")
    file = stored(SEVENTY, kind)
    assert read(decode(file, "a")).label == "70"
    with pytest.raises(InklingError, match="a is damaged"):
        decode(io.BytesIO(file.getvalue()[:60]), "a")


def test_a_heic_picture_is_named_as_one():
    with pytest.raises(InklingError, match="HEIC"):
        decode(io.BytesIO(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(50)), "a")


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
def test_a_picture_is_turned_as_its_camera_was_held(kind):
    exif = Image.Exif()
    exif[0x112] = 6
    file = stored(SEVENTY.transpose(Image.Transpose.ROTATE_90), kind, exif=exif)
    assert read(decode(file, "a")).label == "70"


def test_odd_exif_data_does_no_harm():
    exif = Image.Exif()
    exif[0x112], exif[0x10F], exif[0x11A] = 1, "maker", 72.0
    sound, rng = exif.tobytes(), np.random.default_rng(0)
    for _ in range(60):
        odd = bytearray(sound)
        odd[rng.integers(6, len(odd))] = rng.integers(256)
        for kind in "JPEG", "PNG":
            file = stored(SEVENTY.resize((20, 20)), kind, exif=bytes(odd))
            assert decode(file, "a").shape == (20, 20, 4)


def test_sixteen_bits_are_scaled():
    deep = Image.fromarray(np.array(SEVENTY.convert("L")).astype(np.uint16) * 200 + 3000)
    assert read(decode(stored(deep, "PNG"), "a")).label == "70"


def test_a_huge_picture_is_shrunk_before_it_becomes_rgba(monkeypatch):
    file, sizes, convert = stored(Image.new("1", (6000, 6000)), "PNG"), [], Image.Image.convert

    def watched(picture, *arguments):
        sizes.append(picture.width * picture.height)
        return convert(picture, *arguments)

    monkeypatch.setattr(Image.Image, "convert", watched)
    assert decode(file, "a", 1000 * 1000).shape == (1000, 1000, 4)
    assert max(sizes) < 6000 * 6000 / 10


def test_avif_names_the_pillow_that_it_needs(monkeypatch):
    monkeypatch.setattr(Image, "registered_extensions", dict)
    with pytest.raises(InklingError, match=r"Pillow 11\.3"):
        decode(io.BytesIO(b"\0\0\0 ftypavif"), "a.avif")
