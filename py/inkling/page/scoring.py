"""Requests about the active model's answers on a test file, or on its validation rows."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from inkling.arrays import Indices
from inkling.data.dataset import Dataset
from inkling.errors import InklingError
from inkling.models.accuracy import Accuracy
from inkling.models.judging import seen_to_fit
from inkling.models.results import Results
from inkling.page.accuracies import measured
from inkling.page.files import Blob, Picked, open_picked
from inkling.page.session import ReadTestFile, Reply, Session
from inkling.page.tiles import tiles
from inkling.steps import Steps, stretch

GALLERY = 36
MOST_VALIDATION_ROWS = 5000
MOST_MATRIX_CLASSES = 64
READING_SHARE = 0.5


def test(
    session: Session, pick: str, picked: Sequence[Picked], corrections: Mapping[str, Any]
) -> Steps[Reply]:
    """A file that is refused leaves the one before it, and its results."""
    from inkling.data import reader
    from inkling.data.corrections import Corrections
    from inkling.page.decoding import in_browser

    model, file = session.active_model(), session.test_file
    if file and (file.pick, file.like) == (pick, model.conventions) and _suits_any(file.dataset):
        as_read = file.dataset
    else:
        fixes, decoder = Corrections(**corrections), in_browser(session.browser)
        reading = reader.read(
            open_picked(picked), fit=model.fit, corrections=fixes, decoder=decoder
        )
        as_read = yield from stretch(reading, 0, READING_SHARE)
    dataset = yield from stretch(seen_to_fit(model, as_read), READING_SHARE, READING_SHARE)
    probabilities = yield from stretch(model.classify(dataset), READING_SHARE, 1)
    session.test_file = ReadTestFile(pick, model.conventions, as_read)
    results = session.results["test"] = Results(dataset, model.classes, probabilities)
    reply = {
        "rows": len(dataset),
        "side": dataset.side,
        "how": dataset.how_read(),
        "least_sure": _gallery(results, results.least_sure(GALLERY)),
    }
    if results.labelled:
        reply["review"] = _review(results, int(model.trained_on(dataset).sum()))
    return reply


def _suits_any(dataset: Dataset) -> bool:
    """What becomes of pictures, and of files' names, depends on the model's size and classes."""
    from inkling.data.labelling import FILE_NAMES

    return "pictures" not in dataset.source.form and dataset.source.label != FILE_NAMES


def forget_test(session: Session) -> None:
    session.test_file = None
    session.results.pop("test", None)


def validation(session: Session, orientation: Mapping[str, bool]) -> Steps[Reply]:
    """Review the model on the rows of the training data that it was not trained on."""
    model, dataset = session.active_model(), session.active_dataset().seen_as(**orientation)
    model.check_side(dataset)
    if not set(dataset.classes) <= set(model.classes):
        raise InklingError("This data has classes that the model doesn't know.")
    unseen = np.flatnonzero(~model.trained_on(dataset))
    if len(unseen) < len(dataset):  # its own data, which may have been turned since
        how = model.conventions
        dataset = dataset.seen_as(**how.orientation)
    if not len(unseen):
        raise InklingError("The model was trained on every row of this data.")
    rows = unseen[:: -(-len(unseen) // MOST_VALIDATION_ROWS)]
    dataset = dataset.take(rows)
    probabilities = yield from model.classify(dataset)
    results = session.results["validation"] = Results(dataset, model.classes, probabilities, rows)
    return _review(results, trained_on=0)


def cell(session: Session, source: str, expected: int, answer: int) -> Reply:
    results = session.results[source]
    return _gallery(results, results.rows_in_cell(expected, answer)[: 3 * GALLERY])


def report(session: Session, start: int, stop: int, wrong_only: bool) -> list[Reply]:
    return [row._asdict() for row in session.results["test"].report(start, stop, wrong_only)]


def report_csv(session: Session) -> Blob:
    return session.browser.blob(session.results["test"].report_csv())


def submission_csv(session: Session) -> Blob:
    return session.browser.blob(session.results["test"].submission_csv())


def _review(results: Results, trained_on: int) -> Reply:
    confusion = results.confusion
    misses = confusion.sum(axis=0) + confusion.sum(axis=1) - 2 * confusion.diagonal()
    shown = np.sort(np.argsort(-misses, kind="stable")[:MOST_MATRIX_CLASSES])
    precision, recall = results.precision(), results.recall()
    return {
        "rows": len(results.dataset),
        "right": results.right,
        "measured": measured(results.accuracy),
        "trained_on": trained_on,
        "notes": results.notes,
        "class_count": len(results.classes),
        "classes": [
            {
                "index": i,
                "label": results.classes[i],
                "precision": _text(precision[i]),
                "recall": _text(recall[i]),
            }
            for i in shown.tolist()
        ],
        "confusion": confusion[np.ix_(shown, shown)].tolist(),
        "mistakes": _gallery(results, results.confident_mistakes(GALLERY)),
    }


def _text(share: Accuracy | None) -> str | None:
    return None if share is None else share.text


def _gallery(results: Results, rows: Indices) -> Reply:
    captions = [
        {
            "row": int(results.row_numbers[row]),
            "answer": results.classes[results.answers[row]],
            "confidence": float(results.confidence[row]),
            "expected": results.classes[results.expected[row]] if results.labelled else None,
        }
        for row in rows.tolist()
    ]
    return {"images": tiles(results.dataset.upright(rows)), "captions": captions}
