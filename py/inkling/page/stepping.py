"""Requests that train a copy of a network on one image, a step at a time."""

import linecache
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from inkling.arrays import Floats
from inkling.errors import InklingError
from inkling.models import sums
from inkling.models.columns import Column, Unit
from inkling.network import layers
from inkling.network.frozen import FrozenNorm
from inkling.network.losses import SquaredError, log_softmax
from inkling.network.network import train_step
from inkling.page import diagrams
from inkling.page.inside import subject_of
from inkling.page.session import Reply, Session
from inkling.settings import TABLE
from inkling.training.gradients import Weight, steepest_weights, way_back, wire_back
from inkling.training.stepping import Call, Step, Stepper
from inkling.training.tracing import Excerpt

NOTES = {
    FrozenNorm: "One image is no batch, so batch norm keeps its mean and variance from training.",
    layers.Dropout: "Dropout is on, and silences the same inputs at each of these steps.",
}


def first(session: Session, subject: Mapping[str, Any], recipe: Mapping[str, Any]) -> Reply | None:
    """The first step of a new copy. None without an image."""
    session.stepper = None
    model, member, image = subject_of(session, subject)
    if image is None:
        return None
    if recipe["label"] not in model.classes:
        raise InklingError(f"The model has no class “{recipe['label']}”. Choose another label.")
    rate = TABLE["rate"].parse("rate", recipe["rate"]) if recipe["rate"].strip() else None
    session.stepper = Stepper(
        model,
        member,
        image,
        model.classes.index(recipe["label"]),
        str(TABLE["optimizer"].parse("optimizer", recipe["optimizer"])),
        None if rate is None else float(rate),
        recipe["untrained"],
    )
    return another(session)


@np.errstate(all="ignore")  # too high a rate is worth seeing
def another(session: Session) -> Reply | None:
    """The same copy's next step."""
    if not (stepper := session.stepper):
        return None
    step, classes = stepper.step(), stepper.classes
    logits, (loss, dlogits) = step.columns[-1].output, step.loss.result
    shown = diagrams.likeliest(logits, stepper.label)
    guess, guess_after = (_guess(stepper, each) for each in (step.columns, step.columns_after))

    def view(columns: list[Column], values: Floats) -> Reply:
        outputs = diagrams.outputs(classes, shown, values)
        return {"columns": diagrams.layer_columns(columns), "outputs": outputs}

    arrays = {"logit": logits, "guess": guess, "target": stepper.targets, "gradient": dlogits}
    kinds = {type(layer) for layer in step.updated.layers}
    return {
        "number": step.number,
        "networks": stepper.networks,
        "rate": step.rate,
        "label": classes[stepper.label],
        "classes": len(classes),
        "squared": isinstance(stepper.loss, SquaredError),
        "loss": float(loss),
        "loss_after": float(step.loss_after),
        "before": view(step.columns, guess),
        "gradients": view(step.gradients, dlogits),
        "after": view(step.columns_after, guess_after),
        "scores": [
            {"label": classes[at]} | {name: float(one.flat[at]) for name, one in arrays.items()}
            for at in shown
        ],
        "weights": [_weight(weight) for weight in steepest_weights(step)],
        "parameters": len(step.updated.parameters),
        "loop": _excerpt(Excerpt(train_step.__module__, train_step.__code__)),
        "moments": _moments(step, stepper.label),
        "notes": [note for kind, note in NOTES.items() if kind in kinds],
    }


def _guess(stepper: Stepper, columns: list[Column]) -> Floats:
    """What the loss compares with the target."""
    logits = columns[-1].output.reshape(1, -1)
    if not isinstance(stepper.loss, SquaredError):
        return np.exp(log_softmax(logits))
    return stepper.loss.activation.forward(logits) if stepper.loss.activation else logits


def _weight(weight: Weight) -> Reply:
    reply = weight._asdict()
    reply["wires"] = diagrams.wires([reply.pop("wire")])
    return reply


def _moments(step: Step, label: int) -> list[Reply]:
    hidden, output = step.columns[1:-1], step.columns[-1]
    moments = []
    for column in [*hidden, output]:
        unit = Unit(column.number, 0, 0, label) if column is output else column.strongest()
        calls = [step.forward[stage] for stage in column.stages]
        wires = [wire for wire in sums.trail(step.columns, unit) if wire.target == unit]
        moments.append(_moment("guess", column, calls, unit, sums.operations(column, unit), wires))
    moments.append(_moment("loss", output, [step.loss]))
    for column in [output, *reversed(hidden)]:
        if calls := [step.backward[one] for one in column.stages[::-1] if one in step.backward]:
            (unit, operations), wire = way_back(step, column.number), wire_back(step, column.number)
            moments.append(_moment("gradient", column, calls, unit, operations, [wire]))
    return [*moments, _moment("update", output, [step.update])]


def _moment(
    phase: str,
    column: Column,
    calls: list[Call],
    unit: Unit | None = None,
    operations: Iterable[sums.Operation] = (),
    wires: Iterable[sums.Wire | None] = (),
) -> Reply:
    excerpts = {excerpt.code: excerpt for call in calls for excerpt in call.excerpts}
    return {
        "phase": phase,
        "column": column.number,
        "line": calls[0].line,
        "excerpts": [_excerpt(excerpt) for excerpt in excerpts.values()],
        "unit": unit._asdict() if unit else None,
        "operations": diagrams.operations(operations),
        "wires": diagrams.wires(wires),
    }


def _excerpt(excerpt: Excerpt) -> Reply:
    """The page has the network's own files. A user's lines come with the reply, if they can."""
    package, _, module = excerpt.module.rpartition(".")
    lines, file = excerpt.lines, excerpt.code.co_filename
    own = package == layers.__package__
    return {
        "name": excerpt.code.co_qualname,
        "file": f"{module}.py" if own else file,
        "first": lines.start,
        "last": lines[-1],
        "ran": sorted(excerpt.ran),
        "text": None if own else "".join(linecache.getline(file, line) for line in lines),
    }
