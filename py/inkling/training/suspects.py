"""Rows whose label is likely a slip. Each is judged by a network that never trained on it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from inkling.arrays import Floats, Indices
from inkling.data.dataset import Dataset
from inkling.data.labels import class_name
from inkling.data.reader import check_trainable
from inkling.data.writing import to_csv
from inkling.errors import InklingError
from inkling.settings import resolve
from inkling.steps import Steps, stretch
from inkling.training.randomness import Use, stream
from inkling.training.run import Run

FOLDS = 4
FEWEST_ROWS = 3 * FOLDS
SAMPLES = 70_000  # for each fold's network
MOST_EPOCHS = 10  # with more, a network learns the slips by heart and passes them on
LEAST_SAMPLES = 12_000
MOST_TRAINING_ROWS = SAMPLES
TRAINING_SHARE = 0.9  # of the progress
COLUMNS = ("row", "label", "answer", "confidence")
RECIPE = {"preset": "quick", "validation": 0, "pen": 0}


@dataclass(frozen=True, repr=False)
class Suspects:
    """The rows whose answer is not their label, the likeliest slip first."""

    rows: list[int]  # counting images from 1
    labels: list[Any]  # as text, but from the API in the data's own type
    answers: list[Any]
    confidence: list[float]  # that it is the answer, if it is one of the two
    checked: int

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<Suspects: {len(self):,} of {self.checked:,} rows>"

    def _repr_html_(self) -> str:
        from inkling.data.summaries import EXAMPLES, facts_table, table

        likeliest = table(COLUMNS, self.table()[:EXAMPLES]) if self.rows else ""
        count = f"{len(self):,} of {self.checked:,} rows"
        return facts_table({"Suspects": count, "Likeliest": likeliest})

    def table(self) -> list[tuple[int, str, str, float]]:
        labels, answers = ([class_name(str(x)) for x in xs] for xs in (self.labels, self.answers))
        return list(zip(self.rows, labels, answers, self.confidence, strict=True))

    def csv(self) -> bytes:
        return to_csv(COLUMNS, self.table())


def find_suspects(dataset: Dataset, seed: object = 1, cores: object = None) -> Steps[Suspects]:
    check_trainable(dataset)
    assert dataset.labels is not None
    settings = resolve(RECIPE | {"seed": seed, "cores": cores})
    rng = stream(settings.seed, Use.SPLIT)
    folds = _folds(dataset, rng)
    answers, margins = np.empty(len(dataset), np.intp), np.empty(len(dataset), np.float32)
    for fold in range(FOLDS):
        start, middle, stop = ((fold + part) / FOLDS for part in (0, TRAINING_SHARE, 1))
        others = rng.permutation(np.flatnonzero(folds != fold))[:MOST_TRAINING_ROWS]
        length = min(max(MOST_EPOCHS * len(others), LEAST_SAMPLES), SAMPLES)
        run = Run(dataset.take(others), settings, length=length)
        model = yield from stretch(run.steps(), start, middle)
        own = np.flatnonzero(folds == fold)
        scoring = model.classify(dataset.take(own), settings.cores)
        probabilities = yield from stretch(scoring, middle, stop)
        answers[own] = probabilities.argmax(axis=1)
        margins[own] = model.temperature * _margins(probabilities, dataset.labels[own])
    rows = np.flatnonzero(answers != dataset.labels)
    rows = rows[np.argsort(-margins[rows], kind="stable")]
    return Suspects(
        (rows + 1).tolist(),
        [dataset.classes[label] for label in dataset.labels[rows]],
        [dataset.classes[answer] for answer in answers[rows]],
        [round(share, 4) for share in (1 / (1 + np.exp(-margins[rows]))).tolist()],
        len(dataset),
    )


def _folds(dataset: Dataset, rng: np.random.Generator) -> Indices:
    """Each class is dealt out evenly, and copies of an image stay together."""
    assert dataset.labels is not None
    _, firsts, image = np.unique(dataset.row_hashes(), return_index=True, return_inverse=True)
    labels = dataset.labels[firsts]
    if len(firsts) < FEWEST_ROWS or np.sort(np.bincount(labels, minlength=2))[-2] < 2:
        raise InklingError(
            f"There are too few images to check: it takes {FEWEST_ROWS} different ones, and two "
            "classes with at least two each."
        )
    folds = np.empty(len(firsts), np.intp)
    folds[np.lexsort((rng.random(len(firsts)), labels))] = np.arange(len(firsts)) % FOLDS
    return folds[image]


def _margins(probabilities: Floats, labels: Indices) -> Floats:
    """The answer's lead over the label, in log odds."""
    logs = np.log(np.maximum(probabilities, np.float32(1e-30)))
    margins: Floats = logs.max(axis=1) - logs[np.arange(len(labels)), labels]
    return margins
