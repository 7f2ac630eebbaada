"""Word vectors as a sense model stores them, and the vector of a use that they give."""

from collections.abc import Mapping

import numpy as np

from transforms.arrays import find_sorted
from transforms.kernels import kernel
from transforms.senses.uses import REACH, Uses
from transforms.text.characters import hashes_of
from transforms.text.folding import fold
from transforms.vectors.word_vectors import WordVectors, first_rows, unit_rows

_MOST_WORDS = 100_000
_COMMON_RANK = 100  # A word of this rank counts half in a context, and commoner words less.
_STEPS = abs(np.arange(-REACH, REACH + 1))
_NEARNESS = np.where(_STEPS > 0, np.maximum(_STEPS, 1) ** -0.5, 0).astype(np.float32)
_LEVELS = 127


class Embedding:
    """Unit vectors in 8 bits, by folded word. Row 0 is zero, for any other word."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self.arrays = {name: arrays[name] for name in ("vector_keys", "vector_rows", "vectors")}
        self._keys, self._rows, self._vectors = self.arrays.values()
        ranks = np.arange(len(self._vectors), dtype=np.float32)
        self._rarity = ranks / (ranks + _COMMON_RANK)

    @classmethod
    def of(cls, source: WordVectors) -> "Embedding":
        row_of = first_rows([fold(word) for word in source.words[:_MOST_WORDS]])
        words = sorted(row_of, key=row_of.__getitem__)
        vectors = source.vectors[[row_of[word] for word in words]]
        vectors = unit_rows(vectors - vectors.sum(0) / max(len(words), 1))
        keys = np.concatenate([np.zeros(1, np.uint64), hashes_of(words)])
        order = np.argsort(keys).astype(np.int32)
        levels = np.round(np.pad(vectors, ((1, 0), (0, 0))) * _LEVELS).astype(np.int8)
        return cls({"vector_keys": keys[order], "vector_rows": order, "vectors": levels})

    def rows_of(self, keys: np.ndarray) -> np.ndarray:
        places = find_sorted(self._keys, keys)
        return self._rows[places] * (places >= 0)

    def of_uses(self, uses: Uses, rows: np.ndarray) -> np.ndarray:
        """The topic of each use, then the words before and after it. `rows` has a row for each of its forms."""
        return _use_vectors(rows.astype(np.int32), uses.window, self._vectors, self._rarity, _NEARNESS)


@kernel
def _use_vectors(
    rows: np.ndarray, window: np.ndarray, vectors: np.ndarray, rarity: np.ndarray, nearness: np.ndarray
) -> np.ndarray:
    size, centre = vectors.shape[1], window.shape[1] // 2
    result = np.empty((len(window), 3 * size), np.float32)
    topic = np.empty(size, np.float32)
    for use in range(len(window)):
        topic[:] = 0
        for place in range(window.shape[1]):
            row = rows[window[use, place]]
            if row:
                weight = rarity[row] * nearness[place]
                for i in range(size):
                    topic[i] += weight * np.float32(vectors[row, i])
        square = np.float32(1e-9)
        for i in range(size):
            square += topic[i] * topic[i]
        scale, neighbour_scale = np.float32(0.9 / np.sqrt(square)), np.float32(0.5 / _LEVELS)
        before, after = rows[window[use, centre - 1]], rows[window[use, centre + 1]]
        for i in range(size):
            result[use, i] = scale * topic[i]
            result[use, size + i] = neighbour_scale * np.float32(vectors[before, i])
            result[use, 2 * size + i] = neighbour_scale * np.float32(vectors[after, i])
    return result
