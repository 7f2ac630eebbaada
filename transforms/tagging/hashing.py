"""Tables keyed by 64-bit hashes."""

import numpy as np

MIX = np.uint64(0x9E3779B97F4A7C15)  # Joins hashes. Stored models depend on it, so it never changes.


def find_sorted(table: np.ndarray, hashes: np.ndarray) -> np.ndarray:
    """The place of each hash in a sorted table, or -1."""
    if not len(table):
        return np.full(len(hashes), -1)
    places = np.minimum(np.searchsorted(table, hashes), len(table) - 1)
    return np.where(table[places] == hashes, places, -1)
