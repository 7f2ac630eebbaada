"""Pairs of texts that may be near copies, gathered into groups that can be checked apart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from transforms.arrays import offsets_of
from transforms.dedup.fingerprints import BAND_COLUMNS, BANDS
from transforms.staging.catalogue import Catalogue
from transforms.text.characters import MIX

FEWEST_LETTERS = 24  # In a shorter text, one letter is a different word more often than a misreading.
NEIGHBOURS = 4  # Each text in a bucket is paired with this many, so a huge bucket costs linear time.
LEAST_LENGTH_RATIO, LEAST_AGREEMENT = 0.8, 0.3
_DOCUMENTS_A_TASK = 1_000_000
_LETTERS_A_GROUP = 40_000_000
_PAIRS_AT_ONCE = 200_000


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
    _, examples = np.unique(table["fingerprint"].to_numpy(), return_index=True)
    letters = table["letters"].to_numpy()[examples]
    texts = np.argsort(letters, kind="stable")  # So that a bucket's neighbours are of like length.
    texts = texts[letters[texts] >= FEWEST_LETTERS]
    found, place_bits = [np.empty(0, np.int64)], len(texts).bit_length()
    for band in bands:
        # One plain sort of the band's hash with the text's place below it is many times quicker than a stable argsort.
        hashed = table[band].to_numpy()[examples[texts]] * MIX >> place_bits << place_bits
        keys = np.sort(hashed | np.arange(len(texts), dtype=np.uint64))
        values, members = keys >> place_bits, texts[keys & ((1 << place_bits) - 1)]
        for step in range(1, NEIGHBOURS + 1):
            same = np.flatnonzero(values[step:] == values[:-step])
            shorter, longer = members[same], members[same + step]
            close = letters[shorter] >= LEAST_LENGTH_RATIO * letters[longer]
            found.append(shorter[close] << 32 | longer[close])
    return np.unique(np.concatenate(found))


def best_copies(fingerprints: np.ndarray, ranks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each distinct text, the document with the best claim; and for each document, its text."""
    by_rank = np.argsort(ranks)
    distinct, first = np.unique(fingerprints[by_rank], return_index=True)
    return by_rank[first], np.searchsorted(distinct, fingerprints)


def group_pairs(catalogue: Catalogue, found: Sequence[np.ndarray]) -> list[Group]:
    packed = np.unique(np.concatenate([np.empty(0, np.int64), *found]))
    if not len(packed):
        return []
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    ranks = catalogue.ranks()
    best, _ = best_copies(catalogue.read(["fingerprint"])["fingerprint"].to_numpy(), ranks)
    texts, pairs = np.unique(np.column_stack([packed >> 32, packed & 0xFFFFFFFF]), return_inverse=True)
    documents = best[texts]
    table = catalogue.read(["letters", *BAND_COLUMNS], documents)
    agreement = _agreement(np.column_stack([table[band].to_numpy() for band in BAND_COLUMNS]).view(np.uint16), pairs)
    pairs = pairs[np.argsort(-agreement, kind="stable")[: np.count_nonzero(agreement >= LEAST_AGREEMENT)]]

    graph = coo_array((np.ones(len(pairs), np.bool_), pairs.T), shape=(len(documents), len(documents)))
    labels = connected_components(graph, directed=False)[1]
    paired = np.unique(pairs)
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


def _agreement(signatures: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """The estimated share of shingles that each pair has in common."""
    chunks = np.array_split(pairs, len(pairs) // _PAIRS_AT_ONCE + 1)
    return np.concatenate([(signatures[chunk[:, 0]] == signatures[chunk[:, 1]]).mean(axis=1) for chunk in chunks])
