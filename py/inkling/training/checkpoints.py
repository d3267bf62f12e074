"""A run in mid-stride, as bytes. Resumed, it ends with the same weights as an unbroken run."""

import zlib
from dataclasses import asdict

from inkling.arrays import Array
from inkling.data.dataset import Dataset
from inkling.errors import InklingError
from inkling.models import archive
from inkling.network.layers import BatchNorm
from inkling.settings import resolve
from inkling.training.run import Point, Run

VERSION = 1


def save(run: Run) -> bytes:
    description = {
        "settings": run.settings.as_dict(),
        "data": _fingerprint(run.dataset),
        "samples": run.samples,
        "loss_sum": run.loss_sum,
        "history": run.history,
        "rng": run.rng.bit_generator.state,
        "drawing_classes": run.drawings.classes if run.drawings else None,
    }
    arrays = _live_arrays(run)
    if run.drawings and run.drawings.labels is not None:
        arrays["drawings"] = run.drawings.upright(slice(None))
        arrays["drawing_labels"] = run.drawings.labels.astype("int32")
    return archive.pack("checkpoint", VERSION, description, arrays)


def resume(checkpoint: bytes, dataset: Dataset) -> Run:
    with archive.unpack(checkpoint, "checkpoint", VERSION) as (description, arrays):
        if description["data"] != _fingerprint(dataset):
            raise InklingError("This run was started on other data. Load that data to resume it.")
        drawings = None
        if "drawings" in arrays:
            classes = tuple(description["drawing_classes"])
            drawings = Dataset(arrays["drawings"], arrays["drawing_labels"].astype("intp"), classes)
        run = Run(dataset, resolve(description["settings"]), drawings)
        archive.restore(_live_arrays(run), arrays)
        run.samples, run.loss_sum = description["samples"], description["loss_sum"]
        run.history = [Point(*point) for point in description["history"]]
        run.rng.bit_generator.state = description["rng"]
        for layer in run.network.layers:
            if isinstance(layer, BatchNorm):
                layer.samples_seen = run.samples
        return run


def _live_arrays(run: Run) -> dict[str, Array]:
    return run.network.state() | run.optimizer.memory


def _fingerprint(dataset: Dataset) -> dict[str, object]:
    labels = b"" if dataset.labels is None else dataset.labels.astype("uint8").tobytes()
    return {
        "pixels": zlib.crc32(dataset.row_hashes().tobytes()),
        "labels": zlib.crc32(labels),
        "classes": list(dataset.classes),
        **asdict(dataset.conventions),
    }
