"""A run in mid-stride, as bytes. Resumed, it ends with the same weights as an unbroken run."""

import zlib
from dataclasses import asdict
from typing import Any

import numpy as np

from inkling.arrays import Array
from inkling.data.dataset import Dataset
from inkling.errors import InklingError
from inkling.models import archive, modelfile
from inkling.models.accuracy import Accuracy
from inkling.models.history import Point
from inkling.models.migrations import add_samples_seen
from inkling.training.continuing import ARCHITECTURE, in_classes_of, resolve_for
from inkling.training.run import Run
from inkling.training.split import Split, keep_back, shuffled_rows, validation_count

VERSION = 2
# Under version 1: each preset's samples, and the most epochs that it took
_LENGTHS_1 = {
    "quick": (160_000, 28),
    "best": (750_000, 60),
    "dense": (240_000, 50),
    "classic": (100_000, 100_000),
}


def save(run: Run) -> bytes:
    accuracy = run.accuracy
    description = {
        "settings": run.settings.as_dict(),
        "data": fingerprint(run.dataset),
        "begun_under": 1 if run.all_rows_count else VERSION,
        "position": run.learners.position,
        "length": run.length,
        "loss_sum": run.loss_sum,
        "history": run.history,
        "accuracy": None if accuracy is None else (accuracy, accuracy.rows, accuracy.mean_recall),
        "drawing_classes": run.drawings.classes if run.drawings else None,
    }
    arrays = modelfile.named_state(run.learners.networks)
    arrays |= {f"memory{n}": np.array(each) for n, each in enumerate(run.learners.memories)}
    if run.drawings and run.drawings.labels is not None:
        arrays["drawings"] = run.drawings.upright(slice(None))
        arrays["drawing_labels"] = run.drawings.labels.astype("int32")
    if run.start:
        arrays["start"] = np.frombuffer(modelfile.to_bytes(run.start), np.uint8)
    return archive.pack("checkpoint", VERSION, description, arrays)


def resume(checkpoint: bytes, dataset: Dataset) -> Run:
    with archive.unpack(checkpoint, "checkpoint", VERSION) as (description, arrays):
        drawings = None
        if "drawings" in arrays:
            classes = tuple(description["drawing_classes"])
            drawings = Dataset(arrays["drawings"], arrays["drawing_labels"].astype("intp"), classes)
        start = modelfile.from_bytes(arrays["start"].tobytes()) if "start" in arrays else None
        dataset = in_classes_of(start, dataset) if start else dataset
        if description["data"] != fingerprint(dataset):
            raise InklingError("This run was started on other data. Load that data to resume it.")
        settings = {"replicas": 1, **description["settings"]}
        if start:  # its architecture may be none that settings can describe
            settings = {key: value for key, value in settings.items() if key not in ARCHITECTURE}
        run = Run(dataset, resolve_for(start, settings), drawings, start)
        if description.get("begun_under", 1) == 1:
            _keep_to_version_1(run, description, arrays)
        learners = run.learners
        memories = {f"memory{n}": np.array(each) for n, each in enumerate(learners.memories)}
        archive.restore(modelfile.named_state(learners.networks) | memories, arrays)
        learners.memories = [list(each) for each in memories.values()]
        learners.position, run.loss_sum = description["position"], description["loss_sum"]
        run.length = description["length"]
        run.history = [Point(*point) for point in description["history"]]
        run.accuracy = description["accuracy"] and Accuracy(*description["accuracy"])
        return run


def _keep_to_version_1(run: Run, description: dict[str, Any], arrays: dict[str, Array]) -> None:
    """A run keeps the split that it began with, or it would be measured on rows it has learnt."""
    settings, labels = run.settings, run.dataset.labels
    assert labels is not None
    rows = shuffled_rows(run.dataset, settings)[: settings.rows]
    kept_back = keep_back(labels[rows], validation_count(len(rows), settings.validation))
    run.split, run.all_rows_count = Split(rows[~kept_back], rows[kept_back]), True
    if description["version"] == 1:
        samples, most_epochs = _LENGTHS_1[settings.preset]
        passes = (settings.epochs or most_epochs) * len(run.split.training)
        length = max(1, round(passes if settings.epochs else min(samples, passes)))
        description |= {"length": length, "accuracy": None, "position": description["samples"]}
        names = ["velocity"] if settings.optimizer == "sgd" else ["mean", "square"]
        arrays["memory0"] = np.array([[arrays[name] for name in names]])
        add_samples_seen(arrays, description["samples"])


def fingerprint(dataset: Dataset) -> dict[str, object]:
    labels = b"" if dataset.labels is None else dataset.labels.astype("uint8").tobytes()
    return {
        "pixels": zlib.crc32(dataset.row_hashes().tobytes()),
        "labels": zlib.crc32(labels),
        "classes": list(dataset.classes),
        **asdict(dataset.conventions),
    }
