"""The page's requests, driven as the worker drives them, with bytes in place of blobs."""

import io
import json
import re
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from toy_data import toy_dataset

from inkling.data.writing import training_csv
from inkling.models import modelfile
from inkling.page import bridge as bridge_module
from inkling.page.bridge import Bridge
from inkling.page.files import open_upload

UPRIGHT = {"dark_on_light": False, "transposed": False}
SMALL_RUN = {"layers": "dense16", "epochs": "6", "batch": "16", "augment": "0", "validation": "0.1"}
DASH = [[[100, 250], [400, 250]]]


class Upload:
    def __init__(self, content, name="train.csv"):
        self.name, self.size, self.content = name, len(content), content

    def read_into(self, target, start):
        piece = self.content[start : start + len(target)]
        target[: len(piece)] = piece
        return len(piece)


class Page:
    def __init__(self):
        self.bridge = Bridge(lambda file, piece: (file or b"") + piece)

    def outcome(self, name, *arguments):
        reply = self.bridge.start(1, name, arguments)
        while reply["state"] == "working":
            reply = self.bridge.advance(1)
        return reply

    def ask(self, name, *arguments):
        reply = self.outcome(name, *arguments)
        assert reply["state"] == "done", reply
        # A NumPy value could not cross to JavaScript.
        json.dumps(reply, default=bytes.hex)
        return reply["result"]

    def load(self, dataset):
        file = self.ask("data.read", "data", [Upload(training_csv(dataset))], {})["file"]
        self.ask("data.activate", "data")
        return file

    def train(self, drawings=()):
        self.ask("runs.begin", {"orientation": UPRIGHT}, SMALL_RUN, drawings)
        trained = self.ask("runs.train", "model")
        self.ask("models.activate", "model")
        self.ask("runs.end")
        return trained


@pytest.fixture
def page():
    loaded = Page()
    loaded.load(toy_dataset())
    return loaded


def weights(file):
    return {
        name: array.tolist() for name, array in modelfile.from_bytes(file).network.state().items()
    }


def test_every_request_in_the_protocol_has_its_function():
    protocol = Path(__file__).parents[2] / "web/src/bridge/protocol.ts"
    requests = re.findall(r'^  "(\w+)\.(\w+)":', protocol.read_text("utf-8"), re.MULTILINE)
    assert len(requests) > 20
    for module, function in requests:
        assert callable(getattr(import_module(f"inkling.page.{module}"), function))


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


def test_a_bug_becomes_a_message_without_a_traceback(page):
    reply = page.outcome("scoring.report_csv")
    assert reply["message"] == "Something went wrong inside Inkling (KeyError: 'test')."


def test_a_cancelled_run_resumes_in_another_worker_to_the_same_weights(page, monkeypatch):
    unbroken = page.train()
    monkeypatch.setattr(bridge_module, "SLICE_SECONDS", 0)
    page.ask("runs.begin", {"orientation": UPRIGHT}, SMALL_RUN, [])
    page.bridge.start(2, "runs.train", ["model"])
    while page.ask("runs.progress")["samples"] < 500:
        page.bridge.advance(2)
    page.bridge.cancel(2)
    assert page.bridge.advance(2) == {"state": "cancelled"}
    checkpoint = Upload(page.ask("runs.checkpoint")["file"])

    other, data = Page(), {"orientation": UPRIGHT, "file": Upload(page.load(toy_dataset()))}
    other.ask("runs.resume", data, checkpoint)
    assert other.ask("runs.model_so_far", "model")["facts"]["classes"] == ("a", "b", "c")
    other.ask("runs.resume", data, checkpoint)
    assert weights(other.ask("runs.train", "model")["file"]) == weights(unbroken["file"])


def test_the_preview_names_each_bad_setting_and_plans_with_the_rest(page):
    plan = page.ask("planning.preview", {"batch": "0", "nonsense": "1", "layers": "dense5"})
    assert set(plan["problems"]) == {"batch", "nonsense"}
    assert plan["values"]["batch"] == "0"
    assert plan["cost"]["parameters"] == 144 * 5 + 5 + 5 * 3 + 3


def test_the_preview_shows_shapes_up_to_an_impossible_layer(page):
    plan = page.ask("planning.preview", {"layers": "conv4x9-conv4x9"})
    assert [stage["shape"] for stage in plan["stages"]] == [(4, 4, 4)]
    assert "conv4x9 needs an input of at least 9 × 9" in plan["impossible"]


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


def test_a_lesson_is_learnt_and_taken_back(page):
    page.train()
    [glyph] = page.ask("drawing.strokes", DASH)["glyphs"]
    label = "a" if glyph["label"] != "a" else "b"
    drawing = {"label": label, "side": 12, "pixels": glyph["image"]["pixels"]}
    assert page.ask("drawing.inside", drawing["pixels"])["layers"][-1]["name"] == "output"

    page.ask("drawing.lessons", [drawing])
    assert page.ask("drawing.strokes", DASH)["label"] == label
    page.ask("drawing.lessons", [])
    assert page.ask("drawing.strokes", DASH)["label"] == glyph["label"]


def test_only_drawings_of_the_datas_size_join_a_run(page):
    fitting = {"label": "a", "side": 12, "pixels": bytes(range(144))}
    too_small = {"label": "a", "side": 8, "pixels": bytes(64)}
    plain = weights(page.train()["file"])
    assert weights(page.train([too_small])["file"]) == plain
    assert weights(page.train([too_small, fitting])["file"]) != plain
