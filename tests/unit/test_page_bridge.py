"""The page's requests, driven as the worker drives them, with bytes in place of blobs."""

import io
import json
from types import SimpleNamespace

import numpy as np
import pytest
from fake_crew import Crew
from ink_samples import DIGITS, model, written
from toy_data import toy_dataset

from inkling import workers
from inkling.data.dataset import Dataset
from inkling.data.writing import training_csv
from inkling.models import modelfile
from inkling.page import bridge as bridge_module
from inkling.page.bridge import Bridge
from inkling.page.files import open_upload
from tooling.commands import run
from tooling.paths import WEB

UPRIGHT = {"dark_on_light": False, "transposed": False}
SMALL_RUN = {"layers": "dense16", "epochs": "6", "batch": "16", "augment": "0", "validation": "0.1"}
LOADED = {"orientation": UPRIGHT}
POLE = [[[250, 100], [250, 400]]]
DASH = [[[100, 250], [400, 250]]]


class Blob(bytes):
    pass


class ArrayBuffer(bytes):
    pass


class Upload:
    def __init__(self, content, name="train.csv"):
        self.name, self.size, self.content = name, len(content), content

    def read_into(self, target, start):
        piece = self.content[start : start + len(target)]
        target[: len(piece)] = piece
        return len(piece)


class Page:
    def __init__(self):
        self.bridge = Bridge(SimpleNamespace(blob=Blob, buffer=ArrayBuffer), Crew())
        self.calls = []

    def outcome(self, name, *arguments):
        reply = self.bridge.start(1, name, arguments)
        while reply["state"] == "working":
            reply = self.bridge.advance(1)
        return reply

    def ask(self, name, *arguments):
        reply = self.outcome(name, *arguments)
        assert reply["state"] == "done", reply
        self.calls.append((name, arguments, reply["result"]))
        return reply["result"]

    def load(self, dataset):
        file = self.ask("data.read", "data", [Upload(training_csv(dataset))], {})["file"]
        self.ask("data.activate", "data")
        return b"".join(file["pieces"])

    def train(self, with_drawings=True, **settings):
        self.ask("runs.begin", "run", LOADED, SMALL_RUN | settings, with_drawings)
        self.ask("runs.train", "run")
        trained = self.ask("runs.model", "run")
        self.ask("models.activate")
        self.ask("runs.end", "run")
        return trained

    def checkpoint(self, key):
        return Upload(b"".join(self.ask("runs.checkpoint", key)["file"]["pieces"]))

    def teach(self, key, label, strokes=DASH):
        [glyph] = self.ask("drawing.strokes", None, strokes)["glyphs"]
        image = glyph["image"]
        drawing = {"id": key, "label": label, "side": image["width"], "pixels": image["pixels"]}
        replaced = self.ask("lessons.replaced_by", drawing)
        self.ask("lessons.update", [drawing], replaced)
        return replaced

    def answer(self, strokes=DASH, run=None):
        [glyph] = self.ask("drawing.strokes", run, strokes)["glyphs"]
        return glyph["label"], glyph["remembered"]


@pytest.fixture(autouse=True)
def the_usual_pool_afterwards(monkeypatch):
    monkeypatch.setattr(workers, "pool", workers.pool)


@pytest.fixture
def page():
    loaded = Page()
    loaded.load(toy_dataset())
    return loaded


def weights(file):
    return {
        name: array.tolist() for name, array in modelfile.from_bytes(file).network.state().items()
    }


def typescript(value):
    """A value as Pyodide hands it over. A NumPy value could not cross at all."""
    if isinstance(value, Upload | bytes):
        kinds = {Upload: 'File([], "")', Blob: "Blob()", ArrayBuffer: "ArrayBuffer(0)"}
        return "new " + kinds.get(type(value), "Uint8Array()")
    if type(value) is dict:
        return "{" + ",".join(f"{json.dumps(k)}:{typescript(v)}" for k, v in value.items()) + "}"
    if type(value) in (list, tuple):
        return "[" + ",".join(map(typescript, value)) + "]"
    assert type(value) in (type(None), bool, int, float, str), type(value)
    return "undefined" if value is None else json.dumps(value)


def ask_everything(page):
    page.ask("idle.warm_up")
    page.ask("planning.form")
    for overrides in ({}, {"layers": "conv4x99", "batch": "0"}):
        page.ask("planning.preview", overrides)
    page.ask("data.load", "kept", Upload(page.load(toy_dataset())))
    page.ask("data.view", "kept", UPRIGHT)
    page.ask("runs.begin", "other", LOADED, SMALL_RUN, False)
    page.ask("runs.progress", "other")
    page.ask("runs.model", "other")
    page.ask("runs.resume", "other", LOADED, page.checkpoint("other"))
    page.train(validation="0")
    page.ask("models.load", Upload(page.train()["file"]))
    page.ask("models.combine", [Upload(page.train()["file"])] * 2)
    page.ask("models.onnx")

    page.teach("first", "a")
    page.teach("second", "b")
    page.ask("lessons.learn", Upload(b""))
    page.ask("lessons.as_csv", 12)
    picture = np.full((40, 40, 4), 255, np.uint8)
    picture[10:30, 18:22, :3] = 0
    page.ask("drawing.picture", None, 40, 40, picture.tobytes())
    for image in (None, bytes(144)):
        page.ask("drawing.inside", None, image, 5)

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


def test_pythons_replies_have_the_types_that_the_page_declares(page, tmp_path):
    """The compiler refuses a missing, extra or mistyped field, and a request left untried."""
    ask_everything(page)
    calls = {}
    for name, arguments, reply in page.calls:
        calls.setdefault(name, []).append((arguments, reply))
    (tmp_path / "protocol.ts").write_bytes((WEB / "src/bridge/protocol.ts").read_bytes())
    (tmp_path / "calls.ts").write_text(
        'import type { Requests } from "./protocol";\n'
        "type Call<Request extends Requests[keyof Requests]> ="
        " [Parameters<Request>, ReturnType<Request>];\n"
        "export const calls: { [Name in keyof Requests]: Call<Requests[Name]>[] } = "
        + typescript(calls).replace("]],", "]],\n")
    )
    compiler = WEB / "node_modules/typescript/bin/tsc"
    run("node", compiler, "--strict", "--noEmit", "--skipLibCheck", "calls.ts", cwd=tmp_path)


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
    page.ask("runs.begin", "run", LOADED, SMALL_RUN, True)
    page.bridge.start(2, "runs.train", ["run"])
    while page.ask("runs.progress", "run")["samples"] < 500:
        assert page.bridge.advance(2)["state"] == "working"
    page.bridge.cancel(2)
    assert page.bridge.advance(2) == {"state": "cancelled"}
    checkpoint = page.checkpoint("run")

    other, data = Page(), {"orientation": UPRIGHT, "file": Upload(page.load(toy_dataset()))}
    other.ask("runs.resume", "run", data, checkpoint)
    so_far = other.ask("runs.model", "run")
    assert so_far["progress"]["measured"] == so_far["facts"]["measured"] is not None
    other.ask("runs.resume", "run", data, checkpoint)
    other.ask("runs.train", "run")
    assert weights(other.ask("runs.model", "run")["file"]) == weights(unbroken["file"])


def test_two_runs_go_on_side_by_side(page, monkeypatch):
    alone = [weights(page.train(seed=seed)["file"]) for seed in "12"]
    monkeypatch.setattr(bridge_module, "SLICE_SECONDS", 0)
    for seed in "12":
        page.ask("runs.begin", seed, LOADED, SMALL_RUN | {"seed": seed}, True)
        page.bridge.start(10 + int(seed), "runs.train", [seed])
    for _ in range(1000):
        states = {page.bridge.advance(job)["state"] for job in (11, 12)}
    assert "working" not in states
    assert [weights(page.ask("runs.model", seed)["file"]) for seed in "12"] == alone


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


def test_a_lesson_replaces_the_one_before_and_ends_with_its_drawing(page):
    page.train()
    untaught = page.answer()
    assert page.teach("pole", "c", POLE) == []
    assert page.teach("first", "a") == []
    assert page.teach("second", "b") == ["first"]
    assert page.teach("third", "b") == ["second"]
    assert page.answer() == ("b", True)
    page.ask("lessons.update", [], ["third"])
    assert (page.answer(), page.answer(POLE)) == (untaught, ("c", True))


def test_drawings_of_the_datas_size_join_a_run_in_one_order_unless_left_out(page):
    plain = weights(page.train()["file"])
    page.ask("lessons.update", [{"id": "0", "label": "a", "side": 8, "pixels": bytes(64)}], [])
    assert weights(page.train()["file"]) == plain

    first, second = (
        {"id": key, "label": key, "side": 12, "pixels": bytes(range(start, start + 144))}
        for key, start in (("a", 0), ("b", 50))
    )
    page.ask("lessons.update", [first, second], [])
    joined = page.train()
    assert joined["progress"]["drawings"] == 2
    assert weights(page.train(with_drawings=False)["file"]) == plain != weights(joined["file"])
    page.ask("lessons.update", [], ["a"])
    page.ask("lessons.update", [first], [])
    assert weights(page.train()["file"]) == weights(joined["file"])


def test_learning_drawings_takes_the_models_own_data_or_digits_that_it_knows(page):
    images, labels = written()
    digits = Upload(training_csv(Dataset(images, labels, DIGITS)))
    page.train()
    page.teach("dash", "b")
    assert page.ask("lessons.learn", digits)["facts"]["classes"] == ("a", "b", "c")
    page.load(toy_dataset(seed=5))
    assert "needs its own data" in page.outcome("lessons.learn", digits)["message"]

    # These classes have the digits' names, and mean other things.
    page.load(Dataset(images[:, ::-1], (labels + 5) % 10, DIGITS))
    page.train()
    page.teach("pole", "3", POLE)
    page.ask("data.activate", None)
    assert "needs its own data" in page.outcome("lessons.learn", digits)["message"]

    page.ask("models.load", Upload(modelfile.to_bytes(model())))
    page.ask("models.activate")
    assert modelfile.from_bytes(page.ask("lessons.learn", digits)["file"]).drawings == 1
