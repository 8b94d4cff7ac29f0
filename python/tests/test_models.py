"""What a fitted model answers, checked against its own embedding."""

import json
import subprocess

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn.base import clone

from representer import IdealPoint, TripletMetric

FIXED = {"trace": 0.01, "ideal": 0.01}


@pytest.mark.parametrize("kernel", ["linear", "rbf(2)"])
def test_margins_probabilities_and_distances_follow_from_the_embedding(planted, kernel):
    model = TripletMetric(planted.features, kernel=kernel, trace=0.01, base=0.1)
    model.fit(planted.triplets)
    embedded = model.transform(planted.features)
    distances = cdist(embedded, embedded)
    anchor, near, far = planted.triplets.T
    margins = distances[anchor, far] ** 2 - distances[anchor, near] ** 2
    assert model.distances(planted.features) == approx(distances, abs=1e-6)
    assert model.decision_function(planted.triplets) == approx(margins)
    assert model.decision_function(planted.features[planted.triplets]) == approx(margins)
    assert model.predict_proba(planted.triplets) == approx(expit(np.c_[-margins, margins]))
    assert (model.predict(planted.triplets) == np.sign(margins)).all()
    assert model.score(planted.triplets) == approx((margins > 0).mean())
    assert model.transform([7, 2, 7]) == approx(embedded[[7, 2, 7]])
    assert len(model.get_feature_names_out()) == embedded.shape[1]


def test_the_exported_map_gives_the_same_distances(planted):
    raw = planted.features * [1, 10, 100, 1000] + 5
    model = TripletMetric(raw, kernel="linear", trace=0.01).fit(planted.triplets)
    exported = model.export()
    mapped = raw @ exported.weights.T + exported.offset
    assert cdist(mapped, mapped) == approx(model.distances(raw), abs=1e-9)
    assert np.linalg.eigvalsh(model.metric())[::-1][: model.rank_] == approx(model.spectrum_)
    with pytest.raises(ValueError, match="not linear"):
        model.set_params(kernel="rbf(2)").fit(planted.triplets).export()


def test_a_ranking_is_by_distance_from_the_users_ideal_point(planted):
    items = planted.named_items
    model = IdealPoint(items, kernel="rbf(2)", **FIXED).fit(planted.named_preferences)
    assert model.users_ == ["u0", "u1", "u2"]
    distances = cdist(model.transform(items), model.ideal_points_)[:, 1]
    ranking = model.rank(user="u1")
    assert list(ranking.index) == list(np.argsort(distances))
    assert list(ranking["id"]) == list(items.index[ranking.index])
    assert ranking["distance"].to_numpy() == approx(np.sort(distances))
    worst, best = ranking["id"].iloc[[-1, 0]]
    assert model.rank([worst, best], user="u1")["id"].to_dict() == {1: best, 0: worst}
    with pytest.warns(UserWarning, match="mean ideal point"):
        assert list(model.rank(user="stranger")["id"]) == list(model.rank()["id"])


def test_new_items_are_placed_by_their_features(planted):
    model = IdealPoint(planted.features, kernel="rbf(2)", **FIXED).fit(planted.preferences)
    new = np.vstack([planted.features[[5, 9]], np.full(4, 50)])
    assert model.novelty(new)[:2] == approx([0, 0]) and model.novelty(new)[2] > 0.9
    assert model.decision_function([[1, 0, 1]], items=new) == model.decision_function([[1, 5, 9]])


def test_a_new_user_beats_the_mean_ideal_point(planted):
    theirs = planted.preferences[:, 0] == 1
    model = IdealPoint(planted.features, kernel="linear", **FIXED).fit(planted.preferences[~theirs])
    answers = planted.preferences[theirs]
    extended = model.with_users(answers[:40])
    assert (model.users_, extended.users_) == (["0", "2"], ["0", "2", "1"])
    assert extended.score(answers[40:]) > model.score(answers[40:])
    distances = cdist(extended.transform(planted.features), extended.ideal_points_)[:, 2]
    assert extended.rank(user=1)["distance"].to_numpy() == approx(np.sort(distances))


def test_a_zero_metric_is_noted_and_still_answers(planted):
    model = IdealPoint(planted.features, kernel="linear", trace=1000, ideal=1000)
    model.fit(planted.preferences)
    assert model.rank_ == 0 and model.notes_[0].startswith("A = 0")
    assert not model.distances(planted.features).any() and not model.metric().any()
    assert model.transform(planted.features).shape == (30, 0)
    assert model.export().weights.shape == (0, 4)
    assert list(model.rank().index) == list(range(30))
    assert model.with_users([[7, 0, 1]]).ideal_points_.shape == (4, 0)


def test_items_need_no_features():
    model = IdealPoint(**FIXED).fit([["a", "b"], ["b", "c"], ["a", "c"], ["a", "b"]])
    assert list(model.rank()["id"]) == ["a", "b", "c"]


def test_the_tuned_settings_reproduce_the_fit(planted):
    tuned = IdealPoint(planted.features).fit(planted.preferences)
    assert len(tuned.tuning_["trials"]) > 1
    again = clone(tuned).set_params(**tuned.settings_).fit(planted.preferences)
    assert again.tuning_ is None
    assert again.certificate_.objective == approx(tuned.certificate_.objective)


def test_verify_recomputes_the_certificate_and_refuses_other_data(planted):
    model = TripletMetric(planted.features, kernel="rbf(2)", trace=0.01).fit(planted.triplets)
    verified = model.verify(planted.triplets[::-1])
    assert verified.status == "optimal"
    assert verified.objective == approx(model.certificate_.objective, rel=1e-9)
    with pytest.raises(ValueError, match="not the data"):
        model.verify(planted.triplets[1:])


@pytest.mark.parametrize("settings", [{}, {"kernel": "rbf(2)", "loss": "hinge", "trace": 0.02}])
@pytest.mark.parametrize("kind", ["triplets", "preferences"])
def test_python_and_the_command_line_share_optima_and_files(
    planted, program, tmp_path, kind, settings
):
    def run(*arguments):
        return json.loads(subprocess.check_output([program, *arguments, "--json"], cwd=tmp_path))

    rows = getattr(planted, f"named_{kind}")
    planted.named_items.to_csv(tmp_path / "items.csv")
    rows.to_csv(tmp_path / "rows.csv", index=False)
    data = ["--items", "items.csv", f"--{kind}", "rows.csv"]
    theirs = run("fit", *data, *(f"--{name}={value}" for name, value in settings.items()))

    Estimator = TripletMetric if kind == "triplets" else IdealPoint
    ours = Estimator(planted.named_items, **settings).fit(rows)
    assert ours.certificate_.objective == approx(theirs["objective"], rel=1e-12)
    ours.save(tmp_path / "python.json")
    assert run("verify", "python.json", *data)["status"] == "optimal"
    loaded = Estimator.load(tmp_path / "model.json")
    assert loaded.kernel == theirs["kernel"]
    assert loaded.decision_function(rows) == approx(ours.decision_function(rows))
