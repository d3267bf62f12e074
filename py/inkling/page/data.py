"""Requests about the training data."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from inkling.data import stored
from inkling.data.dataset import Dataset
from inkling.page.files import Picked, Upload, in_pieces, open_picked, open_upload
from inkling.page.session import Reply, Session
from inkling.page.tiles import tiles
from inkling.steps import Steps

EXAMPLES = 60


def read(
    session: Session, key: str, picked: Sequence[Picked], corrections: Mapping[str, Any]
) -> Steps[Reply]:
    from inkling.data import reader
    from inkling.data.corrections import Corrections
    from inkling.page.decoding import in_browser

    session.staged_datasets.clear()
    fixes, decoder = Corrections(**corrections), in_browser(session.browser)
    dataset = yield from reader.read(open_picked(picked), corrections=fixes, decoder=decoder)
    return stage(session, key, dataset)


def stage(session: Session, key: str, dataset: Dataset) -> Reply:
    """Stage a dataset, and give it in the form that the browser stores."""
    file = in_pieces(session.browser, stored.to_pieces(dataset))
    session.staged_datasets = {key: dataset}
    return {"file": file, "rows": len(dataset), "orientation": dataset.conventions.orientation}


def load(session: Session, key: str, file: Upload) -> None:
    session.staged_datasets[key] = stored.from_file(open_upload(file))


def view(session: Session, key: str, orientation: Mapping[str, bool]) -> Reply:
    dataset = _find(session, key)
    summary = dataset.summary()
    dataset = dataset.seen_as(**orientation)
    rows = dataset.examples(EXAMPLES)
    examples = dataset.take(rows)
    assert examples.labels is not None
    return {
        "summary": json.dumps(summary),
        "rows": len(dataset),
        "side": dataset.side,
        "counts": list(summary["classes"].items()),
        "how": dataset.how_read(),
        "examples": tiles(examples.upright(slice(None))),
        "example_labels": [dataset.classes[label] for label in examples.labels],
        "example_rows": (rows + 1).tolist(),
    }


def activate(session: Session, key: str | None) -> None:
    session.dataset = None if key is None else session.staged_datasets.pop(key)
    session.dataset_id, session.next_run = key, None


def _find(session: Session, key: str) -> Dataset:
    return session.active_dataset() if key == session.dataset_id else session.staged_datasets[key]
