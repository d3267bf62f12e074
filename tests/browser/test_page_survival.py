"""Reloads, crashes, refused storage, a second tab and a hasty user. None loses a model."""

import random

import pytest
from page_helpers import (
    BRIEF,
    ENDLESS,
    card,
    choose,
    expect_state,
    library,
    model_bytes,
    reload,
    result,
    same_weights,
    wait_for_samples,
)
from playwright.sync_api import expect
from stored_records import wait_for_checkpoints

from tooling.visit import SEVEN

REFUSALS = {
    "full": """IDBObjectStore.prototype.put = () => {
        throw new DOMException("No room.", "QuotaExceededError");
    }""",
    "denies": """for (const name of ["indexedDB", "localStorage"]) {
        Object.defineProperty(window, name, {
            get() { throw new DOMException("Denied.", "SecurityError"); },
        });
    }""",
}


def test_a_broken_run_ends_with_the_weights_of_an_unbroken_one(visit, csvs):
    visit.open(layers="conv4x5-pool-norm-drop20-dense16", epochs=12, batch=8)
    summary = visit.load(csvs.train)
    total = visit.train()["samples"]
    unbroken = model_bytes(visit)

    visit["train"].evaluate("button => { button.click(); location.reload(); }")
    visit.wait_for("run", "state", "stopped")
    assert visit.outcome("dataset", "summary", "ready") == summary
    assert model_bytes(visit) == unbroken, "the model survives a reload"

    visit["resume"].click()
    wait_for_samples(visit)
    visit["stop"].click()
    expect_state(visit, "run", "stopped")
    samples = result(visit)["samples"]
    assert samples < total
    # Other data and other settings don't concern the run.
    visit.load(csvs.holdout)
    choose(visit, seed=5)
    reload(visit)
    assert result(visit)["samples"] == samples

    visit["resume"].click()
    assert visit.outcome("run", "result", "done")["samples"] == total
    assert same_weights(model_bytes(visit), unbroken)
    expect(visit["resume"]).to_be_hidden()
    library(visit)
    expect(card(visit, "Also kept in this browser")).not_to_contain_text("train.csv")


@pytest.mark.full
def test_a_worker_that_dies_or_runs_out_of_memory_is_restarted(visit, csvs):
    visit.open(**BRIEF).load(csvs.train)
    visit.train()
    choose(visit, **ENDLESS)
    visit["train"].click()
    [saved] = wait_for_checkpoints(visit)

    visit.page.workers[0].evaluate("setTimeout(close)")
    expect(visit["error"]).to_contain_text("stopped unexpectedly")
    expect_state(visit, "run", "stopped")
    expect(card(visit, "Draw")).to_contain_text("Answering: Run 2")
    assert result(visit)["samples"] >= saved
    visit["resume"].click()
    wait_for_samples(visit, result(visit)["samples"])

    visit["stop"].click()
    visit.page.workers[-1].evaluate(
        "void (WebAssembly.Memory.prototype.grow = () => { throw new RangeError(); })"
    )
    choose(visit, **ENDLESS | {"layers": "dense6000", "batch": 64})
    visit["train"].click()
    expect(visit["error"]).to_contain_text("ran out of memory")
    visit["resume"].click()
    wait_for_samples(visit)
    expect(library(visit).get_by_label("Answer with Run")).to_have_count(2)


@pytest.mark.parametrize("refusal", REFUSALS)
def test_without_storage_training_and_download_still_work(visit, csvs, refusal):
    visit.page.add_init_script(REFUSALS[refusal])
    visit.open(**BRIEF).load(csvs.train)
    assert visit.train()["accuracy"] > 0.7
    assert model_bytes(visit).startswith(b"PK")
    expect(visit.page.get_by_text("nothing is being kept")).to_contain_text(refusal)
    expect(visit["error"]).to_be_hidden()


@pytest.mark.full
def test_a_run_goes_on_answering_after_its_own_tab_is_reloaded(visit, csvs):
    visit.open(**ENDLESS).load(csvs.train)
    visit["train"].click()
    [saved] = wait_for_checkpoints(visit)
    reload(visit)
    expect_state(visit, "run", "stopped")
    assert result(visit)["samples"] >= saved
    expect(card(visit, "Draw")).to_contain_text("Answering: Run 1")
    expect(visit["run"]).to_contain_text("100 rows, 95% interval")


@pytest.mark.full
def test_buttons_pressed_in_quick_random_order_leave_the_page_working(visit, csvs):
    page, thrown = visit.page, []
    page.on("pageerror", lambda error: thrown.append(error))
    visit.open(**BRIEF).load(csvs.train)
    visit.train()
    kept = model_bytes(visit)

    rng = random.Random(6)
    for _ in range(80):
        action = rng.choice(["train", "train", "stop", "stop", "resume", "clear", "file", "pad"])
        if action == "file":
            visit["train-file"].set_input_files(rng.choice([csvs.holdout, csvs.test]))
        elif action == "pad":
            visit["pad"].click()
        else:
            visit[action].evaluate("button => button.click()")
        page.wait_for_timeout(rng.choice([0, 0, 10, 40, 150]))
        assert "went wrong" not in visit["error"].text_content()

    visit.wait_for("run", "state", "stopped", "done")
    visit.load(csvs.train)
    visit.train()
    assert same_weights(model_bytes(visit), kept)
    visit["clear"].click()
    assert visit.draw(SEVEN).isdigit()
    library(visit).get_by_label("Answer with Run 1 ·").click()
    assert model_bytes(visit) == kept
    assert not thrown


@pytest.mark.parametrize("language", ["C", "en-US@posix"])
def test_an_invalid_locale_does_not_stop_the_page(visit, host, language):
    visit.page.add_init_script(
        f"Object.defineProperty(Navigator.prototype, 'language', {{ get: () => '{language}' }})"
    )
    visit.page.goto(host.url)
    expect(visit["pad"]).to_be_visible()


def test_a_browser_without_webassembly_is_told_so(visit, host):
    visit.page.add_init_script("delete window.WebAssembly")
    visit.page.goto(host.url)
    expect(visit["error"]).to_contain_text("no WebAssembly")
