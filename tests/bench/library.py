"""What stored work costs the pad, and how well a model learns the user's drawings."""

from statistics import median

from figures import figure
from workbench import read_dataset

from inkling.models import modelfile
from inkling.steps import finish
from tooling.visit import SEVEN

MODELS, DRAWINGS = 100, 1000
TIMED_DRAWINGS = 10

# In the form of version 1, which every release opens.
PLANT = """async ([models, drawings]) => {
    const file = await (await fetch("starter.npz")).blob();
    const facts = { classes: [..."0123456789"], side: 28, layers: "dense8", accuracy: 0.99 };
    const opening = indexedDB.open("inkling", 1);
    opening.onupgradeneeded = () => {
        const stores = Object.fromEntries(["models", "datasets", "runs", "drawings", "choices"].map(
            (name) => [name, opening.result.createObjectStore(name, { keyPath: "id" })]));
        for (let n = 0; n < models; n++) {
            const id = `${n}`;
            stores.models.put({ id, name: id, created: n, origin: "imported", facts, file });
        }
        for (let n = 0; n < drawings; n++) {
            const pixels = crypto.getRandomValues(new Uint8Array(784));
            stores.drawings.put({ id: `${n}`, created: n, label: `${n % 10}`, side: 28, pixels });
        }
    };
    await new Promise((done) => (opening.onsuccess = done));
    opening.result.close();
}"""

# Each is labelled as a user might mean it, and as models seldom read it.
LESSONS = [
    ("7", [[(0.2, 0.8), (0.55, 0.2), (0.75, 0.8)]]),
    ("1", SEVEN),
    ("9", [[(0.65, 0.2), (0.3, 0.3), (0.35, 0.5), (0.65, 0.45)], [(0.65, 0.2), (0.65, 0.85)]]),
    ("5", [[(0.7, 0.2), (0.35, 0.25), (0.3, 0.7), (0.6, 0.8), (0.65, 0.6), (0.35, 0.55)]]),
    ("2", [[(0.3, 0.25), (0.7, 0.25), (0.35, 0.8), (0.5, 0.8)]]),
]


def library(bench):
    """The CPU time of a drawing, with 100 models and 1,000 drawings stored"""

    def planted(*counts):
        return bench.visit(before=lambda page: page.evaluate(PLANT, counts))

    with planted(0, 0) as empty, planted(MODELS, DRAWINGS) as full:
        rounds = range(bench.options.rounds)
        starts = [[visit.open().moment("app true") for visit in (empty, full)] for _ in rounds]
        full.settle()
        costs = [[_cpu_ms(bench, visit) for visit in (empty, full)] for _ in [0, *rounds]][1:]
    for index, label in enumerate(("nothing", f"{MODELS} models and {DRAWINGS:,} drawings")):
        figure(f"Start-up, {label} stored", median(row[index] for row in starts), "{:.2f} s")
        figure("  CPU time of a drawing", median(row[index] for row in costs), "{:.0f} ms")
    ratio = median(crowded / bare for bare, crowded in costs)
    figure("A drawing, against one with nothing stored", ratio, "{:.2f}x", most=1.15)


def _cpu_ms(bench, visit):
    """Of all the browser's processes, to draw a digit, read it and clear it."""
    devtools = bench.browser.new_browser_cdp_session()

    def seconds():
        return sum(
            one["cpuTime"] for one in devtools.send("SystemInfo.getProcessInfo")["processInfo"]
        )

    began = seconds()
    for _ in range(TIMED_DRAWINGS):
        visit.draw(SEVEN)
        visit["clear"].click()
    return 1000 * (seconds() - began) / TIMED_DRAWINGS


def learning(bench):
    """Learn my drawings: its time, and what it costs on holdout.csv"""
    holdout = read_dataset(bench.given("holdout"))
    with bench.visit() as visit:
        for label, strokes in LESSONS:
            visit.draw(strokes)
            visit.page.get_by_label("That was a").select_option(label)
            visit.page.get_by_role("button", name="Teach it").click()
            visit.page.get_by_text("Remembered").wait_for()
            visit["clear"].click()
        _learn(visit, "the starter, on the sample digits", holdout)
        visit.load(bench.given("train"))
        for preset in ("quick", "dense"):
            visit.timed_run(preset=preset, drawings=0)
            _learn(visit, f"{preset}, on train.csv", holdout)


def _learn(visit, name, holdout):
    def active():
        model = modelfile.from_bytes(visit.download("download-model").read_bytes())
        accuracy = (finish(model.classify(holdout)).argmax(axis=1) == holdout.labels).mean()
        return accuracy, sum(model.read_strokes(ink).label == label for label, ink in LESSONS)

    before, known = active()
    visit.settle()
    visit.page.get_by_role("button", name="Learn my drawings").click()
    seconds = visit.between("download-model disabled", "download-model enabled")
    after, learnt = active()
    figure(f"Time, {name}", seconds, "{:.2f} s", most=3)
    figure("  Points of holdout.csv lost", 100 * (before - after), "{:.2f}", most=0.2)
    figure(f"  Drawings read right without lessons, from {known} of {len(LESSONS)}", learnt, "{}")
