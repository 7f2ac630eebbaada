"""A word's uses, grouped into senses by their vectors."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from schemas.errors import UsageError
from transforms.senses.embedding import Embedding
from transforms.senses.uses import Uses
from transforms.text.characters import hashes_of
from transforms.vectors.word_vectors import unit_rows

_MOST_CLUSTERS = 8  # When the number is ours to choose.
_NEIGHBOUR_WEIGHT = 0.5  # At full weight, clusters follow the particle before the word and not its meaning.
_SHOWN_WORDS, _SHOWN_USES, _SHOWN_TOKENS = 8, 5, 8


@dataclass(frozen=True)
class Cluster:
    uses: int
    words: list[str]  # Those that most set its contexts apart.
    examples: list[str]  # The most typical, with the word in brackets.


def cluster_labels(uses: Uses, embedding: Embedding, count: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Each use's cluster, the largest being 0, and its distance from the centre. By default, the best silhouette."""
    vectors = embedding.of_uses(uses, embedding.rows_of(hashes_of(uses.folded)))
    vectors[:, vectors.shape[1] // 3 :] *= _NEIGHBOUR_WEIGHT
    vectors = unit_rows(vectors - vectors.mean(0))
    distinct = len(np.unique(vectors, axis=0))
    if count is not None and not 1 <= count <= distinct:
        raise UsageError(f"--clusters must be from 1 to the number of different uses, {distinct}")
    counts = [count] if count else range(2, min(_MOST_CLUSTERS, distinct - 1) + 1) or [1]
    fits = [KMeans(number, n_init=4, random_state=0).fit(vectors) for number in counts]
    best = max(fits, key=lambda fit: silhouette_score(vectors, fit.labels_)) if len(fits) > 1 else fits[0]
    rank = np.argsort(np.argsort(-np.bincount(best.labels_), kind="stable"))
    return rank[best.labels_], best.transform(vectors).min(1)


def clusters_of(uses: Uses, embedding: Embedding, count: int | None = None) -> list[Cluster]:
    labels, distances = cluster_labels(uses, embedding, count)
    contexts = [{uses.folded[form]: uses.forms[form] for form in row if form} for row in uses.near(10).tolist()]
    everywhere = Counter(key for context in contexts for key in context)
    written = Counter(item for context in contexts for item in context.items())
    shown = dict(item for item, _ in reversed(written.most_common()))
    clusters = []
    for label in np.unique(labels):
        rows = np.flatnonzero(labels == label)
        inside = Counter(key for row in rows for key in contexts[row])
        share = len(rows) / len(uses)
        excess = {
            key: (n - share * everywhere[key]) / (share * everywhere[key] + 1) ** 0.5 for key, n in inside.items()
        }
        words = sorted(excess, key=lambda key: (-excess[key], key))[:_SHOWN_WORDS]
        typical = rows[np.argsort(distances[rows], kind="stable")][: 10 * _SHOWN_USES]
        examples = dict.fromkeys("{} [{}] {}".format(*uses.text(row, _SHOWN_TOKENS)).strip() for row in typical)
        clusters.append(Cluster(len(rows), [shown[key] for key in words], list(examples)[:_SHOWN_USES]))
    return clusters
