"""Simplified Lesk: the sense whose definition shares most with the context, rare words counting more."""

import numpy as np

from transforms.learning.weights import Weights
from transforms.senses.definitions import Definitions
from transforms.senses.evidence import ANYWHERE, evidence_keys


def overlaps(definitions: Definitions) -> Weights:
    lexicon, parts = definitions.lexicon, []
    for word, bags in enumerate(definitions.bags):
        columns = np.unique(bags.indices)
        keys = evidence_keys(lexicon.keys[word, None], definitions.keys[columns], np.array([ANYWHERE]))
        parts.append((keys, bags[:, columns].toarray().T))
    return Weights.merged(parts, lexicon.width)
