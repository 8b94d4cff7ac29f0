"""Metric and preference learning from comparisons, solved to a proven optimum."""

from ._base import Certificate, LinearMap
from ._baselines import Audit, audit, compare
from ._classical import Interpolator, KernelRidge
from ._ideal_point import IdealPoint
from ._native import VERSION
from ._triplet_metric import TripletMetric

__version__ = VERSION

__all__ = [
    "Audit",
    "Certificate",
    "IdealPoint",
    "Interpolator",
    "KernelRidge",
    "LinearMap",
    "TripletMetric",
    "audit",
    "compare",
]
