"""Several tabs on one storage: each follows what is stored, and none writes an old copy back."""

import pytest
from page_helpers import (
    BRIEF,
    ENDLESS,
    STOPPABLE,
    another_tab,
    card,
    choose,
    delete,
    expect_answer,
    expect_state,
    library,
    model_bytes,
    model_names,
    reload,
    rename,
    result,
    start_and_stop,
    teach,
    undo_deleting,
    wait_for_samples,
)
from playwright.sync_api import expect
from stored_records import records, wait_for_checkpoints

from tooling.visit import SEVEN, Visit

# As a frozen tab does, it hears nothing of the others while `deaf` is set.
DEAFNESS = """{
    const { set } = Object.getOwnPropertyDescriptor(BroadcastChannel.prototype, "onmessage");
    Object.defineProperty(BroadcastChannel.prototype, "onmessage", {
        set(listener) { set.call(this, (event) => window.deaf || listener(event)); },
    });
}"""


def wake(visit):
    visit.page.evaluate("deaf = false; document.dispatchEvent(new Event('visibilitychange'))")


@pytest.mark.full
def test_a_second_tab_follows_the_first(visit, context, csvs):
    context.add_init_script(DEAFNESS)
    first = visit.open(**STOPPABLE)
    first.load(csvs.train)
    start_and_stop(first)
    early = model_bytes(first)
    second = another_tab(first, **BRIEF)
    assert model_bytes(second) == early
    expect_state(second, "run", "idle")

    first["resume"].click()
    first.outcome("run", "result", "done")
    finished = model_bytes(first)
    expect(library(second)).not_to_contain_text("another tab")
    assert model_bytes(second) == finished != early
    second.draw(SEVEN)
    teach(second, "3")
    assert model_bytes(second) == finished

    # A rename, a lesson and a turn of the data all arrive.
    rename(first, "Run 1", "Mine")
    expect(card(second, "Draw")).to_contain_text("Answering: Mine")
    assert first.draw(SEVEN) == "3"
    teach(first, "4")
    expect_answer(second, "4")
    first.page.get_by_role("button", name="Transpose").click()
    expect(second.page.get_by_role("button", name="Transpose", pressed=True)).to_be_visible()
    delete(first, "Mine")
    expect(card(second, "Draw")).to_contain_text("Answering: Starter model")
    undo_deleting(first)
    expect(card(second, "Draw")).to_contain_text("Answering: Mine")

    # Nor does a tab that has missed all the news undo any of it.
    second.page.evaluate("deaf = true")
    choose(first, **BRIEF)
    first.train()
    delete(first, "Mine")
    first.page.get_by_text("Trash").first.click()
    first.page.get_by_role("button", name="Empty the trash").click()
    teach(second, "5")
    rename(second, "Mine", "Back from the dead")
    second.train()
    reload(first)
    assert model_names(first) == ["Run 3 · custom", "Run 2 · custom"]
    wake(second)
    expect(library(second).get_by_label("Rename Run 2")).to_be_visible()
    assert model_names(second) == model_names(first)


@pytest.mark.full
def test_two_tabs_closed_mid_run_are_both_listed_and_the_chosen_model_stays(visit, context, csvs):
    visit.open(**BRIEF).load(csvs.train)
    visit.train()
    chosen = model_bytes(visit)
    choose(visit, **ENDLESS)
    other = another_tab(visit, **ENDLESS)
    other.load(csvs.holdout)
    for tab in (visit, other):
        tab["train"].click()
        wait_for_samples(tab)
    saved = wait_for_checkpoints(visit, 2)
    for tab in (visit, other):
        tab.page.close()

    later = Visit(context.new_page(), visit.url)
    for _ in ("opened", "reloaded"):
        runs = library(later.open())
        expect(runs.get_by_text("stopped")).to_have_count(2)
        assert model_names(later) == [f"Run {number} · custom" for number in (3, 2, 1)]
        assert model_bytes(later) == chosen
    expect_state(later, "run", "stopped")
    runs.get_by_label("Resume run 2").click()  # on its own data, which is not the loaded
    wait_for_samples(later, saved[0] + 20_000)
    expect(later["error"]).to_be_hidden()


@pytest.mark.full
def test_over_plain_http_a_second_tab_leaves_a_live_run_alone(context, page, host, csvs):
    context.add_init_script(DEAFNESS)
    first = Visit(page, host.insecure_url).open(**ENDLESS)
    assert page.evaluate("[isSecureContext, 'locks' in navigator]") == [False, False]
    expect(card(first, "Model")).to_contain_text("choose Keep")
    expect(library(first)).to_contain_text("can't be asked to keep")
    first.load(csvs.train)
    first["train"].click()
    wait_for_checkpoints(first)

    second = another_tab(first)
    expect_state(second, "run", "idle")
    expect(library(second)).to_contain_text("training in another tab")
    assert model_names(second) == []
    library(second).get_by_label("Copy a link").click()
    expect(second.page.get_by_label("Copied")).to_be_visible()

    # A tab that doesn't answer can't be told from a closed one. The run then goes on in one only.
    page.evaluate("deaf = true")
    library(second).get_by_label("Resume run 1").click()
    wait_for_samples(second, result(second)["samples"])
    wake(first)
    expect(first["error"]).to_contain_text("was resumed in another tab")
    expect_state(first, "run", "idle")
    second["stop"].click()
    model_bytes(second)
    [run] = records(second, "runs")
    assert (run["state"], run["progress"]["samples"]) == ("stopped", result(second)["samples"])
