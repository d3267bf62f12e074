"""The page's requests about settings, runs and models."""

from page_driver import LOADED, SMALL_RUN, UPRIGHT, Page, Upload, weights
from toy_data import toy_dataset

from inkling.models.model import Model
from inkling.page import bridge as bridge_module


def ask_everything(page):
    page.ask("idle.warm_up")
    page.ask("planning.form")
    page.ask("planning.experiments")
    for overrides in ({}, {"layers": "conv4x99", "batch": "0"}):
        page.ask("planning.preview", overrides)
    page.ask("runs.get_ready", LOADED, SMALL_RUN, False)
    page.ask("runs.begin", "other", LOADED, SMALL_RUN, False)
    page.ask("runs.progress", "other")
    page.ask("runs.model", "other", True)
    page.ask("runs.resume", "other", LOADED, page.checkpoint("other"))
    page.train(validation="0")
    page.ask("models.load", Upload(page.train()["file"]))
    page.ask("models.combine", [Upload(page.train()["file"])] * 2)
    page.ask("models.onnx")


def test_a_cancelled_run_resumes_in_another_worker_to_the_same_weights(page, monkeypatch):
    unbroken = page.train()
    monkeypatch.setattr(bridge_module, "SLICE_SECONDS", 0)
    page.ask("runs.begin", "run", LOADED, SMALL_RUN, True)
    page.bridge.start(2, "runs.train", ["run"])
    while page.ask("runs.progress", "run")["samples"] < 500:
        assert page.bridge.advance(2)["state"] == "working"
    page.bridge.cancel(2)
    assert page.bridge.advance(2) == {"state": "cancelled"}
    checkpoint = page.checkpoint("run")

    other, data = Page(), {"orientation": UPRIGHT, "file": Upload(page.load(toy_dataset()))}
    other.ask("runs.resume", "run", data, checkpoint)
    so_far = other.ask("runs.model", "run", True)
    assert so_far["progress"]["measured"] == so_far["facts"]["measured"] is not None
    other.ask("runs.resume", "run", data, checkpoint)
    other.ask("runs.train", "run")
    assert weights(other.ask("runs.model", "run", True)["file"]) == weights(unbroken["file"])


def test_two_runs_go_on_side_by_side(page, monkeypatch):
    alone = [weights(page.train(seed=seed)["file"]) for seed in "12"]
    monkeypatch.setattr(bridge_module, "SLICE_SECONDS", 0)
    for seed in "12":
        page.ask("runs.begin", seed, LOADED, SMALL_RUN | {"seed": seed}, True)
        page.bridge.start(10 + int(seed), "runs.train", [seed])
    for _ in range(1000):
        states = {page.bridge.advance(job)["state"] for job in (11, 12)}
    assert "working" not in states
    assert [weights(page.ask("runs.model", seed, True)["file"]) for seed in "12"] == alone


def test_the_pad_asks_one_network_of_a_run_and_all_of_a_model(page, monkeypatch):
    asked, probabilities = [], Model.probabilities

    def noted(model, images):
        asked.append(len(model.networks))
        return probabilities(model, images)

    page.ask("runs.begin", "run", LOADED, SMALL_RUN | {"networks": "3"}, True)
    page.ask("runs.train", "run")
    page.ask("runs.model", "run", True)
    page.ask("models.activate")
    monkeypatch.setattr(Model, "probabilities", noted)
    for run, networks in (("run", 1), (None, 3)):
        asked.clear()
        page.answer(run=run)
        assert set(asked) == {networks}


def test_the_preview_names_each_bad_setting_and_plans_with_the_rest(page):
    plan = page.ask("planning.preview", {"batch": "0", "nonsense": "1", "layers": "dense5"})
    assert set(plan["problems"]) == {"batch", "nonsense"}
    assert plan["values"]["batch"] == "0"
    assert plan["cost"]["parameters"] == 144 * 5 + 5 + 5 * 3 + 3


def test_the_preview_shows_shapes_up_to_an_impossible_layer(page):
    plan = page.ask("planning.preview", {"layers": "conv4x9-conv4x9"})
    assert [stage["shape"] for stage in plan["stages"]] == [(4, 4, 4)]
    assert "conv4x9 needs an input of at least 9 × 9" in plan["impossible"]
