"""Building the programs, and running one for its time and peak memory."""

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent

# A child's peak includes the process that it was forked from, so a bare interpreter starts it.
LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
code = subprocess.call(sys.argv[1:])
seconds = time.perf_counter() - started
print(f"\\n{seconds} {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss}", end="")
sys.exit(code)
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def build(*target: str) -> str:
    """The path of a release build, such as `build("--bin", "representer")`."""
    command = ["cargo", "build", "--release", "--message-format=json", *target]
    lines = map(json.loads, subprocess.check_output(command, cwd=ROOT).splitlines())
    built = (line for line in lines if line.get("executable"))
    return next(line["executable"] for line in built if line["target"]["name"] == target[-1])


def measure(command: list[str]) -> Run:
    printed = subprocess.check_output([sys.executable, "-S", "-c", LAUNCHER, *command], text=True)
    output, _, last = printed.rpartition("\n")
    seconds, peak = map(float, last.split())
    return Run(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10), output)


def timed(action):
    started = time.perf_counter()
    result = action()
    return time.perf_counter() - started, result
