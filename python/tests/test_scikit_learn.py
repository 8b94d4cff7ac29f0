"""The estimators inside scikit-learn's own tools."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from representer import IdealPoint, TripletMetric


@pytest.fixture(params=["indices", "points", "frames"])
def case(request, planted):
    fixed = {"kernel": "linear", "trace": 0.01}
    return {
        "indices": (TripletMetric(planted.features, **fixed), planted.triplets),
        "points": (TripletMetric(**fixed), planted.features[planted.triplets]),
        "frames": (IdealPoint(planted.named_items, ideal=0.01, **fixed), planted.named_preferences),
    }[request.param]


@pytest.mark.parametrize("Estimator", [TripletMetric, IdealPoint])
def test_parameters_follow_the_conventions(Estimator):
    for check in [
        estimator_checks.check_parameters_default_constructible,
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_set_params,
    ]:
        check(Estimator.__name__, Estimator())


def test_a_clone_is_unfitted_and_fits_the_same(case):
    estimator, X = case
    copy = clone(estimator.fit(X))
    with pytest.raises(NotFittedError):
        copy.predict(X)
    assert copy.fit(X).certificate_ == estimator.certificate_


def test_a_pickle_predicts_the_same_bits(case):
    estimator, X = case
    restored = pickle.loads(pickle.dumps(estimator.fit(X)))
    assert restored.certificate_ == estimator.certificate_
    assert (restored.decision_function(X) == estimator.decision_function(X)).all()


def test_cross_val_score_holds_out_comparisons(case):
    estimator, X = case
    assert cross_val_score(estimator, X, cv=3, error_score="raise").min() > 0.85


def test_grid_search_rejects_a_penalty_that_erases_the_metric(case):
    estimator, X = case
    search = GridSearchCV(estimator, {"trace": [1000, 0.01]}, cv=3, error_score="raise").fit(X)
    assert search.best_params_ == {"trace": 0.01}
    assert search.cv_results_["mean_test_score"][0] == 0.5


@pytest.mark.parametrize("classes", [(0, 1), (-1, 1), (False, True)])
def test_outcomes_in_y_work_with_the_classification_scorers(planted, classes):
    first_won = np.arange(600) % 2
    X = np.where(first_won[:, None], planted.preferences, planted.preferences[:, [0, 2, 1]])
    y = np.array(classes)[first_won]
    model = IdealPoint(planted.features, kernel="linear", trace=0.01, ideal=0.01)

    def scores(scoring):
        return cross_val_score(model, X, y, scoring=scoring, cv=3, error_score="raise")

    assert scores("accuracy") == pytest.approx(scores(None))
    assert scores("roc_auc").min() > 0.9
    assert scores("neg_log_loss").min() > -0.35


@pytest.fixture
def labelled():
    """One feature tells the classes apart, and eleven are noise."""
    random = np.random.default_rng(0)
    y = np.array(["a", "b", "c"])[np.arange(90) % 3]
    X = random.normal(size=(90, 12))
    X[:, 0] = np.arange(90) % 3 + 0.1 * X[:, 0]
    return X, y


@pytest.mark.parametrize("as_frame", [False, True])
def test_a_metric_from_labels_helps_nearest_neighbours(labelled, as_frame):
    X, y = labelled
    X = pd.DataFrame(X).add_prefix("f") if as_frame else X
    metric = TripletMetric(kernel="linear", trace=0.01, triplets_per_item=20)
    folds = KFold(3, shuffle=True, random_state=0)
    learned = cross_val_score(make_pipeline(metric, KNeighborsClassifier()), X, y, cv=folds)
    assert learned.mean() > 0.95 > 0.8 > cross_val_score(KNeighborsClassifier(), X, y).mean()


def test_a_pipeline_tunes_itself_gives_frames_and_pickles(labelled):
    X, y = labelled
    pipeline = make_pipeline(TripletMetric(triplets_per_item=10), KNeighborsClassifier())
    pipeline.set_output(transform="pandas").fit(X[:60], y[:60])
    assert pipeline[:1].transform(X).columns[0] == "tripletmetric0"
    assert pickle.loads(pickle.dumps(pipeline)).score(X[60:], y[60:]) > 0.9
