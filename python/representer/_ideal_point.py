"""A metric and ideal points from preferences."""

import copy
import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin

from . import _native
from ._base import Basis, Estimator, Folds, Loss, Scale, Seed, Solver
from ._comparisons import Comparisons
from ._items import Floats, Table, items_to_place, text


class IdealPoint(ClassifierMixin, Estimator):
    """Learns a metric, and for each user a point, so that they prefer what is nearer it.

    `items` holds the features that the rows of `X` refer to: an array, or a frame with ids.
    Without it each item is its own dimension. The other parameters are the options of
    `representer fit`, and cross-validation chooses those that are `None` or "auto".

    After `fit`: `users_`, `ideal_points_` (a row for each, in the space of `transform`),
    `classes_`, `certificate_`, `settings_` (parameters that reproduce the fit), `tuning_`,
    `rank_`, `spectrum_`, `notes_` and `n_features_in_`.
    """

    def __init__(
        self,
        items: Table | None = None,
        *,
        kernel: str = "auto",
        length_scale: float | None = None,
        scale: Scale = "standard",
        center: bool = True,
        loss: Loss = "logistic",
        trace: float | None = None,
        frobenius: float = 0.0,
        ideal: float | None = None,
        folds: Folds = "auto",
        solver: Solver = "auto",
        tolerance: float = 1e-6,
        time_limit: float | None = None,
        basis: Basis = "auto",
        max_rank: int | None = None,
        n_threads: int | None = None,
        random_state: Seed = 0,
    ) -> None:
        self.items = items
        self.kernel = kernel
        self.length_scale = length_scale
        self.scale = scale
        self.center = center
        self.loss = loss
        self.trace = trace
        self.frobenius = frobenius
        self.ideal = ideal
        self.folds = folds
        self.solver = solver
        self.tolerance = tolerance
        self.time_limit = time_limit
        self.basis = basis
        self.max_rank = max_rank
        self.n_threads = n_threads
        self.random_state = random_state

    def fit(
        self, X: Table, y: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Fits preferences.

        They are rows `winner, loser` or `user, winner, loser` of indices or ids, a frame with
        those columns, or an (n, 2, d) array of points. With `y`, the pair is `first, second`, and
        `y` is 1 where the first won and 0 or -1 where the second did.
        """
        self._fit(X, y, sample_weight)
        if y is not None and not (np.asarray(y) == -1).any():
            self.classes_: NDArray[Any] = np.array([0, 1]).astype(np.asarray(y).dtype)
        return self

    def predict(self, X: Table, *, items: Table | None = None) -> NDArray[Any]:
        """`classes_[1]` where the first item is preferred, and otherwise `classes_[0]`."""
        first_wins = self.decision_function(X, items=items) > 0
        return self.classes_[first_wins.astype(np.intp)]

    # The mixin's own would need a `y`, and knows no ties.
    score = Estimator.score

    def rank(self, items: Table | None = None, *, user: object = None) -> pd.DataFrame:
        """The items, best first, indexed by their positions; the fitted ones by default.

        Without `user`, the order is by mean squared distance over all users.
        """
        model = self._fitted()
        placed, rows = (model.items, slice(None)) if items is None else items_to_place(items)
        name = None if user is None else text(user)
        if name is not None and name not in self.users_:
            warnings.warn(f"the user {name!r} is unknown; using the mean ideal point", stacklevel=2)
        order, records = model.rank(placed, name, self.n_threads)
        ranking = pd.DataFrame(records, index=order).astype({"group": "Int64"})
        in_given_order = ranking.sort_index().iloc[rows].reset_index(drop=True)
        return in_given_order.sort_values("distance", kind="stable")

    def with_users(
        self,
        X: Table,
        y: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        *,
        items: Table | None = None,
    ) -> Self:
        """A copy with an ideal point for each user of `X`, from their answers. The metric stays."""
        answers = self._dataset(X, y, sample_weight, items)
        extended = copy.copy(self)._adopt(self._fitted().with_users(answers, self.n_threads))
        extended.classes_ = self.classes_
        return extended

    def _adopt(self, model: _native.Model) -> Self:
        self.users_ = model.users
        if not self.users_:
            raise ValueError("the model was fitted without preferences; it is a TripletMetric")
        self.ideal_points_: Floats = model.ideal_points
        self.classes_ = np.array([-1, 1])
        return super()._adopt(model)

    def _questions(self, X: Table) -> Comparisons:
        return Comparisons.by_users(X)

    def _dataset(
        self, X: Table, y: Any, sample_weight: Any, items: Table | None
    ) -> _native.Dataset:
        rows = self._questions(X).weighted(sample_weight)
        if y is not None:
            outcomes = np.asarray(y)
            seen = set(pd.unique(outcomes.ravel()).tolist())
            if not (seen <= {0, 1} or seen <= {-1, 1}):
                raise ValueError(
                    "y must be 1 where the first item won, and either 0 or -1 where the second "
                    "did; ties go in a frame's column tie"
                )
            rows = rows.swapped(outcomes != 1)
        if rows.unordered:
            raise ValueError("the columns first and second need y, to say which won")
        return rows.dataset(items)
