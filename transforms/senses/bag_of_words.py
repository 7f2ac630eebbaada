"""Method 4 of the Māori paper: tf-idf of the 1,000 commonest words within ten of a use, with an SVM or naive Bayes."""

from collections.abc import Mapping

import numpy as np

from transforms.learning.weights import Weights, joined
from transforms.senses.lexicon import Lexicon
from transforms.senses.uses import Uses
from transforms.text.characters import hashes_of

WINDOW = 10
VOCABULARY = 1000
_NEVER = -1e4  # The score of a sense that training did not meet.


def fit(
    method: str, lexicon: Lexicon, given: Mapping[str, np.ndarray], uses: Uses, senses: np.ndarray
) -> dict[str, np.ndarray]:
    """A word's row holds its idf, then a weight for each sense."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.svm import LinearSVC

    bags = [[uses.folded[form] for form in window if form] for window in uses.near(WINDOW).tolist()]
    parts, biases = [], np.full((len(lexicon.words), lexicon.width), _NEVER, np.float32)
    for word in np.unique(uses.word):
        rows = np.flatnonzero(uses.word == word)
        met, counts = np.unique(senses[rows], return_counts=True)
        biases[word, met] = np.log(counts / len(rows))
        if len(met) == 1 or not any(bags[row] for row in rows):
            continue
        vectoriser = TfidfVectorizer(analyzer=list, max_features=VOCABULARY)
        matrix = vectoriser.fit_transform([bags[row] for row in rows])
        weights = np.zeros((matrix.shape[1], lexicon.width))
        if method == "naive-bayes":
            weights[:, met] = MultinomialNB(alpha=0.1).fit(matrix, senses[rows]).feature_log_prob_.T
        else:
            svm = LinearSVC(random_state=0).fit(matrix, senses[rows])
            biases[word, met] = 0
            scored = met[-len(svm.coef_) :]  # Two senses share one score.
            weights[:, scored], biases[word, scored] = svm.coef_.T, svm.intercept_
        keys = joined(lexicon.keys[word, None], hashes_of(vectoriser.get_feature_names_out().tolist()))
        parts.append((keys, np.column_stack([vectoriser.idf_, weights])))
    return Weights.merged(parts, 1 + lexicon.width).arrays() | {"biases": biases}


class Decider:
    def __init__(self, method: str, lexicon: Lexicon, arrays: Mapping[str, np.ndarray]) -> None:
        self._lexicon, self._biases = lexicon, arrays["biases"]
        self._weights = Weights(arrays["keys"], arrays["values"])

    def decide(self, uses: Uses) -> tuple[np.ndarray, np.ndarray]:
        keys = hashes_of(uses.folded)[uses.near(WINDOW)]
        rows = self._weights.of(joined(self._lexicon.keys[uses.word, None], keys))
        idf, repeats = rows[..., 0], (keys[:, :, None] == keys[:, None, :]).sum(2)
        norms = np.maximum(np.sqrt((repeats * idf**2).sum(1, keepdims=True)), 1e-9)
        scores = np.einsum("up,ups->us", idf / norms, rows[..., 1:]) + self._biases[uses.word]
        return self._lexicon.best(uses.word, scores)
