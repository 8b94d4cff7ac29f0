"""The extension as a guest in the interpreter: its lock, signals, forks and symbols."""

import ctypes
import subprocess
import sys
import threading
import time
from _thread import interrupt_main

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning

from representer import TripletMetric, _native

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="about Linux's loader and fork")


def run(script):
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)


def test_stopping_short_warns_and_keeps_the_model(planted):
    model = TripletMetric(planted.features, kernel="linear", trace=0.01, time_limit=0)
    with pytest.warns(ConvergenceWarning, match="time-limit"):
        model.fit(planted.triplets)
    assert model.verify(planted.triplets).gap == pytest.approx(model.certificate_.gap)
    assert model.certificate_.gap > 1e-6


def test_other_threads_run_during_a_fit_and_ctrl_c_stops_it():
    random = np.random.default_rng(0)
    anchors = random.integers(300, size=50_000)
    triplets = (anchors[:, None] + random.integers([0, 1, 100], [1, 100, 200], (50_000, 3))) % 300
    # Adam's 1,000 epochs would take minutes, so the fit ends by the signal or by the limit.
    model = TripletMetric(
        random.normal(size=(300, 200)), kernel="linear", trace=0.01, solver="adam", time_limit=30
    )
    started = time.monotonic()
    threading.Timer(0.5, interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        model.fit(triplets)
    assert time.monotonic() - started < 15
    assert not hasattr(model, "certificate_")


FIT = """
def fit():
    points = [[0, 0], [1, 0], [3, 1], [0, 2]]
    model = representer.TripletMetric(points, kernel="linear", trace=0.1, solver="clarabel")
    assert model.fit([[0, 1, 2], [1, 2, 3]]).certificate_.status == "optimal"
"""

LINEAR_ALGEBRA = """
a = numpy.random.default_rng(0).normal(size=(60, 40))
for library in (numpy.linalg, scipy.linalg):
    u, s, vt = library.svd(a, full_matrices=False)
    numpy.testing.assert_allclose(u * s @ vt, a, atol=1e-12)
    numpy.testing.assert_allclose(library.eigh(a.T @ a)[0][::-1], s**2)
factor = scipy.linalg.cho_factor(a.T @ a)
numpy.testing.assert_allclose(scipy.linalg.cho_solve(factor, a.T @ a), numpy.eye(40), atol=1e-10)
"""


@on_linux
@pytest.mark.parametrize("ours_first", [True, False])
def test_numpy_and_scipy_keep_their_own_linear_algebra(ours_first):
    # Loading the extension globally, before NumPy, gives its symbols their best chance to intrude.
    ours = f"import ctypes; ctypes.CDLL({_native.__file__!r}, ctypes.RTLD_GLOBAL)"
    imports = [ours + "; import representer", "import numpy, scipy.linalg"]
    run("\n".join([*imports[:: 1 if ours_first else -1], FIT, "fit()", LINEAR_ALGEBRA]))


@on_linux
def test_no_blas_symbol_is_exported():
    library = ctypes.CDLL(_native.__file__)
    assert hasattr(library, "PyInit__native")
    symbols = ["dgemm_", "dsyrk_", "dsyr2k_", "dpotrf_", "dpotrs_", "dsyevr_", "dgesdd_", "dgesvd_"]
    assert [symbol for symbol in symbols if hasattr(library, symbol)] == []


@on_linux
def test_a_forked_child_can_fit():
    child = "child = multiprocessing.get_context('fork').Process(target=fit)"
    wait = "child.start(); child.join(); assert child.exitcode == 0"
    run("\n".join(["import multiprocessing, representer", FIT, "fit()", child, wait]))
