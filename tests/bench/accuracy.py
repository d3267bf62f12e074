"""How well and how soon each preset learns in the page. Each round is another seed."""

from statistics import median

from figures import figure

import inkling

HOLDOUT, TEST = "holdout.csv", "MNIST's test set"


def presets(bench):
    """quick, dense and classic on train.csv, and quick on the sample digits"""
    train, tests = [bench.given("train")], _digit_tests(bench)
    seconds = _measure(bench, "quick", "quick", train, tests, {HOLDOUT: 0.99, TEST: 0.992})
    _in_peer_epochs(bench, "quick", seconds, most=0.04)
    on_sample = _measure(bench, "quick on the sample digits", "quick", [], tests, {HOLDOUT: 0.985})
    figure("quick on the sample digits, against train.csv", on_sample / seconds, "{:.2f}x", most=1)
    seconds = _measure(bench, "dense", "dense", train, tests, {HOLDOUT: 0.982})
    _in_peer_epochs(bench, "dense", seconds, most=0.1)
    _measure(bench, "classic", "classic", train, tests, {HOLDOUT: 0.92})


def few(bench):
    """quick on a few rows, on this Python"""
    train, holdout = (inkling.read(bench.given(name)) for name in ("train", "holdout"))
    for name, rows, least in (("3 digits a class", 30, 0.88), ("100 rows", 100, 0.93)):
        parts = [train.take(slice(1000 * seed, None)) for seed in range(bench.options.rounds)]
        parts = [part.take(part.examples(rows) if rows == 30 else slice(rows)) for part in parts]
        scores = [inkling.evaluate(inkling.train(part), holdout).accuracy for part in parts]
        figure(f"{name}, lowest {min(scores):.1%}, median", median(scores), "{:.1%}", least=least)


def best(bench):
    """best on train.csv"""
    train, tests = [bench.given("train")], _digit_tests(bench)
    seconds = _measure(bench, "best", "best", train, tests, {HOLDOUT: 0.9955, TEST: 0.996})
    _in_peer_epochs(bench, "best", seconds, most=0.7)


def ensemble(bench):
    """ensemble on train.csv, once"""
    train, tests = [bench.given("train")], _digit_tests(bench)
    seconds = _measure(bench, "ensemble", "ensemble", train, tests, {"together": 0.997}, seeds=1)
    _in_peer_epochs(bench, "ensemble", seconds, most=10)


def fashion(bench):
    """quick on Fashion-MNIST"""
    train, test = (sorted(bench.given("fashion").glob(f"{part}-*")) for part in ("train", "t10k"))
    tests = {"its test set": inkling.read(test)}
    _measure(bench, "quick on Fashion-MNIST", "quick", train, tests, {"its test set": 0.88})


def _digit_tests(bench):
    tests = {HOLDOUT: inkling.read(bench.given("holdout"))}
    if bench.options.mnist:
        tests[TEST] = inkling.read(sorted(bench.options.mnist.glob("t10k-*")))
    return tests


def _measure(bench, name, preset, train, tests, least, seeds=None):
    """Print the median accuracy on each test set, and return the median time."""
    times, scores = [], []
    for seed in range(1, (seeds or bench.options.rounds) + 1):
        with bench.visit() as visit:
            visit.load(*train)
            times.append(visit.timed_run(preset=preset, seed=seed)[1])
            if seed == 1 and name in ("quick", "best"):
                bench.keep_model(name, visit)
            model = inkling.load(visit.download("download-model"))
        results = {test: inkling.evaluate(model, data) for test, data in tests.items()}
        scores.append({test: found.accuracy for test, found in results.items()})
        if len(tests) > 1:
            right = sum(found.right for found in results.values())
            scores[-1]["together"] = right / sum(map(len, tests.values()))
        each = " / ".join(f"{score:.2%}" for score in scores[-1].values())
        figure(f"{name}, seed {seed}: {each}", times[-1], "{:.1f} s")
    for test in scores[0]:
        accuracy = median(score[test] for score in scores)
        figure(f"{name}, {test}, median", accuracy, "{:.2%}", least=least.get(test))
    figure(f"{name}, median time", median(times), "{:.1f} s")
    return median(times)


def _in_peer_epochs(bench, name, seconds, most):
    for unit, length in bench.peer_epochs.items():
        figure(f"{name}, in {unit}", seconds / length, "{:.3f}", most=most)
