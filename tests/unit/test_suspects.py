"""Finding wrong labels, and putting them right."""

import numpy as np
import pytest
from table_forms import names_of
from toy_data import toy_dataset

import inkling
from inkling.training import suspects

CLEAN = toy_dataset(rows=240)
PLANTED = [1, 77, 240]


@pytest.fixture(autouse=True)
def short_runs(monkeypatch):
    monkeypatch.setattr(suspects, "LEAST_SAMPLES", 0)


def with_slips(dataset, rows):
    labels = dataset.labels.copy()
    labels[np.array(rows) - 1] += 1
    return dataset.with_labels(labels % 3, dataset.classes)


def test_planted_slips_come_first_on_any_number_of_cores():
    data = with_slips(CLEAN, PLANTED)
    found = inkling.suspects(data, cores=1)
    assert sorted(found.rows[:3]) == PLANTED
    assert found.answers[:3] == [names_of(CLEAN)[row - 1] for row in found.rows[:3]]
    assert found.confidence == sorted(found.confidence, reverse=True)
    assert inkling.suspects(data, cores=2).csv() == found.csv()
    fixed = inkling.clean(data, relabel=dict(zip(found.rows[:3], found.answers, strict=False)))
    assert names_of(fixed) == names_of(CLEAN)


def test_no_network_judges_an_image_that_it_has_learnt(monkeypatch):
    twice, judged, classify = inkling.merge([CLEAN, CLEAN]), [], inkling.Model.classify

    def spy(model, dataset, cores):
        judged.extend(model.trained_on(dataset))
        return classify(model, dataset, cores)

    monkeypatch.setattr(inkling.Model, "classify", spy)
    inkling.suspects(twice)
    assert judged == [False] * 480


def test_dropping_the_last_row_of_a_class_drops_the_class():
    cleaned = inkling.clean(CLEAN.take(slice(4)), relabel={1: 7}, drop=[2])
    assert (names_of(cleaned), cleaned.classes) == (["7", "c", "a"], ("7", "a", "c"))
    assert np.array_equal(cleaned.images, CLEAN.images[[0, 2, 3]])


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (lambda: inkling.suspects(CLEAN.take(slice(6))), "too few images"),
        (lambda: inkling.suspects(CLEAN.images), "no labels"),
        (lambda: inkling.clean(CLEAN, drop=[0]), "no row 0"),
        (lambda: inkling.clean(CLEAN, drop=range(1, 241)), "every row"),
        (lambda: inkling.clean(CLEAN, relabel={5: ""}), "Row 5: the label is empty"),
    ],
)
def test_misuse_gets_a_clear_error(call, expected):
    with pytest.raises(inkling.InklingError, match=expected):
        call()
