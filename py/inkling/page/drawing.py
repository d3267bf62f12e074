"""Requests about what is on the pad."""

from collections.abc import Sequence

import numpy as np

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


def _reader(session: Session, run: str | None) -> Reader:
    model = session.answering(run)
    return Reader(model, session.lessons(model.side))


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
