"""Requests about what is on the pad."""

import time
from collections.abc import Sequence

import numpy as np

from inkling.arrays import Floats, Pixels
from inkling.models import inside as pictures
from inkling.models.model import Model
from inkling.page.session import Reply, Session
from inkling.page.tiles import tiles
from inkling.reading.reader import Reader, Reading


def strokes(
    session: Session, run: str | None, points: Sequence[Sequence[Sequence[float]]]
) -> Reply:
    reader = _reader(session, run)
    return _reply(reader.model, reader.read_strokes(points))


def picture(session: Session, run: str | None, width: int, height: int, rgba: bytes) -> Reply:
    reader = _reader(session, run)
    pixels = np.frombuffer(rgba, np.uint8).reshape(height, width, 4)
    return _reply(reader.model, reader.read_picture(pixels))


def inside(session: Session, run: str | None, pixels: bytes | None, network: int) -> Reply:
    model, started = session.answering(run), time.perf_counter()
    network = network if network < len(model.networks) else 0
    reply: Reply = {"networks": len(model.networks), "network": network, "layers": []}
    reply["filters"] = tiles(pictures.filters(model, network))
    # An image from before a change of model may have the wrong size. A new one is on its way.
    if pixels is not None and len(pixels) == model.side**2:
        image = np.frombuffer(pixels, np.uint8).reshape(model.side, model.side)
        activations = pictures.activations(model, image, network)
        evidence = pictures.evidence(model, image, network)
        reply["layers"] = [{"name": name, "tiles": tiles(values)} for name, values in activations]
        reply["evidence"] = {
            "ink": tiles(image[None]),
            "supporting": tiles(_shades(evidence)),
            "opposing": tiles(_shades(-evidence)),
        }
    return reply | {"seconds": time.perf_counter() - started}


def _reader(session: Session, run: str | None) -> Reader:
    model = session.answering(run)
    return Reader(model, session.lessons(model.side))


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
