import json
import pickle

import numpy as np
import pytest

from inkling.models.accuracy import Accuracy, describe


@pytest.mark.parametrize(
    ("right", "rows", "words"),
    [
        (20, 20, "100% (20 rows, 95% interval 83–100%)"),
        (249, 250, "99% (250 rows, 95% interval 97–100%)"),
        (2083, 2100, "99.2% (2,100 rows, 95% interval 98.7–99.5%)"),
        (27_916, 28_000, "99.70% (28,000 rows, 95% interval 99.62–99.76%)"),
        (0, 1, "0% (1 row, 95% interval 0–80%)"),
    ],
)
def test_it_has_the_decimals_that_its_rows_carry(right, rows, words):
    assert describe(Accuracy(right / rows, rows)) == words


def test_the_interval_holds_the_truth_nineteen_times_in_twenty():
    draws = np.random.default_rng(0).binomial(200, 0.9, 2000)
    intervals = np.array([Accuracy(right / 200, 200).interval for right in draws])
    assert ((intervals[:, 0] < 0.9) & (intervals[:, 1] > 0.9)).mean() == pytest.approx(0.95, 0.02)


def test_only_very_uneven_classes_show_their_mean_recall():
    labels = np.repeat([0, 1], [95, 5])
    assert describe(Accuracy.of(np.zeros(100, int), labels)).endswith("mean recall 50%)")
    assert Accuracy.of(np.zeros(100, int), np.arange(100) % 2).mean_recall is None


def test_it_is_still_a_number():
    accuracy = Accuracy(0.5, 10)
    assert (json.dumps(accuracy), f"{accuracy}", f"{accuracy:.1%}") == ("0.5", "0.5", "50.0%")
    assert pickle.loads(pickle.dumps(accuracy)).rows == 10
