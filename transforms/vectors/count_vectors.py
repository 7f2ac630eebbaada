"""Word vectors from co-occurrence counts (positive PMI, reduced by SVD), which need far less text than skip-gram."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from transforms.cores import in_parallel
from transforms.learning.unlabelled import Text, batches_in, word_counts
from transforms.text.folding import fold
from transforms.text.tokens import Tokens
from transforms.vectors.word_vectors import WordVectors

_WINDOW = 10
_MOST_WORDS = 50_000
_TOKENS_PER_REQUIRED_USE = 800_000  # In a short text even a word used once is worth a vector.
_MOST_REQUIRED_USES = 5


def count_vectors(texts: Sequence[Text], dimensions: int) -> WordVectors:
    words = _vocabulary(texts)
    if len(words) < 2:
        return WordVectors([], np.zeros((0, 1), np.float32))
    counts = _cooccurrences(texts, words).tocoo()
    totals = np.asarray(counts.sum(1)).ravel()
    smoothed = totals**0.75 / max((totals**0.75).sum(), 1e-9)
    counts.data = np.maximum(np.log(counts.data / totals[counts.row] / smoothed[counts.col]), 0)
    associations = normalize(counts.tocsr())
    associations.eliminate_zeros()
    left, strengths, _ = randomized_svd(associations, min(dimensions, len(words)), n_iter=3, random_state=0)
    return WordVectors(words, left * np.sqrt(strengths))


def _vocabulary(texts: Sequence[Text]) -> list[str]:
    counts = word_counts(texts)
    required = min(1 + counts.total() // _TOKENS_PER_REQUIRED_USE, _MOST_REQUIRED_USES)
    common = sorted((-count, word) for word, count in counts.items() if count >= required)
    return [word for _, word in common[:_MOST_WORDS]]


def _cooccurrences(texts: Sequence[Text], words: list[str]) -> csr_matrix:
    row_of = {word: row for row, word in enumerate(words)}
    nothing = csr_matrix((len(words), len(words)), dtype=np.float32)
    counts = sum(in_parallel(partial(_followers, row_of), batches_in(texts)), nothing)
    return counts + counts.T


def _followers(row_of: dict[str, int], tokens: Tokens) -> csr_matrix:
    """How often each word has each other after it, the nearer counting more. As a product, it needs no sorting."""
    rows = np.array([row_of.get(fold(word), -1) for word in tokens.words], np.int32)[tokens.word]
    rows, document = rows[rows >= 0], tokens.document[rows >= 0]
    places, shape = np.arange(len(rows) + 1, dtype=np.int32), (len(rows), len(row_of))
    after, owners = (sliding_window_view(np.pad(own, (0, _WINDOW + 1)), _WINDOW)[1:-1] for own in (rows, document + 1))
    weights = (owners == document[:, None] + 1) / np.arange(1, _WINDOW + 1, dtype=np.float32)
    following = csr_matrix((weights.ravel(), after.ravel(), places * _WINDOW), shape)
    return csr_matrix((np.ones(len(rows), np.float32), rows, places), shape).T.tocsr() @ following
