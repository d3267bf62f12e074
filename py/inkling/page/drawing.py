"""Requests about what is on the pad."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from inkling.arrays import Floats, Pixels
from inkling.data.dataset import Dataset
from inkling.data.writing import training_csv
from inkling.ink.lessons import Lessons
from inkling.models import inside as pictures
from inkling.models.model import Model
from inkling.page.files import Blob
from inkling.page.session import Reply, Session
from inkling.page.tiles import tiles
from inkling.reading.reader import Reader, Reading

Drawing = Mapping[str, Any]  # label, side and pixels, as the browser stores them


def strokes(session: Session, points: Sequence[Sequence[Sequence[float]]]) -> Reply:
    model = session.answering()
    return _reply(model, Reader(model, session.lessons).read_strokes(points))


def picture(session: Session, width: int, height: int, rgba: bytes) -> Reply:
    model = session.answering()
    pixels = np.frombuffer(rgba, np.uint8).reshape(height, width, 4)
    return _reply(model, Reader(model, session.lessons).read_picture(pixels))


def inside(session: Session, pixels: bytes | None) -> Reply:
    model, started = session.answering(), time.perf_counter()
    reply: Reply = {"filters": tiles(pictures.filters(model)), "layers": []}
    # An image from before a change of model may have the wrong size. A new one is on its way.
    if pixels is not None and len(pixels) == model.side**2:
        image = _image(pixels, model.side)
        activations, evidence = pictures.activations(model, image), pictures.evidence(model, image)
        reply["layers"] = [{"name": name, "tiles": tiles(values)} for name, values in activations]
        reply["evidence"] = {
            "ink": tiles(image[None]),
            "supporting": tiles(_shades(evidence)),
            "opposing": tiles(_shades(-evidence)),
        }
    return reply | {"seconds": time.perf_counter() - started}


def lessons(session: Session, drawings: Sequence[Drawing]) -> None:
    """Lay these drawings, all of one size, over whichever model answers."""
    images = [_image(drawing["pixels"], drawing["side"]) for drawing in drawings]
    labels = tuple(drawing["label"] for drawing in drawings)
    session.lessons = Lessons(np.stack(images), labels) if drawings else None


def as_csv(session: Session, drawings: Sequence[Drawing]) -> Blob:
    return session.blob([training_csv(as_dataset(drawings))])


def as_dataset(drawings: Sequence[Drawing]) -> Dataset:
    """Stored drawings, all of one size."""
    classes = tuple(sorted({drawing["label"] for drawing in drawings}))
    images = np.stack([_image(drawing["pixels"], drawing["side"]) for drawing in drawings])
    labels = np.array([classes.index(drawing["label"]) for drawing in drawings], np.intp)
    return Dataset(images, labels, classes)


def _image(pixels: bytes, side: int) -> Pixels:
    return np.frombuffer(pixels, np.uint8).reshape(side, side)


def _shades(weights: Floats) -> Pixels:
    return (255 * np.clip(weights[None], 0, 1)).astype(np.uint8)


def _reply(model: Model, reading: Reading) -> Reply:
    glyphs = [
        {
            "label": glyph.label,
            "sure": bool(glyph.sure),
            "remembered": glyph.remembered,
            "box": [float(edge) for edge in glyph.box],
            "image": tiles(glyph.image[None]),
            "probabilities": glyph.probabilities.tolist(),
        }
        for glyph in reading.glyphs
    ]
    sure = bool(reading.sure)
    return {"label": reading.label, "sure": sure, "classes": model.classes, "glyphs": glyphs}
