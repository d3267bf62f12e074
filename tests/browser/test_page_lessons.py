"""A lesson is a stored drawing: the pad answers as the list of drawings says, with any model."""

import re

import pytest
from page_helpers import (
    BRIEF,
    ENDLESS,
    card,
    choose,
    delete,
    downloaded,
    expect_answer,
    library,
    model_bytes,
    model_names,
    reload,
    same_weights,
    start_and_stop,
    teach,
    undo_deleting,
)
from playwright.sync_api import expect

from inkling.models import modelfile
from tooling.visit import SEVEN


@pytest.fixture
def seven(shared):
    """The starter, no lessons, and a 7 on the pad."""
    if drawings(shared).count():
        shared.page.get_by_role("button", name=re.compile(r"^Delete \d+ drawing")).click()
    shared.page.get_by_label("Answer with Starter model", exact=True).click()
    choose(shared, **BRIEF)
    shared["clear"].click()
    shared.draw(SEVEN)
    expect_answer(shared, "7")
    return shared


def drawings(visit):
    return library(visit).get_by_role("list", name="Your drawings").get_by_role("listitem")


def expect_remembered(visit, remembered=True):
    expect(card(visit, "Draw").get_by_text("Remembered")).to_have_count(int(remembered))


def test_a_lesson_is_kept_downloaded_and_deleted_and_changes_no_model(seven):
    starter = model_bytes(seven)
    expect_remembered(seven, False)
    teach(seven, "1")
    reload(seven)
    assert seven.draw(SEVEN) == "1"
    assert (model_names(seven), model_bytes(seven)) == ([], starter)
    header, row = downloaded(seven, seven.page.get_by_text("Drawings as train.csv")).splitlines()
    assert header.startswith("label,pixel0,")
    assert (row[:2], row.count(",")) == ("1,", 784)

    delete(seven, "the drawing of 1")
    expect_answer(seven, "7")
    undo_deleting(seven)
    expect_answer(seven, "1")


def test_learn_my_drawings_makes_a_model_that_needs_no_lesson(seven, digits):
    teach(seven, "1")
    starter = modelfile.from_bytes(model_bytes(seven))
    seven.page.get_by_role("button", name="Learn my drawings").dblclick()
    learnt = modelfile.from_bytes(model_bytes(seven))
    assert model_names(seven) == ["Starter model + drawings"]
    expect(card(seven, "Draw")).to_contain_text("reads 1 of your 1 drawing by itself")
    delete(seven, "the drawing of 1")
    expect_remembered(seven, False)
    expect_answer(seven, "1")
    before, after = (
        (model.probabilities(digits.images).argmax(axis=1) == digits.labels).mean()
        for model in (starter, learnt)
    )
    assert after >= before - 0.002


def test_teaching_again_replaces_the_lesson(seven):
    teach(seven, "3")
    seven.page.get_by_label("That was a").select_option("4")
    seven.page.get_by_role("button", name="Teach it").evaluate("b => { b.click(); b.click(); }")
    expect_answer(seven, "4")
    teach(seven, "4")
    expect(drawings(seven)).to_have_text(["4"])
    expect(seven["error"]).to_be_hidden()
    delete(seven, "the drawing of 4")
    expect_answer(seven, "7")


def test_a_lesson_holds_over_a_new_model_and_ends_with_its_drawing(seven, csvs):
    teach(seven, "3")
    seven.load(csvs.train)
    seven.train()
    expect_answer(seven, "3")
    expect_remembered(seven)
    teach(seven, "5")
    expect(drawings(seven)).to_have_text(["5"])
    delete(seven, "the drawing of 5")
    expect_remembered(seven, False)
    seven.page.get_by_label("Answer with Starter model", exact=True).click()
    expect_answer(seven, "7")


def test_a_lesson_between_stop_and_resume_holds(seven, csvs):
    seven.load(csvs.train)
    choose(seven, **ENDLESS)
    start_and_stop(seven)
    model_bytes(seven)
    seven.wait_for("prediction", "state", "sure", "unsure")
    teach(seven, "2")
    seven["resume"].click()
    expect(card(seven, "Draw")).to_contain_text("The run in training")
    teach(seven, "9")
    seven["stop"].click()
    model_bytes(seven)
    expect_answer(seven, "9")
    expect(drawings(seven)).to_have_text(["9"])


def test_a_runs_link_leaves_out_later_drawings_and_says_what_it_lacks(seven, csvs):
    runs, train = library(seven), card(seven, "Train")
    invert = card(seven, "Data").get_by_role("button", name="Invert")
    seven.load(csvs.train)
    seven.train()
    plain = model_bytes(seven)
    seven.wait_for("prediction", "state", "sure", "unsure")
    teach(seven, "3")
    invert.click()
    seven.train()
    expect(runs.get_by_role("listitem").first).to_contain_text("train.csv · inverted · 1 drawing")
    expect(runs.get_by_label("It lacks the run's 1 drawing").first).to_be_visible()

    runs.get_by_role("link").nth(1).click()
    expect(train.get_by_label("Train on my 1 drawing too")).not_to_be_checked()
    expect(train).to_contain_text("Press Invert to match it")
    invert.click()
    expect(train).not_to_contain_text("This link's run")
    seven.train()
    assert same_weights(model_bytes(seven), plain)

    runs.get_by_role("link").nth(1).click()
    expect(train).to_contain_text("learnt from 1 drawing, which a link can't carry")
    expect(train).to_contain_text("read its data as “inverted”")
    train.get_by_label("Train on my 1 drawing too").uncheck()
    assert "drawings=0" in seven.page.url
