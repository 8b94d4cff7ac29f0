"""`audit` and `compare`."""

import numpy as np
import pytest
from pytest import approx

from representer import IdealPoint, TripletMetric, audit, compare

SETTINGS = {"kernel": "linear", "scale": "none", "center": False, "loss": "logistic", "trace": 0.01}


def test_an_audit_measures_the_objective_that_numpy_does(planted):
    random = np.random.default_rng(1)
    factor, points = random.normal(size=(4, 2)), random.normal(size=(3, 4))
    user, winner, loser = planted.preferences.T

    def distance(item):
        return (((planted.features[item] - points[user]) @ factor) ** 2).sum(axis=1)

    margins = distance(loser) - distance(winner)
    loss = np.logaddexp(0, -margins).mean()
    objective = loss + 0.01 * (factor**2).sum() + 0.02 * ((points @ factor) ** 2).sum()
    best = IdealPoint(planted.features, ideal=0.02, **SETTINGS).fit(planted.preferences)

    given = {"preferences": planted.preferences, "ideal_points": points, "ideal": 0.02, **SETTINGS}
    for model in [{"factor": factor}, {"metric": factor @ factor.T}]:
        found = audit(planted.features, margins=margins, objective=objective, **model, **given)
        assert found.checked and found.optimum_kind == "proven"
        assert (found.objective, found.loss) == approx((objective, loss))
        assert found.excess == approx(objective - best.certificate_.objective, rel=1e-5)
        differing = (best.decision_function(planted.preferences) * margins < 0).sum()
        assert found.difference["training"]["differing"] == differing
    with pytest.raises(ValueError, match="sign"):
        audit(planted.features, factor=factor, margins=-margins, **given)


def test_our_own_optimum_has_no_excess(planted):
    best = TripletMetric(planted.features, **SETTINGS).fit(planted.triplets)
    found = audit(planted.features, triplets=planted.triplets, metric=best.metric(), **SETTINGS)
    assert 0 <= found.excess <= 1e-6


@pytest.mark.parametrize("unset", [{"kernel": "rbf", "ideal": 0.1}, {"ideal": None}])
def test_an_audit_tunes_nothing(planted, unset):
    model = {"metric": np.eye(4), "ideal_points": np.zeros((3, 4))}
    with pytest.raises(ValueError, match="tunes nothing"):
        audit(planted.features, preferences=planted.preferences, **model, **SETTINGS | unset)


def test_no_solver_beats_the_bound_and_the_exact_ones_meet_it(planted):
    estimator = IdealPoint(planted.features, ideal=0.01, **SETTINGS)
    table = compare(estimator, planted.preferences[:200], epochs=5)
    assert list(table.index) == ["low-rank", "clarabel", "alternating", "adam"]
    assert table.attrs["reference"]["kind"] == "proven"
    assert (table["excess"] >= 0).all()
    assert table.loc[["low-rank", "clarabel"], "excess"].max() < 1e-6
    assert table.loc["adam", "excess"] > 0.01
    optimum = estimator.fit(planted.preferences[:200]).certificate_.objective
    assert table.loc["low-rank", "objective"] == approx(optimum)


def test_a_solver_that_cannot_run_is_listed_with_the_reason(planted):
    estimator = TripletMetric(planted.features, kernel="linear", loss="hinge", trace=0)
    table = compare(estimator, planted.triplets[:100], solvers=["low-rank", "clarabel"], holdout=0)
    assert table.loc["low-rank", "status"] == "skipped"
    assert "trace" in table.loc["low-rank", "reason"]
