"""The workbench's views, its model files, and the page's accessibility."""

import re

import onnx
import pytest
from page_helpers import (
    BRIEF,
    FOUR_TWO,
    card,
    choose,
    delete,
    expect_state,
    library,
    model_bytes,
    model_names,
    open_settings,
    open_tab,
    reload,
    rename,
    same_weights,
    shared_visit,
    violations,
)
from playwright.sync_api import expect

from inkling.models import modelfile
from inkling.settings import TABLE
from tooling.visit import SEVEN

TABS = ("Inside", "Mistakes", "Experiments", "Code", "Library")
CNN = BRIEF | {"layers": "conv4x5-pool-dense16"}


@pytest.fixture(scope="module")
def bench(browser, module_host, csvs):
    with shared_visit(browser, module_host) as visit:
        visit.load(csvs.train)
        for settings in (BRIEF, CNN):
            choose(visit, **settings)
            visit.train()
        yield visit


def test_a_cell_of_the_confusion_matrix_shows_its_images(bench, digits):
    review = open_tab(bench, "Mistakes")
    expect(review).to_contain_text("rows that it was not trained on (100 rows")
    cells = review.locator(".hit, .miss")
    assert sum(map(int, cells.all_inner_texts())) == 100
    misses = sum(map(int, review.locator(".miss").all_inner_texts()))
    expect(review.get_by_role("listitem")).to_have_count(min(misses, 36))

    cell = review.get_by_role("gridcell", name="of 1 read as 1")
    cell.click()
    images = review.get_by_role("list", name="Images in the chosen cell").get_by_role("listitem")
    expect(images).to_have_count(int(cell.inner_text()))
    rows = [int(re.search(r"#(\d+)", text)[1]) for text in images.all_inner_texts()]
    assert {digits.labels[row - 1] for row in rows} == {1}


def test_escape_in_the_confusion_matrix_closes_its_cell_and_leaves_the_pad(bench):
    review = open_tab(bench, "Mistakes")
    label = bench.draw(SEVEN)
    review.get_by_role("gridcell", name="of 0 read as 0").click()
    expect(review).to_contain_text("“0” read as “0”")
    bench.page.keyboard.press("Escape")
    expect(review).to_contain_text("The most confident mistakes")
    assert bench["prediction"].get_attribute("data-label") == label
    bench["clear"].click()


def test_arrow_keys_move_through_the_confusion_matrix_which_is_one_stop_for_tab(bench):
    review, keyboard = open_tab(bench, "Mistakes"), bench.page.keyboard
    review.get_by_role("gridcell", name="of 0 read as 0").click()
    for key in ("ArrowUp", "ArrowRight", "ArrowRight", "ArrowDown", "ArrowDown", "Enter"):
        keyboard.press(key)
    expect(review).to_contain_text("“2” read as “2”")
    keyboard.press("End")
    expect(review.get_by_role("gridcell", name="of 2 read as 9")).to_be_focused()
    keyboard.press("Tab")
    expect(review.get_by_role("button", name="All mistakes")).to_be_focused()
    keyboard.press("Enter")
    expect(review.locator(":focus")).to_have_count(1)


def test_the_tabs_have_arrow_keys_and_outlast_a_reload(bench):
    open_tab(bench, "Inside")
    bench.page.get_by_role("button", name="Workbench").click()
    bench.page.keyboard.press("ArrowLeft")
    expect(bench.page.get_by_role("tab", name="Library", selected=True)).to_be_focused()
    reload(bench)
    expect(bench.page.get_by_role("tabpanel")).to_contain_text("Runs and models")


def test_the_test_ids_occur_once_and_need_no_tab(bench):
    for title in TABS:
        open_tab(bench, title)
        for test_id in ("model-file", "download-model", "download-onnx", "code-tab", "pad"):
            expect(bench[test_id]).to_be_visible()


def test_the_library_lists_a_run_with_its_model_and_its_room_once(bench):
    row = library(bench).get_by_role("listitem").filter(has_text=CNN["layers"])
    expect(row).to_have_count(1)
    expect(row.get_by_role("textbox")).to_have_value("Run 2 · custom")
    expect(row).to_contain_text(re.compile(r"train\.csv.*epochs=2.*model \d+ kB"))


def test_a_chart_names_its_runs_and_fills_the_window_on_request(bench):
    enlarge = library(bench).get_by_role("button", name="Enlarge the chart Validation loss")
    enlarge.click()
    dialog = bench.page.get_by_role("dialog", name="Validation loss")
    expect(dialog).to_contain_text(re.compile("Run 1.*layers=dense32.*Run 2.*layers=conv4x5"))
    assert dialog.locator("canvas").bounding_box()["width"] > 1300
    assert violations(bench.page) == []
    bench.page.keyboard.press("Escape")
    expect(dialog).to_be_hidden()
    expect(enlarge).to_be_focused()


def test_the_settings_begin_with_the_four_that_matter_and_leave_none_out(bench):
    fields = open_settings(bench).locator(".field :is(input, select)")
    keys = [field.get_attribute("id").removeprefix("setting-") for field in fields.all()]
    assert keys[:4] == ["rate", "epochs", "batch", "layers"]
    assert sorted([*keys, "preset"]) == sorted(TABLE)
    rate, editor = fields.first.bounding_box(), card(bench, "Layer editor").bounding_box()
    assert rate["x"] < editor["x"]
    assert abs(rate["y"] - editor["y"]) < 20


def test_the_focus_follows_a_layer_and_outlasts_its_removal(bench):
    layers, keyboard = open_settings(bench), bench.page.keyboard
    choose(bench, layers="dense10-drop20-dense30")
    layers.get_by_role("button", name="Move layer 1, Dense down").focus()
    keyboard.press("Enter")
    keyboard.press("Enter")
    assert bench.page.url.endswith("#layers=drop20-dense30-dense10")
    expect(layers.get_by_role("button", name="Move layer 3, Dense up")).to_be_focused()
    layers.get_by_role("button", name="Remove layer 3").press("Enter")
    expect(layers.get_by_role("button", name="Remove layer 2")).to_be_focused()
    layers.get_by_role("button", name="Close the settings").press("Enter")
    expect(card(bench, "Train").get_by_role("button", name="Settings")).to_be_focused()


def test_the_layer_editor_writes_the_setting_and_explains_what_cannot_be(bench):
    layers = open_settings(bench)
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
    layers = open_settings(bench)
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
    runs = library(bench)
    first = model_bytes(bench)
    runs.get_by_role("link", name="Use the settings of run 2").click()
    bench.train()
    assert same_weights(first, model_bytes(bench))
    expect(runs.get_by_role("checkbox", checked=True)).to_have_count(3)


def test_a_run_says_why_its_training_loss_can_be_the_higher_one(bench):
    expect(bench["run"]).not_to_contain_text("warped")
    choose(bench, **BRIEF | {"augment": 1, "layers": "drop10-dense16"})
    bench.train()
    expect(bench["run"]).to_contain_text("images are warped and dropout silences")


def test_models_are_renamed_switched_imported_and_deleted(bench, tmp_path):
    models, draw = library(bench), card(bench, "Draw")
    rename(bench, "Run 1", "Mine")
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

    delete(bench, "brought")
    expect(models.locator(":focus")).to_have_count(1)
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
    delete(bench, "Run")
    expect(page.get_by_role("button", name="report.csv")).to_be_visible()
    bench["train-file"].set_input_files(csvs.test)
    expect_state(bench, "dataset", "failed")
    open_settings(bench)
    for title in TABS:
        open_tab(bench, title)
        page.evaluate("for (const fold of document.querySelectorAll('details')) fold.open = true")
        assert violations(page, "html" if title == "Library" else "#workbench") == []


def test_axe_finds_nothing_on_a_first_visit(visit):
    page = visit.open().page
    assert violations(page) == []
    page.get_by_role("button", name="Switch to the dark theme").click()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    assert violations(page) == []
