"""The default method: logistic regression on the words around a use, by position.

Words with the same senses form a family, which shares weights; each word adds weights of its own.
"""

from collections.abc import Mapping

import numpy as np

from transforms.senses.model import Lexicon
from transforms.senses.uses import REACH, Uses
from transforms.senses.weights import Weights, joined, keys_of
from transforms.text.folding import fold
from transforms.text.word_cache import WordCache

SHARED_SCALE = 1.2
_BAG = np.array([step for step in range(-14, 15) if step])


def _shape(form: str) -> str:
    return "A" if form[:1].isupper() else "a" if form[:1].isalpha() else "9" if form[:1].isdigit() else "."


def _describe(forms: list[str]) -> np.ndarray:
    keys = keys_of([fold(form) for form in forms])
    is_word = np.array([form[:1].isalpha() for form in forms])
    return np.column_stack([keys, keys * is_word, keys_of([_shape(form) for form in forms])])


_described = WordCache(_describe)


def _features(uses: Uses) -> tuple[np.ndarray, np.ndarray]:
    keys, words, shapes = _described(uses.forms).T
    key = {step: keys[uses.window[:, REACH + step]] for step in range(-2, 3)}
    shape = {step: shapes[uses.window[:, REACH + step]] for step in range(-1, 3)}
    templates = {
        "joined": (1.0, uses.joined + np.uint64(1)),
        "bias": (1.0, np.ones(len(uses), np.uint64)),
        "-1": (1.0, key[-1]),
        "+1": (1.0, key[1]),
        "-2": (0.6, key[-2]),
        "+2": (0.6, key[2]),
        "-2 -1": (0.6, joined(key[-2], key[-1])),
        "+1 +2": (0.6, joined(key[1], key[2])),
        "-1 +1": (0.5, joined(key[-1], key[1])),
        "shape -1 0": (0.7, joined(shape[-1], shape[0])),
        "shape 0 +1": (0.7, joined(shape[0], shape[1])),
        "+1 shape +2": (0.5, joined(key[1], shape[2])),
    }
    placed = joined(keys_of(list(templates)), np.column_stack([values for _, values in templates.values()]))
    scales = [*(scale for scale, _ in templates.values()), *np.where(abs(_BAG) < 5, 0.5, 0.3)]
    return np.hstack([placed, words[uses.window[:, REACH + _BAG]]]), np.array(scales, np.float32)


def _owners(lexicon: Lexicon) -> tuple[np.ndarray, np.ndarray]:
    return keys_of(lexicon.words), keys_of(["\t" + "\t".join(senses) for senses in lexicon.senses])


def fit(method: str, lexicon: Lexicon, uses: Uses, senses: np.ndarray) -> dict[str, np.ndarray]:
    from scipy.sparse import csr_matrix
    from sklearn.linear_model import LogisticRegression

    features, scales = _features(uses)
    scales = np.concatenate([scales, scales * SHARED_SCALE])
    own, family = (owners[uses.word] for owners in _owners(lexicon))
    keys = np.hstack([joined(own[:, None], features), joined(family[:, None], features)])
    parts = []
    for members in (family == key for key in np.unique(family)):
        if len(set(senses[members])) > 1:
            rows, columns = np.nonzero(keys[members])
            distinct, numbers = np.unique(keys[members][rows, columns], return_inverse=True)
            fitted = LogisticRegression(C=3, max_iter=500, fit_intercept=False).fit(
                csr_matrix((scales[columns], (rows, numbers))), senses[members]
            )
            values = np.zeros((len(distinct), lexicon.sense_counts.max()))
            values[:, fitted.classes_[-len(fitted.coef_) :]] = fitted.coef_.T
            parts.append((distinct, values))
    weights = Weights.merged(parts, lexicon.sense_counts.max())
    return {"keys": weights.keys, "values": weights.values}


class decider:
    def __init__(self, method: str, lexicon: Lexicon, arrays: Mapping[str, np.ndarray]) -> None:
        self._lexicon, self._weights = lexicon, Weights(arrays["keys"], arrays["values"])

    def decide(self, uses: Uses) -> tuple[np.ndarray, np.ndarray]:
        features, scales = _features(uses)
        own, family = (owners[uses.word] for owners in _owners(self._lexicon))
        scores = self._weights.totals(features, scales, own)
        scores += SHARED_SCALE * self._weights.totals(features, scales, family)
        scores[np.arange(scores.shape[1]) >= self._lexicon.sense_counts[uses.word, None]] = -np.inf
        return scores.argmax(1), 1 / np.exp(scores - scores.max(1, keepdims=True)).sum(1)
