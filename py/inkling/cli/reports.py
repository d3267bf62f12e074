"""What the verbs print: each result as data for `--json`, and as lines for people."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Any, NamedTuple

from inkling.data.dataset import Dataset
from inkling.data.summaries import dataset_facts, describe_images
from inkling.models.accuracy import describe
from inkling.models.model import Model
from inkling.models.results import Results
from inkling.models.summaries import class_scores, model_facts
from inkling.reading.reader import Reading

if TYPE_CHECKING:
    from inkling.training.suspects import Suspects


class Report(NamedTuple):
    data: object
    lines: Iterable[str]


def of_dataset(dataset: Dataset) -> Report:
    data = dataset.summary() | {"read_as": dataset.how_read()}
    return Report(data, _aligned(dataset_facts(dataset)))


def in_brief(dataset: Dataset) -> str:
    images = describe_images(dataset.side, dataset.conventions, dataset.source.lowest)
    return f"{len(dataset):,} rows of {len(dataset.classes)} classes, {images}"


def of_model(model: Model) -> Report:
    settings = model.settings.as_dict()
    data = {
        "classes": model.classes,
        "side": model.side,
        "conventions": asdict(model.conventions),
        "parameters": model.parameter_count,
        **_validation(model),
        "used_pen": model.used_pen,
        "settings": settings,
    }
    return Report(data, _aligned(model_facts(model)))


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
    rows = zip(results.ids, results.texts, results.confidence.tolist(), strict=True)
    return [{"id": id, "label": label, "confidence": round(p, 4)} for id, label, p in rows]


def of_pictures(readings: list[tuple[str, Reading]]) -> Report:
    data = [{"file": name, "label": read.label, "sure": read.sure} for name, read in readings]
    return Report(data, [_picture_line(*pair) for pair in readings])


def of_suspects(found: "Suspects") -> Report:
    from inkling.training.suspects import COLUMNS

    return Report([dict(zip(COLUMNS, row, strict=True)) for row in found.table()], [])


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
    for name, rows, precision, recall in class_scores(results):
        yield f"{rows:9,}  {precision:>9}  {recall:>7}  {name}"


def _aligned(facts: dict[str, str]) -> list[str]:
    return [f"{name:12}{text}" for name, text in facts.items()]
