"""Finished models as one that votes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inkling.errors import InklingError
from inkling.models.history import History
from inkling.models.model import Model
from inkling.models.voting import CLEAR_LEAD
from inkling.network.architecture import check_ensemble
from inkling.network.network import Network


def combine(models: Sequence[Model]) -> Model:
    """Its accuracy is not measured: a row that one model kept back, another may have learnt."""
    if len(models) < 2:
        raise InklingError("Combining takes two models or more.")
    first, count = models[0], sum(len(model.networks) for model in models)
    for model in models[1:]:
        if model.side != first.side:
            raise InklingError(
                f"These models can't be combined: one takes images of {first.side} × "
                f"{first.side}, and another of {model.side} × {model.side}."
            )
        if odd := sorted(set(model.classes) ^ set(first.classes)):
            raise InklingError(
                f"These models can't be combined: only some of them have the class “{odd[0]}”."
            )
    check_ensemble([len(network.parameters) for model in models for network in model.networks])
    layers = " + ".join(dict.fromkeys(model.settings.layers for model in models))
    return replace(
        first,
        networks=tuple(_voter(n, model, first.classes) for model in models for n in model.networks),
        clear_lead=CLEAR_LEAD,
        temperature=1.0,
        settings=replace(first.settings, layers=layers, networks=count),
        accuracy=None,
        row_hashes=np.unique(np.concatenate([model.row_hashes for model in models])),
        history=History(),
        used_pen=any(model.used_pen for model in models),
        drawings=max(model.drawings for model in models),
        # One that knows more hands is the fairer judge of what looks familiar.
        handwriting=max(models, key=lambda model: model.used_pen).handwriting,
    )


def _voter(network: Network, model: Model, classes: Sequence[str]) -> Network:
    """A copy whose logits are calibrated, and in the order of these classes."""
    voter, order = network.copy(), [model.classes.index(name) for name in classes]
    for array in voter.stages[-1].arrays.values():
        array[...] = array[..., order] / model.temperature
    return voter
