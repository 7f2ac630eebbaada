"""Clusters in which every member is a near copy of the survivor itself, so that no chain joins unlike texts."""

from itertools import islice, pairwise

import numpy as np

from transforms.arrays import offsets_of
from transforms.dedup.candidates import Group
from transforms.dedup.comparison import Text, similarity, texts_of
from transforms.staging.catalogue import Catalogue

MOST_COMPARISONS = 12  # For each text.
MATCH = np.dtype([("document", np.int64), ("survivor", np.int64), ("similarity", np.float32)])


def cluster_group(catalogue: Catalogue, group: Group) -> np.ndarray:
    """A `MATCH` for each document that is a near copy of one with a better claim."""
    texts = texts_of(catalogue.read(["text"], group.documents)["text"].to_pylist())
    earlier, later = np.sort(group.pairs, axis=1).T
    neighbours = earlier[np.argsort(later, kind="stable")].tolist()
    offsets = offsets_of(np.bincount(later, minlength=len(group.documents))).tolist()
    survivor_of: list[int] = []
    matches = []
    for first, last in pairwise(group.sets.tolist()):
        survivors: dict[int, Text] = {}
        # Two poor reprints may resemble only their original, so the set's first survivors are tried as well.
        leaders: list[int] = []
        for number, text in zip(range(first, last), texts, strict=False):
            near = neighbours[offsets[number] : min(offsets[number + 1], offsets[number] + MOST_COMPARISONS)]
            likely = dict.fromkeys([*map(survivor_of.__getitem__, near), *leaders])
            for survivor in sorted(islice(likely, MOST_COMPARISONS)):
                if score := similarity(survivors[survivor], text):
                    matches.append((group.documents[number], group.documents[survivor], score))
                    break
            else:
                survivors[survivor := number] = text
                leaders += [number] * (len(leaders) < MOST_COMPARISONS)
            survivor_of.append(survivor)
    return np.array(matches, MATCH)
