"""Many strings as one array of code points, and tables over them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from transforms.kernels import kernel

_UNSET = 0xFFFFFFFF


def offsets_of(lengths: np.ndarray | Sequence[int]) -> np.ndarray:
    """Where each of several consecutive runs starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def owners_of(offsets: np.ndarray) -> np.ndarray:
    """For each item, the number of the run that holds it."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def sums_by(offsets: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The sum of each run of whole numbers or flags. Runs may be empty."""
    return np.diff(offsets_of(values)[offsets])


def compact(numbers: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """`np.unique` with its inverse, for numbers below a limit, without sorting."""
    present = np.zeros(limit, np.bool_)
    present[numbers] = True
    distinct, places = np.flatnonzero(present), np.empty(limit, np.int32)
    places[distinct] = np.arange(len(distinct))
    return distinct, places.take(numbers)


@dataclass(frozen=True)
class Characters:
    """String `i` is `points[offsets[i]:offsets[i + 1]]`."""

    points: np.ndarray
    offsets: np.ndarray

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Characters":
        encoded = "".join(strings).encode("utf-32-le", "surrogatepass")
        lengths = np.fromiter(map(len, strings), np.int64, len(strings))
        return cls(np.frombuffer(encoded, np.uint32), offsets_of(lengths))

    def strings(self) -> list[str]:
        joined = str(self.points.data, "utf-32-le", "surrogatepass")
        return [joined[start:end] for start, end in pairwise(self.offsets.tolist())]

    def hashes(self) -> np.ndarray:
        """A 64-bit hash of each string. Stored models depend on it, so it never changes."""
        return _hash_strings(self.points, self.offsets)


class Words(list[str]):
    """A list that is not changed once made, so every cache can share its hashes."""

    @cached_property
    def hashes(self) -> np.ndarray:
        return Characters.of(self).hashes()

    def plus(self, word: str) -> "Words":
        longer = Words([*self, word])
        longer.hashes = np.append(self.hashes, Words([word]).hashes)
        return longer


class CharacterTable:
    """A function of one character, worked out for each code point the first time that it is met."""

    def __init__(self, function: Callable[[str], int]) -> None:
        self._function = function
        self._values = np.full(0x110000, _UNSET, np.uint32)

    def __call__(self, points: np.ndarray) -> np.ndarray:
        values = np.empty(len(points), np.uint32)
        if _look_up(self._values, points, values):
            for point in np.flatnonzero(np.bincount(points[values == _UNSET])).tolist():
                self._values[point] = self._function(chr(point))
            _look_up(self._values, points, values)
        return values


@kernel
def _look_up(table: np.ndarray, points: np.ndarray, values: np.ndarray) -> bool:
    missing = False
    for i in range(len(points)):
        value = table[points[i]]
        values[i] = value
        missing |= value == _UNSET
    return missing


@kernel
def _hash_strings(points: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    hashes = np.empty(len(offsets) - 1, np.uint64)
    for i in range(len(hashes)):
        value = np.uint64(0xCBF29CE484222325)
        for j in range(offsets[i], offsets[i + 1]):
            value = (value ^ np.uint64(points[j])) * np.uint64(0x9E3779B97F4A7C15)
            value ^= value >> np.uint64(32)
        hashes[i] = value
    return hashes
