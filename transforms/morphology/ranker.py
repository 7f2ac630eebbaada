"""The LSTM that says which of two readings of a sentence is the better. Applying it takes only NumPy."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from transforms import models
from transforms.morphology.comparisons import Pair, TagSets

FILE = "ranker.npz"
_BATCH = 256
Array = Any  # NumPy's or JAX's.


def lstm_step(xp: ModuleType, gates: Array, cell: Array) -> tuple[Array, Array]:
    """The new output and cell. `xp` is `numpy` or `jax.numpy`."""
    enter, keep, emit, news = xp.split(xp.tanh(gates), 4, axis=-1)
    cell = (1 + keep) / 2 * cell + (1 + enter) / 2 * news  # (1 + tanh x) / 2 is the sigmoid of 2x.
    return (1 + emit) / 2 * xp.tanh(cell), cell


def preference(head: Array, a: Array, b: Array) -> Array:
    """The feed-forward layer over two encodings side by side, less itself with the sides swapped: the log odds of `a`.

    Without the second term, the answer would depend on which reading is named first.
    """
    return (a - b) @ head


def number_words(readings: Sequence[TagSets]) -> tuple[np.ndarray, TagSets]:
    """A row for each reading, with the numbers of its words among the distinct tag sets, and then -1."""
    numbers: dict[frozenset[str], int] = {}
    lengths = np.array(list(map(len, readings)), np.int64)
    rows = np.full((len(readings), lengths.max(initial=0)), -1, np.int32)
    filled = np.arange(rows.shape[1]) < lengths[:, None]
    rows[filled] = [numbers.setdefault(word, len(numbers)) for reading in readings for word in reading]
    return rows, list(numbers)


def tag_table(tag_sets: TagSets, tags: Sequence[str]) -> np.ndarray:
    """A row for each set, with a 1 for each of `tags` that it has."""
    columns = {tag: number for number, tag in enumerate(tags)}
    table = np.zeros((len(tag_sets), len(tags)), np.float32)
    for row, word in zip(table, tag_sets, strict=True):
        row[[columns[tag] for tag in word if tag in columns]] = 1
    return table


@dataclass(frozen=True)
class Ranker:
    tags: list[str]
    weights: dict[str, np.ndarray]  # embedding, input, recurrent, bias, head

    def encode(self, rows: np.ndarray, tag_sets: TagSets) -> np.ndarray:
        """For each reading, as `number_words` gives them, the sum of the LSTM's outputs over its words."""
        weights = self.weights
        inputs = tag_table(tag_sets, self.tags) @ weights["embedding"] @ weights["input"] + weights["bias"]
        encodings = np.zeros((len(rows), len(weights["head"])), np.float32)
        longest_first = np.argsort((rows < 0).sum(1), kind="stable")
        for start in range(0, len(rows), _BATCH):
            batch = longest_first[start : start + _BATCH]
            output, cell, total = np.zeros((3, len(batch), encodings.shape[1]), np.float32)
            for column in rows[batch].T:
                if not (count := np.count_nonzero(column >= 0)):
                    break
                gates = inputs[column[:count]] + output[:count] @ weights["recurrent"]
                output, cell = lstm_step(np, gates, cell[:count])
                total[:count] += output
            encodings[batch] = total
        return encodings

    def preferences(self, pairs: Sequence[Pair]) -> np.ndarray:
        """The log odds that the first of each pair is the better."""
        encodings = self.encode(*number_words([reading for pair in pairs for reading in pair]))
        return preference(self.weights["head"], encodings[::2], encodings[1::2])

    def accuracy(self, pairs: Sequence[Pair]) -> float:
        """How often the first is preferred. A tie counts as half."""
        return float(np.mean(np.sign(self.preferences(pairs)) + 1) / 2)

    def strengths(self, readings: Sequence[TagSets]) -> np.ndarray:
        """Compares every pair of a sentence's readings, and aggregates the wins by iterative Luce spectral ranking."""
        from choix import ilsr_pairwise_dense

        if len(readings) < 2:
            return np.zeros(len(readings))
        distinct = {reading: number for number, reading in enumerate(dict.fromkeys(map(tuple, readings)))}
        encodings = self.encode(*number_words(list(distinct)))[[distinct[tuple(reading)] for reading in readings]]
        wins = (np.sign(preference(self.weights["head"], encodings[:, None], encodings[None])) + 1) / 2
        np.fill_diagonal(wins, 0)
        # Without the smoothing of `alpha`, a reading that never loses has no finite strength.
        return ilsr_pairwise_dense(wins.astype(np.float64), alpha=0.1, max_iter=1000, tol=0.01).round(6)

    def save(self, folder: Path) -> None:
        arrays: dict[str, Any] = {"tags": np.array(self.tags), **self.weights}
        np.savez(folder / FILE, **arrays)

    @classmethod
    def load(cls, folder: Path) -> "Ranker":
        weights = models.read_arrays(folder / FILE)
        return cls(weights.pop("tags").tolist(), weights)
