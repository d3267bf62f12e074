import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.ensemble import VotingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV, cross_val_score, learning_curve
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks
from toy_data import SMALL, toy_dataset

import inkling
from inkling.settings import TABLE
from inkling.sklearn import InklingClassifier
from tooling.paths import PY

IMAGES, Y = toy_dataset().images, toy_dataset().labels
X, FRESH = IMAGES.reshape(300, -1), toy_dataset(seed=1).images.reshape(300, -1)


@parametrize_with_checks([InklingClassifier(layers="dense32", epochs=20, batch=32, cores=1)])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_its_parameters_are_the_settings():
    assert InklingClassifier().get_params().keys() == {*TABLE, "verbose"}
    with pytest.raises(ValueError, match="batch must be a whole number"):
        InklingClassifier(batch=0).fit(X, Y)


@pytest.mark.parametrize("images", [X, X / 255, IMAGES, IMAGES[..., None], pd.DataFrame(X)])
def test_it_trains_the_model_that_the_api_trains(images):
    fitted = InklingClassifier(**SMALL).fit(images, Y)
    same = inkling.train(IMAGES, Y, **SMALL)
    assert np.array_equal(fitted.model_.network.values, same.network.values)
    assert np.allclose(fitted.predict_proba(images), inkling.predict(same, X).probabilities)


def test_columns_follow_classes_which_sort_otherwise_than_the_models():
    names = np.array(["10", "9", "2"], object)[Y]
    fitted = pickle.loads(pickle.dumps(InklingClassifier(**SMALL).fit(X, names)))
    assert (list(fitted.classes_), fitted.model_.classes) == (["10", "2", "9"], ("2", "9", "10"))
    assert fitted.score(FRESH, names) > 0.95
    assert np.array_equal(inkling.predict(fitted.model_, FRESH).labels, fitted.predict(FRESH))


@pytest.mark.parametrize("scaler", [MinMaxScaler(), StandardScaler()])
def test_it_learns_behind_a_scaler(scaler):
    pipeline = make_pipeline(scaler, InklingClassifier(**SMALL | {"epochs": 10}))
    assert cross_val_score(pipeline, X, Y, cv=3, error_score="raise").min() > 0.9


def test_a_search_in_two_processes_finds_the_better_rate():
    search = GridSearchCV(InklingClassifier(**SMALL), {"rate": [1e-6, 0.01]}, cv=2, n_jobs=2)
    assert search.fit(X, Y).best_params_ == {"rate": 0.01}
    assert search.score(FRESH, Y) > 0.95


@pytest.mark.parametrize("in_parts", [False, True])
def test_a_learning_curve_rises(in_parts):
    estimator, sizes = InklingClassifier(**SMALL | {"batch": 4, "epochs": 1}), [6, 100, 200]
    _, _, scores = learning_curve(
        estimator, X, Y, train_sizes=sizes, cv=3, exploit_incremental_learning=in_parts
    )
    assert scores[0].mean() < 0.9 < scores[-1].mean()


def test_it_votes_with_others():
    voters = [("ink", InklingClassifier(**SMALL)), ("bayes", GaussianNB())]
    assert VotingClassifier(voters, voting="soft").fit(X, Y).score(FRESH, Y) > 0.95


def test_partial_fit_learns_row_by_row_and_survives_pickling():
    learner = InklingClassifier(**SMALL)
    for row in range(60):
        learner.partial_fit(X[row : row + 1], Y[row : row + 1], classes=[0, 1, 2])
    twin = pickle.loads(pickle.dumps(learner))
    for one in (learner, twin):
        one.partial_fit(X[60:], Y[60:])
    assert np.array_equal(learner.predict_proba(FRESH), twin.predict_proba(FRESH))
    assert learner.score(FRESH, Y) > 0.95
    assert learner.model_.history[-1].samples == 300
    with pytest.raises(ValueError, match="label 7, which is not among"):
        learner.partial_fit(X[:1], [7])
    with pytest.raises(ValueError, match="first call"):
        clone(learner).partial_fit(X, Y)


def test_partial_fit_keeps_what_fit_has_learnt():
    fitted = InklingClassifier(**SMALL).fit(X, Y)
    assert fitted.partial_fit(X[Y == 0], Y[Y == 0]).score(FRESH, Y) > 0.95


def test_a_run_at_chance_is_a_warning_and_a_poor_score():
    with pytest.warns(ConvergenceWarning, match="no better than chance"):
        fitted = InklingClassifier(**SMALL | {"layers": "dense4-dense4", "rate": 3}).fit(X, Y)
    assert fitted.score(X, Y) < 0.4


def test_a_label_left_among_the_pixels_is_named():
    with pytest.raises(ValueError, match=r"145 columns.*labels or ids"):
        InklingClassifier().fit(np.column_stack([Y, X]), Y)


def test_the_rest_of_inkling_loads_none_of_the_optional_libraries():
    code = (
        "import sys, numpy as np, inkling;"
        "x = np.arange(640).reshape(10, 64) % 251;"
        "inkling.predict(inkling.train(x, [0, 1] * 5, layers='none', epochs=1), x).labels;"
        "print({'sklearn', 'pandas', 'matplotlib', 'IPython'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=PY, text=True) == "set()\n"
