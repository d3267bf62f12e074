"""The page's requests about data sets and test files."""

import io
import json
from unittest.mock import patch

import numpy as np
import pytest
from page_driver import (
    DASH,
    UPRIGHT,
    Page,
    Upload,
)
from table_forms import names_of, npy
from toy_data import toy_dataset

from inkling.data.writing import training_csv
from inkling.page.files import open_upload
from inkling.training import suspects


def ask_everything(page):
    page.ask("data.load", "kept", Upload(page.load(toy_dataset())))
    page.ask("data.view", "kept", UPRIGHT)
    page.train()
    page.ask("scoring.validation", UPRIGHT)
    page.ask("scoring.cell", "validation", 0, 0)
    page.ask("scoring.test", "bare", [Upload(npy(toy_dataset().images), "test.npy")], {})
    page.ask("scoring.test", "labelled", [Upload(training_csv(toy_dataset()))], {})
    page.ask("scoring.report", 0, 3, False)
    for name in ("report_csv", "submission_csv", "forget_test"):
        page.ask(f"scoring.{name}")
    ask_about_own_data(page)


def ask_about_own_data(page):
    base, drawn = (
        {"rows": 300, "orientation": UPRIGHT},
        {"label": "d", "side": 8, "pixels": bytes(64)},
    )
    page.ask("own.label", "7.0")
    page.ask("own.image", None, DASH)
    page.ask("own.with_examples", "drawn", base, [drawn])
    page.ask("own.with_files", "more", base, [Upload(npy(toy_dataset(seed=1).images), "d.npy")])
    page.ask("own.with_fixes", "fixed", UPRIGHT, [{"row": 1, "label": "b"}, {"row": 2}])
    page.ask("data.activate", "fixed")
    page.ask("own.as_csv", UPRIGHT, [])
    with patch.object(suspects, "LEAST_SAMPLES", 0):
        assert page.ask("own.suspects", UPRIGHT, None)["shown"][0]["row"] == 1


def test_an_upload_reads_and_seeks_like_a_file():
    file = open_upload(Upload(b"0123456789"))
    assert file.read(3) == b"012"
    assert file.seek(-2, io.SEEK_END) == 8
    assert file.read() == b"89"
    with pytest.raises(OSError, match="before the start"):
        file.seek(-11, io.SEEK_END)


def test_a_file_that_has_gone_is_named():
    upload = Upload(b"1,2,3", "moved.csv")
    upload.content = None
    assert "moved.csv can't be read" in Page().outcome("data.read", "id", [upload], {})["message"]


def test_stored_data_comes_back_the_same(page):
    dataset, other = toy_dataset(seed=3), Page()
    other.ask("data.load", "kept", Upload(page.load(dataset)))
    view = other.ask("data.view", "kept", UPRIGHT)
    assert json.loads(view["summary"]) == dataset.summary()
    turned = other.ask("data.view", "kept", UPRIGHT | {"transposed": True})
    assert turned["examples"]["pixels"][:144] == dataset.images[0].T.tobytes()


def test_data_that_is_refused_or_not_activated_leaves_the_old(page):
    before = page.bridge.session.dataset
    refusal = page.outcome("data.read", "empty", [Upload(b"")], {})
    assert (refusal["state"], "empty" in refusal["message"]) == ("refused", True)
    page.ask("data.read", "new", [Upload(training_csv(toy_dataset(seed=1)))], {})
    assert page.bridge.session.dataset is before


def test_the_review_leaves_out_the_training_rows(page):
    page.train()
    review = page.ask("scoring.validation", UPRIGHT)
    assert review["rows"] == np.sum(review["confusion"]) == 30
    assert (
        len(page.ask("scoring.cell", "validation", 0, 0)["captions"]) == review["confusion"][0][0]
    )


def test_a_test_file_says_how_many_rows_were_trained_on(page):
    page.train()
    results = page.ask("scoring.test", "pick", [Upload(training_csv(toy_dataset()))], {})
    assert results["review"]["trained_on"] == 270
    assert page.ask("scoring.submission_csv").startswith(b"ImageId,Label\n1,")
    assert [row["seen"] for row in page.ask("scoring.report", 298, 398, False)] == [299, 300]


def test_galleries_give_the_rows_places_in_the_whole_file(page):
    page.train()
    page.ask("scoring.validation", UPRIGHT)
    gallery = page.ask("scoring.cell", "validation", 1, 1)
    rows = np.array([caption["row"] for caption in gallery["captions"]])
    assert gallery["images"]["pixels"] == toy_dataset().images[rows - 1].tobytes() != b""


def test_a_refused_test_file_leaves_the_results_before_it(page):
    page.train()
    page.ask("scoring.test", "good", [Upload(training_csv(toy_dataset()))], {})
    before = page.ask("scoring.submission_csv")
    for bad in (b"nonsense", training_csv(toy_dataset(side=9))):
        assert page.outcome("scoring.test", "bad", [Upload(bad)], {})["state"] == "refused"
        assert page.ask("scoring.submission_csv") == before


def test_drawn_rows_stay_last_and_can_be_replaced(page):
    def loaded(name, *arguments):
        page.ask(name, "new", *arguments)
        page.ask("data.activate", "new")
        return names_of(page.bridge.session.dataset)[299:]

    base, drawn = {"rows": 300, "orientation": UPRIGHT}, {"side": 8, "pixels": bytes(64)}
    assert loaded("own.with_examples", base, [drawn | {"label": "x"}]) == ["c", "x"]
    file = Upload(npy(toy_dataset(rows=1, seed=1).images), "file.npy")
    assert loaded("own.with_files", base, [file]) == ["c", "file", "x"]
    base["rows"] += 1
    assert loaded("own.with_examples", base, [drawn | {"label": "y"}]) == ["c", "file", "y"]
    assert "x" not in page.bridge.session.dataset.classes
