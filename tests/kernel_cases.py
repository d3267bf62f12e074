"""Compare each stand-in with the plain NumPy, on odd shapes and between guard values.

This file needs only NumPy. It runs on CPython, in the browser, and as `python -m kernel_cases`.
"""

from contextlib import contextmanager
from functools import partial
from itertools import product

import numpy as np

from inkling.network import buffers, stage
from inkling.network.architecture import from_token, kinds
from inkling.network.fast import layers as fast_layers
from inkling.network.fast import parts, products
from inkling.network.fast.library import find_library
from inkling.network.inputs import Scale, Warp
from inkling.network.losses import SoftmaxCrossEntropy
from inkling.network.optimizers import SGD, AdamW

GUARD = 256
ALIGNED_ZEROS = buffers.zeros
ACTIVATIONS = ("relu", "tanh", "logistic")

# batch, inputs, outputs
MATRICES = [
    *((1, 1, 1), (1, 221, 7), (3, 5, 2), (13, 30, 10), (64, 100, 33)),
    *((1, 221, 32), (7, 3, 100), (5, 2500, 8), (1100, 3, 4), (9, 50, 64), (5, 40, 150)),
]
# The input's shape, and the layer
CONVOLUTIONS = [
    ((1, 13, 17, 1), "conv7x3"),
    ((3, 13, 17, 7), "conv5x3"),
    ((5, 28, 28, 1), "conv8x5"),
    ((2, 12, 12, 8), "conv16x5"),
    ((2, 9, 8, 6), "conv12x4"),
    ((7, 2, 3, 3), "conv1x1"),
    ((2, 5, 5, 2), "conv3x4"),
    ((2, 6, 6, 130), "conv9x3"),
    ((2, 7, 7, 16), "conv32x3"),
    ((3, 6, 5, 24), "conv48x3"),
    ((1, 4, 4, 8), "conv4x3"),
    ((3, 9, 8, 13), "conv8x3"),
    ((2, 5, 6, 128), "conv21x3"),
    ((3, 7, 6, 9), "conv16x3"),
    ((2, 3, 7, 8), "conv8x3"),
    ((2, 4, 4, 1), "conv17x2"),
]
FEATURE_MAPS = [(1, 13, 17, 7), (5, 2, 2, 1), (3, 5, 4, 3), (9, 12, 12, 8), (2, 3, 7, 21)]
ANY_SHAPES = [*FEATURE_MAPS, (3, 7), (70, 30)]


def normal(rng, shape):
    return rng.standard_normal(shape, np.float32)


def sparse(rng, shape):
    return normal(rng, shape) * (rng.random(shape) < 0.2)


def whole(rng, shape):
    """Whole numbers add up exactly and often tie, so the winners must match to the last one."""
    return normal(rng, shape).round()


def huge(rng, shape):
    return 1000 * normal(rng, shape)


def off_centre(rng, shape):
    return 10 + normal(rng, shape)


def layers_case(fast, text, shape, draws, dress):
    draw, gradient = draws
    rng, among = np.random.default_rng(0), [*kinds(), *kinds(activations=True)]
    stages = stage.follow([from_token(word, among) for word in text.split("-")], shape[1:])
    values, parameters, gradients = stage.allocate(stages)
    values[:] = rng.uniform(0.1, 2, values.shape)
    parameters[:] = (whole if draw is whole else normal)(rng, parameters.shape) / 16
    stages[0].first_to_learn, results = False, []
    for training in (False, True):
        running = [fast(find_library(), stages)] if dress else stages
        for _ in range(2):  # the second batch replays the plan
            y = draw(rng, shape)
            for step in running:
                y = step.forward(y, training)
            results.append(y.copy())
            if training:
                dx = gradient(rng, y.shape)
                for step in reversed(running):
                    dx = step.backward(dx)
                results += [dx.copy(), gradients.copy(), values.copy()]
    return results


def function_case(plain, arguments, dress):
    function = parts.FAST_PARTS[plain](find_library(), plain()) if dress else plain()
    rng, results = np.random.default_rng(0), []
    for _ in range(2):
        result = function(*arguments(rng))
        results += map(np.array, result if isinstance(result, tuple) else [result])
    return results


def optimizer_case(plain, size, momentum, dress):
    optimizer, rng = plain(size, momentum, 0.1), np.random.default_rng(0)
    optimizer = parts.FAST_PARTS[plain](find_library(), optimizer) if dress else optimizer
    parameters, gradients = buffers.lasting(normal(rng, size)), buffers.zeros((size,))
    for number in (1, 2, 3):
        gradients[:] = normal(rng, size)
        optimizer.step(parameters, gradients, 0.1, number)
    return [parameters, *optimizer.memory.values()]


def images(shape, rng):
    return [rng.integers(0, 256, shape[:3], np.uint8)]


def warps(shape, rng):
    batch, height, width, _ = shape
    patterns = whole(rng, (3, height * width)) * width / 8
    return [*images(shape, rng), whole(rng, (2 * batch, 3)), patterns]


def logits(batch, classes, scale, rng):
    targets = rng.dirichlet(np.ones(classes), batch).astype(np.float32)
    return scale * normal(rng, (batch, classes)), targets


def cases():
    def layers(fast, text, shape, draw, gradient=normal):
        return fast.__name__, partial(layers_case, fast, text, shape, (draw, gradient))

    for batch, inputs, outputs in MATRICES:
        for draws in product((normal, sparse), repeat=2):
            yield layers(fast_layers.FastDense, f"dense{outputs}", (batch, inputs), *draws)
        for scale in (1, 300):
            arguments = partial(logits, batch, outputs, scale)
            yield "FastSoftmaxCrossEntropy", partial(function_case, SoftmaxCrossEntropy, arguments)
        for momentum in (0, 0.9):
            yield "FastSGD", partial(optimizer_case, SGD, inputs, momentum)
            yield "FastAdamW", partial(optimizer_case, AdamW, inputs, momentum)
    for shape, word in CONVOLUTIONS:
        yield layers(fast_layers.FastConvolution, word, shape, normal)
        for name in ACTIVATIONS if min(shape[1:3]) > int(word[-1]) else ():
            yield layers(fast_layers.FastPooledConvolution, f"{word}-{name}-pool", shape, whole)
    for shape in FEATURE_MAPS:
        yield layers(fast_layers.FastMaxPool, "pool", shape, whole)
        yield "FastScale", partial(function_case, Scale, partial(images, shape))
        yield "FastWarp", partial(function_case, Warp, partial(warps, shape))
    for shape in ANY_SHAPES:
        yield layers(fast_layers.FastBatchNorm, "norm", shape, off_centre)
        yield layers(fast_layers.FastDropout, "drop25", shape, normal)
        for name in ACTIVATIONS:
            for draw in (normal, huge):
                yield layers(fast_layers.FastActivation, name, shape, draw)


@contextmanager
def guards(skew):
    """Every array lies between two guards. A stray write changes them; a stray read finds NaN."""
    made = []

    def guarded_zeros(shape, dtype=np.float32):
        memory = ALIGNED_ZEROS((int(np.prod(shape)) + 2 * GUARD + skew,), dtype)[skew:]
        memory[:] = np.nan if memory.dtype == np.float32 else 77
        memory[GUARD:-GUARD] = 0
        made.append(memory)
        return memory[GUARD:-GUARD].reshape(shape)

    modules = (buffers, stage, fast_layers, parts, products)
    try:
        for module in modules:
            module.zeros = guarded_zeros
        yield
    finally:
        for module in modules:
            module.zeros = ALIGNED_ZEROS
    for memory in made:
        edges = np.concatenate([memory[:GUARD], memory[-GUARD:]])
        assert (np.isnan(edges) | (edges == 77)).all(), "a kernel wrote out of bounds"


def check(name):
    """Raise on the first difference. Returns the number of cases that were compared."""
    assert find_library(), "no kernels are loaded"
    own = [case for owner, case in cases() if owner == name]
    for case in own:
        with guards(skew=0 if name in ("FastSGD", "FastAdamW") else 1):  # they count on alignment
            results = list(zip(case(dress=False), case(dress=True), strict=True))
        for index, (wanted, found) in enumerate(results):
            tolerance = 4e-5 * max(1, np.abs(wanted).max(initial=0))
            assert np.allclose(found, wanted, rtol=0, atol=tolerance), (
                f"result {index} differs for {case.args}"
            )
    return len(own)


def skipping_zeros_changes_no_bit():
    """A resumed run may plan the other kind of product, and must still end on the same weights."""
    rng, results = np.random.default_rng(0), []
    x, dy, dense = sparse(rng, (53, 1500)), sparse(rng, (53, 40)), from_token("dense40", kinds())
    for first in product((x + 1, x), (dy + 1, dy)):
        stages = stage.follow([dense], (1500,))
        _, _, gradients = stage.allocate(stages)
        stages[0].initialise(np.random.default_rng(1))
        stages[0].first_to_learn = False
        fast = fast_layers.FastDense(find_library(), stages)
        for batch, gradient in (first, (x, dy)):
            y = fast.forward(batch, training=True)
            dx = fast.backward(gradient)
        results.append(np.concatenate([y.ravel(), dx.ravel(), gradients]))
    return all(np.array_equal(results[0], other) for other in results[1:])


STAND_INS = [fast.__name__ for fast in (*fast_layers.FAST_LAYERS, *parts.FAST_PARTS.values())]

if __name__ == "__main__":
    print(sum(map(check, STAND_INS)), "cases agree")
    assert skipping_zeros_changes_no_bit()
