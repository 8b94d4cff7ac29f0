"""How far other ways of training land from the optimum."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from . import _native
from ._base import Estimator, Loss, Scale, Solver
from ._ideal_point import IdealPoint
from ._items import Table, floats
from ._triplet_metric import TripletMetric


def compare(
    estimator: Estimator,
    X: Table,
    y: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    *,
    solvers: Sequence[Solver] | None = None,
    time_limit: float = 30.0,
    holdout: float = 0.2,
    learning_rate: float = 0.01,
    batch_size: int = 32,
    epochs: int = 1000,
) -> pd.DataFrame:
    """Runs every solver on the problem that `estimator.fit(X, y)` would pose, a row each.

    `excess` is a solver's objective minus the optimum, which `attrs["reference"]` describes.
    `held_out_accuracy` comes from a second fit without the share `holdout` of the rows. A solver
    that cannot take the problem has the status "skipped" and a `reason`. `time_limit` is for each
    fit, and the last three parameters are Adam's.
    """
    contest = {
        "solvers": solvers,
        "time_limit": time_limit,
        "holdout": holdout,
        "learning_rate": learning_rate,
        "batch_size": batch_size,
        "epochs": epochs,
    }
    dataset = estimator._dataset(X, y, sample_weight, estimator.items)
    found = _native.compare(dataset, estimator._options(y), contest)
    rows = [run | {"reason": None} for run in found["runs"]]
    rows += [skipped | {"status": "skipped"} for skipped in found["skipped"]]
    if not rows:
        raise ValueError("solvers is empty")
    table = pd.DataFrame(rows).set_index("solver")
    table.attrs["reference"] = found["reference"]
    return table


@dataclass(frozen=True)
class Audit:
    """A model trained elsewhere, against the optimum of its own objective."""

    #: Its mean loss plus its penalties.
    objective: float
    #: Its mean loss alone.
    loss: float
    #: Whether margins, a mean loss or an objective were given. All that were given hold.
    checked: bool
    #: `None` if nothing can solve or bound the problem.
    optimum: float | None
    #: "proven", "solver-optimal", "lower-bound" or "unproven".
    optimum_kind: str | None
    #: `objective - optimum`.
    excess: float | None
    #: If false, the optimum is that within an approximate basis.
    exact_basis: bool
    #: Predictions that differ from an optimal model's, and the distance between the metrics.
    difference: dict[str, Any] | None


def audit(
    items: Table | None = None,
    *,
    triplets: Table | None = None,
    preferences: Table | None = None,
    sample_weight: ArrayLike | None = None,
    metric: ArrayLike | None = None,
    factor: ArrayLike | None = None,
    ideal_points: ArrayLike | None = None,
    space: Literal["features", "items"] = "features",
    kernel: str,
    scale: Scale,
    center: bool,
    loss: Loss,
    trace: float,
    ideal: float | None = None,
    frobenius: float = 0.0,
    base: float = 0.0,
    margins: ArrayLike | None = None,
    mean_loss: float | None = None,
    objective: float | None = None,
    tolerance: float = 1e-6,
    time_limit: float | None = None,
) -> Audit:
    """Measures a model trained elsewhere on the objective that the settings define.

    Give `triplets` or `preferences`, as for `fit`; the `metric` A or a `factor` B with
    A = B @ B.T; and with preferences `ideal` and the `ideal_points`, a row for each user in sorted
    order. Their coordinates are the scaled features, or with `space="items"` the coefficients of
    a kernel expansion over the items. Nothing is tuned.

    `margins`, `mean_loss` and `objective` are what your own code computes. Each one given is
    checked, and a `ValueError` names the likely cause of a difference.
    """
    trained_metric = factor if metric is None else metric
    if trained_metric is None or (metric is not None and factor is not None):
        raise ValueError("give either metric or factor")
    estimator: Estimator
    if triplets is not None and preferences is None:
        estimator, X, ideal = TripletMetric(), triplets, 0.0
    elif preferences is not None and triplets is None:
        estimator, X = IdealPoint(), preferences
    else:
        raise ValueError("give either triplets or preferences")
    options = estimator._options() | {
        "kernel": kernel,
        "scale": scale,
        "center": center,
        "loss": loss,
        "trace": trace,
        "frobenius": frobenius,
        "ideal": ideal,
        "base": base,
        "tolerance": tolerance,
        "time_limit": time_limit,
    }
    matrix = floats(trained_metric)
    points = np.empty((0, len(matrix))) if ideal_points is None else floats(ideal_points)
    trained = {
        "space": space,
        "metric": matrix,
        "is_factor": metric is None,
        "ideal_points": np.atleast_2d(points),
        "margins": None if margins is None else floats(margins),
        "mean_loss": mean_loss,
        "objective": objective,
    }
    found = _native.audit(estimator._dataset(X, None, sample_weight, items), options, trained)
    optimum = found.pop("optimum") or {}
    return Audit(**found, optimum=optimum.get("value"), optimum_kind=optimum.get("kind"))
