"""The page's requests about data sets and test files."""

import io
import json

import numpy as np
import pytest
from page_driver import (
    UPRIGHT,
    Page,
    Upload,
)
from toy_data import toy_dataset

from inkling.data.writing import training_csv
from inkling.page.files import open_upload


def ask_everything(page):
    page.ask("data.load", "kept", Upload(page.load(toy_dataset())))
    page.ask("data.view", "kept", UPRIGHT)
    page.train()
    page.ask("scoring.validation", UPRIGHT)
    page.ask("scoring.cell", "validation", 0, 0)
    page.ask("scoring.test", "bare", [Upload(npy(toy_dataset().images), "test.npy")], {})
    page.ask("scoring.test", "labelled", [Upload(training_csv(toy_dataset()))], {})
    page.ask("scoring.report", 0, 3)
    for name in ("report_csv", "submission_csv", "forget_test"):
        page.ask(f"scoring.{name}")


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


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
    assert [row["seen"] for row in page.ask("scoring.report", 298, 398)] == [299, 300]
