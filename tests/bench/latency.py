"""How promptly the page answers while it works."""

from statistics import median

from figures import figure

from inkling.presets import PRESETS
from tooling.visit import SEVEN

DRAWINGS = 9
ENDLESS = 1000  # epochs
DEEP = "conv24x3-norm-conv24x3-pool-norm-conv48x3-norm-conv48x3-norm-conv64x3-pool-norm-dense128"

CLICK_TO_CHANGE = """button => new Promise((done) => {
    const working = document.querySelector(".working");
    const [before, began] = [working.textContent, performance.now()];
    new MutationObserver(() => working.textContent !== before && done(performance.now() - began))
        .observe(working, { subtree: true, childList: true, characterData: true });
    button.click();
})"""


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


def inside(bench):
    """The tab Inside: a sum, a step, and what watching costs the pad and a run"""
    with bench.visit() as visit:
        page = visit.page
        visit.load()
        _time_inside(visit, "the starter")
        visit.timed_run(layers=DEEP, epochs=0.1, pen=0)
        _time_inside(visit, "five convolutions")
        visit.draw(SEVEN)

        def seconds(tab):
            page.get_by_role("tab", name=tab).click()
            visit["train"].dispatch_event("click")  # a real one would scroll the tab out of view
            return visit.between("train click", "run done")

        visit.choose(preset="quick")
        rounds = [0, *range(bench.options.rounds)]
        ratios = [seconds("Inside") / seconds("Mistakes") for _ in rounds][1:]
    figure("quick, watched against unwatched", median(ratios), "{:.2f}x", most=1.05)


def _time_inside(visit, name):
    page = visit.page
    page.get_by_role("tab", name="Inside").click()
    figure(f"Pen up to answer, {name}", _answer_ms(visit), "{:.0f} ms", most=30)
    visit.draw(SEVEN)
    visit.settle()
    outputs = [page.get_by_role("button", name=f"Output {digit}") for digit in range(5)]
    figure("  A sum", median(one.evaluate(CLICK_TO_CHANGE) for one in outputs), "{:.0f} ms")
    page.get_by_role("radio", name="Step").check()
    page.get_by_label("Train a copy to say").select_option("3")
    visit.settle()
    page.get_by_role("radio", name="Update").check()
    again = page.get_by_role("button", name="Step again")
    figure("  A step", median(again.evaluate(CLICK_TO_CHANGE) for _ in range(5)), "{:.0f} ms")
    page.get_by_role("radio", name="Sums").check()
    visit["clear"].click()


def _answer_ms(visit):
    times = []
    for _ in range(DRAWINGS):
        visit.draw(SEVEN)
        state = visit["prediction"].get_attribute("data-state")
        times.append(1000 * visit.between("pad pointerup", f"prediction {state}"))
        visit["clear"].click()
    return median(times)
