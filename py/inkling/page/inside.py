"""Requests about what goes on inside a network."""

import time
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from inkling.arrays import Floats, Pixels
from inkling.errors import InklingError
from inkling.models import inside, sums
from inkling.models.columns import Unit, look_into
from inkling.models.model import Model
from inkling.network.losses import log_softmax
from inkling.page import diagrams, models
from inkling.page.session import Reply, Session
from inkling.page.tiles import tiles

EXAMPLE_STRIDE = 1_000_003  # a prime: it reaches every row, and mixes those of a sorted file


class Subject(NamedTuple):
    model: Model
    member: int
    image: Pixels | None


def subject_of(session: Session, given: Mapping[str, Any]) -> Subject:
    model, pixels = session.answering(given.get("run")), given.get("image")
    if models.is_function(model):
        raise InklingError(
            "A function of yours answers the pad, so there are no layers to look into or to train. "
            "Press Stop in Code, or choose a model in the Library."
        )
    member = given["network"] if given["network"] < len(model.networks) else 0
    # An image from before a change of model may have the wrong size. A new one is on its way.
    if pixels is None or len(pixels) != model.side**2:
        return Subject(model, member, None)
    return Subject(model, member, np.frombuffer(pixels, np.uint8).reshape(model.side, model.side))


@np.errstate(all="ignore")  # a run may be diverging
def diagram(
    session: Session, subject: Mapping[str, Any], chosen: Mapping[str, int] | None
) -> Reply:
    """With the sum of the chosen unit, or else that of the answer."""
    started, (model, member, image) = time.perf_counter(), subject_of(session, subject)
    blank = np.full((model.side, model.side), model.handwriting.style.paper, np.uint8)
    columns = look_into(model.networks[member], blank if image is None else image)
    logits, last = columns[-1].output.reshape(1, -1), len(columns) - 1
    unit = Unit(**chosen) if chosen else None
    has_chosen = bool(unit and 0 <= unit.column <= last and columns[unit.column].holds(unit))
    if unit is None or not has_chosen:
        unit = Unit(last, 0, 0, int(logits.argmax()))
    shown = diagrams.likeliest(logits, *[unit.channel] * (unit.column == last))
    probabilities = np.exp(log_softmax(logits / model.temperature))
    reply: Reply = {
        "networks": len(model.networks),
        "classes": len(model.classes),
        "has_chosen": has_chosen,
        "columns": diagrams.layer_columns(columns, unit),
        "outputs": diagrams.outputs(model.classes, shown, probabilities),
    }
    if image is not None:
        operations = sums.operations(columns[unit.column], unit)
        if unit.column == last:
            operations += sums.softmax(logits, unit.channel, model.temperature)
        reply["sum"] = diagrams.inputs_of(columns, unit) | {
            "unit": unit._asdict(),
            "operations": diagrams.operations(operations),
            "wires": diagrams.wires(sums.trail(columns, unit)),
        }
    return reply | {"seconds": time.perf_counter() - started}


@np.errstate(all="ignore")
def evidence(session: Session, subject: Mapping[str, Any]) -> Reply:
    started, (model, member, image) = time.perf_counter(), subject_of(session, subject)
    stage, filters = inside.first_weighted(model, member), inside.filters(model, member)
    noun = "filter" if len(stage.output) == 3 else "neuron"
    caption = diagrams.part_of(range(len(filters)), stage.output[-1], noun)
    if len(stage.input) == 3 and stage.input[-1] > 1:
        caption += f", on 1 of {stage.input[-1]} channels"
    reply: Reply = {"layer": str(stage.layer), "filters": tiles(filters), "caption": caption}
    if image is not None:
        weights = np.nan_to_num(inside.evidence(model, image, member))
        reply["ink"] = {
            "all": tiles(image[None]),
            "supporting": tiles(_shades(weights)),
            "opposing": tiles(_shades(-weights)),
        }
    return reply | {"seconds": time.perf_counter() - started}


def example(session: Session, run: str | None, turn: int) -> Reply:
    """A row of the loaded data, another at each turn."""
    dataset = session.active_dataset()
    session.answering(run).check_side(dataset)
    assert dataset.labels is not None
    row = turn * EXAMPLE_STRIDE % len(dataset)
    image = dataset.upright(slice(row, row + 1))
    return {"row": row + 1, "label": dataset.classes[dataset.labels[row]], "image": image.tobytes()}


def _shades(weights: Floats) -> Pixels:
    return (255 * np.clip(weights[None], 0, 1)).astype(np.uint8)
