"""Synthetic data from a planted model, and the command line to compare with."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]


@dataclass
class Planted:
    """30 items with 4 features, of which the first two decide every answer."""

    features: np.ndarray
    triplets: np.ndarray
    preferences: np.ndarray

    @property
    def named_items(self):
        ids = pd.Index([f"item {i}" for i in range(len(self.features))], name="id")
        return pd.DataFrame(self.features, ids, columns=list("abcd"))

    @property
    def named_triplets(self):
        return pd.DataFrame(self.triplets, columns=["anchor", "near", "far"]).map("item {}".format)

    @property
    def named_preferences(self):
        frame = pd.DataFrame(self.preferences[:, 1:], columns=["winner", "loser"])
        return frame.map("item {}".format).assign(user=[f"u{k}" for k in self.preferences[:, 0]])


@pytest.fixture
def planted():
    random = np.random.default_rng(0)
    # Eighths are exact in every float type.
    features = np.round(8 * random.normal(size=(30, 4))) / 8
    positions, ideal_points = 2 * features[:, :2], random.normal(size=(3, 2))
    draws = np.array([random.choice(30, 3, replace=False) for _ in range(600)])
    users = np.arange(600) % 3

    def answered(first_column, origins):
        first, second = (((positions[draws[:, j]] - origins) ** 2).sum(axis=1) for j in (1, 2))
        in_order = second - first + random.logistic(size=600) > 0
        pairs = np.where(in_order[:, None], draws[:, 1:], draws[:, :0:-1])
        return np.column_stack([first_column, pairs])

    triplets = answered(draws[:, 0], positions[draws[:, 0]])
    return Planted(features, triplets, answered(users, ideal_points[users]))


@pytest.fixture(scope="session")
def program():
    """The `representer` program, built as `cargo test` builds it so that the two share the work."""
    build = ["cargo", "test", "--no-run", "--test", "cli", "--message-format", "json"]
    messages = map(json.loads, subprocess.check_output(build, cwd=ROOT).splitlines())
    return next(
        message["executable"]
        for message in messages
        if message.get("executable") and message["target"]["kind"] == ["bin"]
    )
