"""A metric from triplets, quadruplets or class labels."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from . import _native
from ._base import Basis, Estimator, Folds, Loss, Scale, Seed, Solver
from ._comparisons import Comparisons
from ._items import Floats, Integers, Table, encode, to_items


class TripletMetric(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Estimator):
    """Learns a metric under which each anchor is nearer `near` than `far`.

    `items` holds the features that the rows of `X` refer to: an array, or a frame with ids. The
    other parameters are the options of `representer fit`, and cross-validation chooses those that
    are `None` or "auto". With class labels, each item anchors `triplets_per_item` triplets.

    After `fit`: `certificate_`, `settings_` (parameters that reproduce the fit), `tuning_`,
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
        base: float | None = None,
        triplets_per_item: int | None = None,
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
        self.base = base
        self.triplets_per_item = triplets_per_item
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
        """Fits triplets or quadruplets; or, with class labels `y`, the features `X`.

        Triplets are rows `anchor, near, far` of indices or ids, a frame with those columns, or an
        (n, 3, d) array of points. Quadruplets are `near1, near2, far1, far2` likewise.
        """
        return self._fit(X, y, sample_weight)

    def fit_transform(self, X: Table, y: ArrayLike | None = None, **parameters: Any) -> Floats:
        """Fits the features `X` to the class labels `y`, and embeds them."""
        if y is None:
            raise ValueError("fit_transform needs labels; with triplets, fit and transform(items)")
        embedded: Floats = self.fit(X, y, **parameters).transform(X)
        return embedded

    def transform(self, X: Table) -> Floats:
        """Coordinates whose Euclidean distance is the metric, for features or for fitted ids."""
        # scikit-learn's `set_output` wraps only a method that the class itself defines.
        return Estimator.transform(self, X)

    def predict(self, X: Table, *, items: Table | None = None) -> Integers:
        """1 for each row that the model agrees with, and otherwise -1."""
        return np.where(self.decision_function(X, items=items) > 0, 1, -1)

    @property
    def _n_features_out(self) -> int:
        return self._fitted().embedding_width(self.n_threads)

    def _default_folds(self, y: Any) -> Folds:
        # One item's triplets all follow from its label, so the item is held out whole.
        return "comparison" if y is None else "item"

    def _questions(self, X: Table) -> Comparisons:
        return Comparisons.among_items(X)

    def _dataset(
        self, X: Table, y: Any, sample_weight: Any, items: Table | None
    ) -> _native.Dataset:
        if y is None:
            return self._questions(X).weighted(sample_weight).dataset(items)
        if self.items is not None or items is not None or sample_weight is not None:
            raise ValueError("with class labels in y, X is the items, and rows have no weights")
        if np.ndim(y) != 1:
            raise ValueError(f"y has the shape {np.shape(y)}; give one class label for each item")
        classes, _ = encode(np.asarray(y), "label")
        labelled = to_items(X, with_ids=False)
        return _native.Dataset.from_labels(labelled, classes, self.triplets_per_item, self._seed())
