"""How long the parts of a lesson take in the page."""

import time

from figures import figure

from inkling.training.experiments import EXPERIMENTS

READY_MS = 5000  # the time to read a script, in which its worker starts
SCRIPTS = {
    "One line": "print('hello')",
    "40,000 lines": "for step in range(40_000): print('step', step)",
    "quick through inkling.train": "import inkling; inkling.train('train.csv')",
    "csv.DictReader, 100,000 steps and 40,000 lines": """\
import csv
import numpy as np
with open("train.csv") as file:
    rows = [(int(row.pop("label")), list(map(int, row.values()))) for row in csv.DictReader(file)]
x, y = np.array([row[1] for row in rows]) / 255, np.eye(10)[[row[0] for row in rows]]
rng = np.random.default_rng(0)
w1, w2 = rng.normal(0, 0.05, (784, 30)), rng.normal(0, 0.2, (30, 10))
for step, pick in enumerate(rng.integers(len(x), size=100_000)):
    hidden = np.tanh(x[pick] @ w1)
    error = hidden @ w2 - y[pick]
    w1 -= np.outer(x[pick], 0.02 * (w2 @ error) * (1 - hidden**2))
    w2 -= np.outer(hidden, 0.02 * error)
    if step < 40_000:
        print(step, error @ error)
""",
}


def experiments(bench):
    """Each experiment on the sample digits, from the click, once"""
    with bench.visit() as visit:
        visit.page.get_by_role("tab", name="Experiments").click()
        for one in EXPERIMENTS.values():
            began = time.perf_counter()
            visit.page.get_by_role("button", name=one.title).click()
            visit.page.wait_for_selector(f'[aria-label="{one.title}"][aria-busy="false"]')
            figure(one.title, time.perf_counter() - began, "{:.1f} s", most=30)


def code(bench):
    """Scripts on train.csv, from Run to the end, and Stop, once"""
    with bench.visit() as visit:
        visit.load(bench.given("train"))
        visit.page.evaluate("longestTask = 0")
        for name, source in SCRIPTS.items():
            began = _run(visit, source)
            if visit.wait_for("code-output", "state", "done", "failed") == "failed":
                raise AssertionError(visit["code-output"].text_content())
            figure(name, time.perf_counter() - began, "{:.1f} s")
        figure("Longest main-thread task", visit.page.evaluate("longestTask"), "{:.0f} ms")
        for name, body in (("silent", "pass"), ("printing", "print('again and again')")):
            _run(visit, f"while True: {body}")
            visit.page.wait_for_timeout(3000)
            began = time.perf_counter()
            visit["code-stop"].click()
            visit.wait_for("code-output", "state", "stopped")
            taken = 1000 * (time.perf_counter() - began)
            figure(f"Stop, a {name} endless loop", taken, "{:.0f} ms", most=1000)


def _run(visit, source):
    file = {"name": "script.py", "mimeType": "text/x-python", "buffer": source.encode()}
    visit["code-file"].set_input_files(file)
    visit.page.wait_for_timeout(READY_MS)
    began = time.perf_counter()
    visit["code-run"].click()
    return began
