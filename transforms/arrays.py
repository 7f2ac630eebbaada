"""Small NumPy idioms. Consecutive runs of an array are given by their offsets."""

from collections.abc import Sequence

import numpy as np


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


def changes(values: np.ndarray) -> np.ndarray:
    """Where each run of equal values starts."""
    flags = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=flags[1:])
    return flags


def runs(ordered: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values of a sorted array, and how many there are of each."""
    starts = np.flatnonzero(changes(ordered))
    return ordered[starts], np.diff(starts, append=len(ordered))


def distinct(values: np.ndarray) -> np.ndarray:
    """As `np.unique`, which hashes, and on millions of numbers is ten times slower than a sort."""
    ordered = np.sort(values, axis=None)
    return ordered[changes(ordered)]


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Every number of each range, one range after another."""
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)


def find_sorted(table: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The place of each value in a sorted table, or -1."""
    if not len(table):
        return np.full(values.shape, -1)
    places = np.searchsorted(table, values)
    return np.where(table.take(places, mode="clip") == values, places, -1)


def buckets_of(hashes: np.ndarray) -> tuple[np.ndarray, np.uint64]:
    """Where the sorted hashes with each value of the top bits start, and the shift that leaves those bits."""
    bits = len(hashes).bit_length() + 1
    shift = np.uint64(64 - bits)
    return offsets_of(np.bincount((hashes >> shift).astype(np.int64), minlength=1 << bits)).astype(np.uint32), shift
