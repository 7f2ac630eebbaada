"""A linear model that picks one of a few options from hashed features."""

import numpy as np

from transforms.kernels import kernel
from transforms.text.characters import MIX

BITS = 21
STEP = np.float32(1 / 32)  # Weights are stored in bytes, as multiples of this.


def combine(*hashes: np.ndarray | int) -> np.ndarray:
    """One hash of several, in order. Begin with a number that tells the feature from its fellows."""
    mixed = np.zeros((), np.uint32)
    with np.errstate(over="ignore"):
        for value in hashes:
            mixed = (mixed ^ (mixed >> np.uint32(15)) ^ np.asarray(value, np.uint32)) * np.uint32(0x9E3779B1)
    return np.asarray(mixed)


@kernel
def _slot(feature: int, name: int) -> np.int64:
    mixed = (np.uint64(feature) << np.uint64(32) | np.uint64(name)) * MIX
    return np.int64(((mixed ^ mixed >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)) >> np.uint64(64 - BITS))


@kernel
def score(weights: np.ndarray, features: np.ndarray, names: np.ndarray) -> np.ndarray:
    """`features[example]` are paired with each name in `names[example, option]`, and the pairs' weights summed.

    An option may have several names, to share what it learns with others. A name of zero is no name.
    """
    scores = np.zeros(names.shape[:2], np.float32)
    for example in range(names.shape[0]):
        for option in range(names.shape[1]):
            total = 0
            for name in names[example, option]:
                if name:
                    for feature in features[example]:
                        total += weights[_slot(feature, name)]
            scores[example, option] = total * STEP
    return scores


def fit(
    features: np.ndarray,
    names: np.ndarray,
    priors: np.ndarray,
    answers: np.ndarray,
    importance: np.ndarray,
    passes: int,
) -> np.ndarray:
    """Softmax regression by AdaGrad with feature dropout. `priors` are added to the scores, as they are in use."""
    weights, squares = np.zeros(1 << BITS, np.float32), np.full(1 << BITS, 0.5, np.float32)
    rng = np.random.default_rng(0)
    for _ in range(passes):
        used = rng.random(features.shape, np.float32) > 0.25
        _descend(weights, squares, features, used, names, priors, answers, importance, rng.permutation(len(answers)))
    return np.clip(np.round(0.75 * weights / STEP), -127, 127).astype(np.int8)


@kernel
def _descend(
    weights: np.ndarray,
    squares: np.ndarray,
    features: np.ndarray,
    used: np.ndarray,
    names: np.ndarray,
    priors: np.ndarray,
    answers: np.ndarray,
    importance: np.ndarray,
    order: np.ndarray,
) -> None:
    for example in order:
        present = features[example][used[example]]
        scores = priors[example].copy()
        for option in range(len(scores)):
            for name in names[example, option]:
                if name:
                    for feature in present:
                        scores[option] += weights[_slot(feature, name)]
        odds = np.exp(scores - scores.max())
        for option in range(len(scores)):
            slope = (odds[option] / odds.sum() - (option == answers[example])) * importance[example]
            for name in names[example, option]:
                if name and abs(slope) > 2e-3:
                    for feature in present:
                        slot = _slot(feature, name)
                        squares[slot] += slope * slope
                        weights[slot] -= 0.15 * slope / np.sqrt(squares[slot])
