"""Requests about the user's labelled drawings."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from inkling.arrays import Pixels
from inkling.data.dataset import Dataset
from inkling.errors import InklingError
from inkling.ink.lessons import Lessons
from inkling.models.model import Model
from inkling.page import models
from inkling.page.files import Blob, Upload, open_upload
from inkling.page.session import Drawings, Reply, Session
from inkling.steps import Steps, stretch

Drawing = Mapping[str, Any]  # id, label, side and pixels, as the browser stores them

OWN_SHARE = 0.5  # data is a model's own if it has this share of the rows that the model learnt
TRIAL_ROWS = 100
KNOWS_DIGITS = 0.7  # an accuracy on the sample digits; classes that mean other things give 0.1


def update(session: Session, added: Sequence[Drawing], removed: Sequence[str]) -> None:
    """Follow the stored drawings. They are kept in the order of their ids, as a run takes them."""
    gone = set(removed)
    for side in {*session.drawings, *(drawing["side"] for drawing in added)}:
        new = [drawing for drawing in added if drawing["side"] == side]
        ids = [drawing["id"] for drawing in new]
        lessons = Lessons(_images(new, side), [drawing["label"] for drawing in new])
        if before := session.drawings.pop(side, None):
            ids, lessons = ids + before.ids, lessons + before.lessons
        kept = sorted((at for at, key in enumerate(ids) if key not in gone), key=ids.__getitem__)
        if kept:
            session.drawings[side] = Drawings([ids[at] for at in kept], lessons.take(kept))


def replaced_by(session: Session, drawing: Drawing) -> list[str]:
    """The ids of the drawings that this one takes the place of."""
    if not (known := session.drawings.get(drawing["side"])):
        return []
    [image] = _images([drawing], drawing["side"])
    return [known.ids[at] for at in known.lessons.replaced_by(image, drawing["label"])]


def learn(session: Session, sample_digits: Upload) -> Steps[Reply]:
    """Stage a new model: the active one, trained on with the drawings among rows that it knows."""
    from inkling.training.teaching import learn_drawings

    model = session.active_model()
    drawings = as_dataset(session, model.side)
    if drawings is None:
        raise InklingError("None of your drawings has this model's image size.")
    dataset = _own_data(model, session.dataset) or (yield from _stand_in(model, sample_digits))
    taught = yield from learn_drawings(model, dataset, drawings)
    answers = (yield from stretch(taught.classify(drawings), 1, 1)).argmax(axis=1)
    right = int((answers == drawings.labels_among(taught.classes)).sum())
    return models.stage(session, taught) | {"right": right, "drawings": taught.drawings}


def as_csv(session: Session, side: int) -> Blob:
    from inkling.data.writing import training_csv

    dataset = as_dataset(session, side)
    assert dataset is not None
    return session.browser.blob(training_csv(dataset))


def as_dataset(session: Session, side: int) -> Dataset | None:
    if not (lessons := session.lessons(side)):
        return None
    classes = tuple(sorted(set(lessons.labels)))
    labels = np.array([classes.index(label) for label in lessons.labels], np.intp)
    return Dataset(lessons.images, labels, classes)


def _own_data(model: Model, loaded: Dataset | None) -> Dataset | None:
    if not loaded or loaded.side != model.side or not set(loaded.classes) <= set(model.classes):
        return None
    if model.trained_on(loaded).sum() < OWN_SHARE * len(model.row_hashes):
        return None
    how = model.conventions  # not the loaded data's, which may have been turned since
    return loaded.seen_as(**how.orientation)


def _stand_in(model: Model, sample_digits: Upload) -> Steps[Dataset]:
    from inkling.data import reader

    reading = reader.read([(sample_digits.name, open_upload(sample_digits))])
    digits = yield from stretch(reading, 0, 0)
    labels = digits.labels_among(model.classes)
    if digits.side == model.side and set(model.classes) <= set(digits.classes):
        digits = digits.with_labels(labels, model.classes).take(np.flatnonzero(labels >= 0))
        answers = model.probabilities(digits.upright(slice(TRIAL_ROWS))).argmax(axis=1)
        if (answers == labels[labels >= 0][:TRIAL_ROWS]).mean() >= KNOWS_DIGITS:
            return digits
    raise InklingError(
        "This model needs its own data beside your drawings, or it would forget the rest. "
        "Load the file that it was trained on, and try again."
    )


def _images(drawings: Sequence[Drawing], side: int) -> Pixels:
    pixels = b"".join(drawing["pixels"] for drawing in drawings)
    return np.frombuffer(pixels, np.uint8).reshape(-1, side, side)
