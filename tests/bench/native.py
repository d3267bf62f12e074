"""The API and the command line on this Python, beside PyTorch and the page.

python tests/bench/native.py train.csv holdout.csv
"""

import argparse
import compileall
import json
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import median

import numpy as np
from figures import figure
from PIL import Image

import inkling
import inkling.site

CLASSIC_LAYERS, CLASSIC_STEPS, CLASSIC_RATE = [784, 30, 30, 30, 10], 100_000, 0.08
PAUSE_MS = 3000  # as a person would: the page starts its helper, and prepares the run
COMMAND = (sys.executable, "-m", "inkling")


def in_turns(jobs, rounds):
    """Each job's median time and last result. They alternate, so that noise hits them alike."""
    times, results = {name: [] for name in jobs}, {}
    for _ in range(rounds):
        for name, job in jobs.items():
            start = time.perf_counter()
            results[name] = job()
            times[name].append(time.perf_counter() - start)
    return {name: median(values) for name, values in times.items()}, results


def flat(dataset):
    return dataset.images.reshape(len(dataset), -1) / np.float32(255)


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True).stdout


def bare_classic(x, targets):
    """The classic script's steps with its faults mended, and nothing around them."""
    rng = np.random.default_rng(1)
    shapes = list(pairwise(CLASSIC_LAYERS))
    weights = [rng.normal(0, rows**-0.5, (rows, columns)).astype("f") for rows, columns in shapes]
    biases = [np.zeros(columns, "f") for _, columns in shapes]
    for pick in rng.integers(len(x), size=CLASSIC_STEPS):
        outputs = [x[pick]]
        for matrix, bias in zip(weights, biases, strict=True):
            outputs.append(np.tanh(outputs[-1] @ matrix + bias))
        error = outputs[-1] - targets[pick]
        for layer in reversed(range(len(weights))):
            delta = error * (1 - outputs[layer + 1] ** 2)
            if layer:
                error = weights[layer] @ delta
            delta *= CLASSIC_RATE
            weights[layer] -= np.outer(outputs[layer], delta)
            biases[layer] -= delta


def classic(train, rounds):
    x, targets = flat(train), np.eye(10, dtype="f")[train.labels]

    def ours():
        network = inkling.NeuralNetwork(CLASSIC_LAYERS, "tanh", seed=1)
        network.train(x, targets, CLASSIC_RATE, CLASSIC_STEPS)

    seconds, _ = in_turns({"bare": lambda: bare_classic(x, targets), "ours": ours}, rounds)
    figure("NeuralNetwork.train, 100,000 steps", seconds["ours"], "{:.1f} s")
    ratio = seconds["ours"] / seconds["bare"]
    figure("NeuralNetwork.train, against a bare NumPy loop", ratio, "{:.2f}x", most=1.5)


def in_pytorch(model, samples, train, holdout):
    """Seconds and accuracy for the model's layers and length, with no warps or pen styles."""
    import torch
    from torch import nn

    from inkling.network import layers as ours

    layers = []
    for stage in model.network.stages:
        layer, inputs = stage.layer, stage.input[-1]
        match layer:
            case ours.Convolution():
                layers += [nn.Conv2d(inputs, layer.filters, layer.size)]
            case ours.Dense():
                layers += [nn.Flatten(), nn.Linear(np.prod(stage.input), layer.neurons)]
            case ours.BatchNorm():
                layers += [(nn.BatchNorm2d if len(stage.input) > 1 else nn.BatchNorm1d)(inputs)]
            case ours.Dropout():
                layers += [nn.Dropout(layer.percent / 100)]
            case _:
                layers += [{"pool": nn.MaxPool2d(2), "relu": nn.ReLU()}[str(layer)]]
    network = nn.Sequential(*layers).to(memory_format=torch.channels_last)
    settings = model.settings
    steps = samples // settings.batch
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=settings.decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, settings.rate, steps)
    loss = nn.CrossEntropyLoss(label_smoothing=settings.smoothing)
    x, y = torch.from_numpy(train.images)[:, None] / 255, torch.from_numpy(train.labels)
    start = time.perf_counter()
    for rows in torch.randint(len(x), (steps, settings.batch)):
        optimizer.zero_grad()
        loss(network(x[rows]), y[rows]).backward()
        optimizer.step()
        schedule.step()
    seconds = time.perf_counter() - start
    with torch.no_grad():
        answers = network.eval()(torch.from_numpy(holdout.images)[:, None] / 255).argmax(1)
    return seconds, (answers.numpy() == holdout.labels).mean()


def quick(path, train, holdout, model_file, rounds):
    from tooling.browsers import chromium
    from tooling.host import Host
    from tooling.visit import Visit

    def in_shell(*flags):
        return json.loads(output_of(*COMMAND, "train", path, "-o", model_file, "--json", *flags))

    def after_a_pause(visit):
        visit.page.wait_for_timeout(PAUSE_MS)
        return visit.train()["seconds"]

    plain = in_shell("--kernels", "0")["seconds"]
    first, second, shell, torch = [], [], [], []
    with chromium() as browser, Host(inkling.site.folder()) as host:
        for _ in range(rounds):
            with browser.new_context() as context:
                visit = Visit(context.new_page(), host.url).open()
                visit.load(path)
                first.append(after_a_pause(visit))
                second.append(after_a_pause(visit))
            result = in_shell()
            shell.append(result["seconds"])
            model = inkling.load(model_file)
            seconds, learned = in_pytorch(model, result["samples"], train, holdout)
            torch.append(seconds)
    accuracy = inkling.evaluate(model, holdout).accuracy
    pages = {"a tab's first run": median(first), "its second run": median(second)}
    for name, seconds in pages.items():
        figure(f"quick, {name}", seconds, "{:.2f} s")
    figure(f"quick, inkling train (learned to {accuracy:.1%})", median(shell), "{:.1f} s")
    figure("quick, inkling train on NumPy alone, once", plain, "{:.1f} s")
    figure(f"quick's layers in PyTorch (learned to {learned:.1%})", median(torch), "{:.1f} s")
    for name, seconds in pages.items():
        figure(f"quick, {name} against PyTorch", median(torch) / seconds, "{:.2f}x", least=2)
    figure("quick, inkling train against PyTorch", median(torch) / median(shell), "{:.2f}x")
    share = median(shell) / median(second)
    figure("quick, inkling train against the page", share, "{:.2f}x", most=1)


def start_up(holdout, model_file, rounds):
    compileall.compile_dir(Path(inkling.__file__).parents[1], quiet=1)  # as pip does
    picture = model_file.with_name("digit.png")
    Image.fromarray(~holdout.images[0]).resize((280, 280)).save(picture)
    jobs = {
        "numpy": lambda: output_of(sys.executable, "-c", "import numpy"),
        "inkling --help": lambda: output_of(*COMMAND, "--help"),
        "inkling predict on a picture": lambda: output_of(*COMMAND, "predict", model_file, picture),
    }
    seconds, _ = in_turns(jobs, 7 * rounds)
    for name, most in zip(list(jobs)[1:], (1.5, 2), strict=True):
        ratio = seconds[name] / seconds["numpy"]
        figure(f"{name}, against import numpy", ratio, "{:.2f}x", most=most)


def parse_options(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("train", type=Path)
    parser.add_argument("holdout", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    return parser.parse_args()


def main():
    options = parse_options(__doc__)
    train, holdout = inkling.read(options.train), inkling.read(options.holdout)
    classic(train, options.rounds)
    with tempfile.TemporaryDirectory() as scratch:
        model_file = Path(scratch, "model.npz")
        quick(options.train, train, holdout, model_file, options.rounds)
        start_up(holdout, model_file, options.rounds)


if __name__ == "__main__":
    main()
