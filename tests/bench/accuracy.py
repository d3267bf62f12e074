"""How well and how soon each preset learns in the page. Each round is another seed."""

import csv
from statistics import median

import numpy as np
from figures import figure
from workbench import read_dataset


def presets(bench):
    """quick, dense and classic on train.csv, and quick on the sample digits"""
    train, holdout = [bench.given("train")], [bench.given("holdout")]
    seconds = _measure(bench, "quick", "quick", train, holdout, least=0.99)
    _in_peer_epochs(bench, "quick", seconds, most=0.1)
    on_sample = _measure(bench, "quick on the sample digits", "quick", [], holdout, least=0.985)
    figure("quick on the sample digits, against train.csv", on_sample / seconds, "{:.2f}x", most=1)
    seconds = _measure(bench, "dense", "dense", train, holdout, least=0.982)
    _in_peer_epochs(bench, "dense", seconds, most=0.1)
    _measure(bench, "classic", "classic", train, holdout, least=0.92)


def best(bench):
    """best on train.csv"""
    train, holdout = [bench.given("train")], [bench.given("holdout")]
    seconds = _measure(bench, "best", "best", train, holdout, least=0.9955)
    _in_peer_epochs(bench, "best", seconds, most=2)


def fashion(bench):
    """quick on Fashion-MNIST"""
    train, test = (sorted(bench.given("fashion").glob(f"{part}-*")) for part in ("train", "t10k"))
    _measure(bench, "quick on Fashion-MNIST", "quick", train, test, least=0.88)


def _measure(bench, name, preset, train, test, least):
    """Print the median accuracy on the test files, and return the median time."""
    dataset = read_dataset(*test)
    expected = np.array(dataset.classes)[dataset.labels]
    times, accuracies = [], []
    for seed in range(1, bench.options.rounds + 1):
        with bench.visit() as visit:
            visit.load(*train)
            times.append(visit.timed_run(preset=preset, seed=seed)[1])
            if seed == 1 and name in ("quick", "best"):
                bench.keep_model(name, visit)
            visit["test-file"].set_input_files(test)
            with visit.download("download-predictions").open(encoding="utf-8") as file:
                _, *rows = csv.reader(file)
        accuracies.append(np.mean(expected == [label for _, label in rows]))
        figure(f"{name}, seed {seed}, in {times[-1]:.1f} s", accuracies[-1], "{:.2%}")
    figure(f"{name}, median accuracy", median(accuracies), "{:.2%}", least=least)
    figure(f"{name}, median time", median(times), "{:.1f} s")
    return median(times)


def _in_peer_epochs(bench, name, seconds, most):
    if bench.peer_epoch:
        figure(f"{name}, in peer epochs", seconds / bench.peer_epoch, "{:.3f}", most=most)
