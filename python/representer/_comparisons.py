"""Comparisons from arrays and frames."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._items import Floats, Integers, Table, encode, floats, to_items

_AMONG_ITEMS = [("anchor", "near", "far"), ("near1", "near2", "far1", "far2")]
_BY_USERS = [("winner", "loser"), ("first", "second")]


@dataclass(frozen=True)
class Comparisons:
    """The rows of an `X`, before their items are looked up."""

    #: Ids or indices (n, parts), or the points themselves (n, parts, features).
    parts: NDArray[Any]
    #: Who answered each row; `None` for triplets and quadruplets.
    users: tuple[Integers, list[str]] | None = None
    weights: Floats | None = None
    ties: Floats | None = None
    #: The headers say nothing about which side won.
    unordered: bool = False

    @classmethod
    def among_items(cls, X: Table) -> Self:
        """Triplets or quadruplets."""
        if _has_headers(X):
            return cls._from_frame(X, _AMONG_ITEMS, has_users=False)
        parts = np.asarray(X)
        if parts.ndim not in (2, 3) or parts.shape[1] not in (3, 4):
            raise ValueError(
                f"X has the shape {parts.shape}; triplets are (n, 3) or (n, 3, d), quadruplets "
                "(n, 4) or (n, 4, d), and features need class labels in y"
            )
        return cls(parts)

    @classmethod
    def by_users(cls, X: Table) -> Self:
        """Preferences."""
        if _has_headers(X):
            return cls._from_frame(X, _BY_USERS, has_users=True)
        parts = np.asarray(X)
        if parts.ndim == 2 and parts.shape[1] == 3:
            return cls(parts[:, 1:], encode(parts[:, 0], "user"))
        if parts.ndim not in (2, 3) or parts.shape[1] != 2:
            raise ValueError(
                f"X has the shape {parts.shape}; preferences are (n, 2), (n, 2, d), or (n, 3) "
                "with the user first"
            )
        return cls(parts, _everyone(len(parts)))

    @classmethod
    def _from_frame(
        cls, frame: pd.DataFrame, layouts: Sequence[tuple[str, ...]], *, has_users: bool
    ) -> Self:
        columns = {str(name).strip().lower(): values for name, values in frame.items()}
        roles = next((roles for roles in layouts if columns.keys() >= set(roles)), None)
        if roles is None:
            wanted = " or ".join(", ".join(roles) for roles in layouts)
            raise ValueError(f"X needs the columns {wanted}, but has {list(frame.columns)}")
        parts = np.column_stack([columns.pop(role).to_numpy() for role in roles])
        users = _everyone(len(frame)) if has_users else None
        if has_users and "user" in columns:
            users = encode(columns.pop("user").to_numpy(), "user")
        weights, ties = (
            floats(columns.pop(role)) if role in columns else None for role in ("weight", "tie")
        )
        if ties is not None and not np.isin(ties, (0, 1)).all():
            raise ValueError("the column tie must hold 1 or 0, or True or False")
        if columns:
            warnings.warn(f"X has columns that are ignored: {list(columns)}", stacklevel=5)
        return cls(parts, users, weights, ties, unordered="first" in roles)

    def weighted(self, sample_weight: ArrayLike | None) -> Self:
        """The same, with each row's weight multiplied."""
        if sample_weight is None:
            return self
        factors = self._one_each(floats(sample_weight), "sample_weight")
        return replace(self, weights=factors if self.weights is None else factors * self.weights)

    def swapped(self, second_won: NDArray[np.bool_]) -> Self:
        """The same pairs, with the winner first."""
        rows = self._one_each(second_won, "y")
        parts = self.parts.copy()
        parts[rows] = parts[rows, ::-1]
        return replace(self, parts=parts, unordered=False)

    def _one_each(self, values: NDArray[Any], name: str) -> NDArray[Any]:
        if values.shape != (len(self.parts),):
            raise ValueError(f"{name} has the shape {values.shape}, for {len(self.parts)} rows")
        return values

    def dataset(self, items: Table | None) -> _native.Dataset:
        """The data set over `items`; without them, over the ids or points that the rows name."""
        found, table = self._look_up(items)
        users: list[str] = []
        if self.users is not None:
            answered_by, users = self.users
            table = np.column_stack([answered_by, table])
        table = np.require(table, np.int64, ["C", "A"])
        return _native.Dataset(found, users, table, self.weights, self.ties)

    def _look_up(self, items: Table | None) -> tuple[_native.Items, Integers]:
        parts = self.parts
        if len(parts) == 0:
            raise ValueError("there are no comparisons")
        if parts.ndim == 3:
            points = floats(parts).reshape(parts.shape[0] * parts.shape[1], parts.shape[2])
            found, rows = _native.distinct_rows(points)
            return found, rows.reshape(parts.shape[:2])
        given = None if items is None else to_items(items)
        if given is not None and not given.has_ids and parts.dtype.kind in "iu":
            return given, parts
        if parts.dtype.kind == "f" and (np.nan_to_num(parts) % 1).any():
            raise ValueError("X holds fractions, where the ids or indices of items belong")
        codes, ids = encode(parts, "item")
        if given is None:
            return _native.Items(ids, []), codes
        return given, np.array(given.indices(ids), dtype=np.int64)[codes]


def _has_headers(X: Table) -> bool:
    return isinstance(X, pd.DataFrame) and any(isinstance(name, str) for name in X.columns)


def _everyone(rows: int) -> tuple[Integers, list[str]]:
    return np.zeros(rows, dtype=np.int64), [_native.EVERYONE]
