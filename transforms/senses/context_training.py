"""Training the default method: a linear SVM for each family of words, scaled so that its scores give probabilities."""

from collections.abc import Mapping

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.sparse import csr_matrix, hstack
from scipy.special import logsumexp
from sklearn.svm import LinearSVC

from transforms.senses.context import FeatureMaker, Features, family_keys
from transforms.senses.embedding import Embedding
from transforms.senses.lexicon import Lexicon
from transforms.senses.uses import Uses
from transforms.senses.weights import Weights, joined, keys_of
from transforms.text.folding import fold

_COST = 0.7
_SHARED_SCALE = 0.8
_CALIBRATION_FOLDS = 3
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
    keys = np.sort(keys_of([fold(form) for form in uses.forms])[uses.window])
    distinct, counts = np.unique(keys[np.diff(keys, prepend=np.uint64(0)) != 0], return_counts=True)
    rarity = 1 - np.log(1 + counts) / np.log(len(uses) + 2)
    return {"word_keys": distinct, "word_rarity": rarity.astype(np.float16)}


def _fit_families(
    lexicon: Lexicon, word: np.ndarray, features: Features, senses: np.ndarray
) -> tuple[Weights, np.ndarray]:
    families, size = family_keys(lexicon), features.vectors.shape[1]
    dense = np.zeros((len(lexicon.words), lexicon.width, size), np.float32)
    parts, held_out = [], np.full((len(word), lexicon.width), -np.inf)
    for family in np.unique(families[word]):
        members, rows = np.flatnonzero(families == family), np.flatnonzero(families[word] == family)
        count = lexicon.sense_counts[members[0]]
        owners = [(lexicon.keys[word[rows], None], np.searchsorted(members, word[rows]), 1.0)]
        if len(members) > 1:
            owners.append((np.full((len(rows), 1), family), np.full(len(rows), len(members)), _SHARED_SCALE))
        keys = np.hstack([joined(owner, features.keys[rows]) for owner, _, _ in owners])
        distinct, numbers = np.unique(keys, return_inverse=True)
        sparse = _matrix(numbers.reshape(keys.shape), np.hstack([features.scales[rows]] * len(owners)), len(distinct))
        columns = np.hstack([block[:, None] * size + np.arange(size) for _, block, _ in owners])
        vectors = _matrix(columns, np.hstack([features.vectors[rows]] * len(owners)), (len(members) + 1) * size)
        scales = np.ones(len(distinct) + vectors.shape[1])
        if len(members) > 1:
            scales[numbers.reshape(keys.shape)[:, features.keys.shape[1] :]] = scales[-size:] = _SHARED_SCALE
        matrix = hstack([sparse, vectors]).multiply(scales).tocsr()

        fold_of = np.argsort(np.lexsort((senses[rows], word[rows]))) % _CALIBRATION_FOLDS
        for inside in (fold_of != number for number in range(_CALIBRATION_FOLDS)):
            held_out[rows[~inside], :count] = matrix[~inside] @ _svm(matrix[inside], senses[rows[inside]], count)
        weights = _svm(matrix, senses[rows], count) * scales[:, None]
        kept = abs(weights[: len(distinct)]).max(1) > _NEGLIGIBLE
        parts.append((distinct[kept], weights[: len(distinct)][kept]))
        blocks = weights[len(distinct) :].reshape(-1, size, count).transpose(0, 2, 1)
        dense[members, :count] = blocks[:-1] + blocks[-1]
    sharpness = _sharpness(held_out, senses)
    return Weights.merged([(keys, rows * sharpness) for keys, rows in parts], lexicon.width), dense * sharpness


def _matrix(columns: np.ndarray, values: np.ndarray, width: int) -> csr_matrix:
    rows, places = np.nonzero(values)
    return csr_matrix((values[rows, places], (rows, columns[rows, places])), shape=(len(values), width))


def _svm(matrix: csr_matrix, senses: np.ndarray, count: int) -> np.ndarray:
    """A column of weights for each sense, against the rest."""
    weights = np.zeros((matrix.shape[1], count))
    for sense in range(count - 1 if count == 2 else count if count > 2 else 0):
        # Each class gets one empty row, which changes no weight and lets a fold lack a class.
        padded = csr_matrix(matrix, copy=True)
        padded.resize(len(senses) + 2, matrix.shape[1])
        svm = LinearSVC(C=_COST, fit_intercept=False, dual=True, tol=0.01, max_iter=10_000, random_state=0)
        weights[:, sense] = svm.fit(padded, [*(senses == sense), True, False]).coef_[0]
    if count == 2:
        weights[:, 1] = -weights[:, 0]
    return weights


def _sharpness(scores: np.ndarray, senses: np.ndarray) -> float:
    """The factor that makes the softmax of held-out scores fit best. A weak prior keeps a few uses from certainty."""
    right = scores[np.arange(len(senses)), senses]

    def loss(factor: float) -> float:
        return float((logsumexp(factor * scores, axis=1) - factor * right).sum() + factor**2 / 8)

    return float(minimize_scalar(loss, bounds=(0.5, 8), method="bounded").x)
