"""What unlabelled text and name lists say about each word."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from transforms.arrays import find_sorted


@dataclass(frozen=True)
class Lexicon:
    """A row for each of the sorted hashes in `keys`, then one for every other word. A code of -1 says nothing."""

    CAPITALS: ClassVar = ("unseen", "never", "seldom", "often", "mostly", "always")
    CLUSTER_COUNTS: ClassVar = (24, 96, 384)
    VECTOR_UNIT: ClassVar = 1 / 32

    keys: np.ndarray
    capitals: np.ndarray  # A code in CAPITALS.
    clusters: np.ndarray  # A column for each of CLUSTER_COUNTS.
    vectors: np.ndarray  # int8, in VECTOR_UNITs.
    listed: np.ndarray  # A code in `listings`.
    listings: np.ndarray

    @classmethod
    def empty(cls) -> "Lexicon":
        nothing, clusters = np.full(1, -1), np.full((1, len(cls.CLUSTER_COUNTS)), -1)
        return cls(np.zeros(0, np.uint64), nothing, clusters, np.zeros((1, 0), np.int8), nothing, np.array([], str))

    def find(self, hashes: np.ndarray) -> np.ndarray:
        return find_sorted(self.keys, hashes)
