"""Each experiment really shows its effect, on the sample digits that come with the page."""

import numpy as np
import pytest
from page_helpers import open_tab, reload
from playwright.sync_api import expect
from stored_records import records

import inkling
from inkling.settings import resolve
from inkling.steps import finish
from inkling.training import Run
from inkling.training.experiments import EXPERIMENTS, variants
from tooling.visit import SEVEN


@pytest.fixture
def histories(digits):
    dataset = inkling.read(digits.images, digits.labels)

    def history(overrides):
        run = Run(dataset, resolve(overrides))
        try:
            finish(run.steps())
        except inkling.InklingError as error:
            if "diverged" not in str(error):
                raise
        return run.history

    return lambda key: list(map(history, variants(EXPERIMENTS[key], len(dataset)).values()))


def test_overfitting(histories):
    plain, augmented = histories("overfitting")
    lowest = min(point.validation_loss for point in plain)
    assert plain[-1].training_accuracy == 1 > 0.85 > plain[-1].accuracy
    assert plain[-1].validation_loss > 1.5 * lowest > 50 * plain[-1].loss
    assert plain[0].validation_loss > 1.5 * lowest
    assert augmented[-1].accuracy > plain[-1].accuracy + 0.05
    assert augmented[-1].validation_loss < lowest


def test_learning_rate(histories):
    tiny, good, large, huge = histories("rate")
    assert tiny[0].loss > tiny[-1].loss > 3 * good[-1].loss
    assert large[-1].loss > 3 * good[-1].loss
    assert good[-1].accuracy > max(tiny[-1].accuracy, large[-1].accuracy) + 0.02
    assert len(huge) >= 3
    assert huge[-1].loss > 1000 * huge[0].loss


def test_depth(histories):
    none, one, three, convolutions = (history[-1].accuracy for history in histories("depth"))
    assert one > none + 0.02
    assert abs(three - one) < 0.015
    assert convolutions > max(one, three) + 0.015


def test_amount_of_data(histories):
    runs = histories("data")
    assert np.ptp([history[-1].samples for history in runs]) < 300
    assert np.diff([history[-1].accuracy for history in runs]).min() > 0.03


def test_one_click_trains_the_variants_side_by_side_and_leaves_the_pad_alone(shared):
    panel = open_tab(shared, "Experiments")
    panel.get_by_role("button", name="Learning rate").click()
    expect(panel.get_by_role("button", name="Draw for it")).to_have_count(3)
    expect(panel).to_contain_text("Training diverged")
    expect(panel.get_by_role("img", name="Training loss")).to_be_visible()
    expect(shared["error"]).to_be_hidden()
    assert shared.data("run", "state") == "idle"
    assert sorted(run["number"] for run in records(shared, "runs")) == [1, 2, 3, 4]
    expect(shared.page.get_by_text("Answering:")).to_contain_text("Starter")

    reload(shared)
    panel.get_by_role("button", name="Learning rate").click()
    panel.get_by_role("button", name="Draw for it: rate 0.05").click()
    expect(shared.page.get_by_text("Answering:")).to_contain_text("Run 2 · rate 0.05")
    assert shared.draw(SEVEN).isdigit()


@pytest.mark.full
def test_an_experiment_can_be_stopped_and_goes_on_beside_a_run(shared):
    panel = open_tab(shared, "Experiments")
    panel.get_by_role("button", name="Depth").click()
    panel.get_by_role("button", name="Stop them").click()
    panel.get_by_role("button", name="Run again").click()
    expect(shared["train"]).to_be_enabled()
    assert shared.train()["accuracy"] > 0.95
    expect(panel.get_by_text("on validation rows")).to_have_count(4)
    expect(shared.page.get_by_text("Answering:")).to_contain_text("quick")
    expect(shared["error"]).to_be_hidden()
