"""Yarowsky's bootstrapping: a decision list that starts from the definitions and then learns from its own choices."""

import numpy as np
from scipy.sparse import csr_matrix

from transforms.learning.weights import ABSENT, Weights
from transforms.senses.definitions import Definitions
from transforms.senses.evidence import evidence_in, strongest
from transforms.senses.lesk import overlaps
from transforms.senses.uses import Uses

_ROUNDS = 10
_SMOOTHING = 0.1
_SURE = 4.5  # The log-likelihood ratio at which a rule labels a use for the next round.


def decision_list(definitions: Definitions, uses: Uses) -> Weights:
    lexicon, seeding, parts = definitions.lexicon, overlaps(definitions), []
    for word in np.unique(uses.word):
        own, count = uses.select(uses.word == word), lexicon.sense_counts[word]
        keys = evidence_in(own, lexicon)
        overlap = seeding.of(keys).sum(1)[:, :count]
        clear = (overlap > 0).any(1) & ((overlap == overlap.max(1, keepdims=True)).sum(1) == 1)
        seeds = np.where(clear, overlap.argmax(1), -1)
        distinct, numbers = np.unique(keys, return_inverse=True)
        numbers, labels = numbers.reshape(keys.shape), seeds
        rows, places = np.nonzero(keys)
        holders = csr_matrix((np.ones(len(rows)), (numbers[rows, places], rows)), (len(distinct), len(own)))
        for _ in range(_ROUNDS):
            counts = holders @ (_one_sense_a_document(labels, own.document, count)[:, None] == np.arange(count))
            ratios = np.log((counts + _SMOOTHING) / (counts.sum(1, keepdims=True) - counts + _SMOOTHING))
            ratios = np.maximum(ratios, 0)
            best = strongest(ratios[numbers])
            labels, previous = np.where(best.max(1) >= _SURE, best.argmax(1), seeds), labels
            if np.array_equal(labels, previous):
                break
        kept = ratios.any(1) & (distinct != ABSENT)
        parts.append((distinct[kept], ratios[kept]))
    return Weights.merged(parts, lexicon.width)


def _one_sense_a_document(labels: np.ndarray, documents: np.ndarray, count: int) -> np.ndarray:
    """Every use takes the sense that has a majority in its document, if one has."""
    _, document = np.unique(documents, return_inverse=True)
    votes = np.zeros((document.max() + 1, count))
    np.add.at(votes, (document[labels >= 0], labels[labels >= 0]), 1)
    return np.where((2 * votes.max(1) > votes.sum(1))[document], votes.argmax(1)[document], labels)
