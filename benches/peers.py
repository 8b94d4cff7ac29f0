"""Times the program against CVXPY, with SCS and with Clarabel, on one synthetic problem.

    pip install cvxpy pandas
    python benches/peers.py --shape 500,20,2000 --loss hinge

The program's time is its whole process, files included. A peer's runs from arrays to the solution.
"""

import argparse
import json
import tempfile
from functools import partial
from pathlib import Path

import cvxpy as cp
import numpy as np
from processes import build, measure, timed
from synthetic import Shape

LOSSES = {
    "logistic": lambda margins: cp.logistic(-margins),
    "hinge": lambda margins: cp.pos(1 - margins),
    "squared-hinge": lambda margins: cp.pos(1 - margins) ** 2,
}


def solve(shape, features, rows, given, solver, **options):
    """The joint SDP, in which user k has the coordinates of the unit vector d + k."""
    size = shape.features + shape.users
    items = np.pad(features, [(0, 0), (0, shape.users)])
    anchors = np.eye(size)[shape.features :] if shape.users else items
    near, far = (anchors[rows[:, 0]] - items[rows[:, end]] for end in (1, 2))
    forms = far[:, :, None] * far[:, None, :] - near[:, :, None] * near[:, None, :]
    joint = cp.Variable((size, size), PSD=True)
    margins = forms.reshape(len(rows), -1) @ cp.vec(joint, order="F")
    objective = cp.mean(LOSSES[given.loss](margins)) + given.penalty * cp.trace(joint)
    problem = cp.Problem(cp.Minimize(objective))
    problem.solve(solver=solver, **options)
    return problem.value, problem.status


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "--shape", type=Shape.parse, default="500,20,2000", help=Shape.parse.__doc__
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--loss", choices=LOSSES, default="logistic")
    parser.add_argument("--penalty", type=float, default=0.01, help="both γ and λ")
    parser.add_argument("--tolerance", type=float, default=1e-6)
    parser.add_argument("--time-limit", type=float, default=120)
    given = parser.parse_args()
    program, shape = build("--bin", "representer"), given.shape

    results = {}
    with tempfile.TemporaryDirectory() as folder:
        command = [program, "fit", "--json", "--quiet", *shape.write(Path(folder), given.seed)]
        command += ["--kernel=linear", "--scale=none", "--no-center", f"--loss={given.loss}"]
        command += [f"--trace={given.penalty}", f"--ideal={given.penalty}"]
        command += [f"--tolerance={given.tolerance}"]
        for solver in ("auto", "clarabel"):
            run = measure([*command, f"--solver={solver}"])
            fit = json.loads(run.output)
            results[f"representer {solver}"] = run.seconds, (fit["objective"], fit["status"])
    peer = partial(solve, shape, *shape.draw(given.seed), given)
    for solver, options in {
        "SCS": {"eps": given.tolerance, "time_limit_secs": given.time_limit},
        "CLARABEL": {"tol_gap_rel": given.tolerance, "time_limit": given.time_limit},
    }.items():
        results[f"CVXPY {solver}"] = timed(partial(peer, solver, **options))
    for name, (seconds, (objective, status)) in results.items():
        ratio = seconds / results["representer auto"][0]
        print(f"{name:22}{seconds:9.3f} s{ratio:8.0f}×   {objective:.8f}  {status}")


if __name__ == "__main__":
    main()
