"""The run that is prepared before Train is pressed is the one that Train would have made."""

import pytest
from page_driver import LOADED, SMALL_RUN, UPRIGHT, weights
from toy_data import toy_dataset

from inkling.page import bridge as bridge_module
from inkling.training import run as run_module


@pytest.fixture
def preparations(monkeypatch):
    begun, prepare = [], run_module.prepare
    monkeypatch.setattr(run_module, "prepare", lambda *given: begun.append(1) or prepare(*given))
    return begun


@pytest.mark.parametrize("steps", [1, 2, 3, 1000])
def test_train_goes_on_from_wherever_the_preparation_is(page, monkeypatch, preparations, steps):
    unprepared = weights(page.train()["file"])
    monkeypatch.setattr(bridge_module, "SLICE_SECONDS", 0)
    page.bridge.start(2, "runs.get_ready", [LOADED, SMALL_RUN, True])
    for _ in range(steps):
        page.bridge.advance(2)
    assert len(preparations) == 2

    page.ask("runs.begin", "run", LOADED, SMALL_RUN, True)
    assert page.bridge.advance(2)["state"] != "working"
    page.ask("runs.train", "run")
    assert weights(page.ask("runs.model", "run", True)["file"]) == unprepared
    assert len(preparations) == 2


def test_it_is_prepared_once_and_serves_one_run(page, preparations):
    for _ in range(2):
        page.ask("runs.get_ready", LOADED, SMALL_RUN, True)
    assert len(preparations) == 1
    page.train()
    assert page.ask("runs.begin", "again", LOADED, SMALL_RUN, True)["samples"] == 0


@pytest.mark.parametrize("change", ["settings", "orientation", "data", "drawing", "no drawings"])
def test_after_any_change_train_makes_a_run_of_its_own(page, change):
    page.train()
    page.teach("first", toy_dataset().classes[0])
    turned = {"orientation": UPRIGHT | {"transposed": True}}
    page.ask(
        "runs.get_ready",
        turned if change == "orientation" else LOADED,
        SMALL_RUN | {"seed": "5"} if change == "settings" else SMALL_RUN,
        change != "no drawings",
    )
    if change == "data":
        page.load(toy_dataset().take(slice(50, None)))
    if change == "drawing":
        page.ask("lessons.update", [], ["first"])
    assert weights(page.train()["file"]) == weights(page.train()["file"])


@pytest.mark.parametrize("settings", [{"batch": "0"}, {"layers": "conv4x9-conv4x9"}])
def test_only_train_reports_a_run_that_cannot_be(page, settings):
    assert page.ask("runs.get_ready", LOADED, settings, True) is None
    assert page.outcome("runs.begin", "run", LOADED, settings, True)["state"] == "refused"


def test_nothing_is_prepared_for_a_large_network_or_beside_a_run(page, preparations):
    page.ask("runs.get_ready", LOADED, {"layers": "dense1024-dense1024"}, True)
    page.ask("runs.begin", "run", LOADED, SMALL_RUN, True)
    page.ask("runs.get_ready", LOADED, SMALL_RUN, True)
    assert not preparations
