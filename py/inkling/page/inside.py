"""Requests about what goes on inside a network."""

import time

import numpy as np

from inkling.arrays import Floats, Pixels
from inkling.models import inside
from inkling.page.session import Reply, Session
from inkling.page.tiles import tiles


def pictures(session: Session, run: str | None, pixels: bytes | None, network: int) -> Reply:
    model, started = session.answering(run), time.perf_counter()
    network = network if network < len(model.networks) else 0
    reply: Reply = {"networks": len(model.networks), "network": network, "layers": []}
    reply["filters"] = tiles(inside.filters(model, network))
    # An image from before a change of model may have the wrong size. A new one is on its way.
    if pixels is not None and len(pixels) == model.side**2:
        image = np.frombuffer(pixels, np.uint8).reshape(model.side, model.side)
        activations = inside.activations(model, image, network)
        evidence = inside.evidence(model, image, network)
        reply["layers"] = [{"name": name, "tiles": tiles(values)} for name, values in activations]
        reply["evidence"] = {
            "ink": tiles(image[None]),
            "supporting": tiles(_shades(evidence)),
            "opposing": tiles(_shades(-evidence)),
        }
    return reply | {"seconds": time.perf_counter() - started}


def _shades(weights: Floats) -> Pixels:
    return (255 * np.clip(weights[None], 0, 1)).astype(np.uint8)
