"""How well a model reads the pad: real pen strokes, doodles, numbers, and lessons.

    python tests/bench/handwriting.py MODEL.npz pen-strokes.json.gz holdout.csv

The strokes are UCI's Pen-Based Recognition of Handwritten Digits (Alpaydin and Alimoglu), as a
list of {label, writer, strokes}. Inkling's templates and thresholds were chosen on three
writers in four; every fourth is only ever measured.
"""

import argparse
import gzip
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import handwriting_doodles as doodles
import numpy as np
from handwriting_doodles import Drawing

import inkling
from inkling.data.dataset import Dataset
from inkling.models import modelfile
from inkling.models.model import Model
from inkling.models.results import Results
from inkling.steps import finish
from inkling.training.teaching import learn_drawings
from tooling.dist import RUNTIME

PAD = 500
NUMBERS = 1000  # of each length
DOODLES = 100  # of each kind
LESSONS = 20


class Digit(NamedTuple):
    label: str
    writer: int
    strokes: Drawing


def load_digits(path: Path) -> list[Digit]:
    return [
        Digit(str(row["label"]), row["writer"], [np.array(s, float) for s in row["strokes"]])
        for row in json.loads(gzip.decompress(path.read_bytes()))
    ]


def fitted(strokes: Drawing, size: float) -> Drawing:
    """In the top left corner, on whole pixels as a mouse gives them."""
    points = np.concatenate(strokes)
    scale = size / np.ptp(points, axis=0).max()
    return [((stroke - points.min(axis=0)) * scale).round() for stroke in strokes]


def sparse(strokes: Drawing, _: np.random.Generator) -> Drawing:
    return [np.concatenate([stroke[:-1:3], stroke[-1:]]) for stroke in strokes]


def retraced(strokes: Drawing, rng: np.random.Generator) -> Drawing:
    again = [s[::-1] + rng.normal(0, 4, 2) + rng.normal(0, 2, s.shape) for s in strokes]
    return strokes + again


VARIANTS: dict[str, Callable[[Drawing, np.random.Generator], Drawing]] = {
    "at 15% of the pad, in a corner": lambda strokes, _: fitted(strokes, 0.15 * PAD),
    "filling the pad": lambda strokes, _: fitted(strokes, PAD),
    "with a stray dot": lambda strokes, rng: [*strokes, rng.uniform(0, PAD, (1, 2))],
    "with a third of the points": sparse,
    "retraced": retraced,
}


def side_by_side(digits: Sequence[Digit], rng: np.random.Generator) -> Digit:
    """A number. Sizes and baselines vary, and gaps are 5% to 50% of a digit's height."""
    strokes: Drawing = []
    left = 0.0
    for digit in digits:
        corner = np.array([left, rng.uniform(0, 15)])
        placed = [stroke + corner for stroke in fitted(digit.strokes, rng.uniform(85, 115))]
        left = np.concatenate(placed)[:, 0].max() + rng.uniform(5, 50)
        strokes += placed
    return Digit("".join(digit.label for digit in digits), digits[0].writer, strokes)


def numbers(digits: Sequence[Digit], length: int, rng: np.random.Generator) -> list[Digit]:
    """Each by one writer."""
    writers = sorted({digit.writer for digit in digits})
    hands = [[digit for digit in digits if digit.writer == writer] for writer in writers]
    chosen = (hands[index % len(hands)] for index in range(NUMBERS))
    return [side_by_side([h[i] for i in rng.choice(len(h), length)], rng) for h in chosen]


def calibration_error(results: Results, bins: int = 15) -> float:
    right = results.answers == results.expected
    which = np.minimum(results.confidence * bins, bins - 1).astype(np.intp)
    return float(np.abs(np.bincount(which, results.confidence - right)).sum() / len(which))


def line(work: str, *cells: str) -> None:
    print(f"{work:<52}" + "".join(f"{cell:>14}" for cell in cells), flush=True)


def report_digits(model: Model, digits: Sequence[Digit], rng: np.random.Generator) -> None:
    unseen = sorted({digit.writer for digit in digits})[3::4]

    def shares(work: str, rows: Sequence[Digit], hits: Sequence[bool], target: str) -> None:
        tuned, hit = ~np.isin([row.writer for row in rows], unseen), np.array(hits)
        line(work, *(f"{part.mean():.2%}" for part in (hit, hit[tuned], hit[~tuned])), target)

    def accuracy(work: str, rows: Sequence[Digit], target: str) -> None:
        hits = [model.read_strokes(row.strokes).label == row.label for row in rows]
        shares(work, rows, hits, target)

    line("Writers", "all", "tuned on", "unseen", "target")
    readings = [model.read_strokes(digit.strokes) for digit in digits]
    right = [r.label == digit.label for r, digit in zip(readings, digits, strict=True)]
    shares("Digits read right", digits, right, "≥ 98.0/98.5%")
    for name, change in VARIANTS.items():
        changed = [digit._replace(strokes=change(digit.strokes, rng)) for digit in digits]
        accuracy(f"  {name}", changed, "within 0.5")
    shares("Digits shown as unsure", digits, [not r.sure for r in readings], "≤ 3%")
    shares("Digits split in two", digits, [len(r.glyphs) > 1 for r in readings], "≤ 0.5%")
    for length, target in ((2, "≥ 92%"), (3, ""), (4, "")):
        accuracy(f"Numbers of {length} digits wholly right", numbers(digits, length, rng), target)


def report_doodles(model: Model, rng: np.random.Generator) -> None:
    sets = {"tuned on": doodles.DEVELOPMENT, "common": doodles.COMMON, "unseen": doodles.UNSEEN}
    for title, kinds in sets.items():
        unsure = {
            name: np.mean(
                [not model.read_strokes(d).sure for d in doodles.draw(kind, DOODLES, rng)]
            )
            for name, kind in kinds.items()
        }
        share = np.mean(list(unsure.values()))
        line(f"Doodles shown as unsure: kinds {title}", f"{share:.2%}", "", "", "≥ 90%")
        print("  " + ", ".join(f"{name} {share:.0%}" for name, share in unsure.items()))


def report_lessons(model: Model, digits: Sequence[Digit], holdout: Dataset) -> None:
    def accuracy(model: Model) -> float:
        return Results(holdout, model.classes, finish(model.classify(holdout))).accuracy

    sample = inkling.read(RUNTIME / "sample.npz")
    readings = [(digit, model.read_strokes(digit.strokes)) for digit in digits]
    whole = [(digit, reading.label) for digit, reading in readings if len(reading.glyphs) == 1]
    misread = [digit for digit, answer in whole if answer != digit.label]
    untrue = [digit._replace(label=str((int(digit.label) + 3) % 10)) for digit, _ in whole]
    before = accuracy(model)
    line("Learning drawings", "learnt", "points lost", "", "target")
    for name, pool in (("misread digits", misread), ("digits under a wrong label", untrue)):
        for count in (1, LESSONS):
            lessons = pool[:: max(1, len(pool) // count)][:count]
            images = np.array([model.read_strokes(one.strokes).glyphs[0].image for one in lessons])
            labels = np.array([model.classes.index(one.label) for one in lessons], np.intp)
            after = finish(learn_drawings(model, sample, Dataset(images, labels, model.classes)))
            learnt = (after.probabilities(images).argmax(axis=1) == labels).sum()
            lost = f"{100 * (before - accuracy(after)):.2f}"
            line(f"{len(lessons)} {name}", f"{learnt}/{len(lessons)}", lost, "", "≤ 0.2")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("model", "strokes", "holdout"):
        parser.add_argument(name, type=Path)
    paths = parser.parse_args()
    model = modelfile.from_bytes(paths.model.read_bytes())
    digits = load_digits(paths.strokes)
    holdout = inkling.read(paths.holdout, like=model)

    rng = np.random.default_rng(0)
    results = Results(holdout, model.classes, finish(model.classify(holdout)))
    line(f"Accuracy on {paths.holdout.name}", f"{results.accuracy:.2%}")
    line("Expected calibration error", f"{calibration_error(results):.2%}", "", "", "≤ 2%")
    report_digits(model, digits, rng)
    report_doodles(model, rng)
    report_lessons(model, digits, holdout)


if __name__ == "__main__":
    main()
