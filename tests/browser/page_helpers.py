"""What the tests of the page share."""

import json
from contextlib import contextmanager
from urllib.parse import urlencode

import numpy as np
from playwright.sync_api import expect

from inkling.models import modelfile
from tooling.paths import WEB
from tooling.visit import Visit

BRIEF = {"layers": "dense32", "epochs": 2, "augment": 0, "pen": 0, "validation": 0.05}
ENDLESS = BRIEF | {"epochs": 1000, "batch": 2, "rate": 0.001}
STOPPABLE = BRIEF | {"epochs": 8, "batch": 1, "rate": 0.001}  # on 2,000 rows, two seconds or so

ALWAYS_FOUR = "import inkling, numpy as np\ninkling.use(lambda image: np.eye(10)[4])"

FOUR_TWO = [
    [(0.3, 0.3), (0.15, 0.55), (0.42, 0.55)],
    [(0.35, 0.3), (0.35, 0.72)],
    [(0.58, 0.38), (0.66, 0.3), (0.78, 0.33), (0.78, 0.45), (0.58, 0.7), (0.85, 0.7)],
]


@contextmanager
def shared_visit(browser, host, **options):
    """An open page for several tests, to save Python's start-up. No script on it may throw."""
    with browser.new_context(**{"viewport": {"width": 1440, "height": 1000}} | options) as context:
        context.set_default_timeout(60_000)
        visit, thrown = Visit(context.new_page(), host.url), []
        context.on("weberror", lambda thrown_in_a_tab: thrown.append(thrown_in_a_tab.error))
        yield visit.open()
        assert not thrown


def choose(visit, **settings):
    visit.page.evaluate("fragment => location.hash = fragment", urlencode(settings))


def reload(visit):
    visit.page.reload()
    visit.wait_for("app", "ready", "true")


def expect_state(visit, test_id, state):
    expect(visit[test_id]).to_have_attribute("data-state", state)


def result(visit):
    return json.loads(visit["run"].get_attribute("data-result"))


def wait_for_samples(visit, count=0):
    visit.page.wait_for_function(
        """count => JSON.parse(document.querySelector("[data-testid=run]").dataset.result)
            .samples > count""",
        arg=count,
        polling=50,
    )


def eventually(visit, look, what):
    """The first true result of `look`."""
    for _ in range(300):
        if found := look():
            return found
        visit.page.wait_for_timeout(200)
    raise AssertionError(f"This never happened: {what}")


def until_gone(locator, most=50):
    """To loop over while it is on the page. One that stays fails the test."""
    for _ in range(most):
        if not locator.count():
            return
        yield locator
    raise AssertionError(f"This never went: {locator}")


def card(visit, title):
    return visit.page.get_by_role("region", name=title, exact=True)


def open_tab(visit, title):
    """Returns its panel."""
    tab = visit.page.get_by_role("tab", name=title)
    if tab.get_attribute("aria-selected") == "false":
        tab.click()
    return visit.page.get_by_role("tabpanel", name=title)


def library(visit):
    """With all its rows shown."""
    panel = open_tab(visit, "Library")
    for more in until_gone(panel.get_by_role("button", name="Show older ones")):
        more.click()
    return panel


def open_settings(visit):
    button = card(visit, "Train").get_by_role("button", name="Settings")
    if button.get_attribute("aria-expanded") == "false":
        button.click()
    return card(visit, "Settings")


def delete(visit, what):
    library(visit).get_by_role("button", name=f"Delete {what}").last.click()


def undo_deleting(visit):
    visit.page.get_by_role("button", name="Undo deleting").last.click()


def model_names(visit):
    """The newest first."""
    fields = library(visit).get_by_role("textbox")
    return fields.evaluate_all("fields => fields.map((field) => field.value)")


def rename(visit, old, new):
    library(visit).get_by_label(f"Rename {old}").fill(new)
    visit.page.keyboard.press("Enter")


def teach(visit, label):
    """Label the glyph on the pad, and wait until the pad answers with it."""
    visit.page.get_by_label("That was a").select_option(label)
    visit.page.get_by_role("button", name="Teach it").click()
    expect_answer(visit, label)
    expect(card(visit, "Draw")).to_contain_text("Remembered")


def expect_answer(visit, label):
    expect(visit["prediction"]).to_have_attribute("data-label", label)
    visit.wait_for("prediction", "state", "sure", "unsure")
    assert visit["prediction"].get_attribute("data-label") == label


def open_script(visit, source, name="mine.py"):
    file = {"name": name, "mimeType": "text/x-python", "buffer": source.encode()}
    visit["code-file"].set_input_files(file)


def start_and_stop(visit):
    visit["train"].click()
    wait_for_samples(visit)
    visit["stop"].click()
    expect_state(visit, "run", "stopped")


def another_tab(visit, **settings):
    return Visit(visit.page.context.new_page(), visit.url).open(**settings)


def model_bytes(visit):
    return visit.download("download-model").read_bytes()


def same_weights(*files):
    first, second = (modelfile.from_bytes(file).network.state() for file in files)
    return all(np.array_equal(first[name], second[name]) for name in first)


def violations(page, within="html"):
    """What axe finds."""
    page.evaluate((WEB / "node_modules/axe-core/axe.min.js").read_text("utf-8"))
    found = page.evaluate(
        "where => axe.run(where, { resultTypes: ['violations'] }).then(run => run.violations)",
        within,
    )
    return [(rule["id"], node["html"]) for rule in found for node in rule["nodes"]]


def downloaded(visit, button):
    with visit.page.expect_download() as started:
        button.click()
    return started.value.path().read_text("utf-8")


def write_csv(path, labels, images):
    rows = np.asarray(images).reshape(len(images), -1).tolist()
    header = ",".join(["label", *(f"pixel{index}" for index in range(len(rows[0])))])
    lines = [",".join(map(str, [label, *row])) for label, row in zip(labels, rows, strict=True)]
    path.write_text("\n".join([header, *lines]) + "\n", "utf-8")
    return path


def drop(visit, selector, path, mime_type="", event="drop"):
    """Drop a file on an element, or paste it there."""
    visit.page.locator(selector).evaluate(
        """(element, [bytes, name, type, event]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], name, { type }));
            const Kind = event === "drop" ? DragEvent : ClipboardEvent;
            element.dispatchEvent(new Kind(event, {
                dataTransfer: transfer, clipboardData: transfer, bubbles: true, cancelable: true,
            }));
        }""",
        [list(path.read_bytes()), path.name, mime_type, event],
    )
