"""Deleting and undoing it, what runs and models are called, and what their figures say."""

import re

import pytest
from page_helpers import (
    BRIEF,
    ENDLESS,
    card,
    choose,
    delete,
    eventually,
    expect_state,
    library,
    model_bytes,
    model_names,
    open_settings,
    open_tab,
    reload,
    result,
    start_and_stop,
    undo_deleting,
    wait_for_samples,
    write_csv,
)
from playwright.sync_api import expect
from stored_records import records

from inkling.models import modelfile
from inkling.settings import resolve


def last_number(visit):
    return int(re.match(r"Run (\d+)", model_names(visit)[0])[1])


def empty_the_trash(visit):
    kept = library(visit)
    kept.get_by_text("Trash").first.click()
    kept.get_by_role("button", name="Empty the trash").click()
    eventually(visit, lambda: records(visit, "trash") == [], "the trash was emptied")


def test_a_double_click_on_a_bin_deletes_once_and_can_be_undone(trained):
    trained.train()
    names, active = model_names(trained), model_bytes(trained)
    library(trained).get_by_role("button", name="Delete Run").first.dblclick()
    assert model_names(trained) == names[1:]
    expect_state(trained, "run", "idle")
    undo_deleting(trained)
    assert (model_names(trained), model_bytes(trained)) == (names, active)
    expect_state(trained, "run", "done")

    trained.page.get_by_role("button", name="Delete all").dblclick()
    assert model_names(trained) == []
    eventually(trained, lambda: records(trained, "trash"), "the deletion was stored")
    reload(trained)
    expect(card(trained, "Draw")).to_contain_text("Answering: Starter model")
    library(trained).get_by_text("Trash").first.click()
    expect(library(trained).get_by_role("button", name="Undo deleting")).to_have_count(1)
    undo_deleting(trained)
    assert (model_names(trained), model_bytes(trained)) == (names, active)


def test_a_number_is_never_reused_and_the_trash_gives_its_room_back(trained):
    number, files = last_number(trained), len(records(trained, "files"))
    delete(trained, f"Run {number}")
    expect_state(trained, "run", "idle")
    empty_the_trash(trained)
    assert len(records(trained, "files")) == files - 1
    trained.train()
    assert last_number(trained) == number + 1


@pytest.mark.full
def test_the_card_tells_the_truth_when_a_stopped_run_or_its_data_is_deleted(trained, csvs):
    choose(trained, **ENDLESS)
    start_and_stop(trained)
    model_bytes(trained)
    delete(trained, f"Run {last_number(trained)}")
    expect_state(trained, "run", "idle")
    undo_deleting(trained)
    expect(trained["resume"]).to_be_enabled()

    delete(trained, "train.csv")
    empty_the_trash(trained)
    trained.load(csvs.holdout)
    expect_state(trained, "run", "stopped")
    expect(trained["resume"]).to_be_hidden()
    expect(card(trained, "Train")).to_contain_text("can't go on without its data, train.csv")

    # The same rows in another order pass a first look, and Python's refusal costs the run nothing.
    header, *rows = csvs.train.read_text().splitlines()
    reversed_rows = csvs.train.with_name("reversed.csv")
    reversed_rows.write_text("\n".join([header, *reversed(rows)]))
    trained.load(reversed_rows)
    trained["resume"].click()
    expect(trained["error"]).to_contain_text("other data")
    expect_state(trained, "run", "stopped")

    trained.load(csvs.train)
    samples = result(trained)["samples"]
    trained["resume"].click()
    wait_for_samples(trained, samples)
    expect(trained["run"]).to_contain_text("Accuracy so far")
    trained["stop"].click()
    expect(trained["run"]).to_contain_text(
        re.compile("Validation accuracy.*100 rows, 95% interval")
    )


@pytest.mark.full
def test_a_stopped_run_outlasts_the_next_ones(trained):
    choose(trained, **ENDLESS)
    start_and_stop(trained)
    model_bytes(trained)
    number, samples = last_number(trained), result(trained)["samples"]
    choose(trained, batch=0)
    trained["train"].click()
    expect(card(trained, "Train")).to_contain_text(f"Resume goes on with Run {number}")
    choose(trained, **BRIEF)
    trained.train()
    expect(trained["resume"]).to_be_hidden()
    library(trained).get_by_label(f"Resume run {number}").click()
    assert result(trained)["samples"] == samples
    wait_for_samples(trained, samples)
    trained["stop"].click()
    expect_state(trained, "run", "stopped")


def test_a_preset_gives_what_it_describes_and_an_edited_one_is_custom(trained, csvs):
    train = card(trained, "Train")
    choose(trained, rows=100)
    expect(train.get_by_label("Quick")).to_be_checked()
    open_settings(trained).get_by_role("button", name="Add Dropout").click()
    expect(train.get_by_label("Custom")).to_be_checked()
    edited = trained.page.url
    assert model_names(trained)[0].endswith("· custom")

    train.get_by_label("Dense", exact=True).check()
    trained.train()
    assert model_names(trained)[0].endswith("· dense")
    settings = modelfile.from_bytes(model_bytes(trained)).settings
    assert (settings.layers, settings.rows) == (resolve({"preset": "dense"}).layers, 100)
    train.get_by_label("Custom").check()
    assert trained.page.url == edited


def test_every_accuracy_comes_with_its_count_and_interval(trained, csvs):
    accuracy = modelfile.from_bytes(model_bytes(trained)).accuracy
    assert result(trained)["accuracy"] == accuracy
    for view, title in ((card, "Train"), (open_tab, "Library"), (open_tab, "Mistakes")):
        expect(view(trained, title)).to_contain_text(accuracy.text)
        expect(view(trained, title)).to_contain_text(accuracy.detail)
    trained["test-file"].set_input_files(csvs.holdout)
    expect(card(trained, "Predict")).to_contain_text("500 rows, 95% interval")
    card(trained, "Predict").get_by_label("Remove holdout.csv").click()


def test_without_validation_rows_nothing_is_measured_and_the_review_says_why(trained):
    choose(trained, **BRIEF | {"validation": 0})
    assert trained.train()["accuracy"] is None
    expect(trained["run"]).to_contain_text("not measured")
    expect(library(trained).get_by_role("listitem").first).to_contain_text("not measured")
    expect(open_tab(trained, "Mistakes")).to_contain_text("trained on every row")
    expect(trained["error"]).to_be_hidden()


def test_data_that_does_not_suit_the_model_is_named_until_it_is_removed(trained, digits, tmp_path):
    small = write_csv(tmp_path / "small.csv", digits.labels[:300], digits.images[:300, ::2, ::2])
    trained.load(small)
    expect(open_tab(trained, "Mistakes")).to_contain_text("14 × 14")
    trained["test-file"].set_input_files(small)
    expect(trained["error"]).to_contain_text("14 × 14")
    card(trained, "Predict").get_by_label("Remove small.csv").click()
    expect(trained["error"]).to_be_hidden()


@pytest.mark.full
def test_persistence_is_asked_for_with_the_first_model(visit, host):
    visit.page.add_init_script("navigator.storage.persist = async () => true")
    kept = library(visit.open())
    expect(kept).to_contain_text("has not promised")
    visit["model-file"].set_input_files(host.file("starter.npz"))
    expect(kept).to_contain_text("has promised")
