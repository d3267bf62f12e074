"""A photographed page, read in the browser."""

from statistics import median

import numpy as np
from figures import figure
from handwriting_real import digits_of, edit_distance
from PIL import Image
from workbench import read_dataset

SIZE = (4000, 3000)
CELL = (330, 260)
GLYPH = 196


def photo(images, ruled):
    """Ten lines of ten digits on grey paper, in uneven light and with a sensor's noise."""
    ink = Image.new("L", SIZE)
    for number, image in enumerate(images):
        place = np.add(np.multiply(divmod(number, 10)[::-1], CELL), (400, 220))
        ink.paste(Image.fromarray(image).resize((GLYPH, GLYPH)), tuple(place))
    cover = np.array(ink, np.float32) / 255
    if ruled:
        lines = np.arange(SIZE[1]) % CELL[1] // 5 == 27
        cover[lines] = np.maximum(cover[lines], 0.4)
    light = np.linspace(1, 0.7, SIZE[0], dtype=np.float32)[:, None]
    rgb = (np.float32([215, 210, 200]) - cover[..., None] * np.float32([170, 150, 80])) * light
    rgb += 3 * np.random.default_rng(0).standard_normal((*cover.shape, 1), np.float32)
    return Image.fromarray(rgb.clip(0, 255).astype(np.uint8)).rotate(2, fillcolor=(190, 185, 175))


def sheet(bench):
    """A 12-megapixel JPEG of 100 digits, from choosing the file to the starter's answer"""
    data, rounds = read_dataset(bench.given("holdout")), bench.options.rounds
    for paper in "plain", "ruled":
        seconds, errors = [], 0
        for rows in np.arange(100 * rounds).reshape(rounds, 100):
            path = bench.scratch / "sheet.jpg"
            photo(data.upright(rows), paper == "ruled").save(path, quality=90)
            with bench.visit() as visit:
                visit.settle()
                visit.page.locator(".draw-card input[type=file]").set_input_files(path)
                state = visit.wait_for("prediction", "state", "sure", "unsure")
                seconds.append(visit.between("prediction pending", f"prediction {state}"))
                expected = "".join(data.classes[label] for label in data.labels[rows])
                errors += edit_distance(digits_of(visit.data("prediction", "label")), expected)
        figure(f"On {paper} paper", median(seconds), "{:.2f} s", most=3)
        figure("  digits right, in order", 1 - errors / (100 * rounds), "{:.1%}", least=0.97)
