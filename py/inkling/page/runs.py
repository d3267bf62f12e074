"""Requests about the one run that is under way."""

import gc
from collections.abc import Mapping, Sequence
from typing import Any

from inkling.data import stored
from inkling.data.dataset import Dataset
from inkling.errors import InklingError
from inkling.models.history import as_columns
from inkling.page import models
from inkling.page.accuracies import measured
from inkling.page.drawing import as_dataset
from inkling.page.files import Upload, open_upload, read_whole
from inkling.page.planning import as_text
from inkling.page.session import Reply, Session
from inkling.settings import resolve
from inkling.steps import Steps
from inkling.training import Run, checkpoints


def begin(
    session: Session,
    data: Mapping[str, Any],
    overrides: Mapping[str, str],
    drawings: Sequence[Mapping[str, Any]],
) -> Reply:
    dataset = _dataset(session, data)
    fitting = [drawing for drawing in drawings if drawing["side"] == dataset.side]
    return _adopt(
        session, Run(dataset, resolve(overrides), as_dataset(fitting) if fitting else None)
    )


def resume(session: Session, data: Mapping[str, Any], checkpoint: Upload) -> Reply:
    return _adopt(session, checkpoints.resume(read_whole(checkpoint), _dataset(session, data)))


def train(session: Session, key: str) -> Steps[Reply]:
    model = yield from _run(session).steps()
    return models.stage(session, key, model) | {"progress": progress(session)}


def progress(session: Session) -> Reply:
    run = _run(session)
    return {
        "settings": as_text(run.settings),
        "samples": run.samples,
        "total_samples": run.total_samples,
        "accuracy": run.history[-1].accuracy if run.history else None,
        "measured": measured(run.accuracy),
        "used_pen": bool(run.preparation and run.preparation.used_pen),
        "notes": list(run.network.accelerator.notes),
        "curves": as_columns(run.history),
    }


def checkpoint(session: Session) -> Reply:
    return {"progress": progress(session), "file": session.blob([checkpoints.save(_run(session))])}


def model_so_far(session: Session, key: str) -> Steps[Reply | None]:
    model = yield from _run(session).model_so_far()
    return models.stage(session, key, model) if model else None


def end(session: Session) -> None:
    session.run = None
    gc.collect()  # the next run then finds this one's memory free, and the heap stays as it is


def _run(session: Session) -> Run:
    if session.run is None:
        raise InklingError("No run is under way.")
    return session.run


def _adopt(session: Session, run: Run) -> Reply:
    session.run, session.run_answers = run, True
    return progress(session)


def _dataset(session: Session, data: Mapping[str, Any]) -> Dataset:
    file = data.get("file")
    dataset = stored.from_file(open_upload(file)) if file else session.active_dataset()
    return dataset.seen_as(**data["orientation"])
