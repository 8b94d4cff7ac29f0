"""Items from arrays and frames."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from pandas.api.types import infer_dtype, is_numeric_dtype
from sklearn.utils import check_array

from . import _native

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
#: An array, a list of rows or a pandas frame.
Table: TypeAlias = ArrayLike | pd.DataFrame

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}


def floats(values: ArrayLike) -> Floats:
    """Real numbers of any type, byte order and layout, as native `float64`."""
    array = np.asarray(values)
    if np.iscomplexobj(array):
        raise ValueError("complex numbers are not supported")
    return np.require(array, np.float64, "A")


def text(label: Any) -> str:
    """An id as text. A column of integers may have been turned into floats."""
    whole = isinstance(label, float | np.floating) and float(label).is_integer()
    return str(int(label) if whole else label)


def encode(labels: NDArray[Any], what: str) -> tuple[Integers, list[str]]:
    """The distinct labels as text, in sorted order, and where each label is among them."""
    flat = labels.ravel()
    codes, distinct = pd.factorize(flat.astype(flat.dtype.newbyteorder("="), copy=False), sort=True)
    if (codes < 0).any():
        row = np.unravel_index(codes.argmin(), labels.shape)[0]
        raise ValueError(f"row {row} has a missing {what}")
    return codes.reshape(labels.shape), [text(label) for label in distinct]


def to_items(table: Table, *, with_ids: bool = True) -> _native.Items:
    """An item for each row. A frame's ids are its `id` column, or else an index that was set."""
    if not isinstance(table, pd.DataFrame):
        features = check_array(table, dtype=None, ensure_all_finite=False)
        return _native.Items.from_matrix(floats(features))
    header = next((name for name in table.columns if str(name).lower() == "id"), None)
    labels = table.index if header is None else table[header]
    columns = [(str(name), _column(values)) for name, values in table.items() if name != header]
    if not with_ids or (columns and _counts_rows(labels)):
        return _native.Items(None, columns)
    if labels.isna().any():
        raise ValueError("an item's id is missing")
    return _native.Items([text(label) for label in labels.tolist()], columns)


def items_to_place(table: Table) -> tuple[_native.Items, Integers | slice]:
    """Features, or a flat list of known ids, as distinct items and the item of each row."""
    if isinstance(table, pd.DataFrame):
        return to_items(table, with_ids=table.index.is_unique or "id" in table), slice(None)
    if np.ndim(table) != 1:
        return to_items(table), slice(None)
    rows, ids = encode(np.asarray(table), "id")
    return _native.Items(ids, []), rows


def _counts_rows(labels: Any) -> bool:
    return isinstance(labels, pd.RangeIndex) and (labels.start, labels.step) == (0, 1)


def _column(values: pd.Series) -> Floats | list[str | None]:
    if values.dtype.kind in "cmM":
        raise ValueError(f"the column {values.name!r} has the type {values.dtype}; make it real")
    if is_numeric_dtype(values) or (values.dtype == object and infer_dtype(values) in _NUMBERS):
        return floats(values.to_numpy(dtype=np.float64, na_value=np.nan))
    if values.dtype == object and infer_dtype(values).startswith("mixed"):
        raise ValueError(f"the column {values.name!r} mixes numbers and text")
    missing = values.isna().tolist()
    return [None if gap else text(cell) for cell, gap in zip(values.tolist(), missing, strict=True)]
