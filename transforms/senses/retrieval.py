"""Searching a reference corpus for a collocation, in place of the Malay paper's web search."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_matrix, vstack
from sklearn.preprocessing import normalize

from transforms.learning.unlabelled import Text, batches_in
from transforms.senses.definitions import Definitions
from transforms.text.folding import fold

_RETRIEVED = 10
_FAINT = 1e-6  # The weight of a common word: enough to find it by.


class Reference:
    def __init__(self, texts: Sequence[Text], definitions: Definitions) -> None:
        size = len(definitions.words)
        batches = [csr_matrix((1, size), dtype=np.float32)]
        for tokens in batches_in(texts):
            columns = np.array([definitions.column_of.get(fold(word), -1) for word in tokens.words], np.int32)
            columns = columns[tokens.word]
            kept = np.flatnonzero(columns >= 0)
            weights = np.maximum(definitions.rarity[columns[kept]], _FAINT).astype(np.float32)
            places = tokens.sentence[kept], columns[kept]
            batches.append(csr_matrix((weights, places), (len(tokens.sentences) - 1, size)))
        self._sentences = normalize(vstack(batches, "csr"))
        self._by_word = self._sentences.T.tocsr()
        self._informative = definitions.rarity > 0

    def retrieve(self, word: int | None, collocates: np.ndarray) -> csr_matrix:
        """For each collocate, the sum of its ten best sentences. Those that hold the word too come first."""
        has_word = self._by_word[word].toarray()[0] > 0 if word is not None else np.zeros(self._by_word.shape[1])
        hits = self._by_word[collocates]
        for start, end in pairwise(hits.indptr):
            scores = hits.data[start:end] + has_word[hits.indices[start:end]]
            hits.data[start:end] = np.argsort(np.argsort(-scores, kind="stable")) < _RETRIEVED
        hits.eliminate_zeros()
        return (hits @ self._sentences).multiply(self._informative).tocsr()
