"""Times each feature through Rust, the command line and Python, with peak memory.

    pip install ./python
    python benches/run.py [--shape 200,10,2000,5 ...] [--seed 0]

Each cell is a process of its own. For the command line it is the whole process, files included;
for Rust and Python it is the call alone, and the memory includes what the call needs loaded.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
from processes import build, measure, timed
from synthetic import Shape

SHAPES = ["30,4,150,2", "200,10,2000,5", "2000,50,200000"]
PENALTY = 0.001
FIXED = ["--kernel=linear", f"--trace={PENALTY}", f"--ideal={PENALTY}"]
FEATURES = [
    *["read", "basis", "logistic", "hinge", "squared-hinge", "clarabel", "alternating", "adam"],
    *["tune", "verify", "predict", "rank", "save", "load", "report", "ridge", "bradley-terry"],
]


def applies(feature: str, shape: Shape) -> bool:
    if feature == "alternating":
        # Up to a hundred rounds, each a semidefinite program.
        return shape.features <= 10 and shape.comparisons <= 300
    if feature in ("clarabel", "adam"):
        return shape.features + shape.users <= 30 and shape.comparisons <= 5000
    return shape.users > 0 or feature not in ("rank", "bradley-terry")


def arguments(feature: str, data: list[str], model: Path) -> list[str] | None:
    """The command that does `feature`, where one does that alone."""
    fit = ["fit", *data, *FIXED]
    return {
        **{loss: [*fit, f"--loss={loss}"] for loss in ("logistic", "hinge", "squared-hinge")},
        **{name: [*fit, f"--solver={name}"] for name in ("clarabel", "alternating", "adam")},
        "tune": ["fit", *data],
        "verify": ["verify", str(model), *data],
        "predict": ["predict", str(model), data[1]],
        "rank": ["rank", str(model)],
        "report": ["report", str(model), f"--out={model.with_suffix('.html')}"],
        "bradley-terry": ["bradley-terry", *data],
    }.get(feature)


def in_python(feature: str, shape: Shape, seed: int, path: Path) -> float | None:
    """Runs in a child process."""
    import representer

    items, rows = shape.draw(seed)
    kind = representer.IdealPoint if shape.users else representer.TripletMetric
    fixed = {"kernel": "linear", "trace": PENALTY} | ({"ideal": PENALTY} if shape.users else {})
    if feature in ("logistic", "hinge", "squared-hinge"):
        return timed(lambda: kind(items, loss=feature, **fixed).fit(rows))[0]
    if feature in ("clarabel", "alternating", "adam"):
        return timed(lambda: kind(items, solver=feature, **fixed).fit(rows))[0]
    model = kind(items, **fixed).fit(rows)
    ridge = representer.KernelRidge(kernel=f"rbf({np.sqrt(shape.features)})")
    action = {
        "tune": lambda: kind(items).fit(rows),
        "verify": lambda: model.verify(rows),
        "predict": lambda: model.decision_function(rows),
        "rank": lambda: model.rank(),
        "save": lambda: model.save(path.with_name("copy.json")),
        "load": lambda: kind.load(path),
        "ridge": lambda: ridge.fit(items, items[:, 0]).predict(items),
    }.get(feature)
    return timed(action)[0] if action else None


def cell(command: list[str] | None, whole_process: bool) -> str:
    run = measure(command) if command else None
    if run is None or (not whole_process and not run.output.strip()):
        return "–"
    seconds = run.seconds if whole_process else float(run.output)
    return f"{1000 * seconds:,.1f} ms, {run.megabytes:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--shape", action="append", help=Shape.parse.__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="+", choices=FEATURES, default=FEATURES)
    parser.add_argument("--child", type=Path, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.child:
        print(in_python(given.only[0], Shape.parse(given.shape[0]), given.seed, given.child) or "")
        return
    program, library = build("--bin", "representer"), build("--bench", "features")
    for text in given.shape or SHAPES:
        shape = Shape.parse(text)
        print(f"\n{shape}\n\n| feature | Rust | command line | Python |\n| --- | --- | --- | --- |")
        with tempfile.TemporaryDirectory() as folder:
            data, model = shape.write(Path(folder), given.seed), Path(folder, "model.json")
            measure([program, "fit", "--quiet", *data, *FIXED, f"--out={model}"])
            for feature in (feature for feature in given.only if applies(feature, shape)):
                words = arguments(feature, data, model)
                child = [f"--shape={text}", f"--seed={given.seed}", f"--child={model}"]
                cells = [
                    cell([library, feature, folder, str(PENALTY)], False),
                    cell(words and [program, "--quiet", *words], True),
                    cell([sys.executable, __file__, *child, f"--only={feature}"], False),
                ]
                print(f"| {feature} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
