"""Compare a layer's `backward` with the slopes that nudging each number reveals."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from inkling.arrays import Array, Shape
from inkling.network.architecture import as_layer
from inkling.network.layer import Layer
from inkling.network.stage import Stage, allocate

IMAGE, ROW = (6, 6, 2), (8,)
BATCH = 4
MOST_NUMBERS = 400  # of each array
MOST_SHOWN = 5
# The short step keeps clear of kinks. The long one is for layers that round to float32.
STEPS_AND_TOLERANCES = ((1e-6, 1e-5), (1e-2, 1e-3))


class Mismatch(NamedTuple):
    name: str
    place: tuple[int, ...]
    value: float
    claimed: float
    measured: float

    def __str__(self) -> str:
        place = f"{self.name}[{', '.join(map(str, self.place))}]"
        return (
            f"d{place}, where {place} = {self.value:.4g}: "
            f"backward gives {self.claimed:.5g}, but the slope is {self.measured:.5g}"
        )


def check_gradients(layer: Layer | type[Layer], shape: Shape | None = None) -> bool:
    """Whether `backward` is the derivative of `forward`. If not, print where they differ most.

    `shape` is that of one sample. By default it is a small image or, failing that, a row.
    """
    blueprint = as_layer(layer, "check_gradients")
    try:
        stage = Stage(blueprint, shape or IMAGE)
    except (ValueError, IndexError):
        if shape:
            raise
        stage = Stage(blueprint, ROW)
    mismatches = sorted(_mismatches(stage), key=lambda m: -abs(m.claimed - m.measured))
    for name in dict.fromkeys(mismatch.name for mismatch in mismatches):
        wrong = [mismatch for mismatch in mismatches if mismatch.name == name]
        print(f"{blueprint}: d{name} is wrong in {len(wrong)} of the places tried. The worst:")
        print(*(f"  {mismatch}" for mismatch in wrong[:MOST_SHOWN]), sep="\n")
    return not mismatches


def _mismatches(stage: Stage) -> Iterator[Mismatch]:
    rng = np.random.default_rng(0)
    _, parameters, _ = allocate([stage], np.float64)
    stage.initialise(rng)
    parameters += rng.normal(0, 0.3, parameters.shape)  # ones and zeros would hide a missing factor
    x: Array = rng.normal(0, 2, (BATCH, *stage.input))
    dy: Array = rng.normal(0, 1, (BATCH, *stage.output))

    def output() -> Array:
        stage.layer.rng = np.random.default_rng(1)  # the same chances every time
        return stage.forward(x, training=True).copy()

    def slope(array: Array, index: tuple[int, ...], step: float) -> float:
        """Of the loss sum(y · dy), whose gradient with respect to y is dy."""
        value = array[index]
        array[index] = value + step
        above = output()
        array[index] = value - step
        below = output()
        array[index] = value
        return float(np.vdot(above - below, dy)) / (2 * step)

    output()
    claims = {"x": stage.backward(dy).copy(), **stage.gradients}
    for name, claim in claims.items():
        array = x if name == "x" else stage.arrays[name]
        places = list(np.ndindex(array.shape))
        for index in (places[at] for at in rng.permutation(len(places))[:MOST_NUMBERS]):
            slopes = []
            for step, tolerance in STEPS_AND_TOLERANCES:
                slopes.append(slope(array, index, step))
                if np.isclose(claim[index], slopes[-1], rtol=tolerance, atol=tolerance / 4):
                    break
            else:
                yield Mismatch(name, index, array[index], claim[index], slopes[-1])
