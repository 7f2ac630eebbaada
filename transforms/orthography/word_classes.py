"""Classes of words that keep the same company, so that a rare neighbour still tells something."""

from collections import Counter

import numpy as np

from transforms.text.folding import fold
from transforms.text.tokens import Tokens

PARTICLES, CLASSES, LEAST_COUNT = 70, 40, 4


def learn_classes(texts: list[Tokens]) -> dict[str, int]:
    """The commonest words are particles, marked -1. The rest are clustered by which particles stand beside them."""
    from sklearn.cluster import KMeans

    keys = [[fold(word) for word in tokens.words] for tokens in texts]
    counts: Counter[str] = Counter()
    for tokens, own in zip(texts, keys, strict=True):
        for key, count in zip(own, np.bincount(tokens.word).tolist(), strict=True):
            counts[key] += count
    ranked = [key for key, count in counts.most_common() if count >= LEAST_COUNT]
    rank = {key: number for number, key in enumerate(ranked)}
    stream = np.concatenate(
        [
            np.array([rank.get(key, len(ranked)) for key in own], np.int64)[tokens.word]
            for tokens, own in zip(texts, keys, strict=True)
        ]
    )
    width = PARTICLES + 1
    near = np.minimum(stream, PARTICLES)
    sides = [(stream[1:], near[:-1]), (stream[:-1], near[1:])]
    company = np.hstack(
        [
            np.bincount(word * width + other, minlength=(len(ranked) + 1) * width).reshape(-1, width)
            for word, other in sides
        ]
    )
    company = company[PARTICLES:-1]
    classes = dict.fromkeys(ranked[:PARTICLES], -1)
    if len(company) >= 2 * CLASSES:
        clusters = KMeans(CLASSES, n_init=1, random_state=0).fit_predict(
            np.sqrt(company / company.sum(axis=1, keepdims=True))
        )
        classes.update(zip(ranked[PARTICLES:], (clusters + 1).tolist(), strict=True))
    return classes
