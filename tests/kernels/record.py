"""Records what scikit-learn and choix give on small synthetic problems.

python tests/kernels/record.py > tests/kernels/recorded.json
"""

import json
from importlib.metadata import version

import choix
import numpy as np
from scipy.special import expit
from sklearn.gaussian_process.kernels import Matern
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression

random = np.random.default_rng(0)
points, new = random.normal(size=(24, 3)).round(2), random.normal(size=(4, 3)).round(2)
targets = (np.sin(points.sum(axis=1)) + 0.1 * random.normal(size=24)).round(2)
weights = random.integers(1, 4, size=24)

RIDGE = 1e-3
KERNELS = {
    "linear": {"kernel": "linear"},
    "rbf(1.5)": {"kernel": "rbf", "gamma": 1 / (2 * 1.5**2)},
    "polynomial(3,0.5)": {"kernel": "poly", "degree": 3, "coef0": 0.5, "gamma": 1},
    **{f"matern(2,{nu})": {"kernel": Matern(2, nu=nu)} for nu in (0.5, 1.5, 2.5, 3.5)},
}


def ridge(sample_weight):
    alpha = RIDGE * sample_weight.sum()
    fits = {
        name: KernelRidge(alpha=alpha, **options).fit(points, targets, sample_weight)
        for name, options in KERNELS.items()
    }
    return {name: fit.predict(new).tolist() for name, fit in fits.items()}


players = points[:8]
strengths = players @ [0.8, -0.5, 0.0]
pairs = [random.choice(8, size=2, replace=False).tolist() for _ in range(120)]
contests = [
    (a, b) if random.random() < expit(strengths[a] - strengths[b]) else (b, a) for a, b in pairs
]

# choix penalises the summed loss by alpha ‖θ‖².
penalised = choix.opt_pairwise(8, contests, alpha=RIDGE * len(contests), tol=1e-13)
likeliest = choix.ilsr_pairwise(8, contests, max_iter=10_000, tol=1e-14)

# Covariates: a logistic regression on differences, every other contest turned round.
signs = np.resize([1, -1], len(contests))
design = np.array([players[a] - players[b] for a, b in contests]) * signs[:, None]
linear = LogisticRegression(C=np.inf, fit_intercept=False, solver="newton-cholesky", tol=1e-14)
variances = linear.fit(design, signs).predict_proba(design).prod(axis=1)
errors = np.sqrt(np.diag(np.linalg.inv(design.T @ (design * variances[:, None]))))

recorded = {
    "versions": {name: version(name) for name in ("scikit-learn", "choix")},
    "ridge": RIDGE,
    "points": points.tolist(),
    "new": new.tolist(),
    "targets": targets.tolist(),
    "weights": weights.tolist(),
    "predictions": ridge(np.ones(24)),
    "weighted_predictions": ridge(weights),
    "contests": contests,
    "penalised_scores": penalised.tolist(),
    "likeliest_scores": likeliest.tolist(),
    "coefficients": linear.coef_[0].tolist(),
    "standard_errors": errors.tolist(),
}
lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in recorded.items())
print("{\n" + ",\n".join(lines) + "\n}")
