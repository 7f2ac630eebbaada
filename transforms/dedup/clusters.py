"""Clusters in which every member is a near copy of the survivor itself, so that no chain joins unlike texts."""

from itertools import pairwise

import numpy as np

from transforms.dedup.candidates import Group
from transforms.dedup.comparison import Text, similarity, text_of
from transforms.dedup.fingerprints import folded_words
from transforms.staging.catalogue import Catalogue

MOST_COMPARISONS = 12  # For each text.
MATCH = np.dtype([("document", np.int64), ("survivor", np.int64), ("similarity", np.float32)])


def cluster_group(catalogue: Catalogue, group: Group) -> np.ndarray:
    """A `MATCH` for each document that is a near copy of one with a better claim."""
    texts = catalogue.read(["text"], group.documents)["text"].combine_chunks()
    neighbours: list[list[int]] = [[] for _ in group.documents]
    for earlier, later in np.sort(group.pairs, axis=1).tolist():
        if len(neighbours[later]) < MOST_COMPARISONS:
            neighbours[later].append(earlier)
    matches = []
    for first, last in pairwise(group.sets.tolist()):
        members = [text_of(words) for words in folded_words(texts[first:last].to_pylist())]
        for member, survivor, score in cluster(members, [[n - first for n in own] for own in neighbours[first:last]]):
            matches.append((group.documents[first + member], group.documents[first + survivor], score))
    return np.array(matches, MATCH)


def cluster(texts: list[Text], neighbours: list[list[int]]) -> list[tuple[int, int, float]]:
    """`texts` come best claim first, and `neighbours` lists each one's likely copies among the earlier ones."""
    survivor_of: list[int] = []
    survivors: list[int] = []
    matches = []
    for number, text in enumerate(texts):
        # Two poor reprints may resemble only their original, so the set's first survivors are tried as well.
        likely = dict.fromkeys([*(survivor_of[other] for other in neighbours[number]), *survivors[:MOST_COMPARISONS]])
        for survivor in sorted(list(likely)[:MOST_COMPARISONS]):
            if score := similarity(texts[survivor], text):
                matches.append((number, survivor, score))
                break
        else:
            survivors.append(survivor := number)
        survivor_of.append(survivor)
    return matches
