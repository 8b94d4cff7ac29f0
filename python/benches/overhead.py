"""How much Python adds to a fit: the same synthetic problem through the package and the program.

    python python/benches/overhead.py target/release/representer

Build both in the release profile. `native` is the time inside the one call that fits, so the rest
of `python` is all that the bindings add. The time of the program includes its files.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

from representer import TripletMetric, _native

SETTINGS = {"kernel": "linear", "trace": 0.01}


def planted(items, features, count):
    random = np.random.default_rng(0)
    points = random.normal(size=(items, features))
    positions = points @ random.normal(size=(features, 10)) / np.sqrt(features)
    triplets = random.integers(items, size=(count, 3))
    triplets = triplets[triplets[:, 1] != triplets[:, 2]]
    anchor, near, far = positions[triplets.T]
    margins = ((anchor - far) ** 2 - (anchor - near) ** 2).sum(axis=1)
    wrong = margins + random.logistic(size=len(margins)) < 0
    triplets[wrong] = triplets[wrong][:, [0, 2, 1]]
    return points, triplets


def through_python(items, X):
    """The seconds in `fit`, the seconds in the native fit, and the objective."""
    native_fit, native_seconds = _native.fit, []

    def timed(*arguments):
        started = time.perf_counter()
        model = native_fit(*arguments)
        native_seconds.append(time.perf_counter() - started)
        return model

    with patch.object(_native, "fit", timed):
        started = time.perf_counter()
        model = TripletMetric(items, **SETTINGS).fit(X)
        return time.perf_counter() - started, native_seconds[0], model.certificate_.objective


def through_program(program, items, triplets, repeats):
    with tempfile.TemporaryDirectory() as folder:
        items.to_csv(Path(folder, "items.csv"))
        triplets.to_csv(Path(folder, "triplets.csv"), index=False)
        command = [program, "fit", "--items=items.csv", "--triplets=triplets.csv", "--json", "-q"]
        command += [f"--{name}={value}" for name, value in SETTINGS.items()]
        runs = [json.loads(subprocess.check_output(command, cwd=folder)) for _ in range(repeats)]
    return min((run["seconds"], run["objective"]) for run in runs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--items", type=int, default=2000)
    parser.add_argument("--features", type=int, default=200)
    parser.add_argument("--triplets", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()

    points, triplets = planted(given.items, given.features, given.triplets)
    ids = pd.Index([f"item-{i}" for i in range(len(points))], name="id")
    items = pd.DataFrame(points, ids).add_prefix("f")
    named = pd.DataFrame(ids.to_numpy()[triplets], columns=["anchor", "near", "far"])
    seconds, objective = through_program(given.program.resolve(), items, named, given.repeats)
    print(f"program: {seconds:.3f} s, objective {objective:.9f}")
    for name, data in {"arrays": (points, triplets), "frames": (items, named)}.items():
        total, native, objective = min(through_python(*data) for _ in range(given.repeats))
        print(
            f"{name}: python {total:.3f} s, native {native:.3f} s, "
            f"overhead {total / native - 1:.1%}, objective {objective:.9f}"
        )


if __name__ == "__main__":
    main()
