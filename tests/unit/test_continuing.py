"""A model that learns on."""

import copy
from itertools import islice

import numpy as np
import pytest
from toy_data import EVERY_LAYER, toy_dataset, toy_model

import inkling
from inkling.steps import finish
from inkling.training import Run, checkpoints, resolve_for

UNSEEN = toy_dataset(300, seed=9)


@pytest.fixture(scope="module")
def model():
    return toy_model(layers=EVERY_LAYER, epochs=15)


def test_a_loaded_or_copied_model_keeps_what_it_knows_through_one_odd_batch(model, tmp_path):
    inkling.save(model, tmp_path / "model.npz")
    one_class, before = toy_dataset(48, seed=3).take(slice(0, None, 3)), model.network.values.copy()
    for start in (tmp_path / "model.npz", copy.deepcopy(model), model):
        more = inkling.train(one_class, start=start, epochs=1, validation=0)
        assert (
            inkling.evaluate(more, UNSEEN).accuracy
            >= inkling.evaluate(model, UNSEEN).accuracy - 0.02
        )
        assert not np.array_equal(more.network.parameters, model.network.parameters)
    assert np.array_equal(model.network.values, before)


def test_a_weak_model_gets_better():
    weak = toy_model(epochs=0.2, rate=0.003)
    more = inkling.train(toy_dataset(3000, seed=3), start=weak)
    assert inkling.evaluate(more, UNSEEN).accuracy > inkling.evaluate(weak, UNSEEN).accuracy + 0.1


def test_the_rate_is_lowered_once_and_can_be_set(model):
    more = inkling.train(toy_dataset(seed=3), start=model)
    assert more.settings.rate < model.settings.rate / 5
    assert more.settings.batch == model.settings.batch
    assert resolve_for(more, {}).rate == more.settings.rate
    assert resolve_for(more, {"rate": 0.5}).rate == 0.5


def test_it_is_measured_only_on_rows_that_it_has_never_learnt(model):
    data = toy_dataset()
    run = Run(data, resolve_for(model, {"seed": 7, "validation": 0.5}), start=model)
    assert len(run.split.validation)
    assert not model.trained_on(data)[run.split.validation].any()
    more = inkling.train(toy_dataset(seed=3), start=model)
    assert (more.trained_on(data) == model.trained_on(data)).all()
    assert (
        inkling.train(data.take(model.trained_on(data).nonzero()[0]), start=model).accuracy is None
    )


def test_classes_are_matched_by_name(model):
    data = toy_dataset(seed=3)
    rows = np.flatnonzero(data.labels > 0)
    more = inkling.train(data.images[rows], np.array(data.classes)[data.labels[rows]], start=model)
    assert more.classes == model.classes
    assert inkling.evaluate(more, UNSEEN).accuracy > 0.9


def test_it_resumes_from_a_checkpoint(model):
    data = toy_dataset(seed=3)
    unbroken, broken = (Run(data, resolve_for(model, {}), start=model) for _ in range(2))
    list(islice(broken.steps(), 20))
    resumed = checkpoints.resume(checkpoints.save(broken), data)
    assert np.array_equal(*(finish(run.steps()).network.values for run in (resumed, unbroken)))


@pytest.mark.parametrize(
    ("data", "settings", "cause"),
    [
        (toy_dataset(classes=4), {}, "has no class “d”"),
        (toy_dataset(side=14), {}, "was trained on 12 × 12"),
        (toy_dataset(), {"layers": "dense5"}, "goes on with its own layers"),
    ],
)
def test_what_does_not_fit_is_named(model, data, settings, cause):
    with pytest.raises(inkling.InklingError, match=cause):
        inkling.train(data, start=model, **settings)
