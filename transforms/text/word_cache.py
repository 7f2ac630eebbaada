"""Work done once for each distinct word, and remembered from batch to batch."""

import threading
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from transforms.kernels import kernel
from transforms.text.characters import Words

_MOST_TEXTS = 1_000_000


class WordCache:
    """Wraps a function from a list of words to an array with a row for each. It forgets all when it is full.

    Words are known by their 64-bit hashes: a dictionary of this size spends its time waiting for memory.
    """

    def __init__(self, compute: Callable[[list[str]], np.ndarray], capacity: int = 300_000) -> None:
        self._compute = compute
        self._capacity = capacity
        self._slots = np.zeros((0, 2), np.uint64)  # A hash, and its row plus one.
        self._count = 0
        self._rows: np.ndarray | None = None
        self._lock = threading.Lock()  # Runners share one model between threads.

    def __call__(self, words: Sequence[str]) -> np.ndarray:
        if not words or len(words) > self._capacity:
            return self._compute(list(words))
        hashes = (words if isinstance(words, Words) else Words(words)).hashes
        with self._lock:
            if self._count + len(words) > self._capacity:
                self._slots[:], self._count = 0, 0
            self._make_room(self._count + len(words))
            places, unseen = _place(self._slots, hashes, self._count)
            if len(unseen):
                first, self._count = self._count, self._capacity  # If the work fails, the next call starts afresh.
                rows = self._compute([words[i] for i in unseen.tolist()])
                if self._rows is None:
                    self._rows = np.empty((self._capacity, *rows.shape[1:]), rows.dtype)
                self._count = first + len(rows)
                self._rows[first : self._count] = rows
            assert self._rows is not None
            return self._rows.take(places, axis=0)

    def _make_room(self, words: int) -> None:
        """The slots grow with use, since touching a large table for the first time is slow."""
        if 2 * words > len(self._slots):
            known = self._slots[self._slots[:, 1] > 0]
            self._slots = np.zeros((1 << min(8 * words, 2 * self._capacity).bit_length(), 2), np.uint64)
            _place(self._slots, known[np.argsort(known[:, 1]), 0], 0)


@kernel
def _place(slots: np.ndarray, hashes: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each word's row, and the words that have just been given one."""
    places, unseen = np.empty(len(hashes), np.int64), np.empty(len(hashes), np.int64)
    new, mask = 0, len(slots) - 1
    for word in range(len(hashes)):
        slot = np.int64(hashes[word] >> np.uint64(20)) & mask
        while slots[slot, 1] and slots[slot, 0] != hashes[word]:
            slot = (slot + 1) & mask
        if not slots[slot, 1]:
            unseen[new] = word
            new += 1
            slots[slot, 0], slots[slot, 1] = hashes[word], count + new
        places[word] = np.int64(slots[slot, 1]) - 1
    return places, unseen[:new]


class TextPool:
    """Numbers for strings, so that rows of them are copied as integers."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self._numbers: dict[str, int] = {}
        self._arrow: Any = None

    def numbers(self, texts: Iterable[str]) -> np.ndarray:
        listed = list(texts)
        new = [text for text in dict.fromkeys(listed) if text not in self._numbers]
        self._numbers.update(zip(new, range(len(self.texts), len(self.texts) + len(new)), strict=True))
        self.texts += new
        return np.fromiter(map(self._numbers.__getitem__, listed), np.int32, len(listed))

    def as_arrow(self) -> Any:
        import pyarrow as pa

        known = pa.array([], pa.string()) if self._arrow is None else self._arrow
        if len(known) < len(self.texts):
            known = self._arrow = pa.concat_arrays([known, pa.array(self.texts[len(known) :], pa.string())])
        return known


class PooledWordCache:
    """A `WordCache` whose rows hold numbers from a `TextPool`. Each answer comes with its pool."""

    def __init__(self, compute: Callable[[list[str], TextPool], np.ndarray]) -> None:
        self._compute = compute
        self._lock = threading.Lock()
        self._start_afresh()

    def _start_afresh(self) -> None:
        pool = self._pool = TextPool()
        self._cache = WordCache(lambda words: self._compute(words, pool))

    def __call__(self, words: Sequence[str]) -> tuple[np.ndarray, TextPool]:
        with self._lock:
            if len(self._pool.texts) > _MOST_TEXTS:
                self._start_afresh()
            return self._cache(words), self._pool
