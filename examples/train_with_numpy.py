"""Trains an ideal-point model by plain gradient descent, for `representer audit` to measure.

    python examples/train_with_numpy.py ITEMS.csv PREFERENCES.csv

The items have numeric features with no gaps, which it standardises. It writes B.csv, u.csv and
margins.csv, and prints its final objective: the mean hinge loss plus 0.002 ‖u‖²_A.
"""

import sys

import numpy as np

IDEAL, RATE, STEPS = 0.002, 0.01, 2000

items, pairs = (np.loadtxt(path, str, delimiter=",", skiprows=1) for path in sys.argv[1:3])
compared = items[np.isin(items[:, 0], pairs)]
raw = compared[:, 1:].astype(float)
features = dict(zip(compared[:, 0], (raw - raw.mean(0)) / raw.std(0), strict=True))
winners, losers = (np.array([features[name] for name in side]) for side in pairs.T)

random = np.random.default_rng(0)
size = winners.shape[1]
B, u = random.normal(size=(size, size)), random.normal(size=size)


def margins():
    return (((losers - u) @ B) ** 2).sum(1) - (((winners - u) @ B) ** 2).sum(1)


for _ in range(STEPS):
    near, far, active = winners - u, losers - u, (margins() < 1) / len(pairs)
    in_metric = (near.T * active) @ near - (far.T * active) @ far + IDEAL * np.outer(u, u)
    in_u = 2 * B @ B.T @ (active @ (far - near) + IDEAL * u)
    B, u = B - RATE * 2 * in_metric @ B, u - RATE * in_u

for name, values in [("B", B), ("u", u), ("margins", margins())]:
    np.savetxt(f"{name}.csv", values, delimiter=",")
print(np.maximum(0, 1 - margins()).mean() + IDEAL * ((u @ B) ** 2).sum())
