"""Many strings as one array of code points, and tables over them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from transforms.arrays import offsets_of
from transforms.kernels import kernel

MIX = np.uint64(0x9E3779B97F4A7C15)  # Joins hashes. Stored models and fingerprints depend on it.


@dataclass(frozen=True)
class Characters:
    """String `i` is `points[offsets[i]:offsets[i + 1]]`."""

    points: np.ndarray
    offsets: np.ndarray

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Characters":
        # Writable, as every other array is: Numba would compile each kernel again for one that is not.
        encoded = bytearray("".join(strings), "utf-32-le", "surrogatepass")
        lengths = np.fromiter(map(len, strings), np.int64, len(strings))
        return cls(np.frombuffer(encoded, np.uint32), offsets_of(lengths))

    def strings(self, chosen: np.ndarray | slice = slice(None)) -> list[str]:
        joined = str(self.points.data, "utf-32-le", "surrogatepass")
        bounds = self.offsets[:-1][chosen].tolist(), self.offsets[1:][chosen].tolist()
        return [joined[start:end] for start, end in zip(*bounds, strict=True)]

    def hashes(self) -> np.ndarray:
        """A 64-bit hash of each string. Stored models depend on it, so it never changes."""
        return _hash_strings(self.points, self.offsets)


def hashes_of(strings: Sequence[str]) -> np.ndarray:
    return Characters.of(strings).hashes()


class Words(list[str]):
    """A list that is not changed once made, so every cache can share its hashes."""

    @cached_property
    def hashes(self) -> np.ndarray:
        return hashes_of(self)

    def plus(self, word: str) -> "Words":
        longer = Words([*self, word])
        longer.hashes = np.append(self.hashes, hashes_of([word]))
        return longer


class CharacterTable:
    """A function of one character, worked out for each code point the first time that it is met."""

    def __init__(self, function: Callable[[str], int]) -> None:
        self._function = function
        self._values = np.zeros(0x110000, np.uint32)  # Each value plus one, so that zero is unknown.

    def __call__(self, points: np.ndarray) -> np.ndarray:
        values, done = np.empty(len(points), np.uint32), 0
        while (done := _look_up(self._values, points, values, done)) < len(points):
            self._values[points[done]] = self._function(chr(points[done])) + 1
        return values


@kernel
def _look_up(table: np.ndarray, points: np.ndarray, values: np.ndarray, start: int) -> int:
    """It stops at the first point that the table lacks, and returns that place."""
    for i in range(np.uint64(start), np.uint64(len(points))):
        if not table[points[i]]:
            return int(np.int64(i))
        values[i] = table[points[i]] - 1
    return len(points)


@kernel
def _hash_strings(points: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    hashes = np.empty(len(offsets) - 1, np.uint64)
    for i in range(len(hashes)):
        value = np.uint64(0xCBF29CE484222325)
        for j in range(offsets[i], offsets[i + 1]):
            value = (value ^ np.uint64(points[j])) * MIX
            value ^= value >> np.uint64(32)
        hashes[i] = value
    return hashes
