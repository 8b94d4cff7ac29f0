"""Kernel ridge regression and minimum-norm interpolation."""

import warnings
from typing import Any, Generic, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _native
from ._items import Floats, Table, floats

Function = TypeVar("Function", _native.Ridge, _native.Interpolant)


class _Regressor(RegressorMixin, BaseEstimator, Generic[Function]):
    """A function `sum(dual_coef_[i] * k(x_i, x))` of norm `norm_`.

    A pickle holds the observations, and the function is solved again at its first use.
    """

    _native_type: type[Function]
    _function: Function | None = None

    def _fit(self, kernel: str, X: Table, y: ArrayLike, *more: Any) -> Function:
        X, y = validate_data(self, X, y, y_numeric=True)
        arguments: tuple[Any, ...] = (kernel, floats(X).copy(), floats(y).copy(), *more)
        function = self._native_type(*arguments)
        self._arguments, self._function = arguments, function
        self.dual_coef_ = function.coefficients
        self.norm_ = function.norm
        return function

    def _solved(self) -> Function:
        check_is_fitted(self, "dual_coef_")
        if self._function is None:
            self._function = self._native_type(*self._arguments)
        return self._function

    def _points(self, X: Table) -> Floats:
        return floats(validate_data(self, X, reset=False))

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_function": None}

    def predict(self, X: Table) -> Floats:
        """The function's value at each row."""
        return self._solved().at(self._points(X))


class KernelRidge(_Regressor[_native.Ridge]):
    """Minimises the mean squared error plus `ridge` times the squared norm.

    `kernel` is text such as "rbf(2.5)". scikit-learn's `alpha` is `ridge` times the number of rows.
    """

    _native_type = _native.Ridge

    def __init__(self, kernel: str = "rbf(1)", *, ridge: float = 1e-3) -> None:
        self.kernel = kernel
        self.ridge = ridge

    def fit(self, X: Table, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fits one target for each row."""
        weights = None if sample_weight is None else np.array(floats(sample_weight))
        fitted = self._fit(self.kernel, X, y, weights, self.ridge)
        if not fitted.is_solved:
            message = f"rounding left a gap of {fitted.gap:.2g}; raise ridge"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self


class Interpolator(_Regressor[_native.Interpolant]):
    """The function of least norm through the data. Contradictory data is a `ValueError`."""

    _native_type = _native.Interpolant

    def __init__(self, kernel: str = "rbf(1)") -> None:
        self.kernel = kernel

    def fit(self, X: Table, y: ArrayLike) -> Self:
        """Fits one target for each row."""
        self._fit(self.kernel, X, y)
        return self

    def power(self, X: Table) -> Floats:
        """`P(x)`: any `g` through the data has `|g(x) - f(x)| <= P(x) * sqrt(|g|^2 - norm_^2)`."""
        return self._solved().power(self._points(X))
