"""What both estimators share: their parameters, and all that a fitted metric can do."""

import os
import warnings
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._comparisons import Comparisons
from ._items import Floats, Table, items_to_place

Scale: TypeAlias = Literal["standard", "none"]
Loss: TypeAlias = Literal["logistic", "hinge", "squared-hinge"]
Solver: TypeAlias = Literal["auto", "clarabel", "alternating", "low-rank", "adam"]
Basis: TypeAlias = Literal["auto", "eigen", "cholesky"]
Folds: TypeAlias = Literal["auto", "comparison", "item", "user"]
Seed: TypeAlias = int | np.random.RandomState | None


@dataclass(frozen=True)
class Certificate:
    """The objective of a model, and a proven bound on that of every other.

    `status` is "optimal" only if `gap <= tolerance`. `lower_bound` and `gap` are `None` where the
    penalties admit no proof.
    """

    objective: float
    lower_bound: float | None
    gap: float | None
    tolerance: float
    status: str
    solver: str


@dataclass(frozen=True, eq=False)
class LinearMap:
    """Euclidean distance between the rows of `x @ weights.T + offset` is the learned metric.

    The columns of `x` are `features`: raw numbers, or 0 and 1 for a `header=category`. A missing
    one takes its value in `fill`.
    """

    weights: Floats
    offset: Floats
    features: list[str]
    fill: Floats


class Estimator(BaseEstimator):
    """The base of `TripletMetric` and `IdealPoint`."""

    items: Table | None
    n_threads: int | None
    random_state: Seed
    _model: _native.Model

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral) and int(self.random_state) >= 0:
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31))

    def _options(self, y: Any = None) -> dict[str, Any]:
        """The parameters as the native functions take them."""
        options = {"ideal": None, "base": None, **self.get_params(deep=False), "seed": self._seed()}
        if options["folds"] == "auto":
            options["folds"] = self._default_folds(y)
        return options

    def _default_folds(self, y: Any) -> Folds:
        return "comparison"

    def _dataset(
        self, X: Table, y: Any, sample_weight: Any, items: Table | None
    ) -> _native.Dataset:
        """The answers that `fit` and `score` are given."""
        raise NotImplementedError

    def _questions(self, X: Table) -> Comparisons:
        """The rows that `predict` is given."""
        raise NotImplementedError

    def _fit(self, X: Table, y: Any, sample_weight: Any) -> Self:
        options = self._options(y)
        self._adopt(_native.fit(self._dataset(X, y, sample_weight, self.items), options))
        if not self._model.is_solved:
            found = self.certificate_
            gap = "unknown" if found.gap is None else f"{found.gap:.2g}"
            message = (
                f"the {found.solver} solver stopped ({found.status}) at a gap of {gap}, short of "
                f"the tolerance {found.tolerance:g}; the best model so far is kept"
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return self

    def _adopt(self, model: _native.Model) -> Self:
        self._model = model
        self.certificate_ = Certificate(**model.certificate)
        parameters = self.get_params(deep=False)
        self.settings_ = {key: value for key, value in model.settings.items() if key in parameters}
        self.tuning_ = model.tuning
        self.spectrum_ = model.spectrum
        self.rank_ = len(self.spectrum_)
        self.notes_ = model.notes
        self.n_features_in_ = len(model.items.column_names)
        return self

    def _fitted(self) -> _native.Model:
        check_is_fitted(self)
        return self._model

    def decision_function(self, X: Table, *, items: Table | None = None) -> Floats:
        """Each row's margin: positive if the model agrees with it as it is written.

        Rows name the fitted items, or with `items` those instead, which may be new.
        """
        return self._fitted().margins(self._questions(X).dataset(items), self.n_threads)

    def predict_proba(self, X: Table, *, items: Table | None = None) -> Floats:
        """The probabilities (n, 2) that each row is wrong and that it is right.

        Only the logistic loss gives probabilities.
        """
        right = self._fitted().probabilities(self._questions(X).dataset(items), self.n_threads)
        return np.column_stack([1 - right, right])

    def score(
        self, X: Table, y: Any = None, sample_weight: Any = None, *, items: Table | None = None
    ) -> float:
        """The weighted accuracy. A predicted tie counts one half, and true ties are left out."""
        return self._fitted().accuracy(self._dataset(X, y, sample_weight, items), self.n_threads)

    def verify(
        self, X: Table, y: Any = None, sample_weight: Any = None, *, items: Table | None = None
    ) -> Certificate:
        """The certificate, recomputed from what `fit` was given, with no solver.

        Raises `ValueError` if that is other data, or if a claim of the model does not hold.
        """
        dataset = self._dataset(X, y, sample_weight, self.items if items is None else items)
        return Certificate(**self._fitted().verify(dataset, self.n_threads))

    def transform(self, X: Table) -> Floats:
        """Coordinates whose Euclidean distance is the metric.

        `X` holds the features of any items, or is a flat list of the ids of fitted ones.
        """
        items, rows = items_to_place(X)
        return self._fitted().embed(items, self.n_threads)[rows]

    def distances(self, X: Table) -> Floats:
        """The distance between every two items of `X`, which is as for `transform`."""
        items, rows = items_to_place(X)
        return self._fitted().distances(items, self.n_threads)[rows][:, rows]

    def novelty(self, X: Table) -> Floats:
        """How far each item of `X` lies outside the span of the compared ones."""
        items, rows = items_to_place(X)
        return self._fitted().novelty(items, self.n_threads)[rows]

    def metric(self) -> Floats:
        """`A`, without the base. Under the linear kernel it acts on the scaled features."""
        return self._fitted().metric(self.n_threads)

    def export(self) -> LinearMap:
        """The metric as a map of the raw features. Only the linear kernel has one."""
        return LinearMap(*self._fitted().export(self.n_threads))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model file that the command line reads."""
        self._fitted().save(path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Reads a model file. The parameters become the settings that it was fitted with."""
        loaded = cls()._adopt(_native.Model.load(path))
        loaded.set_params(**loaded.settings_, tolerance=loaded.certificate_.tolerance)
        return loaded
