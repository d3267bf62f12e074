"""The main job: data, train, draw and predict, with the page contract and the plain refusals."""

import re
import zipfile

import numpy as np
import pytest
from page_helpers import (
    BRIEF,
    ENDLESS,
    card,
    choose,
    delete,
    downloaded,
    drop,
    expect_state,
    model_bytes,
    open_settings,
    result,
    undo_deleting,
    wait_for_samples,
    write_csv,
)
from playwright.sync_api import expect

from inkling.models import modelfile
from inkling.models.accuracy import Accuracy
from tooling.visit import SEVEN

CONTRACT = [
    *("app", "error", "train-file", "sample-data", "dataset", "train", "stop", "resume", "run"),
    *("pad", "clear", "prediction", "test-file", "download-predictions"),
    *("download-model", "download-onnx", "model-file"),
    *("code-tab", "code-file", "code-run", "code-stop", "code-output"),
]
NOTE_PREPARING = """() => {
    self.requests = [];
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message, ...rest) {
        const text = JSON.stringify(message);
        if (/runs\\.(get_ready|end)/.test(text)) requests.push(text);
        post.call(this, message, ...rest);
    };
}"""


def test_from_a_first_visit_to_a_digit_and_a_submission(visit, host, csvs, digits):
    visit.page.goto(f"{host.url}#epochs=3&validation=0.05")
    visit["train-file"].set_input_files(csvs.holdout)  # while Python is still starting
    assert visit.outcome("dataset", "summary", "ready")["rows"] == 500
    for test_id in CONTRACT:
        expect(visit[test_id]).to_have_count(1)
    expect(visit["error"]).to_be_hidden()
    expect_state(visit, "run", "idle")
    expect_state(visit, "prediction", "empty")

    assert visit.load() == {
        "rows": 5000,
        "width": 28,
        "height": 28,
        "classes": {str(digit): 500 for digit in range(10)},
        "pixel_sum": int(digits.images.sum()),
    }
    run = visit.train()
    assert run["accuracy"] > 0.9
    assert run["samples"] > 3 * 4750, "generated rows come on top"
    expect(visit["run"]).to_contain_text("Pen styles on")
    expect(card(visit, "Draw")).to_contain_text("Answering: Run 1")
    assert visit.draw(SEVEN) == "7"

    visit["test-file"].set_input_files(csvs.test)
    header, *rows = visit.download("download-predictions").read_text().splitlines()
    ids, answers = np.array([row.split(",") for row in rows], int).T
    assert header == "ImageId,Label"
    assert ids.tolist() == list(range(1, 501))
    assert (answers == digits.labels[-500:]).mean() > 0.9


def test_states_change_before_the_event_returns(trained, csvs):
    trained["test-file"].set_input_files(csvs.test)
    expect(trained["download-predictions"]).to_be_enabled()
    seen = trained.page.evaluate("""() => {
        const find = (id) => document.querySelector(`[data-testid=${id}]`);
        const seen = [];
        location.hash = "layers=dense8&epochs=1&pen=0&validation=0.05";
        find("train").click();
        seen.push(find("run").dataset.state);
        seen.push(["predictions", "model", "onnx"].every((id) => find(`download-${id}`).disabled));
        find("sample-data").click();
        seen.push(find("dataset").dataset.state);
        find("pad").dispatchEvent(new PointerEvent("pointerdown"));
        seen.push(find("prediction").dataset.state);
        find("clear").click();
        seen.push(find("prediction").dataset.state);
        return seen;
    }""")
    assert seen == ["running", True, "reading", "pending", "empty"]
    # The run kept the data and took the settings that there were at the click.
    assert trained.outcome("run", "result", "done")["samples"] == 1900
    assert modelfile.from_bytes(model_bytes(trained)).settings.layers == "dense8"
    expect(trained["download-predictions"]).to_be_enabled()


def test_a_run_answers_while_it_trains_and_stop_keeps_its_model(trained):
    before = model_bytes(trained)
    choose(trained, **ENDLESS)
    trained["train"].click()
    wait_for_samples(trained, 1000)
    expect(card(trained, "Draw")).to_contain_text("Answering: The run in training")
    assert trained.draw(SEVEN) in set("0123456789")
    expect_state(trained, "run", "running")

    trained["stop"].click()
    expect_state(trained, "run", "stopped")
    samples = result(trained)["samples"]
    assert model_bytes(trained) != before
    assert result(trained)["samples"] == samples
    trained["resume"].click()
    wait_for_samples(trained, samples)
    trained["stop"].click()
    expect_state(trained, "run", "stopped")


def test_train_without_data_says_so(trained):
    delete(trained, "train.csv")
    expect_state(trained, "dataset", "empty")
    trained["train"].click()
    expect(trained["error"]).to_contain_text("no data to train on")
    undo_deleting(trained)
    expect_state(trained, "dataset", "ready")
    expect(trained["error"]).to_be_hidden()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"batch": 0}, "batch must be a whole number from 1"),
        ({"epoch": 3}, "no setting “epoch”"),
        ({"layers": "conv4x29"}, "needs an input of at least 29 × 29"),
        (BRIEF | {"optimizer": "sgd", "rate": 1000}, "diverged"),
    ],
)
def test_a_run_that_fails_names_the_cause_and_leaves_the_model(trained, settings, cause):
    before = model_bytes(trained)
    choose(trained, **settings)
    trained["train"].click()
    expect_state(trained, "run", "failed")
    expect(trained["error"]).to_contain_text(cause)
    expect(trained["resume"]).to_be_hidden()
    assert model_bytes(trained) == before


def test_the_form_and_the_address_hold_the_same_settings(shared):
    page = shared.page
    choose(shared, preset="classic", seed=-1)
    expect(shared["error"]).to_contain_text("seed must be")
    page.get_by_role("button", name="Settings 1 changed").click()
    expect(page.get_by_label("Batch size")).to_have_value("1")
    expect(page.get_by_label("Seed")).to_have_attribute("aria-invalid", "true")

    page.get_by_label("Seed").fill("7")
    page.get_by_label("Dense", exact=True).check()
    expect(shared["error"]).to_be_hidden()
    assert sorted(page.url.split("#")[1].split("&")) == ["preset=dense", "seed=7"]
    page.get_by_label("Epochs").fill("lots")
    page.get_by_label("Epochs").blur()
    expect(shared["error"]).to_contain_text("epochs must be")


def test_a_setting_that_is_being_typed_outlasts_the_end_of_a_run(trained):
    choose(trained, **ENDLESS)
    trained["train"].click()
    rate = open_settings(trained).locator("#setting-rate")
    expect(rate).to_have_value("0.001")
    rate.fill("0.02")
    trained["stop"].evaluate("button => button.click()")
    expect_state(trained, "run", "stopped")
    assert rate.input_value() == "0.02"
    rate.press("Enter")
    assert "rate=0.02" in trained.page.url
    choose(trained, **ENDLESS)
    expect(rate).to_have_value("0.001")
    trained.page.get_by_role("button", name="Close the settings").click()


def test_a_refused_file_leaves_the_data_before_it(trained, csvs, tmp_path):
    cut = tmp_path / "cut.csv"
    cut.write_bytes(csvs.holdout.read_bytes()[:20_000])
    drop(trained, "footer", cut)
    expect_state(trained, "dataset", "failed")
    expect(trained["error"]).to_contain_text(re.compile(r"line \d+", re.IGNORECASE))
    assert trained.train()["samples"] == 2 * 1900
    expect(trained["dataset"]).to_contain_text("cut off in the middle of a row")


def test_a_file_without_labels_is_offered_as_the_test_file(trained, csvs):
    trained["train-file"].set_input_files(csvs.test)
    expect(trained["error"]).to_contain_text("no labels")
    trained.page.get_by_role("button", name="Use it as the test file").click()
    assert len(trained.download("download-predictions").read_text().splitlines()) == 501


def test_a_newer_pick_replaces_an_older_one_and_cancel_keeps_the_data(shared, csvs):
    shared["train-file"].set_input_files(csvs.train)
    assert shared.load(csvs.holdout)["rows"] == 500
    shared.page.evaluate("""() => {
        document.querySelector("[data-testid=sample-data]").click();
        document.querySelector("[data-testid=dataset] button").click();
    }""")
    choose(shared, **BRIEF)
    assert shared.train()["samples"] == 2 * 475
    assert shared.outcome("dataset", "summary", "ready")["rows"] == 500


def test_how_a_file_was_read_can_be_corrected(shared, digits, tmp_path):
    faint = write_csv(tmp_path / "faint.csv", digits.labels[:100], digits.images[:100] // 128 * 51)
    assert shared.load(faint)["rows"] == 100
    data = card(shared, "Data")
    data.get_by_text("How it was read").click()
    data.get_by_label("Highest value").fill("102")
    data.get_by_role("button", name="Read again").click()
    summary = shared.outcome("dataset", "summary", "ready")
    assert summary["pixel_sum"] == pytest.approx((digits.images[:100] >= 128).sum() * 127.5, 0.005)
    expect(shared["dataset"]).to_contain_text("values from 0 to 102")


def test_the_orientation_is_one_click_and_goes_into_the_model(trained):
    data = card(trained, "Data")
    data.get_by_role("button", name="Transpose").click()
    expect(data).to_contain_text("Train again")
    data.get_by_text("How it was read").evaluate("words => words.closest('details').open = true")
    data.get_by_role("button", name="Read again").click()
    trained.outcome("dataset", "summary", "ready")
    trained.train()
    expect(data).not_to_contain_text("Train again")
    assert modelfile.from_bytes(model_bytes(trained)).conventions.transposed


def test_a_labelled_test_file_gets_its_accuracy_and_report(trained, csvs):
    predict = card(trained, "Predict")
    trained["test-file"].set_input_files(csvs.train)
    expect(predict).to_contain_text("trained on 1,900 of these 2,000 rows")

    trained["test-file"].set_input_files(csvs.holdout)
    report = downloaded(trained, predict.get_by_role("button", name="report.csv")).splitlines()
    right = sum(row.split(",")[1] == row.split(",")[2] for row in report[1:])
    expect(predict).to_contain_text(f"{Accuracy(right / 500, 500).text} right")
    expect(predict).not_to_contain_text("trained on")
    predict.get_by_role("button", name="Later rows").click()
    expect(predict.get_by_role("row").last).to_contain_text("/200")
    predict.get_by_label("Wrong rows only").check()
    expect(predict.get_by_role("row")).to_have_count(1 + min(500 - right, 100))


def test_a_test_file_is_read_the_way_that_fits_and_can_be_corrected(
    trained, csvs, digits, tmp_path
):
    predict = card(trained, "Predict")
    trained["test-file"].set_input_files(csvs.holdout)
    answers = trained.download("download-predictions").read_text()
    turned = ~digits.images[-500:].swapaxes(1, 2)
    trained["test-file"].set_input_files(
        write_csv(tmp_path / "a.csv", digits.labels[-500:], turned)
    )
    expect(predict).to_contain_text(re.compile("dark on light.*press Invert.*press Transpose"))
    assert trained.download("download-predictions").read_text() == answers
    predict.get_by_role("button", name="Transpose").click()
    assert trained.download("download-predictions").read_text() != answers


def test_a_refused_test_file_leaves_the_results_before_it(trained, csvs, tmp_path):
    trained["test-file"].set_input_files(csvs.test)
    answers = trained.download("download-predictions").read_text()
    (tmp_path / "cut.csv").write_bytes(csvs.holdout.read_bytes()[:20_000])
    trained["test-file"].set_input_files(tmp_path / "cut.csv")
    trained.page.get_by_role("button", name="Dismiss").click()
    expect(card(trained, "Predict")).to_contain_text(re.compile("cut.csv was not scored.*cut off"))
    assert trained.download("download-predictions").read_text() == answers


@pytest.mark.full
def test_kaggles_zip_is_picked_once_and_the_starter_is_named(visit, csvs, tmp_path):
    with zipfile.ZipFile(tmp_path / "kaggle.zip", "w") as archive:
        archive.write(csvs.train, "train.csv")
        archive.write(csvs.test, "test.csv")
    predict = card(visit.open(**BRIEF), "Predict")
    visit.load(tmp_path / "kaggle.zip")
    expect(predict).to_contain_text("waits for your model")
    visit.train()
    assert len(visit.download("download-predictions").read_text().splitlines()) == 501
    expect(predict).to_contain_text("Answered by Run 1")
    visit["test-file"].set_input_files(csvs.test)
    delete(visit, "Run 1")
    expect(predict).to_contain_text("Answered by Starter model")
    with visit.page.expect_download() as started:
        visit["download-predictions"].click()
    assert started.value.suggested_filename == "starter-submission.csv"


def test_a_file_of_several_chunks_is_read_whole(shared, digits, tmp_path):
    large = write_csv(tmp_path / "large.csv", digits.labels, digits.images)
    assert large.stat().st_size > 2 * 2**22
    assert shared.load(large)["pixel_sum"] == digits.images.sum()


def test_other_data_trains_and_its_labels_stay_text(trained, csvs, digits, tmp_path):
    labels = np.where(digits.labels[:200] < 5, "<b>low</b>", "=1+1")
    words = write_csv(tmp_path / "<i>.csv", labels, digits.images[:200, 6:22:2, 6:22:2])
    trained["test-file"].set_input_files(words)
    expect(trained["error"]).to_contain_text("8 × 8")

    trained.load(words)
    trained.train()
    expect(trained["dataset"]).to_contain_text("<b>low</b>")
    assert ",'=1+1" in trained.download("download-predictions").read_text()
    trained["clear"].click()
    assert re.fullmatch(r"<b>low</b>|=1\+1", trained.draw(SEVEN))


def test_settings_chosen_during_a_run_are_prepared_once_it_is_over(visit, csvs):
    visit.open(**ENDLESS).load(csvs.holdout)
    visit["train"].click()
    wait_for_samples(visit)
    visit.page.evaluate(NOTE_PREPARING)
    choose(visit, **BRIEF | {"layers": "dense17"})
    visit.page.wait_for_timeout(500)
    visit["stop"].click()
    visit.page.wait_for_function("() => requests.length > 1", polling=50)
    ending, preparing = visit.page.evaluate("requests")
    assert "runs.end" in ending
    assert "dense17" in preparing
