"""Training and scoring speed in the page: against the peers, and with everything on screen."""

from statistics import median

import rivals
from figures import figure
from workbench import REFERENCE, read_dataset

from tooling.visit import SEVEN

EPOCH_ROWS = 42_000
REFERENCE_EPOCHS = 2
PEER_SECONDS = 3
LEAD = {"cnn": 25, "mlp": 4}


def peers(bench):
    """The reference networks, against jax-js, TensorFlow.js and ConvNetJS"""
    train = bench.given("train")
    dataset = read_dataset(train)
    with bench.visit() as visit:
        visit.load(train)
        for network, settings in REFERENCE.items():
            with rivals.peers(bench.browser, network, dataset, bench.scratch) as others:
                ours, theirs = [], {peer: [] for peer in others}
                for _ in range(bench.options.rounds):
                    ours.append(visit.rate(**settings, epochs=REFERENCE_EPOCHS))
                    visit.settle()
                    for peer, rates in theirs.items():
                        rates.append(peer.rate(PEER_SECONDS))
                name = f"Reference {network.upper()}"
                for peer, rates in theirs.items():
                    label = f"{name}, {peer.name} (learned to {peer.checked_accuracy():.0%})"
                    figure(label, median(rates), "{:,.0f} /s")
            fastest = max(map(median, theirs.values()))
            figure(f"{name}, Inkling", median(ours), "{:,.0f} /s")
            lead = median(ours) / fastest
            figure(f"{name}, against the fastest peer", lead, "{:.1f}x", least=LEAD[network])
            if network == "cnn":
                [usual] = (rates for peer, rates in theirs.items() if peer.name == rivals.LAX_CONV)
                bench.peer_epochs = {
                    "peer epochs": EPOCH_ROWS / fastest,
                    "epochs of lax.conv": EPOCH_ROWS / median(usual),
                }
                for unit, seconds in bench.peer_epochs.items():
                    figure(f"One of the {unit}", seconds, "{:.0f} s")


def scoring(bench):
    """Scoring a test file, reading aside"""
    train, holdout = bench.given("train"), bench.given("holdout")
    one_row = bench.scratch / "one-row.csv"
    one_row.write_bytes(b"".join(holdout.read_bytes().splitlines(keepends=True)[:2]))
    rows = len(read_dataset(holdout))
    for name, settings in {"quick": {}, "Reference MLP": REFERENCE["mlp"]}.items():
        model = bench.scratch / "model.npz"
        with bench.visit() as visit:
            visit.load(train)
            training_rate = visit.rate(**settings, epochs=REFERENCE_EPOCHS)
            model.write_bytes(visit.download("download-model").read_bytes())
        whole, fixed = (_rescoring_seconds(bench, test, model) for test in (holdout, one_row))
        figure(f"{name}, scoring, with importing the model", rows / whole, "{:,.0f} /s")
        rate = (rows - 1) / (whole - fixed)
        figure(f"{name}, scoring", rate, "{:,.0f} /s")
        figure(f"{name}, against its training rate", rate / training_rate, "{:.1f}x", least=2)


def _rescoring_seconds(bench, test, model):
    """A change of model scores the test file again without reading it again."""
    with bench.visit() as visit:
        visit["test-file"].set_input_files(test)
        visit.download("download-predictions")
        times = []
        for _ in range(bench.options.rounds):
            visit.settle()
            visit["model-file"].set_input_files(model)
            times.append(visit.between("model-file change", "download-predictions enabled"))
    return median(times)


def screen(bench):
    """Training with every picture on screen, against training with the page not drawn"""
    with bench.visit(height=5000) as visit:
        visit.load(bench.given("train"))
        visit.page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        visit.draw(SEVEN)
        visit.choose(epochs=REFERENCE_EPOCHS)
        visit.train()  # fills the confusion matrix and the past runs

        def seconds(display):
            visit["app"].evaluate("(app, display) => app.style.display = display", display)
            visit.settle()
            visit["train"].dispatch_event("click")
            return visit.between("train click", "run done")

        shares = [seconds("none") / seconds("") for _ in range(bench.options.rounds)]
    figure("quick, share of its speed", median(shares), "{:.1%}", least=0.95)
