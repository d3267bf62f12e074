"""How well a model reads real pictures, and strokes from formulas and doodles.

    python tests/bench/handwriting_real.py MODEL.npz pictures.zip more-strokes.json.gz

The zip has an answers.tsv of file, text and kind, whose texts have a space between lines and no
punctuation. The strokes are {digits, numbers, doodles}, each a list of {label, strokes}. Every
third cheque played no part in the design, and is reported apart.
"""

import csv
import gzip
import io
import json
import sys
import time
import zipfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from figures import figure

import inkling
from inkling.data.pictures.decoding import decode
from inkling.reading.reader import Reader, Reading

LEAST_RIGHT = {
    "digit": 0.98, "number": 0.9, "cluttered": 1, "cropped": 1, "screenshot": 1,
    "touching": 0.85, "cheque": 0.65, "printed": 0.95,
}  # fmt: skip
LARGE_SHEET = 1000  # digits; such a sheet would drown the other pages


def digits_of(text):
    return "".join(filter(str.isdigit, text))


def edit_distance(text, other):
    codes, steps = np.array(list(map(ord, other))), np.arange(len(other) + 1)
    row = steps
    for done, character in enumerate(text, start=1):
        kept = np.minimum(row[1:] + 1, row[:-1] + (codes != ord(character)))
        row = np.minimum.accumulate(np.append(done, kept) - steps) + steps
    return int(row[-1])


def shares(label, rows, **target):
    """Each row is whether it was set aside, a count of hits, and a count of tries."""
    aside, hits, tries = np.array(rows, int).T
    figure(f"{label} ({hits.sum()} of {tries.sum()})", hits.sum() / tries.sum(), "{:.1%}", **target)
    if aside.any():
        hits, tries = hits @ aside, tries @ aside
        figure(f"  of those set aside ({hits} of {tries})", hits / tries, "{:.1%}")


def report_pictures(model, path):
    right, sure, misleading = defaultdict(list), [], []
    with zipfile.ZipFile(path) as archive:
        answers = io.StringIO(archive.read("answers.tsv").decode())
        for row in csv.DictReader(answers, delimiter="\t"):
            aside = row["kind"] == "cheque" and int(digits_of(Path(row["file"]).stem)) % 3 == 0
            began = time.perf_counter()
            try:
                rgba = decode(io.BytesIO(archive.read(row["file"])), row["file"])
                reading = Reader(model).read_picture(rgba)
            except inkling.InklingError:
                reading = Reading()
            text, kind = digits_of(row["text"]), row["kind"]
            errors = edit_distance(digits_of(reading.label), text)
            if len(text) > LARGE_SHEET:
                figure(f"A sheet of {len(text):,} digits", time.perf_counter() - began, "{:.1f} s")
                shares("  its digits right, in order", [(0, len(text) - errors, len(text))])
            elif kind == "page":
                right[kind].append((aside, max(len(text) - errors, 0), len(text)))
            else:
                right[kind].append((aside, not errors, 1))
            sure.append((0, reading.sure, 1))
            misleading.append((0, reading.sure and errors > 0, 1))
    shares("Pages: digits right, in order", right.pop("page"), least=0.97)
    for kind, rows in right.items():
        shares(f"Wholly right: {kind}", rows, least=LEAST_RIGHT.get(kind))
    shares("Pictures read as sure", sure)
    shares("Pictures read as sure and wrong", misleading, most=0.015)


def report_strokes(model, path):
    drawings = json.loads(gzip.decompress(Path(path).read_bytes()))
    read = {
        kind: [(str(row["label"]), model.read_strokes(row["strokes"])) for row in rows]
        for kind, rows in drawings.items()
    }
    for kind, least in ("digits", 0.98), ("numbers", 0.95):
        rows = [(0, reading.label == label, 1) for label, reading in read[kind]]
        shares(f"Formulas' {kind} right", rows, least=least)
    for kind, target in ("digits", {"most": 0.05}), ("doodles", {"least": 0.92}):
        rows = [(0, not reading.sure, 1) for _, reading in read[kind]]
        shares(f"Shown as unsure: {kind}", rows, **target)


if __name__ == "__main__":
    for given in sys.argv[2:]:
        report = report_pictures if zipfile.is_zipfile(given) else report_strokes
        report(inkling.load(sys.argv[1]), given)
