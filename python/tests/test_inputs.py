"""Every way of giving the same data gives the same optimum, and bad data names its fault."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from representer import IdealPoint, TripletMetric


def metric_optimum(items, X, **given):
    return TripletMetric(items, kernel="linear", trace=0.01).fit(X, **given).certificate_.objective


def taste_optimum(items, X, y=None, **given):
    model = IdealPoint(items, kernel="linear", trace=0.01, ideal=0.01)
    return model.fit(X, y, **given).certificate_.objective


def test_one_triplet_has_the_optimum_found_by_hand():
    # The margin is (3² − 1²)A, so the hinge is met by A = 1/8 at the cost γ/8.
    model = TripletMetric([[0], [1], [3]], kernel="linear", scale="none", loss="hinge", trace=0.5)
    model.fit([[0, 1, 2]])
    assert model.certificate_.status == "optimal"
    assert model.certificate_.lower_bound <= 0.0625
    assert model.certificate_.objective == approx(0.0625)
    assert model.metric().item() == approx(0.125, rel=1e-5)


@pytest.mark.parametrize(
    "convert",
    [
        lambda x: x.astype(np.float16),
        lambda x: x.astype(np.float32),
        lambda x: x.astype(np.longdouble),
        lambda x: x.astype(">f8"),
        np.asfortranarray,
        lambda x: np.repeat(x, 2, axis=1)[:, ::2],
        lambda x: x[::-1].copy()[::-1],
        lambda x: np.frombuffer(b"\0" + x.tobytes(), offset=1).reshape(x.shape),
        np.ndarray.tolist,
        pd.DataFrame,
    ],
)
def test_any_float_type_or_layout(planted, convert):
    expected = metric_optimum(planted.features, planted.triplets)
    assert metric_optimum(convert(planted.features), planted.triplets) == expected


@pytest.mark.parametrize("dtype", [np.uint8, ">i4", float, object, str])
def test_any_type_of_index(planted, dtype):
    expected = metric_optimum(planted.features, planted.triplets)
    indices = np.asfortranarray(planted.triplets.astype(dtype))
    assert metric_optimum(planted.features, indices) == expected


def test_indices_ids_points_and_quadruplets_agree(planted):
    expected = approx(metric_optimum(planted.features, planted.triplets))
    shuffled = planted.named_triplets[["far", "anchor", "near"]].rename(columns=str.upper)
    assert metric_optimum(planted.named_items[::-1], shuffled) == expected
    assert metric_optimum(planted.named_items.reset_index(), shuffled) == expected
    assert metric_optimum(None, planted.features[planted.triplets]) == expected
    assert metric_optimum(planted.features, planted.triplets[:, [0, 1, 0, 2]]) == expected


def test_preferences_by_name_and_by_outcome_agree(planted):
    expected = approx(taste_optimum(planted.features, planted.preferences))
    assert taste_optimum(planted.named_items, planted.named_preferences) == expected
    first_won = np.arange(600) % 2 == 0
    pairs = np.where(first_won[:, None], planted.preferences, planted.preferences[:, [0, 2, 1]])
    frame = pd.DataFrame(pairs, columns=["user", "first", "second"])
    assert taste_optimum(planted.features, frame, first_won) == expected
    assert taste_optimum(planted.features, pairs, np.where(first_won, 1, -1)) == expected


def test_one_user_needs_no_column(planted):
    pairs = planted.preferences[::3, 1:]
    expected = approx(taste_optimum(planted.features, planted.preferences[::3]))
    assert taste_optimum(planted.features, pairs) == expected
    assert taste_optimum(None, planted.features[pairs]) == expected


def test_a_weight_is_a_repeat_and_a_tie_is_both_orders(planted):
    items, rows = planted.named_items, planted.named_preferences
    counts = 1 + np.arange(600) % 3
    expected = approx(taste_optimum(items, rows.loc[rows.index.repeat(counts)]))
    assert taste_optimum(items, rows, sample_weight=counts) == expected
    assert taste_optimum(items, rows.assign(weight=counts)) == expected

    tied = rows[:100].assign(weight=0.5)
    reverse = tied.rename(columns={"winner": "loser", "loser": "winner"})
    expected = approx(taste_optimum(items, pd.concat([tied, reverse, rows[100:].assign(weight=1)])))
    assert taste_optimum(items, rows.assign(tie=rows.index < 100)) == expected


def test_frames_take_categories_and_missing_values(planted):
    items = planted.named_items.assign(kind=pd.Categorical(["x", "y", None] * 10))
    items["a"] = items["a"].astype("Float64").mask(items.index == "item 3")
    model = TripletMetric(items, kernel="linear", trace=0.01).fit(planted.named_triplets)
    assert {"a", "kind=x", "kind=y"} <= set(model.export().features)
    filled = items.loc[["item 3"]].assign(a=items["a"].mean()).set_axis(["twin"])
    assert model.transform(filled[items.columns[::-1]]) == approx(model.transform(["item 3"]))


def test_a_column_that_is_ignored_is_named(planted):
    rows = planted.named_preferences.rename(columns={"user": "user_id"})
    with pytest.warns(UserWarning, match="user_id"):
        taste_optimum(planted.named_items, rows)


ITEMS = pd.DataFrame({"x": [0.0, 1.0, 3.0]}, index=["apple", "pear", "plum"])
POINTS = ITEMS.to_numpy()


@pytest.mark.parametrize(
    ("estimator", "X", "y", "words"),
    [
        (IdealPoint(ITEMS), [["aple", "pear"]], None, 'did you mean "apple"'),
        (IdealPoint(ITEMS), [["apple", None]], None, "row 0 has a missing item"),
        (IdealPoint(ITEMS), pd.DataFrame({"a": ["pear"], "b": ["plum"]}), None, "winner, loser"),
        (IdealPoint(ITEMS), pd.DataFrame({"first": ["pear"], "second": ["plum"]}), None, "need y"),
        (IdealPoint(POINTS), [[0, 1]], [0.5], "y must be 1"),
        (IdealPoint(POINTS), [[0, 1]], [1, 0], "for 1 rows"),
        (IdealPoint(POINTS), [[1, 1]], None, "itself"),
        (IdealPoint(POINTS), np.empty((0, 2)), None, "no comparisons"),
        (TripletMetric(POINTS), [[0, 1, 3]], None, "only 3"),
        (TripletMetric(POINTS), [[0, 1, -1]], None, "negative"),
        (TripletMetric(), [[0.5, 1.5, 2.5]], None, "fractions"),
        (TripletMetric(POINTS), [[0, 1]], None, "shape"),
        (TripletMetric(POINTS), [[0, 1, 2]], [1], "class labels"),
        (TripletMetric(), POINTS, [0, 1], "2 labels for 3 items"),
        (TripletMetric([[0], [np.nan], [1]]), [[0, 1, 2]], None, "NaN"),
        (TripletMetric(ITEMS.assign(x=[1, "2,5", 3])), [[0, 1, 2]], None, "mixes numbers and text"),
        (TripletMetric(POINTS, trace=-1), [[0, 1, 2]], None, "not negative"),
        (TripletMetric(POINTS, loss="cubic"), [[0, 1, 2]], None, "squared-hinge"),
        (TripletMetric(POINTS, kernel="rfb"), [[0, 1, 2]], None, "cannot read the kernel"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(estimator, X, y, words):
    with pytest.raises(ValueError, match=words):
        estimator.fit(X, y)
