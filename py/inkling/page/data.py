"""Requests about the training data."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from inkling.data import stored
from inkling.data.dataset import Dataset
from inkling.page.files import Upload, in_pieces, open_upload
from inkling.page.session import Reply, Session
from inkling.page.tiles import tiles
from inkling.steps import Steps

EXAMPLES = 60


def read(
    session: Session, key: str, uploads: Sequence[Upload], corrections: Mapping[str, Any]
) -> Steps[Reply]:
    """Stage the picked files' dataset, and give it in the form that the browser stores."""
    from inkling.data import reader
    from inkling.data.corrections import Corrections

    session.staged_datasets.clear()
    files = [(upload.name, open_upload(upload)) for upload in uploads]
    dataset = yield from reader.read(files, corrections=Corrections(**corrections))
    file = in_pieces(session.browser, stored.to_pieces(dataset))
    session.staged_datasets[key] = dataset
    how = dataset.conventions
    orientation = {"dark_on_light": bool(how.dark_on_light), "transposed": bool(how.transposed)}
    return {"file": file, "rows": len(dataset), "orientation": orientation}


def load(session: Session, key: str, file: Upload) -> None:
    session.staged_datasets[key] = stored.from_file(open_upload(file))


def view(session: Session, key: str, orientation: Mapping[str, bool]) -> Reply:
    dataset = _find(session, key)
    summary = dataset.summary()
    dataset = dataset.seen_as(**orientation)
    examples = dataset.take(dataset.examples(EXAMPLES))
    assert examples.labels is not None
    return {
        "summary": json.dumps(summary),
        "rows": len(dataset),
        "side": dataset.side,
        "counts": list(summary["classes"].items()),
        "how": dataset.how_read(),
        "examples": tiles(examples.upright(slice(None))),
        "example_labels": [dataset.classes[label] for label in examples.labels],
    }


def activate(session: Session, key: str | None) -> None:
    session.dataset = None if key is None else session.staged_datasets.pop(key)
    session.dataset_id = key


def _find(session: Session, key: str) -> Dataset:
    return session.active_dataset() if key == session.dataset_id else session.staged_datasets[key]
