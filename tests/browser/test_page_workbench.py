"""The workbench's views, its model files, and the page's accessibility."""

import onnx
import pytest
from page_helpers import (
    BRIEF,
    FOUR_TWO,
    card,
    choose,
    delete,
    expect_state,
    model_bytes,
    model_names,
    same_weights,
    shared_visit,
)
from playwright.sync_api import expect

from inkling.models import modelfile
from tooling.paths import WEB
from tooling.visit import SEVEN

CNN = BRIEF | {"layers": "conv4x5-pool-dense16"}


@pytest.fixture(scope="module")
def bench(browser, module_host, csvs):
    with shared_visit(browser, module_host) as visit:
        visit.load(csvs.train)
        for settings in (BRIEF, CNN):
            choose(visit, **settings)
            visit.train()
        yield visit


def violations(page):
    page.evaluate((WEB / "node_modules/axe-core/axe.min.js").read_text("utf-8"))
    found = page.evaluate("axe.run({ resultTypes: ['violations'] }).then(run => run.violations)")
    return [(rule["id"], node["html"]) for rule in found for node in rule["nodes"]]


def test_a_cell_of_the_confusion_matrix_shows_its_images(bench):
    review = card(bench, "Where it goes wrong")
    expect(review).to_contain_text("rows that it was not trained on (100 rows")
    cells = review.get_by_role("table").get_by_role("button")
    assert sum(map(int, cells.all_inner_texts())) == 100
    misses = sum(map(int, review.locator("button.miss").all_inner_texts()))
    expect(review.get_by_role("listitem")).to_have_count(min(misses, 36))

    cell = review.get_by_role("button", name="of 1 read as 1")
    cell.click()
    images = review.get_by_role("list", name="Images in the chosen cell").get_by_role("listitem")
    expect(images).to_have_count(int(cell.inner_text()))


def test_escape_in_the_confusion_matrix_closes_its_cell_and_leaves_the_pad(bench):
    review = card(bench, "Where it goes wrong")
    label = bench.draw(SEVEN)
    review.get_by_role("button", name="of 0 read as 0").click()
    expect(review).to_contain_text("“0” read as “0”")
    bench.page.keyboard.press("Escape")
    expect(review).to_contain_text("The most confident mistakes")
    assert bench["prediction"].get_attribute("data-label") == label
    bench["clear"].click()


def test_the_inside_follows_the_drawing(bench):
    inside = card(bench, "Inside the network")
    bench.draw(SEVEN)
    inside.scroll_into_view_if_needed()
    expect(inside.get_by_label("The first layer's weights").locator("canvas")).to_have_count(4)
    expect(inside.get_by_label("Activations of")).to_have_count(4)
    expect(inside.get_by_label("For the answer")).to_be_visible()
    bench.page.keyboard.press("Escape")
    expect(inside.get_by_label("Activations of")).to_have_count(0)


def test_the_layer_editor_writes_the_setting_and_explains_what_cannot_be(bench):
    layers = card(bench, "Layers")
    choose(bench, layers="dense10")
    expect(layers).to_contain_text("7,960 parameters")
    layers.get_by_role("button", name="Add Convolution").click()
    expect(layers).to_contain_text("26 × 26 × 16")
    assert bench.page.url.endswith("#layers=conv16x3-dense10")

    layers.get_by_label("neurons in layer 2").fill("9000")
    bench.page.keyboard.press("Enter")
    expect(layers).to_contain_text("the limit is")
    layers.get_by_role("button", name="Move layer 2, Dense up").click()
    expect(layers).to_contain_text("comes after a dense layer")


def test_the_layer_editor_loses_neither_the_design_nor_a_number_being_typed(bench):
    layers = card(bench, "Layers")
    choose(bench, layers="conv4x5-drop20-dense10")
    percent = layers.get_by_label("percent in layer 2")
    percent.fill("")
    percent.press_sequentially("100")
    expect(layers.get_by_role("status")).to_contain_text("drop")
    assert bench.page.url.endswith("#layers=conv4x5-drop100-dense10")
    expect(layers.get_by_label("filters in layer 1")).to_have_value("4")

    # A tap on an iPad's button leaves the focus in the field, and so fires no change event.
    percent.fill("")
    percent.press_sequentially("35")
    layers.get_by_role("button", name="Add Dense").evaluate("button => button.click()")
    assert "#layers=conv4x5-drop35-dense10-dense" in bench.page.url
    expect(bench["error"]).to_be_hidden()


def test_a_past_runs_link_reproduces_it(bench):
    runs = card(bench, "Past runs")
    first = model_bytes(bench)
    runs.get_by_role("link", name="Run 2").click()
    bench.train()
    assert same_weights(first, model_bytes(bench))
    expect(runs.get_by_role("checkbox", checked=True)).to_have_count(3)


def test_models_are_renamed_switched_imported_and_deleted(bench, tmp_path):
    models, draw = card(bench, "Models"), card(bench, "Draw")
    models.get_by_label("Rename Run 1").fill("Mine")
    bench.page.keyboard.press("Enter")
    models.get_by_label("Answer with Mine").click()
    expect(draw).to_contain_text("Answering: Mine")
    file = tmp_path / "brought.npz"
    file.write_bytes(model_bytes(bench))
    assert modelfile.from_bytes(file.read_bytes()).settings.layers == BRIEF["layers"]

    bench["model-file"].set_input_files(file)
    expect(draw).to_contain_text("Answering: brought")
    file.write_bytes(file.read_bytes()[:5000])
    bench["model-file"].set_input_files(file)
    expect(bench["error"]).to_contain_text("damaged")
    onnx.checker.check_model(onnx.load_from_string(bench.download("download-onnx").read_bytes()))

    delete(bench, "the model brought")
    assert "brought" not in model_names(bench)
    expect(draw).to_contain_text("Answering: Starter model")


def test_the_page_and_cpython_give_the_same_answers(bench, csvs, digits):
    bench["test-file"].set_input_files(csvs.test)
    rows = bench.download("download-predictions").read_text().splitlines()[1:]
    model = modelfile.from_bytes(model_bytes(bench))
    answers = model.probabilities(digits.images[-500:]).argmax(axis=1)
    assert [row.split(",")[1] for row in rows] == [model.classes[answer] for answer in answers]


def test_data_and_training_work_from_the_keyboard(bench):
    keyboard = bench.page.keyboard
    choose(bench, **BRIEF)
    bench["train-file"].focus()
    keyboard.press("Tab")
    keyboard.press("Enter")
    assert bench.outcome("dataset", "summary", "ready")["rows"] == 5000
    for _ in range(12):
        keyboard.press("Tab")
        if bench["train"].evaluate("button => button === document.activeElement"):
            break
    keyboard.press("Enter")
    assert bench.outcome("run", "result", "done")["samples"] == 2 * 4750
    expect(bench["train"]).to_be_focused()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_on_a_full_page(bench, csvs, scheme):
    page = bench.page
    page.emulate_media(color_scheme=scheme)
    bench["test-file"].set_input_files(csvs.holdout)
    bench["clear"].click()
    bench.draw(FOUR_TWO)
    page.get_by_role("button", name="Teach it").first.click()
    expect(card(bench, "Draw")).to_contain_text("Remembered")
    delete(bench, "run")
    expect(page.get_by_role("button", name="report.csv")).to_be_visible()
    bench["train-file"].set_input_files(csvs.test)
    expect_state(bench, "dataset", "failed")
    card(bench, "Inside the network").scroll_into_view_if_needed()
    expect(page.get_by_label("For the answer")).to_be_visible()
    page.evaluate("for (const fold of document.querySelectorAll('details')) fold.open = true")
    assert violations(page) == []


def test_axe_finds_nothing_on_a_first_visit(visit):
    page = visit.open().page
    assert violations(page) == []
    page.get_by_role("button", name="Switch to the dark theme").click()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    assert violations(page) == []
