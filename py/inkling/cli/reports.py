"""What the verbs print: each result as data for `--json`, and as lines for people."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Any, NamedTuple

from inkling.data.dataset import Conventions, Dataset
from inkling.data.pixels import describe_range
from inkling.models.accuracy import Accuracy, describe
from inkling.models.model import Model
from inkling.models.results import Results
from inkling.reading.reader import Reading

if TYPE_CHECKING:
    from inkling.training.suspects import Suspects


class Report(NamedTuple):
    data: object
    lines: Iterable[str]


def of_dataset(dataset: Dataset) -> Report:
    source, counts = dataset.source, dataset.class_counts()
    facts = {
        "File": source.name,
        "Form": source.form,
        "Rows": f"{len(dataset):,}",
        "Images": _images(dataset.side, dataset.conventions, source.lowest),
        "Label": source.label_options.get(source.label, source.label),
        "Ids": "none" if dataset.ids is None else source.id_name or "a column without a heading",
        "Classes": ", ".join(f"{name} ({count:,})" for name, count in counts.items()) or "none",
        "Pixel sum": f"{dataset.pixel_sum:,}",
    }
    return Report(dataset.summary() | {"read_as": dataset.how_read()}, _aligned(facts))


def in_brief(dataset: Dataset) -> str:
    images = _images(dataset.side, dataset.conventions, dataset.source.lowest)
    return f"{len(dataset):,} rows of {len(dataset.classes)} classes, {images}"


def of_model(model: Model) -> Report:
    settings = model.settings.as_dict()
    parameters = sum(len(network.parameters) for network in model.networks)
    data = {
        "classes": model.classes,
        "side": model.side,
        "conventions": asdict(model.conventions),
        "parameters": parameters,
        **_validation(model),
        "used_pen": model.used_pen,
        "settings": settings,
    }
    facts = {
        "Layers": f"{model.architecture} ({parameters:,} parameters)",
        "Images": _images(model.side, model.conventions),
        "Classes": ", ".join(model.classes),
        "Accuracy": describe(model.accuracy),
        "Pen styles": "used" if model.used_pen else "not used",
        "Settings": " ".join(
            f"{k}={v}" for k, v in model.settings.recipe().items() if v is not None
        ),
    }
    return Report(data, _aligned(facts))


def of_training(model: Model, samples: int, seconds: float, stopped: bool, output: Path) -> Report:
    data = {"samples": samples, "seconds": seconds, "stopped": stopped, "output": str(output)}
    accuracy = f"Validation accuracy {describe(model.accuracy)}"
    return Report(
        _validation(model) | data, [f"{accuracy} after {samples:,} samples in {seconds:.1f} s"]
    )


def _validation(model: Model) -> dict[str, object]:
    accuracy = model.accuracy
    return {"accuracy": accuracy, "validation": None if accuracy is None else accuracy.facts()}


def of_evaluation(results: Results, trained_on: int, by_row: bool, wrong_only: bool) -> Report:
    data: dict[str, Any] = {
        "accuracy": results.accuracy,
        "interval": results.accuracy.interval,
        "mean_recall": results.accuracy.mean_recall,
        "right": results.right,
        "rows": len(results.dataset),
        "trained_on": trained_on,
        "classes": results.classes,
        "precision": results.precision(),
        "recall": results.recall(),
        "confusion": results.confusion.tolist(),
        "notes": results.notes,
    }
    if by_row:
        data["report"] = [row._asdict() for row in results.report(wrong_only=wrong_only)]
    return Report(data, _classic_report(results, wrong_only) if by_row else _class_table(results))


def of_predictions(results: Results) -> list[dict[str, object]]:
    rows = zip(results.ids, results.labels, results.confidence.tolist(), strict=True)
    return [{"id": id, "label": label, "confidence": round(p, 4)} for id, label, p in rows]


def of_pictures(readings: list[tuple[str, Reading]]) -> Report:
    data = [{"file": name, "label": read.label, "sure": read.sure} for name, read in readings]
    return Report(data, [_picture_line(*pair) for pair in readings])


def of_suspects(found: "Suspects") -> Report:
    rows = zip(found.rows, found.labels, found.answers, found.confidence, strict=True)
    keys = ("row", "label", "answer", "confidence")
    return Report([dict(zip(keys, row, strict=True)) for row in rows], [])


def _picture_line(name: str, reading: Reading) -> str:
    doubt = " (unsure)" * (not reading.sure)
    if "\n" not in reading.label:
        return f"{name}: {reading.label}{doubt}"
    return f"{name}:{doubt}\n{indent(reading.label, '  ')}"


def _classic_report(results: Results, wrong_only: bool) -> Iterator[str]:
    for row in results.report(wrong_only=wrong_only):
        yield f"Result {row.result} Expected {row.expected} Status {row.right}/{row.seen}"
    yield f"Efficiency {100 * results.accuracy:.1f}"


def _class_table(results: Results) -> Iterator[str]:
    yield f"Accuracy {results.accuracy.text} ({results.right:,} of {results.accuracy.detail})"
    yield ""
    yield f"{'Rows':>9}  Precision   Recall  Class"
    totals = results.confusion.sum(axis=1).tolist()
    for rows, precision, recall, name in zip(
        totals, results.precision(), results.recall(), results.classes, strict=True
    ):
        yield f"{rows:9,}  {_percent(precision):>9}  {_percent(recall):>7}  {name}"


def _percent(share: Accuracy | None) -> str:
    return "-" if share is None else share.text


def _images(side: int, conventions: Conventions, lowest: float = 0) -> str:
    polarity = "dark on light" if conventions.dark_on_light else "light on dark"
    orientation = "transposed" if conventions.transposed else "upright"
    values = describe_range(lowest, conventions.full_scale)
    return f"{side} × {side}, values {values}, {polarity}, {orientation}"


def _aligned(facts: dict[str, str]) -> list[str]:
    return [f"{name:12}{text}" for name, text in facts.items()]
