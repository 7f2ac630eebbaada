"""Word vectors from co-occurrence counts (positive PMI, reduced by SVD), which need far less text than skip-gram."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from transforms.senses.texts import batches_in
from transforms.senses.word_vectors import WordVectors
from transforms.text.folding import fold

_WINDOW = 10
_MOST_WORDS = 50_000
_TOKENS_PER_REQUIRED_USE = 800_000  # In a short text even a word used once is worth a vector.
_MOST_REQUIRED_USES = 5


def count_vectors(parts: Sequence[Path], dimensions: int) -> WordVectors:
    words = _vocabulary(parts)
    if len(words) < 2:
        return WordVectors([], np.zeros((0, 1), np.float32))
    counts = _cooccurrences(parts, words).tocoo()
    totals = np.asarray(counts.sum(1)).ravel()
    smoothed = totals**0.75 / max((totals**0.75).sum(), 1e-9)
    counts.data = np.maximum(np.log(counts.data / totals[counts.row] / smoothed[counts.col]), 0)
    associations = normalize(counts.tocsr())
    associations.eliminate_zeros()
    left, strengths, _ = randomized_svd(associations, min(dimensions, len(words)), n_iter=3, random_state=0)
    return WordVectors(words, left * np.sqrt(strengths))


def _vocabulary(parts: Sequence[Path]) -> list[str]:
    counts: Counter[str] = Counter()
    for tokens in batches_in(parts):
        for word, count in zip(tokens.words, np.bincount(tokens.word).tolist(), strict=True):
            if word[0].isalpha():
                counts[fold(word)] += count
    required = min(1 + counts.total() // _TOKENS_PER_REQUIRED_USE, _MOST_REQUIRED_USES)
    common = sorted((-count, word) for word, count in counts.items() if count >= required)
    return [word for _, word in common[:_MOST_WORDS]]


def _cooccurrences(parts: Sequence[Path], words: list[str]) -> csr_matrix:
    row_of = {word: row for row, word in enumerate(words)}
    counts = csr_matrix((len(words), len(words)), dtype=np.float32)
    for tokens in batches_in(parts):
        rows = np.array([row_of.get(fold(word), -1) for word in tokens.words], np.int32)[tokens.word]
        rows, document = rows[rows >= 0], tokens.document[rows >= 0]
        for step in range(1, _WINDOW + 1):
            together = document[step:] == document[:-step]
            pairs = rows[step:][together], rows[:-step][together]
            counts += csr_matrix((np.full(len(pairs[0]), 1 / step, np.float32), pairs), shape=counts.shape)
    return counts + counts.T
