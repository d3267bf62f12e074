"""Inkling from Python: read, train, predict, save and load.

Wherever data is asked for, give the path of a file or a folder, a list of such paths, a pandas
DataFrame, an array of images or a `Dataset`.

Bad input raises `InklingError`, and a file that can't be opened `OSError`.
"""

import os
import sys
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypedDict, Unpack, cast

import numpy as np

from inkling.data.dataset import Dataset
from inkling.data.disk import FilePath, opened, write_atomically
from inkling.data.fit import Fit
from inkling.data.writing import training_csv
from inkling.errors import InklingError
from inkling.models import archive, modelfile
from inkling.models.judging import seen_to_fit
from inkling.models.model import Model
from inkling.models.results import Results
from inkling.network.layer import Layer
from inkling.reading.reader import Reader, Reading
from inkling.settings import Value, resolve
from inkling.steps import finish

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from inkling.training.suspects import Suspects

Data: TypeAlias = "Dataset | FilePath | Sequence[FilePath] | ArrayLike"
Progress = Callable[[float], object]  # called with the share done, from 0 to 1


class _Corrections(TypedDict, total=False):
    label: str | None
    side: int | None
    full_scale: float | None
    lowest: float | None
    crop: bool | None
    dark_on_light: bool | None
    transposed: bool | None
    member: str | None


def read(
    data: Data,
    labels: "ArrayLike | None" = None,
    *,
    like: Model | None = None,
    need_labels: bool = False,
    progress: Progress | None = None,
    **corrections: Unpack[_Corrections],
) -> Dataset:
    """Read images, with their labels if they have any. `labels` go with an array or a DataFrame.

    Read test data `like` the model, so that it is scaled and turned to fit what that knows.
    `need_labels` refuses a file that can't be trained on. The other keywords overrule what the
    reader would find out by itself. Whatever it skips or guesses, it warns about.
    """
    from inkling.data import reader
    from inkling.data.corrections import Corrections

    if isinstance(data, list | tuple) and any(map(_is_frame, data)):
        parts = [read(part, like=like, need_labels=need_labels, **corrections) for part in data]
        data, corrections = merge(parts), {}
    fixes, fit = Corrections(**corrections), like.fit if like else Fit()
    paths = _as_paths(data)
    if labels is not None and (paths or isinstance(data, Dataset)):
        raise InklingError("Separate labels go with an array of images. A file brings its own.")
    names, told = None if labels is None else _as_array(labels), 0
    if isinstance(data, Dataset):
        if corrections:
            raise InklingError("This dataset has already been read. Correct it when reading it.")
        dataset, told = data, len(data.source.notes)
    elif paths:
        with opened(paths) as files:
            steps = reader.read(files, fit=fit, corrections=fixes, need_labels=need_labels)
            dataset = finish(steps, progress)
        for cause in dataset.source.unread:
            warnings.warn(cause, stacklevel=2)
    elif _is_frame(data):
        steps = reader.read_frame(data, names, fit=fit, corrections=fixes, need_labels=need_labels)
        dataset = finish(steps, progress)
    else:
        images = _as_array(data, float)
        if like is not None and images.shape in ((like.side, like.side), (like.side**2,)):
            images = images[None]
        dataset = finish(reader.read_arrays(images, names, fit=fit, corrections=fixes), progress)
    if like is not None:
        dataset = finish(seen_to_fit(like, dataset))
    _warn(dataset, dataset.source.notes[told:])
    return dataset


def merge(parts: Sequence[Data]) -> Dataset:
    """The rows of all, in order. Each is read on its own, and all must have one image size."""
    from inkling.data import merging

    if isinstance(parts, str) or not len(parts):
        raise InklingError("Give a list of the data to merge.")
    return merging.merge_files([read(part) for part in parts])


def suspects(
    data: Data,
    labels: "ArrayLike | None" = None,
    *,
    seed: int = 1,
    cores: int | None = None,
    progress: Progress | None = None,
) -> "Suspects":
    """The rows whose label is likely a slip, the likeliest first: see `.rows` and `.answers`."""
    from inkling.training.suspects import find_suspects

    dataset = read(data, labels, need_labels=True)
    found = finish(find_suspects(dataset, seed, cores), progress)
    typed = dict(
        zip(dataset.classes, dataset.label_type.labels(dataset.classes).tolist(), strict=True)
    )
    return replace(
        found, labels=[typed[x] for x in found.labels], answers=[typed[x] for x in found.answers]
    )


def clean(
    data: Data, *, relabel: Mapping[int, object] | None = None, drop: Collection[int] = ()
) -> Dataset:
    """The data with some rows relabelled and others dropped. Rows count images from 1."""
    from inkling.data.editing import edited

    return edited(read(data, need_labels=True), relabel or {}, drop)


def save_csv(data: Data, path: FilePath) -> None:
    """Write labelled data as Kaggle's train.csv: upright, light on dark, from 0 to 255."""
    write_atomically(path, training_csv(read(data)))


def train(
    data: Data,
    labels: "ArrayLike | None" = None,
    *,
    start: "Model | FilePath | None" = None,
    progress: Progress | None = None,
    **settings: "Value | Layer | type[Layer] | Sequence[str | Layer | type[Layer]]",
) -> Model:
    """Train a model: a new one, or one that goes on from `start`, which stays as it is.

    The other keywords are settings, such as `preset="best"` or `epochs=2`.
    """
    from inkling.data.reader import check_trainable
    from inkling.notebook import with_progress_bar
    from inkling.training import Run, audience, resolve_for

    start = start if start is None or isinstance(start, Model) else load(start)
    resolved = resolve_for(start, settings)
    dataset = read(data, labels, need_labels=start is None)
    if start is None:
        check_trainable(dataset)
    run = Run(dataset, resolved, start=start)
    steps = audience.current.watch(run)
    return finish(steps if progress else with_progress_bar(run, steps), progress)


def combine(models: Sequence[Model]) -> Model:
    """One model in which these vote. They must have the same classes and image size."""
    from inkling.models import combining

    return combining.combine(models)


def predict(
    model: Model, data: Data, *, cores: int | None = None, progress: Progress | None = None
) -> Results:
    """The model's answers: see `.labels`, `.probabilities` and `.submission_csv()`."""
    return _answers(model, read(data, like=model), cores, progress)


def evaluate(
    model: Model,
    data: Data,
    labels: "ArrayLike | None" = None,
    *,
    cores: int | None = None,
    progress: Progress | None = None,
) -> Results:
    """The model's answers on labelled data: see also `.accuracy` and `.confusion`."""
    dataset = read(data, labels, like=model)
    if dataset.labels is None:
        raise InklingError(
            f"{dataset.source.name or 'The data'} has no labels to check the answers against. "
            "Use predict to get the answers alone."
        )
    results = _answers(model, dataset, cores, progress)
    _warn(dataset, results.notes)
    return results


def read_picture(model: Model, path: FilePath) -> Reading:
    """Read the handwriting in a picture file: see `.label` and `.sure`."""
    from inkling.data.pictures.decoding import load_rgba

    rgba = load_rgba(Path(path))
    try:
        return Reader(model).read_picture(rgba)
    except InklingError as error:
        raise InklingError(f"{Path(path).name}: {error}") from error


def save(model: Model, path: FilePath) -> None:
    """Write the `.npz` that `load` and the page open."""
    write_atomically(path, modelfile.to_bytes(model))


def load(path: FilePath, layers: "Sequence[Layer | type[Layer]]" = ()) -> Model:
    """A file names users' own layers and holds no code, so give their classes as `layers`."""
    file = Path(path)
    try:
        archive.check_size(file.stat().st_size)
        return modelfile.from_bytes(file.read_bytes(), layers)
    except InklingError as error:
        raise InklingError(f"{file.name}: {error}") from error


def export_onnx(model: Model, path: FilePath) -> None:
    from inkling.models.onnx_export import to_onnx

    write_atomically(path, to_onnx(model))


def _answers(
    model: Model, dataset: Dataset, cores: int | None, progress: Progress | None
) -> Results:
    steps = model.classify(dataset, resolve({"cores": cores}).cores)
    return Results(dataset, model.classes, finish(steps, progress), label_type=model.label_type)


def _warn(dataset: Dataset, notes: Sequence[str]) -> None:
    name = dataset.source.name or "The data"
    for note in notes:  # those of merged files name their own
        warnings.warn(note if " + " in name else f"{name}: {note}", stacklevel=3)


def _is_frame(data: object) -> bool:
    pandas = sys.modules.get("pandas")  # whoever has a DataFrame has loaded it
    return pandas is not None and isinstance(data, pandas.DataFrame)


def _as_paths(data: Data) -> list[FilePath]:
    items = list(data) if isinstance(data, list | tuple) else [data]
    are_paths = all(isinstance(item, str | os.PathLike) for item in items)
    return cast("list[FilePath]", items) if are_paths else []


def _as_array(values: object, kind: type[float] | None = None) -> "np.typing.NDArray[np.generic]":
    """Numbers stay as they are. Strings and objects become `kind`, if one is given."""
    try:
        array = np.asarray(values)
        return array.astype(kind) if kind and array.dtype.kind in "OUT" else array
    except (ValueError, TypeError) as error:
        raise InklingError(
            f"This can't be read as an array of images or labels: {error}"
        ) from error
