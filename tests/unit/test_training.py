import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from toy_data import EVERY_LAYER, toy_dataset, toy_model, toy_run

import inkling
from inkling.data.dataset import Dataset
from inkling.errors import InklingError
from inkling.models import modelfile
from inkling.network.inputs import Scale, Warp
from inkling.presets import PRESETS
from inkling.settings import resolve
from inkling.steps import finish
from inkling.training import Run, checkpoints
from inkling.training.calibration import fit_temperature
from inkling.training.preparation import Preparation
from inkling.training.samples import Samples
from inkling.training.split import split
from inkling.training.warps import draw_warps, patterns


def same_weights(first, second):
    pairs = zip(first.network.state().values(), second.network.state().values(), strict=True)
    return all(np.array_equal(a, b) for a, b in pairs)


@pytest.mark.parametrize(
    ("preset", "kernels"), [*((name, 1) for name in PRESETS), ("quick", 0), ("classic", 0)]
)
def test_every_preset_learns(preset, kernels):
    settings = resolve(
        {"preset": preset, "epochs": 6 if kernels else 4, "kernels": kernels, "networks": 1}
    )
    model = finish(Run(toy_dataset(200, side=28), settings).steps())
    unseen = toy_dataset(60, side=28, seed=1)
    assert (finish(model.classify(unseen)).argmax(1) == unseen.labels).mean() > 0.9


@pytest.mark.parametrize("side", [8, 19, 20, 64])
@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_takes_every_image_size(preset, side):
    model = finish(Run(toy_dataset(40, side), resolve({"preset": preset, "epochs": 1})).steps())
    assert modelfile.from_bytes(modelfile.to_bytes(model)).side == side


def test_a_seed_reproduces_a_run():
    assert same_weights(toy_model(layers=EVERY_LAYER), toy_model(layers=EVERY_LAYER))
    assert not same_weights(toy_model(), toy_model(seed=2))


@pytest.mark.parametrize("steps", [0, 3, 40, 75])
@pytest.mark.parametrize(
    "settings", [{"layers": EVERY_LAYER}, {"optimizer": "sgd", "order": "random"}]
)
def test_a_resumed_run_ends_as_an_unbroken_one(steps, settings):
    drawings = toy_dataset(4, seed=5)
    unbroken, broken = (toy_run(drawings=drawings, **settings) for _ in range(2))
    list(islice(broken.steps(), steps))
    finish(broken.model_so_far())
    resumed = checkpoints.resume(checkpoints.save(broken), toy_dataset())
    expected = finish(unbroken.steps())
    for run in (resumed, broken):
        assert same_weights(finish(run.steps()), expected)
        assert run.history == unbroken.history


def test_a_checkpoint_refuses_other_data():
    with pytest.raises(InklingError, match="other data"):
        checkpoints.resume(checkpoints.save(toy_run()), toy_dataset(seed=1))


def test_a_stopped_run_of_version_1_ends_on_its_own_split_and_length():
    checkpoint = (Path(__file__).parent / "released/checkpoint-v1.npz").read_bytes()
    run = checkpoints.resume(checkpoint, toy_dataset())
    assert finish(run.model_so_far()).accuracy.rows == 20
    list(islice(run.steps(), 10))
    run = checkpoints.resume(checkpoints.save(run), toy_dataset())
    assert sorted(run.split.validation)[:8] == [22, 29, 51, 57, 69, 73, 106, 107]
    assert run.samples > 400
    model = finish(run.steps())
    assert (run.samples, model.drawings, model.trained_on(toy_dataset()).sum()) == (1080, 4, 180)
    assert model.accuracy > 0.9


def test_stop_keeps_a_copy_of_the_model_so_far_measured_on_every_validation_row():
    data = toy_dataset(3000)
    run = toy_run(data, validation=0.5, epochs=1)
    assert finish(run.model_so_far()) is None
    steps = run.steps()
    while run.samples < 160:
        next(steps)
    samples = run.samples
    stopped = finish(run.model_so_far())
    assert same_weights(stopped, run.live_model())
    kept_back = inkling.evaluate(stopped, data.take(run.split.validation)).accuracy
    assert (stopped.accuracy, stopped.accuracy.rows) == (kept_back, 1500)
    assert stopped.trained_on(data).sum() == samples
    finish(steps)
    assert not same_weights(stopped, run.live_model())
    assert run.samples == run.history[-1].samples == 1500


@pytest.mark.parametrize("order", ["shuffled", "random"])
@pytest.mark.parametrize("epochs", [0.3, 1, 1.5])
def test_only_the_rows_that_were_seen_count_as_trained_on(order, epochs, monkeypatch):
    shown, data = set(), toy_dataset(1500)
    run = toy_run(data, order=order, epochs=epochs, augment=0, kernels=0, layers="none", replicas=2)
    scale = Scale.__call__

    def watched(self, images):
        if sys._getframe(1).f_code.co_name == "train_round":
            shown.update(image.tobytes() for image in images)
        return scale(self, images)

    monkeypatch.setattr(Scale, "__call__", watched)
    model = finish(run.steps())
    assert model.trained_on(data).tolist() == [x.tobytes() in shown for x in data.images]


def test_an_epoch_is_every_one_of_the_users_rows_with_the_generated_ones_on_top():
    digits = replace(toy_dataset(400, side=28), classes=tuple("017"))
    run = toy_run(digits, pen=1, epochs=1, rows=100, layers="dense8", rate=0.002)
    model = finish(run.steps())
    assert model.trained_on(digits).sum() == 100
    assert run.samples == 100 + len(run.preparation.images) > 200


def test_a_long_run_ends_on_real_digits_with_scrawls_and_drawings(monkeypatch):
    monkeypatch.setattr("inkling.training.samples.LONG_RUN", 1000)
    data, labels = toy_dataset(90), np.array([0, 1, -1, 2])
    marked = np.arange(1, 5, dtype=np.uint8).repeat(144).reshape(4, 12, 12)
    added = Preparation(marked, labels, generated=3, drawings=1, handwriting=None)
    stream = Samples(data, np.arange(90), added, resolve({}), length=10_000, network=0)

    def added_among(start, stop):
        images, _ = stream.take(start, stop)
        return {int(image[0, 0]) for image in images if np.ptp(image) == 0}

    assert added_among(8000, 9000) == {1, 2, 3, 4}
    assert added_among(9300, 10_000) == {3, 4}


def test_without_validation_every_row_is_trained_on_and_no_accuracy_is_claimed():
    model = modelfile.from_bytes(modelfile.to_bytes(toy_model(validation=0)))
    assert model.accuracy is None
    assert "not measured" in repr(model)
    assert model.trained_on(toy_dataset()).all()
    assert {point.accuracy for point in model.history} == {None}
    assert model.history[-1].loss < model.history[0].loss


@pytest.mark.parametrize("validation", [0, 0.1])
def test_a_run_that_collapses_to_chance_says_so(validation):
    with pytest.raises(InklingError, match="no better than chance"):
        toy_model(layers="dense4-dense4", rate=3, validation=validation)


def test_a_run_that_is_merely_short_has_not_collapsed():
    assert toy_model(epochs=0.05, rate=0.000001).accuracy < 0.7


def test_validation_rows_are_never_trained_on():
    run, dataset = toy_run(), toy_dataset()
    dataset.images[run.split.validation] ^= 255
    model = finish(run.steps())
    assert same_weights(model, toy_model(dataset))
    assert np.flatnonzero(~model.trained_on(toy_dataset())).tolist() == sorted(run.split.validation)


def labelled(labels):
    return replace(toy_dataset(len(labels)), labels=labels)


def test_the_split_is_stratified_and_spares_a_lone_row():
    labels = np.repeat([0, 1, 2], [900, 99, 1])
    training, validation = split(labelled(labels), resolve({"validation": 0.1}))
    assert np.bincount(labels[validation], minlength=3).tolist() == [90, 10, 0]
    assert sorted([*training, *validation]) == list(range(1000))


def test_a_rare_class_is_measured_too_and_the_mean_recall_shown():
    data = toy_dataset(3000).take(np.r_[0:3000:3, 1:18:3])
    assert np.bincount(data.labels[split(data, resolve({})).validation]).tolist() == [50, 1]
    assert "mean recall" in repr(toy_model(data))


def test_equal_images_stay_on_one_side_and_are_measured_once():
    data = toy_dataset().take(np.arange(1200) % 300)
    training, validation = split(data, resolve({"validation": 0.1}))
    assert not set(training % 300) & set(validation % 300)
    assert (len(training), len(validation), len(set(validation % 300))) == (4 * 270, 30, 30)


def test_a_row_limit_leaves_the_validation_rows_and_keeps_the_classes_shares():
    data = labelled(np.repeat([0, 1, 2], [1000, 250, 250]))
    few, more, whole = (split(data, resolve({"rows": rows})) for rows in (12, 120, None))
    assert few.validation.tolist() == more.validation.tolist() == whole.validation.tolist()
    assert np.bincount(data.labels[few.training]).tolist() == [8, 2, 2]
    assert set(few.training) < set(more.training) < set(whole.training)


def test_drawings_join_by_the_name_of_their_class():
    odd = np.zeros((2, 12, 12), np.uint8)
    odd[0, 2:-2, 3] = odd[1, 2:-2, 8] = 255
    for name in "ac":
        drawings = Dataset(odd, np.array([1, 0]), ("unknown", name))
        model = finish(toy_run(drawings=drawings, epochs=10).steps())
        assert model.classes[model.probabilities(odd)[0].argmax()] == name


def test_drawn_digits_stay_out_of_other_things_with_their_labels():
    bars = replace(toy_dataset(side=28, classes=8), classes=tuple("01234567"))
    seven = toy_model(bars, epochs=0.1).read_strokes([[(0, 0), (60, 0), (25, 100)]]).glyphs[0].image
    drawings = Dataset(seven[None], np.array([0]), ("7",))
    with_drawing = finish(toy_run(bars, drawings, epochs=1).steps())
    assert same_weights(with_drawing, toy_model(bars, epochs=1))


def test_polarity_and_orientation_are_undone_before_training():
    clean = toy_dataset()
    stored = replace(clean, images=np.ascontiguousarray(~clean.images.swapaxes(1, 2)))
    assert same_weights(toy_model(stored.seen_as(dark_on_light=True, transposed=True)), toy_model())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kernels", [0, 1])
@pytest.mark.parametrize("optimizer", ["sgd", "adamw"])
def test_a_diverging_run_says_so(optimizer, kernels):
    with pytest.raises(InklingError, match=r"diverged.*Lower the learning rate"):
        toy_model(optimizer=optimizer, rate=1000, kernels=kernels)


def test_threads_can_share_a_model():
    model, batches = toy_model(), [toy_dataset(640, seed=seed).images for seed in range(16)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(model.probabilities, batches))
    assert np.array_equal(together, [model.probabilities(images) for images in batches])


def test_a_test_file_of_another_size_is_refused():
    with pytest.raises(InklingError, match="are 14 × 14, but the model was trained on 12 × 12"):
        finish(toy_model().classify(toy_dataset(side=14)))


def test_calibration_recovers_a_known_temperature():
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 2, (5000, 5)).astype(np.float32)
    labels = (logits + rng.gumbel(size=logits.shape)).argmax(1)  # a draw from the softmax
    assert fit_temperature(3 * logits, labels) == pytest.approx(3, rel=0.05)


def test_a_warp_of_no_strength_changes_nothing_and_a_mild_one_little():
    images, table = toy_dataset(8).images, patterns(12, bends=False)
    still, mild = (draw_warps(8, 12, strength, 0, np.random.default_rng(0)) for strength in (0, 1))
    assert Warp()(images, still, table)[..., 0] * 255 == pytest.approx(images, abs=1e-3)
    assert 0.1 < np.abs((mild - still) @ table).mean() < 1
