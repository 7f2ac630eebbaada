"""Pairs of texts that may be near copies, gathered into groups that can be checked apart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from transforms.arrays import changes, compact, distinct, offsets_of
from transforms.dedup.fingerprints import BAND_COLUMNS, BANDS, ROWS
from transforms.kernels import kernel
from transforms.staging.catalogue import Catalogue
from transforms.text.characters import MIX

FEWEST_LETTERS = 24  # In a shorter text, one letter is a different word more often than a misreading.
NEIGHBOURS = 4  # Each text in a bucket is paired with this many, so a huge bucket costs linear time.
LEAST_LENGTH_RATIO, LEAST_AGREEMENT = 0.8, 0.3
_DOCUMENTS_A_TASK = 1_000_000
_LETTERS_A_GROUP = 40_000_000


@dataclass(frozen=True)
class Group:
    """Documents with distinct texts, best claim first within each connected set, and their pairs by place here."""

    documents: np.ndarray
    sets: np.ndarray  # Offsets.
    pairs: np.ndarray  # The likeliest first.
    letters: int


def band_tasks(catalogue: Catalogue) -> list[list[str]]:
    count = min(BANDS, max(2, len(catalogue) // _DOCUMENTS_A_TASK * 4)) if len(catalogue) else 0
    return [BAND_COLUMNS[task::count] for task in range(count)]


def find_pairs(catalogue: Catalogue, bands: list[str]) -> np.ndarray:
    """Pairs that agree on one of these bands. Texts are numbered by fingerprint, which no file order changes."""
    table = catalogue.read(["fingerprint", "letters", *bands])
    order = np.argsort(fingerprints := table["fingerprint"].to_numpy())
    examples = order[changes(fingerprints[order])]
    letters = table["letters"].to_numpy()[examples]
    texts = np.argsort(letters, kind="stable")  # So that a bucket's neighbours are of like length.
    texts = texts[letters[texts] >= FEWEST_LETTERS]
    rows, sizes, places = examples[texts], letters[texts], np.arange(len(texts), dtype=np.uint64)
    found, place_bits = [np.empty(0, np.int64)], len(texts).bit_length()
    for band in bands:
        # One plain sort of the band's hash with the text's place below it is many times quicker than a stable argsort.
        keys = np.sort(table[band].to_numpy().take(rows) * MIX >> place_bits << place_bits | places)
        values, members = keys >> place_bits, (keys & ((1 << place_bits) - 1)).view(np.int64)
        same = np.flatnonzero(values[1:] == values[:-1])
        for step in range(1, NEIGHBOURS + 1):
            same = same[same + step < len(values)]
            same = same[values[same + step] == values[same]]
            shorter, longer = members[same], members[same + step]
            close = sizes[shorter] >= LEAST_LENGTH_RATIO * sizes[longer]
            found.append(texts[shorter[close]] << 32 | texts[longer[close]])
    return distinct(np.concatenate(found))


def best_copies(fingerprints: np.ndarray, ranks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each distinct text, the document with the best claim; and for each document, its text."""
    order = np.argsort(fingerprints)
    first, text, by_rank = changes(fingerprints[order]), np.empty_like(order), np.empty_like(order)
    text[order], by_rank[ranks] = np.cumsum(first) - 1, np.arange(len(ranks))
    return by_rank[np.minimum.reduceat(ranks[order], np.flatnonzero(first))], text


def group_pairs(catalogue: Catalogue, found: Sequence[np.ndarray]) -> list[Group]:
    packed = distinct(np.concatenate([np.empty(0, np.int64), *found]))
    if not len(packed):
        return []
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    ranks = catalogue.ranks()
    best, _ = best_copies(catalogue.read(["fingerprint"])["fingerprint"].to_numpy(), ranks)
    texts, pairs = compact(np.column_stack([packed >> 32, packed & 0xFFFFFFFF]), len(best))
    documents = best[texts]
    table = catalogue.read(["letters", *BAND_COLUMNS], documents)
    agreement = _agreement(np.column_stack([table[band].to_numpy() for band in BAND_COLUMNS]).view(np.uint16), pairs)
    pairs = pairs[
        np.argsort(-agreement, kind="stable")[: np.count_nonzero(agreement >= LEAST_AGREEMENT * BANDS * ROWS)]
    ]

    graph = coo_array((np.ones(len(pairs), np.bool_), pairs.T), shape=(len(documents), len(documents)))
    labels = connected_components(graph, directed=False)[1]
    paired = distinct(pairs)
    letters = table["letters"].to_numpy()
    count = max(catalogue.job.lanes or 2, int(letters[paired].sum()) // _LETTERS_A_GROUP)
    groups, place = [], np.zeros(len(documents), np.int64)
    for number in range(count):
        members = paired[labels[paired] % count == number]
        members = members[np.lexsort((ranks[documents[members]], labels[members]))]
        place[members] = np.arange(len(members))
        sets = offsets_of(np.unique(labels[members], return_counts=True)[1])
        own = place[pairs[labels[pairs[:, 0]] % count == number]]
        groups.append(Group(documents[members], sets, own, int(letters[members].sum())))
    return [group for group in groups if len(group.documents)]


@kernel
def _agreement(signatures: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """How many of its hashes each pair shares, which goes with its share of shingles in common."""
    counts = np.empty(len(pairs), np.int16)
    for pair in range(len(pairs)):
        one, other, count = signatures[pairs[pair, 0]], signatures[pairs[pair, 1]], 0
        for row in range(len(one)):
            count += one[row] == other[row]
        counts[pair] = count
    return counts
