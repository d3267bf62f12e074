"""Several networks that vote as one model."""

from dataclasses import replace

import numpy as np
import onnx
import onnxruntime
import pytest
from toy_data import EVERY_LAYER, toy_dataset, toy_model

import inkling
from inkling.models import inside, modelfile
from inkling.models.onnx_export import to_onnx
from inkling.models.voting import vote
from inkling.network import portable
from inkling.network.architecture import plan
from inkling.network.network import Network
from inkling.settings import resolve
from inkling.steps import finish
from inkling.training.pace import STEPS_APART, pace_for

UNSEEN = toy_dataset(90, seed=1)
# From clear to pure noise, so that some are doubtful and some are not
FADING = np.minimum(UNSEEN.images, np.linspace(60, 255, 90).astype(np.uint8)[:, None, None])


@pytest.fixture(scope="module", params=["trained", "combined"])
def ensemble(request):
    if request.param == "trained":
        return toy_model(layers=EVERY_LAYER, networks=3, epochs=20)
    return inkling.combine([toy_model(), toy_model(layers="dense9", networks=2, seed=2)])


def test_its_networks_differ_and_each_has_learnt(ensemble):
    logits = [network.logits(UNSEEN.images) for network in ensemble.networks]
    assert len({each.tobytes() for each in logits}) == 3
    assert all((each.argmax(axis=1) == UNSEEN.labels).mean() > 0.8 for each in logits)
    assert "3 networks of" in repr(ensemble)


def test_only_doubtful_images_are_scored_shifted_too(ensemble):
    def mean(images):
        return np.mean([network.logits(images) for network in ensemble.networks], axis=0)

    framed = np.pad(FADING, ((0, 0), (1, 1), (1, 1)), mode="edge")
    places = [(1, 1), (0, 1), (2, 1), (1, 0), (1, 2)]
    shifted = np.mean([mean(framed[:, y : y + 12, x : x + 12]) for y, x in places], axis=0)
    doubtful = np.diff(np.sort(mean(FADING))[:, -2:]) < ensemble.clear_lead
    assert 0 < doubtful.mean() < 1
    found = finish(vote(ensemble.networks, FADING, ensemble.clear_lead))
    assert found == pytest.approx(np.where(doubtful, shifted, mean(FADING)), abs=1e-4)


@pytest.fixture
def set_ups(monkeypatch):
    """The networks that workers build, when each is too large to keep beside another."""
    built = []

    def build(*arguments):
        built.append(Network(*arguments))
        return built[-1]

    monkeypatch.setattr(portable, "MOST_KEPT_BYTES", 0)
    monkeypatch.setattr(portable, "Network", build)
    monkeypatch.setattr("inkling.network.network.FLOPS_PER_STEP", 1)
    return built


def test_a_stored_ensemble_is_not_set_up_again_for_each_step(ensemble, set_ups):
    loaded = modelfile.from_bytes(modelfile.to_bytes(ensemble))
    found = finish(loaded.classify(replace(UNSEEN, images=FADING), cores=1))
    assert found == pytest.approx(ensemble.probabilities(FADING), abs=1e-4)
    kinds = len({len(network.values) for network in loaded.networks})
    assert len(set_ups) == (1 if kinds == 1 else 2 * kinds)  # once more for the doubtful images


def test_networks_that_train_on_share_one_bench(set_ups):
    start = modelfile.from_bytes(modelfile.to_bytes(toy_model(networks=3)))
    set_ups.clear()
    inkling.train(toy_dataset(), start=start, epochs=2, cores=1)
    assert len(set_ups) == 1


def test_its_file_and_its_onnx_give_its_answers(ensemble):
    expected = ensemble.probabilities(FADING)
    loaded = modelfile.from_bytes(modelfile.to_bytes(ensemble))
    assert np.array_equal(loaded.probabilities(FADING), expected)
    exported = to_onnx(ensemble)
    onnx.checker.check_model(exported, full_check=True)
    pixels = FADING[:, None].astype(np.float32)
    (found,) = onnxruntime.InferenceSession(exported).run(None, {"pixels": pixels})
    assert found == pytest.approx(expected, abs=1e-4)


def test_it_reads_ink_shows_each_network_and_learns_on(ensemble):
    assert ensemble.read_strokes([[(0, 0), (100, 0)]]).label in ensemble.classes
    assert len({inside.filters(ensemble, member).tobytes() for member in range(3)}) == 3
    more = inkling.train(toy_dataset(seed=3), start=ensemble)
    assert len(more.networks) == 3
    assert inkling.evaluate(more, UNSEEN).accuracy > 0.9


def test_combining_matches_classes_by_name_and_leaves_the_models_as_they_were():
    data = toy_dataset()
    backwards = replace(data, labels=2 - data.labels, classes=data.classes[::-1])
    first, second = toy_model(), toy_model(backwards)
    before = second.probabilities(FADING)
    combined = inkling.combine([first, second])
    twin = replace(combined, networks=combined.networks[1:], clear_lead=0)
    assert twin.probabilities(FADING) == pytest.approx(before[:, ::-1], abs=1e-5)
    assert np.array_equal(second.probabilities(FADING), before)
    assert combined.accuracy is None
    assert (combined.trained_on(data) == first.trained_on(data) | second.trained_on(data)).all()


@pytest.mark.parametrize(
    ("others", "cause"),
    [
        (list, "two models or more"),
        (lambda: [toy_model(toy_dataset(classes=4), epochs=1)], "have the class “d”"),
        (lambda: [toy_model(toy_dataset(side=14), epochs=1)], "another of 14 × 14"),
        (lambda: [toy_model(epochs=1)] * 16, "17 networks"),
    ],
)
def test_models_that_cannot_be_combined_are_named(others, cause):
    with pytest.raises(inkling.InklingError, match=cause):
        inkling.combine([toy_model(epochs=1), *others()])


def test_lone_networks_take_enough_steps_in_a_round_to_be_worth_handing_over():
    settings = resolve({"preset": "ensemble"})
    networks = [plan(settings.blueprint(10), 28, settings.batch, training=True)] * settings.networks
    pace = pace_for(networks, settings, settings.samples(42_000))
    assert pace.replicas == 1
    assert pace.steps >= STEPS_APART[0]
