"""Runs inside Pyodide, for shapes.py."""

import time

import numpy as np

from inkling.data.dataset import Dataset
from inkling.network.architecture import training_flops
from inkling.settings import resolve
from inkling.training import Run

WARM_UP_SECONDS = 0.2  # the browser optimises a kernel once it has run for a while
SECONDS = 0.5


def step_rate(overrides, side):
    """Samples and GFLOP per second, over a stretch of a long run."""
    with np.load("sample.npz") as sample:
        images, labels = sample["x_train"], sample["y_train"].astype(np.intp)
    nearest = np.arange(side) * 28 // side
    resized = np.ascontiguousarray(images[:, nearest][:, :, nearest])
    settings = resolve({**overrides, "epochs": 1000, "replicas": 1, "cores": 1})
    run = Run(Dataset(resized, labels, tuple("0123456789")), settings)
    steps = run.steps()

    def rate(seconds):
        began, before = time.perf_counter(), run.samples
        while run.samples == before or time.perf_counter() - began < seconds:
            last = run.samples
            while run.samples == last:  # to the end of a round
                next(steps)
        return (run.samples - before) / (time.perf_counter() - began)

    rate(0)  # the run's preparation and its first step
    rate(WARM_UP_SECONDS)
    samples = rate(SECONDS)
    flops = training_flops(run.learners.networks[0].stages)
    return {"samples": samples, "gflops": samples * flops / 1e9}
