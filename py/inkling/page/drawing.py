"""Requests about what is on the pad."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from inkling.ink.marks import Ink
from inkling.ink.strokes import trace
from inkling.page.session import ReadPicture, Reply, Session
from inkling.page.tiles import tiles
from inkling.reading.reader import Reader
from inkling.steps import Steps, stretch

AT_ONCE_SECONDS = 0.03


def strokes(
    session: Session, run: str | None, points: Sequence[Sequence[Sequence[float]]], cut: bool
) -> Reply | Steps[Reply]:
    """An ordinary drawing is answered at once. A hard one becomes a job, which can be dropped."""
    reader = _reader(session, run)
    job = _read(reader, trace(points, reader.style), cut)
    deadline = time.perf_counter() + AT_ONCE_SECONDS
    try:
        while time.perf_counter() < deadline:
            next(job)
    except StopIteration as end:
        reply: Reply = end.value
        return reply
    return job


def picture(
    session: Session, run: str | None, picture_id: str, pixels: Mapping[str, Any] | None
) -> Steps[Reply | None]:
    """Gives None if there are no `pixels` and the picture is not the one that was read last."""
    from inkling.ink.pictures import find_ink

    if pixels:
        rgba = np.frombuffer(pixels["rgba"], np.uint8).reshape(pixels["height"], pixels["width"], 4)
        session.picture = ReadPicture(picture_id, (yield from stretch(find_ink(rgba), 0, 0.6)))
    if session.picture is None or session.picture.pick != picture_id:
        return None
    job = _read(_reader(session, run), session.picture.ink, True)
    return (yield from stretch(job, 0.6 if pixels else 0, 1))


def _reader(session: Session, run: str | None) -> Reader:
    model = session.answering(run)
    if model is not session.model:  # in training, a whole vote would keep the pen waiting
        model = replace(model, networks=model.networks[:1])
    return Reader(model, session.lessons(model.side))


def _read(reader: Reader, ink: Ink, cut: bool) -> Steps[Reply]:
    reading = yield from reader.read(ink, cut)
    glyphs = [
        {
            "label": glyph.label,
            "before": glyph.before,
            "sure": bool(glyph.sure),
            "remembered": glyph.remembered,
            "box": list(glyph.box),
            "image": tiles(glyph.image[None]),
            "probabilities": glyph.probabilities.tolist(),
        }
        for glyph in reading.glyphs
    ]
    return {
        "label": reading.label,
        "sure": bool(reading.sure),
        "classes": reader.classes,
        "glyphs": glyphs,
        "left_out": [list(box) for box in reading.left_out],
    }
