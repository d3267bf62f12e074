"""Training on several workers, and models whose networks vote."""

import numpy as np
import onnxruntime
import pytest
from page_helpers import (
    BRIEF,
    card,
    choose,
    expect_state,
    library,
    model_bytes,
    reload,
    result,
    shared_visit,
    wait_for_samples,
)
from playwright.sync_api import expect

from inkling.models import modelfile
from tooling.visit import SEVEN

TEAM = {"layers": "conv4x5-pool-norm-drop20-dense16", "epochs": 8, "batch": 8, "replicas": 3}
COUNT_RESULTS = """() => {
    self.results = 0;
    const post = postMessage;
    self.postMessage = (message, ...rest) => {
        if (message?.value?.sizes?.length) self.results++;
        post(message, ...rest);
    };
}"""


@pytest.fixture(scope="module")
def shared(browser, module_host, csvs):
    with shared_visit(browser, module_host) as visit:
        visit.open(cores=1).load(csvs.train)
        yield visit


@pytest.fixture(scope="module")
def on_one_core(shared):
    choose(shared, **TEAM, cores=1)
    shared.train()
    assert len(shared.page.workers) == 1
    return model_bytes(shared)


def counting_helper(visit):
    """The one helper, once it is running."""
    for _ in range(600):
        if len(visit.page.workers) == 2:
            helper = visit.page.workers[1]
            helper.evaluate(COUNT_RESULTS)
            return helper
        visit.page.wait_for_timeout(100)
    raise AssertionError("No helper was started.")


def train_until_it_helps(visit, helper):
    for _ in range(20):
        visit.train()
        if helper.evaluate("results"):
            return
    raise AssertionError("The helper did no task.")


def test_a_helper_starts_ahead_of_need_and_changes_no_bit(shared, on_one_core):
    choose(shared, **TEAM, cores=2)
    train_until_it_helps(shared, counting_helper(shared))
    assert model_bytes(shared) == on_one_core


@pytest.mark.full
@pytest.mark.parametrize("death", ["close()", "reportError(new Error('broken'))"])
def test_a_helper_that_dies_mid_run_is_replaced_and_nothing_is_lost(shared, on_one_core, death):
    choose(shared, **TEAM, cores=2)
    helper = counting_helper(shared)
    train_until_it_helps(shared, helper)
    helper.evaluate(f"() => {{ self.postMessage = () => {death}; }}")
    with shared.page.expect_worker():
        shared.train()
    assert helper not in shared.page.workers
    expect(shared["error"]).to_be_hidden()
    assert model_bytes(shared) == on_one_core


@pytest.mark.full
def test_a_run_on_two_cores_stops_and_resumes_after_a_reload(shared, on_one_core):
    choose(shared, **TEAM, cores=2)
    shared["train"].click()
    wait_for_samples(shared)
    shared["stop"].evaluate("button => button.click()")
    expect_state(shared, "run", "stopped")
    samples = result(shared)["samples"]
    reload(shared)
    shared["resume"].click()
    assert shared.outcome("run", "result", "done")["samples"] > samples
    assert model_bytes(shared) == on_one_core


def test_an_ensemble_answers_the_pad_and_exports(shared, digits):
    choose(shared, **BRIEF, networks=3)
    assert shared.train()["samples"] == 3 * 2 * 1900
    expect(library(shared)).to_contain_text("3 networks of dense32")
    assert shared.draw(SEVEN).isdigit()
    images, exported = digits.images[-50:], shared.download("download-onnx").read_bytes()
    pixels = {"pixels": images[:, None].astype(np.float32)}
    (found,) = onnxruntime.InferenceSession(exported).run(None, pixels)
    expected = modelfile.from_bytes(model_bytes(shared)).probabilities(images)
    assert found == pytest.approx(expected, abs=1e-4)


def test_stored_models_are_combined(shared):
    for seed in (1, 2):
        choose(shared, **BRIEF, seed=seed)
        shared.train()
    models = library(shared)
    models.get_by_text("Combine models").click()
    choices = models.get_by_label("Models to combine").get_by_role("checkbox")
    button = models.get_by_role("button", name="Combine")
    for place in (0, 1):
        expect(button).to_be_disabled()
        choices.nth(place).check()
    button.click()
    expect(models).to_contain_text("2 networks of dense32")
    expect(card(shared, "Draw")).to_contain_text(" + Run")
    assert len(modelfile.from_bytes(model_bytes(shared)).networks) == 2
