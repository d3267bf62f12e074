"""Compare each kernel with its NumPy definition. This file runs on CPython and in the browser."""

import numpy as np

from inkling.network.fast.buffers import zeros
from inkling.network.fast.kernels import Kernels, choose_primitives
from inkling.network.primitives import Primitives

GUARD = 256
PRIMITIVES = sorted(name for name in vars(Primitives) if name[0] != "_" and name != "fresh")

# batch, inputs, outputs
MATRICES = [
    (1, 1, 1),
    (1, 221, 7),
    (3, 5, 2),
    (13, 30, 10),
    (64, 100, 33),
    (1, 221, 32),
    (7, 3, 100),
    (5, 2500, 8),
    (1100, 3, 4),
]
# batch, height, width, channels, filter size, filters
CONVOLUTIONS = [
    (1, 13, 17, 1, 3, 7),
    (3, 13, 17, 7, 3, 5),
    (5, 28, 28, 1, 5, 8),
    (2, 12, 12, 8, 5, 16),
    (2, 9, 8, 6, 4, 12),
    (7, 2, 3, 3, 1, 1),
    (2, 5, 5, 2, 4, 3),
    (2, 6, 6, 130, 3, 9),
]
FEATURE_MAPS = [(1, 13, 17, 7), (5, 2, 2, 1), (3, 5, 4, 3), (9, 12, 12, 8), (2, 3, 7, 21)]

rng = np.random.default_rng(0)


def normal(*shape):
    return rng.standard_normal(shape, np.float32)


def positive(*shape):
    return rng.uniform(0.1, 2, shape).astype(np.float32)


def whole(high, shape, dtype):
    return rng.integers(0, high, shape).astype(dtype)


def dense_cases():
    for batch, inputs, outputs in MATRICES:
        x, weights, y = normal(batch, inputs), normal(inputs, outputs), normal(batch, outputs)
        yield "dense", (x, weights, normal(outputs), y)
        yield "dense_weight_gradient", (x, y, weights)
        sparse = x * (rng.random(x.shape) < 0.2)
        yield "dense", (sparse, weights, normal(outputs), y)
        yield "dense_weight_gradient", (sparse, y, weights)
        yield "dense_input_gradient", (y, weights, x)
        targets = rng.dirichlet(np.ones(outputs), batch).astype(np.float32)
        for scale in (1, 300):
            yield "softmax_cross_entropy", (y * scale, targets, y, normal(1))
        for knobs in ([0.1, 0.99, 0.9], [0.1, 1, 0.5]):
            yield "sgd", (np.float32(knobs), *normal(3, inputs))
        state = normal(inputs), positive(inputs), normal(inputs)
        yield "adamw", (np.float32([0.1, 0.99, 0.8, 0.95]), normal(inputs), *state)


def convolution_cases():
    for batch, height, width, channels, size, count in CONVOLUTIONS:
        x, filters = normal(batch, height, width, channels), normal(size, size, channels, count)
        height, width, bias = height - size + 1, width - size + 1, normal(count)
        y, pooled = (
            normal(batch, height, width, count),
            normal(batch, height // 2, width // 2, count),
        )
        winners = whole(4, pooled.shape, np.int32)
        yield "convolve", (x, filters, bias, y)
        yield "convolve_filter_gradient", (x, y, filters)
        yield "convolve_input_gradient", (y, filters, x)
        # Whole numbers add up exactly and often tie, so the winners must match to the last one.
        yield "convolve_pool", (x.round(), filters.round(), bias.round(), pooled, winners)
        yield "convolve_pool_filter_gradient", (x, pooled, winners, filters)
        yield "convolve_pool_input_gradient", (pooled, winners, filters, x)


def feature_map_cases():
    for batch, height, width, channels in FEATURE_MAPS:
        x, pooled = (
            normal(batch, height, width, channels),
            normal(batch, height // 2, width // 2, channels),
        )
        winners = whole(4, pooled.shape, np.int32)
        yield "pool", (x.round(), pooled, winners)
        yield "pool_gradient", (pooled, winners, x)
        images = whole(256, (batch, height, width), np.uint8)
        yield "scale_pixels", (images, normal(*images.shape, 1))
        places = normal(2 * batch, height * width) * width + 1
        yield "resample", (images, places, normal(*images.shape, 1))


def channel_cases():
    for shape in [*FEATURE_MAPS, (1, 7), (70, 30)]:
        x, dy, out = normal(3, *shape)
        moments, (gain, bias, other) = positive(2, shape[-1]), normal(3, shape[-1])
        yield "bias_gradient", (dy, bias)
        yield "moments", (x + 100, moments)
        yield "normalise", (x, moments, gain, bias, out)
        yield "normalise_gain_gradient", (x, moments, dy, gain)
        yield "normalise_input_gradient", (x, moments, gain, dy, other, bias, out)
        yield "drop", (x, whole(256, shape, np.uint8), np.float32([64]), out)
        for activation in ("relu", "tanh", "logistic"):
            yield activation, (x, out)
            yield activation, (x * 1000, out)
            yield f"{activation}_gradient", (x, dy, out)


def guarded(array, skew):
    """A copy between two guards. A stray write changes them, and a stray read spreads a NaN."""
    size = array.size + 2 * GUARD
    memory = zeros((size + skew,), array.dtype)[skew:]
    memory[:] = np.nan if array.dtype == np.float32 else 77
    inside = memory[GUARD:-GUARD].reshape(array.shape)
    inside[...] = array
    return memory, inside


def check(primitive):
    """Raise on the first difference. Returns the number of cases that were compared."""
    kernels = choose_primitives(kernels=True)
    assert isinstance(kernels, Kernels), "no kernels are loaded"
    assert primitive in vars(Kernels), f"{primitive} has no kernel"
    skew = 0 if primitive in ("sgd", "adamw") else 1  # only these may count on alignment
    cases = [arrays for name, arrays in CASES if name == primitive]
    for arrays in cases:
        expected, actual = ([guarded(array, skew) for array in arrays] for _ in range(2))
        for _ in range(2):  # the second call replays the plan
            getattr(Primitives(), primitive)(*(inside for _, inside in expected))
            getattr(kernels, primitive)(*(inside for _, inside in actual))
        for index, ((wanted, inside), (found, _)) in enumerate(zip(expected, actual, strict=True)):
            tolerance = 2e-5 * max(1, np.abs(inside).max()) if inside.dtype == np.float32 else 0
            assert np.allclose(found, wanted, rtol=0, atol=tolerance, equal_nan=True), (
                f"{primitive}: argument {index} differs for {[array.shape for array in arrays]}"
            )
    return len(cases)


def skipping_zeros_changes_no_bit():
    """A resumed run may plan the other kind of product, and must still end on the same weights."""
    x, weights, bias, dy = normal(13, 1500), normal(1500, 40), normal(40), normal(13, 40)
    y, dweights, results = np.empty_like(dy), np.empty_like(weights), []
    planned_dense, planned_sparse = choose_primitives(True), choose_primitives(True)
    for kernels in (planned_dense, planned_dense, planned_sparse):
        kernels.dense(x, weights, bias, y)
        kernels.dense_weight_gradient(x, dy, dweights)
        results.append(np.concatenate([y, dweights]))
        x[abs(x) < 1.3] = 0
    return np.array_equal(results[1], results[2])


CASES = [*dense_cases(), *convolution_cases(), *feature_map_cases(), *channel_cases()]
