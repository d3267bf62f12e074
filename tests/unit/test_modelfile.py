import io
import json
import zipfile
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from toy_data import EVERY_LAYER, toy_dataset, toy_model

from inkling.errors import InklingError
from inkling.models import archive, modelfile
from inkling.models.onnx_export import to_onnx
from inkling.presets import PRESETS
from inkling.settings import resolve
from inkling.steps import finish
from inkling.training import Run

RELEASED = Path(__file__).parent / "released"


@pytest.fixture(scope="module")
def data():
    return modelfile.to_bytes(modelfile.from_bytes((RELEASED / "model-v1.npz").read_bytes()))


def rewritten(data, changes=(), **arrays):
    stored = dict(np.load(io.BytesIO(data), allow_pickle=False))
    stored["inkling"] = np.array(json.dumps(json.loads(stored["inkling"].item()) | dict(changes)))
    file = io.BytesIO()
    np.savez(
        file, **{name: array for name, array in (stored | arrays).items() if array is not None}
    )
    return file.getvalue()


def test_a_model_comes_back_whole(data):
    model, images = toy_model(layers=EVERY_LAYER), toy_dataset(seed=1).images
    copy = modelfile.from_bytes(modelfile.to_bytes(model))
    assert np.array_equal(copy.probabilities(images), model.probabilities(images))
    assert modelfile.to_bytes(modelfile.from_bytes(data)) == data


@pytest.mark.parametrize("version", range(1, modelfile.VERSION + 1))
def test_a_file_of_each_version_gives_the_answers_it_gave(version):
    model = modelfile.from_bytes((RELEASED / f"model-v{version}.npz").read_bytes())
    then = json.loads((RELEASED / f"model-v{version}.json").read_text())
    images = np.array(then["images"], np.uint8)
    assert model.probabilities(images) == pytest.approx(np.array(then["probabilities"]), abs=1e-5)
    assert model.read_strokes(then["strokes"]).label == then["reading"]
    lessons = model.handwriting.lessons
    assert [model.classes.index(name) for name in getattr(lessons, "labels", ())] == then["lessons"]


def test_the_file_holds_its_architecture_outright_and_nothing_about_how_it_ran():
    data = modelfile.to_bytes(toy_model(layers="conv4x3-pool", activation="tanh", kernels=0))
    description = json.loads(np.load(io.BytesIO(data))["inkling"].item())
    assert description["networks"] == [{"layers": ["conv4x3", "tanh", "pool", "dense3"]}]
    assert not {"kernels", "cores"} & description["settings"].keys()
    settings = description["settings"] | {"preset": "gone", "layers": "x", "activation": "y"}
    model, images = (
        modelfile.from_bytes(rewritten(data, {"settings": settings})),
        toy_dataset().images,
    )
    assert np.array_equal(
        model.probabilities(images), modelfile.from_bytes(data).probabilities(images)
    )
    assert model.network.accelerator.wanted


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "not an Inkling model"),
        (lambda data: b"label,pixel0\n", "not an Inkling model"),
        (lambda data: rewritten(data, inkling=None), "not an Inkling model"),
        (lambda data: rewritten(data, {"kind": "checkpoint"}), "not an Inkling model"),
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: rewritten(data, {"version": 99}), "newer Inkling"),
        (lambda data: rewritten(data, {"classes": ["a", "a", "b"]}), "damaged.*classes"),
        (lambda data: rewritten(data, {"temperature": 0}), "damaged.*temperature"),
        (lambda data: rewritten(data, {"networks": [{"layers": ["dense999999"]}]}), "limit"),
        (lambda data: rewritten(data, {"networks": [{"layers": ["dense2"]}]}), "damaged.*classes"),
        (lambda data: rewritten(data, {"networks": [{"layers": ["new1"]}]}), "Update Inkling"),
        (lambda data: rewritten(data, {"validation": {"rows": -1}}), "damaged.*accuracy"),
        (lambda data: rewritten(data, **{"layer1.bias": None}), "layer1.bias.* is missing"),
        (lambda data: rewritten(data, **{"layer1.bias": np.zeros(9, "f")}), "doesn't fit"),
        (lambda data: rewritten(data, **{"layer1.bias": np.full(3, np.nan, "f")}), "not finite"),
        (lambda data: rewritten(data, **{"familiarity.means": np.zeros((3, 2))}), "damaged"),
        (lambda data: rewritten(data, **{"lessons.labels": np.array([7])}), "damaged"),
        (lambda data: rewritten(data, row_hashes=np.array([print])), "damaged"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(data, spoil, cause):
    with pytest.raises(InklingError, match=cause):
        modelfile.from_bytes(spoil(data))


def test_a_flipped_byte_never_gives_another_model(data):
    for place in np.random.default_rng(0).integers(len(data), size=150):
        spoiled = bytearray(data)
        spoiled[place] ^= 0x55
        try:
            model = modelfile.from_bytes(bytes(spoiled))
        except InklingError:
            continue
        assert modelfile.to_bytes(model) == data


def test_a_file_that_unpacks_too_large_is_refused():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        packed.writestr("inkling.npy", bytes(archive.MOST_BYTES + 1))
    with pytest.raises(InklingError, match="limit is 128 MB"):
        modelfile.from_bytes(file.getvalue())


@pytest.mark.parametrize(
    "settings",
    [
        *({"preset": preset} for preset in PRESETS),
        *({"layers": EVERY_LAYER, "activation": name} for name in ("relu", "tanh", "logistic")),
        {"layers": "none"},
    ],
    ids=str,
)
@pytest.mark.parametrize("turned", [False, True])
def test_onnx_runtime_gives_our_probabilities(settings, turned):
    dataset = toy_dataset(60, side=28).seen_as(dark_on_light=turned, transposed=turned)
    model = finish(Run(dataset, resolve({"epochs": 2, "rate": 0.005, **settings})).steps())
    exported = to_onnx(model)
    onnx.checker.check_model(exported, full_check=True)
    pixels = dataset.images[:, None].astype(np.float32)
    (found,) = onnxruntime.InferenceSession(exported).run(None, {"pixels": pixels})
    assert np.abs(found - finish(model.classify(dataset))).max() < 1e-4
