"""Work done once for each distinct word, and remembered from batch to batch."""

import threading
from collections.abc import Callable, Sequence
from itertools import repeat

import numpy as np


class WordCache:
    """Wraps a function from a list of words to an array with a row for each. It forgets all when it is full."""

    def __init__(self, compute: Callable[[list[str]], np.ndarray], capacity: int = 200_000) -> None:
        self._compute = compute
        self._capacity = capacity
        self._row_of: dict[str, int] = {}
        self._rows: np.ndarray | None = None
        self._lock = threading.Lock()  # Runners share one model between threads.

    def __call__(self, words: Sequence[str]) -> np.ndarray:
        """The rows of `words`, which are distinct."""
        if not words or len(words) > self._capacity:
            return self._compute(list(words))
        with self._lock:
            if len(self._row_of) + len(words) > self._capacity:
                self._row_of.clear()
            places = np.fromiter(map(self._row_of.get, words, repeat(-1)), np.int64, len(words))
            unseen = np.flatnonzero(places < 0)
            if len(unseen):
                new_words = [words[i] for i in unseen.tolist()]
                rows = self._compute(new_words)
                if self._rows is None:
                    self._rows = np.empty((self._capacity, *rows.shape[1:]), rows.dtype)
                first, last = len(self._row_of), len(self._row_of) + len(new_words)
                self._rows[first:last] = rows
                self._row_of.update(zip(new_words, range(first, last), strict=True))
                places[unseen] = np.arange(first, last)
            assert self._rows is not None
            return self._rows[places]
