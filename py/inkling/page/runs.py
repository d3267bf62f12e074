"""Requests about runs, each under the page's id for it. Only the page knows a run's state."""

import gc
from collections.abc import Mapping
from typing import Any

from inkling.data import stored
from inkling.data.dataset import Dataset
from inkling.models.history import as_columns
from inkling.page import lessons, models
from inkling.page.accuracies import measured
from inkling.page.files import Upload, in_pieces, open_upload, read_whole
from inkling.page.planning import as_text
from inkling.page.session import NextRun, Reply, Session
from inkling.settings import resolve
from inkling.steps import Steps
from inkling.training import Run, checkpoints
from inkling.training.estimate import estimate

MOST_PARAMETERS_AHEAD = 1_000_000  # a larger network takes its memory only once it is asked for


def get_ready(
    session: Session, data: Mapping[str, Any], overrides: Mapping[str, str], with_drawings: bool
) -> Steps[None]:
    """Prepare the run that `begin` would make, while the user has yet to press Train."""
    recipe = _recipe(session, data, overrides, with_drawings)
    if session.runs or (session.next_run and session.next_run.recipe == recipe):
        return
    session.next_run = None
    try:
        dataset = session.active_dataset()
        cost = estimate(resolve(overrides), dataset.side, len(dataset.classes), len(dataset))
        if cost.parameters > MOST_PARAMETERS_AHEAD:
            return
        run = _new_run(session, data, overrides, with_drawings)
        session.next_run = mine = NextRun(recipe, run, run.prepare())
        for share in mine.preparing:
            yield share
            if session.next_run is not mine:
                return
    except Exception:  # Train will meet it again, and say so
        session.next_run = None


def begin(
    session: Session,
    key: str,
    data: Mapping[str, Any],
    overrides: Mapping[str, str],
    with_drawings: bool,
) -> Reply:
    ready, session.next_run = session.next_run, None
    if ready and ready.recipe == _recipe(session, data, overrides, with_drawings):
        session.runs[key], session.preparing[key] = ready.run, ready.preparing
    else:
        session.runs[key] = _new_run(session, data, overrides, with_drawings)
    return progress(session, key)


def resume(session: Session, key: str, data: Mapping[str, Any], checkpoint: Upload) -> Reply:
    session.runs[key] = checkpoints.resume(read_whole(checkpoint), _dataset(session, data))
    return progress(session, key)


def train(session: Session, key: str) -> Steps[Reply]:
    yield from session.preparing.pop(key, ())
    session.finished[key] = yield from session.runs[key].steps()
    return progress(session, key)


def progress(session: Session, key: str) -> Reply:
    return describe(session.runs[key])


def describe(run: Run) -> Reply:
    return {
        "settings": as_text(run.settings),
        "samples": max(run.samples, run.last_point),  # a run that diverged got into its next round
        "total_samples": run.total_samples,
        "accuracy": run.history[-1].accuracy if run.history else None,
        "measured": measured(run.accuracy),
        "used_pen": bool(run.preparation and run.preparation.used_pen),
        "drawings": run.preparation.drawings if run.preparation else None,
        "notes": list(run.learners.notes),
        "curves": as_columns(run.history),
    }


def checkpoint(session: Session, key: str) -> Reply:
    file = in_pieces(session.browser, [checkpoints.save(session.runs[key])])
    return {"progress": progress(session, key), "file": file}


def model(session: Session, key: str, stage: bool) -> Steps[Reply | None]:
    """The finished model, or else the one so far. Either is measured on all its rows."""
    made = session.finished.get(key) or (yield from session.runs[key].model_so_far())
    if made is None:
        return None
    reply = (models.stage if stage else models.as_file)(session, made)
    scores = {name: reply["facts"][name] for name in ("accuracy", "measured")}
    return reply | {"progress": progress(session, key) | scores}


def end(session: Session, key: str) -> None:
    session.runs.pop(key, None)
    session.preparing.pop(key, None)
    session.finished.pop(key, None)
    gc.collect()  # the next run then finds this one's memory free, and the heap stays as it is


def _new_run(
    session: Session, data: Mapping[str, Any], overrides: Mapping[str, str], with_drawings: bool
) -> Run:
    dataset = _dataset(session, data)
    drawings = lessons.as_dataset(session, dataset.side) if with_drawings else None
    return Run(dataset, resolve(overrides), drawings)


def _recipe(
    session: Session, data: Mapping[str, Any], overrides: Mapping[str, str], with_drawings: bool
) -> tuple[object, ...]:
    drawings = {side: own.ids for side, own in session.drawings.items() if with_drawings}
    return data.get("file"), data["orientation"], overrides, drawings


def _dataset(session: Session, data: Mapping[str, Any]) -> Dataset:
    file = data.get("file")
    dataset = stored.from_file(open_upload(file)) if file else session.active_dataset()
    return dataset.seen_as(**data["orientation"])
