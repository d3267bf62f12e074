"""What a notebook's user would compare: scikit-learn, PyTorch, and the ways to hand data in.

python tests/bench/in_notebook.py train.csv holdout.csv
"""

import time
import warnings
from statistics import median

import pandas as pd
from figures import figure
from native import flat, in_pytorch, in_turns, parse_options
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

import inkling
from inkling.sklearn import InklingClassifier

BATCH = 64
MLP_EPOCHS = 3
SHORTER_RUNS = (0.5, 1, 1.5, 2, 3, 4)


def defaults(train, holdout, rounds):
    """The preset as it is, and then its shortest run that is as accurate as the peer."""
    x, unseen = flat(train), flat(holdout)

    def fitted(estimator):
        seconds, _ = in_turns({"fit": lambda: estimator.fit(x, train.labels)}, rounds)
        return seconds["fit"], estimator.score(unseen, holdout.labels)

    def report(name, seconds, accuracy):
        figure(f"InklingClassifier, {name}: accuracy", accuracy, "{:.2%}", least=goal)
        label = f"InklingClassifier, {name}: {seconds:.2f} s, as a share of that"
        figure(label, seconds / theirs, "{:.3f}", most=0.1)

    theirs, goal = fitted(MLPClassifier(random_state=1))
    figure(f"MLPClassifier's defaults (learned to {goal:.2%})", theirs, "{:.1f} s")
    report("dense", *fitted(InklingClassifier(preset="dense")))
    for epochs in SHORTER_RUNS:
        seconds, accuracy = fitted(InklingClassifier(preset="dense", epochs=epochs))
        if accuracy >= goal:
            break
    report(f"dense, epochs={epochs}", seconds, accuracy)


def mlp(train, holdout, rounds):
    settings = {"layers": "dense128", "batch": BATCH, "epochs": MLP_EPOCHS, "augment": 0, "pen": 0}
    settings["rate"] = 0.005
    x = flat(train)
    peer = MLPClassifier((128,), batch_size=BATCH, max_iter=MLP_EPOCHS, random_state=1)
    jobs = {
        "scikit-learn": lambda: peer.fit(x, train.labels),
        "Inkling": lambda: inkling.train(train, **settings),
        "NumPy alone": lambda: inkling.train(train, **settings, kernels=0),
    }
    seconds, models = in_turns(jobs, rounds)
    theirs = peer.t_ / seconds["scikit-learn"]
    learned = peer.score(flat(holdout), holdout.labels)
    figure(f"Reference MLP, scikit-learn (learned to {learned:.1%})", theirs, "{:,.0f} /s")
    for name, least in (("Inkling", 3), ("NumPy alone", None)):
        ours = models[name].history[-1].samples / seconds[name]
        learned = inkling.evaluate(models[name], holdout).accuracy
        figure(f"Reference MLP, {name} (learned to {learned:.1%})", ours, "{:,.0f} /s")
        figure(
            f"Reference MLP, {name}, against scikit-learn", ours / theirs, "{:.2f}x", least=least
        )


def quick(train, holdout, rounds):
    ours, theirs = [], []
    for _ in range(rounds):
        start = time.perf_counter()
        model = inkling.train(train)
        ours.append(time.perf_counter() - start)
        seconds, learned = in_pytorch(model, model.history[-1].samples, train, holdout)
        theirs.append(seconds)
    accuracy = inkling.evaluate(model, holdout).accuracy
    figure(f"quick, inkling.train (learned to {accuracy:.1%})", median(ours), "{:.1f} s")
    figure(f"quick's layers in PyTorch (learned to {learned:.1%})", median(theirs), "{:.1f} s")
    figure("quick against PyTorch", median(theirs) / median(ours), "{:.2f}x", least=4)


def handing_in(path, rounds):
    """A run of one batch, so that the difference is not lost in the noise of training."""
    frame = pd.read_csv(path)
    x, y = frame.drop(columns="label").to_numpy(), frame["label"].to_numpy()
    ways = {
        "Dataset": [inkling.read(frame)],
        "A DataFrame from read_csv": [frame],
        "An array of int64": [x.copy(order="C"), y],
        "An array of float64, by columns, as pandas gives it": [x / 255, y],
    }
    brief = {"preset": "dense", "epochs": 0.001, "pen": 0}
    jobs = {name: lambda data=data: inkling.train(*data, **brief) for name, data in ways.items()}
    jobs["The int64 array, to InklingClassifier"] = lambda: InklingClassifier(**brief).fit(x, y)
    seconds, _ = in_turns(jobs, rounds)
    least = seconds.pop("Dataset")
    for name, taken in seconds.items():
        figure(f"{name}, beyond a Dataset", taken - least, "{:.2f} s", most=0.5)


def main():
    options = parse_options(__doc__)
    warnings.simplefilter("ignore", ConvergenceWarning)
    train, holdout = inkling.read(options.train), inkling.read(options.holdout)
    handing_in(options.train, options.rounds)
    for comparison in (defaults, mlp, quick):
        comparison(train, holdout, options.rounds)


if __name__ == "__main__":
    main()
