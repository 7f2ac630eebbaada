"""Storing labelled tokens as the memory-based tagger's cases."""

from collections.abc import Sequence

import numpy as np

from transforms.tagging.memory import Cases, Decoder, Memory, Vocabulary, tree_order
from transforms.tagging.names import NameList
from transforms.text.characters import MIX, hashes_of
from transforms.text.tokens import Tokens

_AMBITAG_SHARE = 0.05  # A tag rarer than this for its word is taken for a slip.
_FREQUENT_WORDS = 200
_RARE_USES = 5


def gain_ratio(values: np.ndarray, tags: np.ndarray) -> float:
    """What a feature tells of the tag, as a share of the feature's own entropy."""
    codes = np.unique(values, return_inverse=True)[1]
    split = _entropy(codes)
    return (_entropy(tags) + split - _entropy(codes * (tags.max() + 1) + tags)) / split if split else 0.0


def _entropy(codes: np.ndarray) -> float:
    shares = np.unique(codes, return_counts=True)[1] / len(codes)
    return float(-shares @ np.log2(shares))


def memorise(tokens: Tokens, labels: Sequence[str], names: NameList, pos: Decoder | None) -> tuple[Vocabulary, Memory]:
    tags, codes = np.unique(labels, return_inverse=True)
    counts = _count(tokens.word, codes)
    vocabulary = _vocabulary(tokens.words, counts)
    _, known, unknown = Cases(vocabulary, names, pos)(tokens)
    place = np.arange(len(tokens)) - tokens.sentences[tokens.sentence]
    for back in range(2):
        known[:, back] = unknown[:, back] = np.where(place > back, np.roll(codes, back + 1) + 1, 0)
    uses = counts.sum(axis=1)[tokens.word]
    rare = uses <= max(_RARE_USES, uses.min())
    weights = np.array([gain_ratio(column, codes[rare]) for column in unknown[rare].T], np.float32)
    neighbours = np.ascontiguousarray(unknown[rare].T), codes[rare].astype(np.int32), weights
    return vocabulary, Memory(tags, *_tree(known, codes), *neighbours)


def _count(groups: np.ndarray, codes: np.ndarray) -> np.ndarray:
    counts = np.zeros((groups.max() + 1, codes.max() + 1), np.int32)
    np.add.at(counts, (groups, codes), 1)
    return counts


def _vocabulary(words: Sequence[str], counts: np.ndarray) -> Vocabulary:
    uses = counts.sum(axis=1)
    possible = counts >= _AMBITAG_SHARE * uses[:, None]
    ambitags = np.unique(np.column_stack([counts.argmax(axis=1), possible]), axis=0, return_inverse=True)[1].ravel()
    hashes = hashes_of(words)
    frequent = np.where(uses > _RARE_USES, hashes, np.uint64(0))
    frequent[np.argsort(-uses, kind="stable")[_FREQUENT_WORDS:]] = 0
    order = np.argsort(hashes)
    return Vocabulary(hashes[order], ambitags[order], frequent[order])


def _tree(cases: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    weights = np.array([gain_ratio(column, codes) for column in cases.T], np.float32)
    paths, inherited = np.ones(len(cases), np.uint64), np.zeros((len(cases), codes.max() + 1), np.float32)
    levels = []
    for column in tree_order(weights):
        paths = (paths ^ cases[:, column]) * MIX
        nodes, first, node = np.unique(paths, return_index=True, return_inverse=True)
        votes = _count(node, codes) + inherited[first]  # A parent has one vote, which settles ties.
        shares = votes / votes.sum(axis=1, keepdims=True)
        inherited = shares[node]
        levels.append((nodes, shares.argmax(axis=1).astype(np.int32), shares.max(axis=1).astype(np.float32)))
    nodes, tags, shares = map(np.concatenate, zip(*levels, strict=True))
    by_hash = np.argsort(nodes)
    return weights, nodes[by_hash], tags[by_hash], shares[by_hash]
