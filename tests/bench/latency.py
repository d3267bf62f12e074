"""How promptly the page answers while it works."""

from statistics import median

from figures import figure

from inkling.settings import PRESETS
from tooling.visit import SEVEN

DRAWINGS = 9
ENDLESS = 1000  # epochs


def latency(bench):
    """Pen up to answer, Stop, and the longest block of the main thread"""
    with bench.visit() as visit:
        visit.page.evaluate("longestTask = 0")
        visit.load(bench.given("train"))
        visit.timed_run(epochs=1)
        visit.settle()
        figure("Pen up to answer, idle", _answer_ms(visit), "{:.0f} ms", most=30)
        for preset in PRESETS:
            visit.choose(preset=preset, epochs=ENDLESS)
            stops = []
            for round_ in range(bench.options.rounds):
                visit["train"].click()
                visit.page.wait_for_timeout(2000)
                if round_ == 0:
                    label = f"Pen up to answer, training {preset}"
                    figure(label, _answer_ms(visit), "{:.0f} ms", most=100)
                visit["stop"].click()
                stops.append(1000 * visit.between("stop click", "run stopped"))
            figure(f"Stop, {preset}, slowest", max(stops), "{:.0f} ms", most=200)
        longest = visit.page.evaluate("longestTask")
    figure("Longest main-thread task (0: none reached 50 ms)", longest, "{:.0f} ms", most=99)


def _answer_ms(visit):
    times = []
    for _ in range(DRAWINGS):
        visit.draw(SEVEN)
        state = visit["prediction"].get_attribute("data-state")
        times.append(1000 * visit.between("pad pointerup", f"prediction {state}"))
        visit["clear"].click()
    return median(times)
