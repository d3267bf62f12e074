"""A network's columns, and the sums in them, as the page draws them."""

from collections.abc import Iterable, Sequence

import numpy as np

from inkling.arrays import Floats
from inkling.models import sums
from inkling.models.columns import Column, Unit, signed_shades
from inkling.page.session import Reply
from inkling.page.tiles import tiles

MOST_CLASSES = 12
MOST_TERMS = 50
MOST_PATCHES = 64
WIDEST_PATCH = 7  # in numbers; a wider one is shown as a picture
MOST_IN_A_PICTURE = 20_000


def part_of(shown: range, total: int, noun: str) -> str:
    """Such as "8 channels", "32 of 48 channels" or "channels 32–47 of 48"."""
    if shown.start:
        return f"{noun}s {shown.start:,}–{shown[-1]:,} of {total:,}"
    some = f"{len(shown):,} of " * (len(shown) < total)
    return f"{some}{total:,} {noun}{'s' * (total > 1)}"


def likeliest(logits: Floats, *also: int) -> list[int]:
    """The classes to show, in their own order."""
    ranked = [*also, *np.argsort(-logits.ravel(), kind="stable")[:MOST_CLASSES].tolist()]
    return sorted(list(dict.fromkeys(ranked))[:MOST_CLASSES])


def layer_columns(columns: Sequence[Column], chosen: Unit | None = None) -> list[Reply]:
    """All but the output."""
    return [_column(column, column.shown(chosen)) for column in columns[:-1]]


def _column(column: Column, shown: range) -> Reply:
    name, *after = [str(stage.layer) for stage in column.stages] or ["image"]
    noun = "channel" if column.is_image else "neuron"
    return {
        "name": name,
        "after": after,
        "is_image": column.is_image,
        "caption": part_of(shown, column.channels, noun) if column.stages else "",
        "first": shown.start,
        "channels": column.channels,
        "tiles": picture(column.output[..., shown.start : shown.stop]),
        "strongest": column.strongest()._asdict(),
    }


def outputs(classes: Sequence[str], shown: Iterable[int], values: Floats) -> list[Reply]:
    return [{"index": at, "label": classes[at], "value": float(values.flat[at])} for at in shown]


def picture(values: Floats) -> Reply:
    return tiles(signed_shades(values).transpose(2, 0, 1))


def wires(found: Iterable[sums.Wire | None]) -> list[Reply]:
    return [
        {"source": source._asdict(), "target": target._asdict(), "share": share}
        for source, target, share in filter(None, found)
    ]


def operations(found: Iterable[sums.Operation]) -> list[Reply]:
    return [operation._asdict() for operation in found]


def inputs_of(columns: Sequence[Column], unit: Unit) -> Reply:
    """What a unit reads: as numbers in their grid where they fit, or else as pictures and terms."""
    column = columns[unit.column]
    field = sums.field_of(column, unit)
    if field is None:
        return {"opaque": bool(column.stages)}
    height, width, channels = field.inputs.shape
    area = {"corner": field.corner._asdict(), "height": height, "width": width}
    reply: Reply = {"opaque": False, "field": area | {"channels": channels}}
    if column.is_image and 0 < width <= WIDEST_PATCH:
        return reply | {"patches": _patches(field)}
    if field.weights is None:
        return reply
    inputs, weights = field.inputs, field.weights
    reply["terms"] = [
        {
            "source": field.source(at)._asdict(),
            "input": float(inputs.flat[at]),
            "weight": float(weights.flat[at]),
        }
        for at in field.by_size(MOST_TERMS)
    ]
    if inputs.size <= MOST_IN_A_PICTURE:
        arrays = {"inputs": inputs, "weights": weights, "products": field.terms}
        reply["pictures"] = {name: picture(array) for name, array in arrays.items()}
    return reply


def _patches(field: sums.Field) -> list[Reply]:
    """A channel each, the largest part of the sum first."""
    totals = field.terms.sum(axis=(0, 1))
    return [
        {
            "channel": field.corner.channel + at,
            "inputs": field.inputs[..., at].tolist(),
            "weights": None if field.weights is None else field.weights[..., at].tolist(),
            "total": float(totals[at]),
        }
        for at in np.argsort(-np.abs(totals), kind="stable")[:MOST_PATCHES].tolist()
    ]
