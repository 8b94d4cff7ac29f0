"""Times kernel ridge, fit and predict, against scikit-learn on the same synthetic data.

    python benches/kernel_ridge.py [--points 4000] [--features 10 100] [--repeats 5]

The two take turns, each on all cores, and the best time of each is reported. The exit status is 1
if their predictions differ by more than 1e-8.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from sklearn.kernel_ridge import KernelRidge

RIDGE = 1e-4
AGREEMENT = 1e-8
# Idle BLAS threads spin for a while, and would take a core from whoever runs next.
PAUSE_SECONDS = 0.3


def compare(ours, count, dimension, repeats):
    """The best seconds of each side, and the largest difference between their predictions."""
    random = np.random.default_rng(0)
    points, new = random.normal(size=(2, count, dimension))
    length_scale = dimension**0.5
    targets = np.sin(points.sum(axis=1) / length_scale) + 0.1 * random.normal(size=count)
    problem = {
        "dimension": dimension,
        "points": points.ravel().tolist(),
        "new": new.ravel().tolist(),
        "targets": targets.tolist(),
        "length_scale": length_scale,
        "ridge": RIDGE,
    }
    theirs = KernelRidge(alpha=RIDGE * count, kernel="rbf", gamma=0.5 / length_scale**2)
    our_seconds, their_seconds = [], []
    for _ in range(repeats):
        time.sleep(PAUSE_SECONDS)
        print(json.dumps(problem), file=ours.stdin, flush=True)
        answer = json.loads(ours.stdout.readline())
        our_seconds.append(answer["seconds"])
        time.sleep(PAUSE_SECONDS)
        started = time.perf_counter()
        predictions = theirs.fit(points, targets).predict(new)
        their_seconds.append(time.perf_counter() - started)
    return min(our_seconds), min(their_seconds), np.abs(predictions - answer["predictions"]).max()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--points", type=int, default=4000, help="to fit, and as many to predict")
    parser.add_argument("--features", type=int, nargs="+", default=[10, 100])
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--profile", default="release", help="Cargo's")
    options = parser.parse_args()

    command = ["cargo", "bench", "--quiet", "--profile", options.profile, "--bench", "kernel_ridge"]
    root, pipe = Path(__file__).resolve().parents[1], subprocess.PIPE
    print("| points | features | representer (s) | scikit-learn (s) | ratio | largest difference |")
    print("| --- | --- | --- | --- | --- | --- |")
    agree = True
    with subprocess.Popen(
        [*command, "--", "--serve"], cwd=root, stdin=pipe, stdout=pipe, text=True
    ) as ours:
        for dimension in options.features:
            own, other, difference = compare(ours, options.points, dimension, options.repeats)
            agree &= difference <= AGREEMENT
            times = f"{own:.3f} | {other:.3f} | {other / own:.2f}"
            print(f"| {options.points} | {dimension} | {times} | {difference:.1e} |")
    return 0 if agree else 1


if __name__ == "__main__":
    sys.exit(main())
