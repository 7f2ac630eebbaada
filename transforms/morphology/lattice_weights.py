"""The weights of a conditional random field over candidate readings."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path

import numpy as np
import orjson

from transforms.morphology.evidence import MOST_CUES

_NAMES, _PAIRS = "lattice.json", "lattice-pairs.npy"


@dataclass(frozen=True)
class LatticeWeights:
    facts: dict[str, float]
    cue_numbers: dict[str, int]
    pairs: np.ndarray

    def score(self, facts: Sequence[str]) -> float:
        return sum(map(self.facts.get, facts, repeat(0.0)))

    def save(self, folder: Path) -> None:
        (folder / _NAMES).write_bytes(orjson.dumps({"facts": self.facts, "cues": list(self.cue_numbers)}))
        np.save(folder / _PAIRS, self.pairs.astype(np.float32))

    @classmethod
    def load(cls, folder: Path) -> "LatticeWeights":
        names = orjson.loads((folder / _NAMES).read_bytes())
        cues = {cue: number for number, cue in enumerate(names["cues"])}
        return cls(names["facts"], cues, np.load(folder / _PAIRS).astype(np.float64).reshape(len(cues), len(cues)))


def cue_rows(cues: Sequence[Sequence[str]], numbers: dict[str, int]) -> np.ndarray:
    rows = np.full((len(cues), MOST_CUES), -1, np.int32)
    for row, names in zip(rows, cues, strict=True):
        known = [numbers[name] for name in names if name in numbers]
        row[: len(known)] = known
    return rows
