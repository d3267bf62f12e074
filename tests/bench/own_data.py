"""The user's own data: pictures, suspect labels, a few drawings, and turned test files."""

import io
import shutil
import time
import warnings
import zipfile
from itertools import product
from statistics import median

import numpy as np
from figures import figure
from PIL import Image
from workbench import read_dataset

import inkling
from inkling.data.dataset import Conventions
from tooling import harness

ROWS = 10_000
PLANTED, LOOKED_AT = 100, 125
DRAWINGS, SHAPES, DRAWS = 10, 3, 10


def folders(bench):
    """10,000 small PNGs, against the same rows as CSV"""
    dataset = read_dataset(bench.given("train")).take(slice(ROWS))
    table, folder = bench.scratch / "rows.csv", bench.scratch / "pictures"
    inkling.save_csv(dataset, table)
    for row, (image, label) in enumerate(zip(dataset.images, dataset.labels, strict=True)):
        (folder / dataset.classes[label]).mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(folder / dataset.classes[label] / f"{row}.png")
    archive = bench.scratch / "pictures.zip"
    shutil.make_archive(folder, "zip", folder)
    jpegs = bench.scratch / "jpegs.zip"
    with zipfile.ZipFile(jpegs, "w") as packed:
        for row, (image, label) in enumerate(zip(dataset.images, dataset.labels, strict=True)):
            Image.fromarray(image).save(file := io.BytesIO(), "JPEG")
            packed.writestr(f"{label}/{row}.jpg", file.getvalue())
    rounds = range(bench.options.rounds)
    with bench.visit() as visit:
        visit.load(table)

        def from_folder():
            fold = visit.page.locator("details", has_text="Add to it")
            picker = fold.get_by_label("Choose a folder")
            picker.evaluate("input => input.dataset.testid = 'train-folder'")
            visit.settle()
            picker.set_input_files(folder)
            return visit.between("train-folder change", "dataset ready")

        times = [(*map(visit.timed_load, (table, archive, jpegs)), from_folder()) for _ in rounds]
    _against_csv("The page", times)
    with warnings.catch_warnings(action="ignore"):
        paths = (table, archive, jpegs, folder)
        _against_csv("CPython", [[_timed(inkling.read, p)[1] for p in paths] for _ in rounds])


def _against_csv(where, times):
    table, *others = map(median, zip(*times, strict=True))
    figure(f"{where}: the CSV", table, "{:.2f} s")
    for name, seconds in zip(("a zip", "a zip of JPEGs", "a folder"), others, strict=True):
        figure(f"{where}: {name}, against the CSV", seconds / table, "{:.1f}x", most=5)


# Reads a file with the reader's own parser of small integers, and with np.loadtxt in its place.
BOTH_PARSERS = """
import time, numpy as np, inkling
from inkling.data import numbers

def seconds(parser):
    numbers.small_integers, began = parser, time.perf_counter()
    inkling.read(%r)
    return time.perf_counter() - began

def loadtxt(rows, separator, width):
    return np.loadtxt(rows, np.uint8, comments=None, delimiter=separator, ndmin=2)

own = numbers.small_integers
ratios = sorted(seconds(loadtxt) / seconds(own) for _ in range(%d))
numbers.small_integers = own
"""


def integers(bench):
    """Reading train.csv end to end with np.loadtxt, against the reader's own parser"""
    train, rounds, names = bench.given("train"), bench.options.rounds, {}
    exec(BOTH_PARSERS % (str(train), rounds), names)
    figure("CPython", median(names["ratios"]), "{:.2f}x", least=1.1)
    with harness.runtime(bench.browser) as python:
        python.put(train)
        ratios = python.run(BOTH_PARSERS % (train.name, rounds) + "ratios")
    figure("Pyodide", median(ratios), "{:.2f}x", least=1.1)


def suspects(bench):
    """100 wrong labels planted in 10,000 rows"""
    train = bench.given("train")
    holdout, found, seconds = read_dataset(bench.given("holdout")), [], []
    for seed in range(bench.options.rounds):
        rng = np.random.default_rng(seed)
        dataset = holdout.take(rng.permutation(len(holdout))[:ROWS])
        rows, labels = rng.choice(ROWS, PLANTED, replace=False), dataset.labels.copy()
        labels[rows] = (labels[rows] + rng.integers(1, 10, PLANTED)) % 10
        inkling.save_csv(dataset.with_labels(labels, dataset.classes), bench.scratch / "slips.csv")
        listed, took = _timed(inkling.suspects, bench.scratch / "slips.csv")
        found.append(len({*listed.rows[:LOOKED_AT]} & {*(rows + 1).tolist()}))
        seconds.append(took)
    figure(f"Among the first {LOOKED_AT}, in the worst round", min(found), "{}", least=95)
    quick = _timed(inkling.train, train)[1]
    figure(
        "CPython: the time, against quick on train.csv", median(seconds) / quick, "{:.1f}x", most=3
    )
    with bench.visit() as visit:
        visit.load(train)
        quick = visit.timed_run()[1]
        visit.load(bench.scratch / "slips.csv")
        visit.page.get_by_text("Add to it").click()
        visit.settle()
        began = time.perf_counter()
        visit.page.get_by_role("button", name="Suspect labels").click()
        visit.page.get_by_label("Suspect rows").wait_for()
        took = time.perf_counter() - began
    figure("The page: the time, against quick on train.csv", took / quick, "{:.1f}x", most=3)


def drawn(bench):
    """quick on ten real doodles each of three kinds, scored on all the others"""
    with warnings.catch_warnings(action="ignore"):
        doodles = inkling.read(sorted(bench.given("doodles").glob("*.npy"))[:SHAPES])
    kinds, shares = [np.flatnonzero(doodles.labels == kind) for kind in range(SHAPES)], []
    for seed in range(DRAWS):
        rng = np.random.default_rng(100 + seed)
        rows = np.concatenate([rng.choice(own, DRAWINGS, replace=False) for own in kinds])
        fresh = doodles.take(np.delete(np.arange(len(doodles)), rows))
        shares.append(inkling.evaluate(inkling.train(doodles.take(rows)), fresh).accuracy)
    figure(f"The worst of {DRAWS} draws of {', '.join(doodles.classes)}", min(shares), "{:.1%}")
    figure(f"Their mean, on {len(fresh)} fresh doodles", np.mean(shares), "{:.1%}", least=0.9)


def turned(bench):
    """holdout.csv stored in each of the four ways, for models trained on data stored in each"""
    train = read_dataset(bench.given("train")).take(slice(ROWS))
    holdout = read_dataset(bench.given("holdout"))
    ways, worst = [Conventions(255, *way) for way in product((False, True), repeat=2)], 1
    for trained in ways:
        stored = trained.upright(train.images)
        unnoticed = inkling.read(stored, train.labels, dark_on_light=False, transposed=False)
        model = inkling.train(unnoticed, epochs=3)
        with warnings.catch_warnings(action="ignore"):
            scores = [
                inkling.evaluate(model, w.upright(holdout.images), holdout.labels) for w in ways
            ]
        worst = min(worst, *(results.accuracy for results in scores))
    figure("The lowest accuracy of the sixteen", worst, "{:.1%}", least=0.95)


def _timed(function, *arguments):
    began = time.perf_counter()
    return function(*arguments), time.perf_counter() - began
