"""Training the default method: a linear SVM for each family of words, scaled so that its scores give probabilities."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.sparse import csr_matrix, hstack
from scipy.special import logsumexp
from sklearn.svm import LinearSVC

from transforms.learning.weights import Weights, joined
from transforms.senses.context import BAG_SIZE, FeatureMaker, Features, family_keys
from transforms.senses.embedding import Embedding
from transforms.senses.lexicon import Lexicon
from transforms.senses.uses import Uses
from transforms.text.characters import hashes_of
from transforms.text.folding import fold


class Setting(NamedTuple):
    cost: float
    placed_scale: float


# Some senses show in the grammar around a word, and others in the topic. Held-out uses choose.
_SETTINGS = (Setting(0.6, 1.0), Setting(3.0, 0.55))
_SHARED_SCALE = 0.8
_FOLDS = 3
_NEGLIGIBLE = 0.004


def fit(
    method: str, lexicon: Lexicon, given: Mapping[str, np.ndarray], uses: Uses, senses: np.ndarray
) -> dict[str, np.ndarray]:
    """`given` holds an embedding's arrays."""
    arrays = Embedding(given).arrays | _rarities(uses) | {"tags": np.array(list(uses.tags), np.str_)}
    make_features = FeatureMaker(arrays)
    for name, tags in {"plain": [], **({"tagged": list(uses.tags)} if uses.tags else {})}.items():
        weights, dense = _fit_families(lexicon, uses.word, make_features(uses, tags), senses)
        arrays |= {f"{name}_keys": weights.keys, f"{name}_values": weights.values.astype(np.float16)}
        arrays[f"{name}_dense"] = dense
    return arrays


def _rarities(uses: Uses) -> dict[str, np.ndarray]:
    keys = np.sort(hashes_of([fold(form) for form in uses.forms])[uses.window])
    distinct, counts = np.unique(keys[np.diff(keys, prepend=np.uint64(0)) != 0], return_counts=True)
    rarity = 1 - np.log(1 + counts) / np.log(len(uses) + 2)
    return {"word_keys": distinct, "word_rarity": rarity.astype(np.float16)}


class _Family:
    """The uses of words with the same senses. Each feature has a column for its word, and one that they share."""

    def __init__(
        self, lexicon: Lexicon, key: np.uint64, word: np.ndarray, features: Features, senses: np.ndarray
    ) -> None:
        self.words = np.flatnonzero(family_keys(lexicon) == key)
        self.rows = rows = np.flatnonzero(np.isin(word, self.words))
        self.senses, self._count = senses[rows], lexicon.sense_counts[self.words[0]]
        self._fold = np.argsort(np.lexsort((self.senses, word[rows]))) % _FOLDS
        self._size = size = features.vectors.shape[1]

        owners = [(lexicon.keys[word[rows], None], np.searchsorted(self.words, word[rows]))]
        if len(self.words) > 1:
            owners.append((np.full((len(rows), 1), key), np.full(len(rows), len(self.words))))
        keys = np.stack([joined(owner, features.keys[rows]) for owner, _ in owners], axis=1)
        self._keys, columns = np.unique(keys, return_inverse=True)
        columns = columns.reshape(keys.shape)
        vector_columns = np.stack([block[:, None] * size + np.arange(size) for _, block in owners], axis=1)
        sparse = _matrix(columns, features.scales[rows], len(self._keys))
        vectors = _matrix(vector_columns, features.vectors[rows], (len(self.words) + 1) * size)
        self._matrix = hstack([sparse, vectors], "csr")
        self._placed, self._shared = np.zeros((2, self._matrix.shape[1]), np.bool_)
        self._placed[columns[..., :-BAG_SIZE]] = self._shared[columns[:, 1:]] = self._shared[-size:] = True

    def held_out_scores(self, setting: Setting) -> np.ndarray:
        scores = np.zeros((len(self.rows), self._count))
        for outside in (self._fold == number for number in range(_FOLDS)):
            scores[outside] = self._matrix[outside] @ self._fit(np.flatnonzero(~outside), setting)
        return scores

    def weights(self, setting: Setting) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The keys that matter, their weights, and each word's weights for the vectors."""
        sparse, dense = np.split(self._fit(np.arange(len(self.rows)), setting), [len(self._keys)])
        kept = abs(sparse).max(1) > _NEGLIGIBLE
        blocks = dense.reshape(-1, self._size, self._count).transpose(0, 2, 1)
        return self._keys[kept], sparse[kept], blocks[:-1] + blocks[-1]

    def _fit(self, rows: np.ndarray, setting: Setting) -> np.ndarray:
        """A column of weights for each sense, against the rest."""
        scales = np.where(self._placed, setting.placed_scale, 1) * np.where(self._shared, _SHARED_SCALE, 1)
        matrix = self._matrix[rows].astype(np.float64)
        matrix.data *= scales[matrix.indices]
        matrix.resize(len(rows) + 2, len(scales))  # An empty row for each class lets a fold lack one.
        weights = np.zeros((len(scales), self._count))
        for sense in range(self._count if self._count > 2 else self._count - 1):
            svm = LinearSVC(C=setting.cost, fit_intercept=False, dual=True, tol=0.01, max_iter=10_000, random_state=0)
            weights[:, sense] = svm.fit(matrix, [*(self.senses[rows] == sense), True, False]).coef_[0] * scales
        if self._count == 2:
            weights[:, 1] = -weights[:, 0]
        return weights


def _matrix(columns: np.ndarray, values: np.ndarray, width: int) -> csr_matrix:
    """`columns[row, copy, place]` is a column that holds `values[row, place]`."""
    rows, places = np.nonzero(values)
    copies = columns.shape[1]
    entries = np.repeat(values[rows, places], copies), (np.repeat(rows, copies), columns[rows, :, places].ravel())
    return csr_matrix(entries, shape=(len(values), width))


def _fit_families(
    lexicon: Lexicon, word: np.ndarray, features: Features, senses: np.ndarray
) -> tuple[Weights, np.ndarray]:
    families = [_Family(lexicon, key, word, features, senses) for key in np.unique(family_keys(lexicon)[word])]
    _, sharpness, setting = min((*_calibrated(families, setting), setting) for setting in _SETTINGS)
    parts, dense = [], np.zeros((len(lexicon.words), lexicon.width, features.vectors.shape[1]), np.float32)
    for family in families:
        keys, rows, blocks = family.weights(setting)
        parts.append((keys, rows * sharpness))
        dense[family.words, : rows.shape[1]] = blocks * sharpness
    return Weights.merged(parts, lexicon.width), dense


def _calibrated(families: list[_Family], setting: Setting) -> tuple[float, float]:
    """The least log loss of held-out scores, and the factor that gives it. A prior keeps a few uses from certainty."""
    scores = [family.held_out_scores(setting) for family in families]
    right = sum(own[np.arange(len(own)), family.senses].sum() for own, family in zip(scores, families, strict=True))

    def loss(factor: float) -> float:
        return float(sum(logsumexp(factor * own, axis=1).sum() for own in scores) - factor * right + factor**2 / 8)

    best = minimize_scalar(loss, bounds=(0.05, 8), method="bounded")
    return float(best.fun), float(best.x)
