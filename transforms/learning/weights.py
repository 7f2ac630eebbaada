"""Features as 64-bit keys, and a table that gives each key a weight for every sense."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from transforms.arrays import buckets_of, find_sorted
from transforms.kernels import kernel
from transforms.text.characters import MIX

ABSENT = np.uint64(0)


def joined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The key of a pair, which is absent if `second` is. Stored models depend on it, so it never changes."""
    return ((first * MIX) ^ second) * MIX * (second != ABSENT)


@dataclass(frozen=True)
class Weights:
    """`keys` is sorted, and `values` has a row for each."""

    keys: np.ndarray
    values: np.ndarray

    @classmethod
    def merged(cls, parts: Sequence[tuple[np.ndarray, np.ndarray]], width: int) -> "Weights":
        """From pairs of keys and rows. Short rows are padded with zeros."""
        keys = np.concatenate([np.zeros(0, np.uint64), *(keys for keys, _ in parts)])
        padded = [np.pad(rows, ((0, 0), (0, width - rows.shape[1]))) for _, rows in parts]
        order = np.argsort(keys, kind="stable")
        return cls(keys[order], np.concatenate([np.zeros((0, width)), *padded])[order].astype(np.float32))

    def of(self, keys: np.ndarray) -> np.ndarray:
        """The row of each key, or zeros."""
        if not len(self.keys):
            return np.zeros((*keys.shape, self.values.shape[1]), np.float32)
        rows = find_sorted(self.keys, keys)
        return self.values[rows] * (rows >= 0)[..., None]

    def arrays(self) -> dict[str, np.ndarray]:
        return {"keys": self.keys, "values": self.values}

    def totals(self, features: np.ndarray, scales: np.ndarray, owners: np.ndarray) -> np.ndarray:
        """For each row of features, the scaled sum of the weights of `joined(owner, feature)`."""
        return _totals(self.keys, self.values, *self._buckets, features, scales, owners * MIX)

    @cached_property
    def _buckets(self) -> tuple[np.ndarray, np.uint64]:
        return buckets_of(self.keys)


@kernel
def _totals(
    keys: np.ndarray,
    values: np.ndarray,
    starts: np.ndarray,
    shift: np.uint64,
    features: np.ndarray,
    scales: np.ndarray,
    owners: np.ndarray,
) -> np.ndarray:
    totals = np.zeros((len(features), values.shape[1]), np.float32)
    for use in range(len(features)):
        for column in range(features.shape[1]):
            if features[use, column] != ABSENT:
                key = (owners[use] ^ features[use, column]) * MIX
                bucket = np.int64(key >> shift)
                for row in range(starts[bucket], starts[bucket + 1]):
                    if keys[row] == key:
                        for sense in range(values.shape[1]):
                            totals[use, sense] += scales[use, column] * values[row, sense]
    return totals
