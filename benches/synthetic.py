"""Synthetic comparisons from a planted metric of low rank, with logistic noise."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Shape:
    """With no users the comparisons are triplets."""

    items: int
    features: int
    comparisons: int
    users: int = 0
    rank: int = 5
    correlation: float = 0.0

    @classmethod
    def parse(cls, text: str) -> "Shape":
        """From `items,features,comparisons[,users[,rank[,correlation]]]`."""
        words = text.split(",")
        return cls(*map(int, words[:5]), *map(float, words[5:]))

    @property
    def form(self) -> str:
        return "preferences" if self.users else "triplets"

    def draw(self, seed: int) -> tuple[np.ndarray, np.ndarray]:
        """The features, and rows of (anchor or user, nearer item, farther item)."""
        random = np.random.default_rng(seed)
        own, common = (random.normal(size=(self.items, width)) for width in (self.features, 1))
        features = (own * (1 - self.correlation) ** 0.5 + common * self.correlation**0.5).round(6)
        positions = own @ random.normal(size=(self.features, self.rank)) / self.features**0.5
        anchors = random.normal(size=(self.users, self.rank)) if self.users else positions
        anchor = random.integers(len(anchors), size=self.comparisons)
        first = random.integers(self.items, size=self.comparisons)
        second = (first + random.integers(1, self.items, size=self.comparisons)) % self.items
        near, far = (((anchors[anchor] - positions[end]) ** 2).sum(1) for end in (first, second))
        agrees = far - near + random.logistic(size=self.comparisons) > 0
        return features, np.where(agrees, [anchor, first, second], [anchor, second, first]).T

    def write(self, folder: Path, seed: int) -> list[str]:
        """Writes the two files, and returns the options that name them."""
        features, rows = self.draw(seed)
        items, comparisons = folder / "items.csv", folder / f"{self.form}.csv"
        pd.DataFrame(features).add_prefix("x").to_csv(items, index_label="id")
        header = ["user", "winner", "loser"] if self.users else ["anchor", "near", "far"]
        pd.DataFrame(rows, columns=header).to_csv(comparisons, index=False)
        return [f"--items={items}", f"--{self.form}={comparisons}"]
