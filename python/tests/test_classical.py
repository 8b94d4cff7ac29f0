"""Kernel ridge and interpolation."""

import pickle

import numpy as np
import pytest
import sklearn.kernel_ridge
from pytest import approx
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV

from representer import Interpolator, KernelRidge

RANDOM = np.random.default_rng(0)
X, NEW = RANDOM.normal(size=(40, 3)), RANDOM.normal(size=(10, 3))
Y = np.sin(X).sum(axis=1)


@pytest.mark.parametrize("weights", [np.ones(40), 1.0 + np.arange(40) % 3])
def test_kernel_ridge_matches_scikit_learn(weights):
    ours = KernelRidge("rbf(2)", ridge=0.01).fit(X, Y, weights)
    theirs = sklearn.kernel_ridge.KernelRidge(alpha=0.01 * weights.sum(), kernel="rbf", gamma=1 / 8)
    theirs.fit(X, Y, weights)
    assert ours.predict(NEW) == approx(theirs.predict(NEW), abs=1e-8)
    assert ours.dual_coef_ == approx(theirs.dual_coef_, abs=1e-8)


def test_an_interpolant_meets_the_data_and_has_the_textbook_power_function():
    model = Interpolator("rbf(1)").fit(X, Y)
    assert model.predict(X) == approx(Y, abs=1e-9)
    gram, across = rbf_kernel(X, gamma=0.5), rbf_kernel(X, NEW, gamma=0.5)
    explained = (across * np.linalg.solve(gram, across)).sum(axis=0)
    assert model.power(NEW) == approx(np.sqrt(1 - explained))
    assert model.norm_**2 == approx(Y @ np.linalg.solve(gram, Y))


def test_contradictory_data_is_refused():
    with pytest.raises(ValueError, match="contradict"):
        Interpolator().fit([[0.0], [0.0]], [1.0, 2.0])


@pytest.mark.parametrize("estimator", [KernelRidge(), Interpolator()])
def test_they_can_be_searched_over_and_pickled(estimator):
    search = GridSearchCV(estimator, {"kernel": ["rbf(0.05)", "rbf(2)"]}).fit(X, Y)
    assert search.best_params_ == {"kernel": "rbf(2)"}
    assert (pickle.loads(pickle.dumps(search)).predict(NEW) == search.predict(NEW)).all()
