"""What a model and its results are, in words for a terminal and in HTML for a notebook."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from inkling.data.summaries import EXAMPLES, describe_images, facts_table, table, tiles
from inkling.models.accuracy import describe

if TYPE_CHECKING:
    from inkling.models.model import Model
    from inkling.models.results import Results


def model_facts(model: "Model") -> dict[str, str]:
    recipe = model.settings.recipe()
    return {
        "Layers": f"{model.architecture} ({model.parameter_count:,} parameters)",
        "Images": describe_images(model.side, model.conventions),
        "Classes": ", ".join(model.classes),
        "Accuracy": describe(model.accuracy),
        "Pen styles": "used" if model.used_pen else "not used",
        "Settings": " ".join(
            f"{key}={value}" for key, value in recipe.items() if value is not None
        ),
    }


def class_scores(results: "Results") -> Iterator[tuple[str, int, str, str]]:
    """Each class, with its rows, precision and recall."""
    totals = results.confusion.sum(axis=1).tolist()
    precision, recall = (
        ["-" if share is None else share.text for share in shares]
        for shares in (results.precision(), results.recall())
    )
    return zip(results.classes, totals, precision, recall, strict=True)


def model_html(model: "Model") -> str:
    stages = [
        (stage.layer, " × ".join(map(str, stage.output)), f"{stage.parameters:,}")
        for stage in model.network.stages
    ]
    title = "First network" if len(model.networks) > 1 else "Network"
    network = table(["Layer", "Output", "Parameters"], stages)
    return facts_table(model_facts(model) | {title: network})


def results_html(results: "Results") -> str:
    dataset, classes, answers = results.dataset, results.classes, results.answers
    facts = {"File": dataset.source.name, "Rows": f"{len(dataset):,}"}
    if results.labelled:
        rows = results.confident_mistakes(EXAMPLES)
        captions = [f"{classes[results.expected[row]]} → {classes[answers[row]]}" for row in rows]
        facts |= {
            "Accuracy": describe(results.accuracy),
            "Notes": " ".join(results.notes),
            "Classes": table(["Class", "Rows", "Precision", "Recall"], class_scores(results)),
            "Surest mistakes": tiles(dataset, rows, captions),
        }
    else:
        rows, counts = results.least_sure(EXAMPLES), np.bincount(answers, minlength=len(classes))
        captions = [f"{classes[answers[row]]}, {results.confidence[row]:.0%}" for row in rows]
        facts |= {
            "Answers": ", ".join(f"{c} ({n:,})" for c, n in zip(classes, counts, strict=True)),
            "Least sure": tiles(dataset, rows, captions),
        }
    return facts_table(facts)
