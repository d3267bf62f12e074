"""The page's requests, driven as the worker drives them, with bytes in place of blobs."""

from types import SimpleNamespace

from fake_crew import Crew

from inkling.data.writing import training_csv
from inkling.models import modelfile
from inkling.page.bridge import Bridge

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
        trained = self.ask("runs.model", "run", True)
        self.ask("models.activate")
        self.ask("runs.end", "run")
        return trained

    def checkpoint(self, key):
        return Upload(b"".join(self.ask("runs.checkpoint", key)["file"]["pieces"]))

    def teach(self, key, label, strokes=DASH):
        [glyph] = self.ask("drawing.strokes", None, strokes, True)["glyphs"]
        image = glyph["image"]
        drawing = {"id": key, "label": label, "side": image["width"], "pixels": image["pixels"]}
        replaced = self.ask("lessons.replaced_by", drawing)
        self.ask("lessons.update", [drawing], replaced)
        return replaced

    def answer(self, strokes=DASH, run=None):
        [glyph] = self.ask("drawing.strokes", run, strokes, True)["glyphs"]
        return glyph["label"], glyph["remembered"]


def weights(file):
    return {
        name: array.tolist() for name, array in modelfile.from_bytes(file).network.state().items()
    }
