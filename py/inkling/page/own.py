"""Requests about the user's own data: drawing it, adding to it and cleaning it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from inkling.arrays import Pixels
from inkling.data import reader
from inkling.data.dataset import Dataset, Source
from inkling.data.editing import edited
from inkling.data.fit import USUAL_SIDE, Fit
from inkling.data.labels import class_name, fault_in_text, from_texts
from inkling.data.merging import merge
from inkling.data.pictures.images import scaled
from inkling.data.writing import training_csv_pieces
from inkling.errors import InklingError
from inkling.ink import strokes
from inkling.ink.style import InkStyle
from inkling.page.data import stage
from inkling.page.decoding import in_browser
from inkling.page.files import Blob, Picked, in_pieces, open_picked
from inkling.page.session import Reply, Session
from inkling.page.tiles import tiles
from inkling.steps import Steps

Example = Mapping[str, Any]  # label, side and pixels, as the browser stores them
Orientation = Mapping[str, bool]
Base = Mapping[str, Any]  # the loaded data's orientation, and how many rows it has before its drawn
Fix = Mapping[str, Any]  # a row, and its new label or None to drop it

MOST_SHOWN = 600


def label(session: Session, text: str) -> str:
    """A class's name as the data will have it."""
    if fault := fault_in_text(text.strip(), "name"):
        raise InklingError(fault[0].upper() + fault[1:])
    name = class_name(text.strip())
    if from_texts([name], str)[0] is None:
        raise InklingError(f"“{name}” marks a missing label in data files. Choose another name.")
    return name


def image(
    session: Session, base: Base | None, points: Sequence[Sequence[Sequence[float]]]
) -> Reply:
    """All the strokes as one image, set as the data that it will join sets its ink."""
    fit = Fit()
    if base:
        fit = Fit.joining(_loaded(session, base["orientation"]).take(slice(base["rows"])))
    paths = [strokes.smoothed(path) for path in strokes.checked(points)]
    return tiles(strokes.draw(paths, fit.style or InkStyle(), fit.side or USUAL_SIDE)[None])


def with_examples(
    session: Session, key: str, base: Base | None, examples: Sequence[Example]
) -> Reply:
    """Stage the loaded data's rows from files, if there is a `base`, and then the examples."""
    parts = [_base(session, base)] if base else []
    if examples:
        side = parts[0].side if parts else examples[0]["side"]
        images = np.array([_at_size(example, side) for example in examples])
        labels = from_texts([example["label"] for example in examples], "Drawing {}".format)
        parts.append(Dataset(images, *labels, source=Source("Your drawings", "drawn in the page")))
    return stage(session, key, merge(parts))


def with_files(session: Session, key: str, base: Base, picked: Sequence[Picked]) -> Steps[Reply]:
    """Stage the loaded data with more files. Its drawn rows stay the last."""
    dataset = _loaded(session, base["orientation"])
    decoder = in_browser(session.browser)
    more = yield from reader.read_more(dataset, open_picked(picked), decoder=decoder)
    if base["rows"] < len(dataset):
        rows = np.arange(len(more))
        drawn = slice(base["rows"], len(dataset))
        more = more.take(np.concatenate([np.delete(rows, drawn), rows[drawn]]))
    return stage(session, key, more)


def with_fixes(session: Session, key: str, orientation: Orientation, fixes: Sequence[Fix]) -> Reply:
    return stage(session, key, _fixed(session, orientation, fixes))


def as_csv(session: Session, orientation: Orientation, fixes: Sequence[Fix]) -> Reply:
    return in_pieces(session.browser, training_csv_pieces(_fixed(session, orientation, fixes)))


def suspects(session: Session, orientation: Orientation, cores: str | None) -> Steps[Reply]:
    from inkling.training.suspects import find_suspects

    dataset = _loaded(session, orientation)
    found = yield from find_suspects(dataset, cores=cores)
    columns = zip(found.rows, found.labels, found.answers, found.confidence, strict=True)
    shown = [dict(zip(("row", "label", "answer", "confidence"), c, strict=True)) for c in columns]
    file: Blob = session.browser.blob(found.csv())
    return {
        "count": len(found),
        "shown": shown[:MOST_SHOWN],
        "images": tiles(dataset.upright(np.array(found.rows[:MOST_SHOWN], np.intp) - 1)),
        "file": file,
    }


def _loaded(session: Session, orientation: Orientation) -> Dataset:
    return session.active_dataset().seen_as(**orientation)


def _base(session: Session, base: Base) -> Dataset:
    dataset = _loaded(session, base["orientation"])
    if base["rows"] == len(dataset):
        return dataset
    return edited(dataset.take(slice(base["rows"])), {}, ())  # less the classes that were drawn


def _fixed(session: Session, orientation: Orientation, fixes: Sequence[Fix]) -> Dataset:
    relabel = {fix["row"]: fix["label"] for fix in fixes if fix.get("label") is not None}
    drop = [fix["row"] for fix in fixes if fix["row"] not in relabel]
    return edited(_loaded(session, orientation), relabel, drop)


def _at_size(example: Example, side: int) -> Pixels:
    pixels = np.frombuffer(example["pixels"], np.uint8).reshape(example["side"], -1)
    return pixels if example["side"] == side else scaled(pixels, side)
