"""The sections that are scripts of their own, and run on this machine's Python."""

import sys
from pathlib import Path

import handwriting_real

import inkling
from tooling import install
from tooling.commands import run

FOLDER = Path(__file__).parent


def native(bench):
    """The command line and the classic script, beside PyTorch and the page"""
    _beside_peers("native.py", bench)


def notebook(bench):
    """The API, DataFrames and InklingClassifier, beside scikit-learn and PyTorch"""
    _beside_peers("in_notebook.py", bench)


def _beside_peers(script, bench):
    files = bench.given("train"), bench.given("holdout")
    install.python_packages("bench")
    run(sys.executable, FOLDER / script, *files, f"--rounds={bench.options.rounds}", cwd=Path.cwd())


def handwriting(bench):
    """Pen strokes, doodles and numbers: quick, the starter model, and best if it was run"""
    files = bench.given("strokes"), bench.given("holdout")
    for name, model in models(bench).items():
        print(f"\n{name}", flush=True)
        run(sys.executable, FOLDER / "handwriting.py", model, *files, cwd=Path.cwd())


def formulas(bench):
    """Digits and numbers from handwritten formulas, and real doodles, with the same models"""
    path = bench.given("more_strokes")
    for name, model in models(bench).items():
        print(f"\n{name}", flush=True)
        handwriting_real.report_strokes(inkling.load(model), path)


def pictures(bench):
    """Real photos, scans and cheques, read by the starter model"""
    path = bench.given("pictures")
    handwriting_real.report_pictures(inkling.load(bench.site / "starter.npz"), path)


def models(bench):
    if "quick" not in bench.models:
        with bench.visit() as visit:
            visit.load(bench.given("train"))
            visit.train()
            bench.keep_model("quick", visit)
    return {**bench.models, "The starter": bench.site / "starter.npz"}
