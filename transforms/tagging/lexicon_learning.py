"""Learning a lexicon from unlabelled text: which words take capitals, and which keep the same company."""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from transforms.arrays import distinct, owners_of, runs
from transforms.cores import in_parallel
from transforms.tagging.lexicon import Lexicon
from transforms.tagging.names import Name
from transforms.text.characters import hashes_of
from transforms.text.folding import fold
from transforms.text.tokens import Tokens

DIMENSIONS = 32
MOST_TOKENS = 25_000_000  # No more batches are read once there are so many.
_FEWEST_USES = 2
_MOST_VECTORS = 60_000
_CONTEXT_WORDS = 1000
_CAPITAL_SHARES = (0.02, 0.25, 0.6, 0.95)  # The bounds between Lexicon.CAPITALS.


class _Batch(NamedTuple):
    """For each token: its place among the lexicon's keys, and what its spelling and position show."""

    entry: np.ndarray
    capital: np.ndarray
    telling: np.ndarray  # A capital says little after punctuation or in a heading.
    sentences: np.ndarray


def _described(tokens: Tokens) -> tuple[np.ndarray, _Batch]:
    """The hashes of its folded words, and a batch whose entries are places among those."""

    def of_tokens(test: Callable[[str], bool]) -> np.ndarray:
        return np.fromiter(map(test, tokens.words), np.bool_, len(tokens.words))[tokens.word]

    telling = np.roll(of_tokens(lambda word: word[0].isalnum() or word == ","), 1) & ~of_tokens(str.isupper)
    telling[tokens.sentences[:-1]] = False
    batch = _Batch(tokens.word, of_tokens(lambda word: word != word.lower()), telling, tokens.sentences)
    return hashes_of([fold(word) for word in tokens.words]), batch


def learn_lexicon(texts: Iterable[Tokens], names: Sequence[Name]) -> Lexicon:
    types_of: dict[str, set[str]] = defaultdict(set)
    for words, name_type in names:
        for word in words:
            types_of[fold(word)].add(name_type)
    described, count = [], 0
    for tokens in texts:
        described.append(_described(tokens))
        if (count := count + len(tokens)) >= MOST_TOKENS:
            break
    named = hashes_of(list(types_of))
    keys = distinct(np.concatenate([named, *(hashes for hashes, _ in described)]))
    text = [own._replace(entry=np.searchsorted(keys, hashes).astype(np.int32)[own.entry]) for hashes, own in described]
    size = len(keys) + 1
    listings, codes = np.unique(np.array(["/".join(sorted(types)) for types in types_of.values()], str), False, True)
    listed = np.full(size, -1, np.int32)
    listed[np.searchsorted(keys, named)] = codes
    clusters = np.full((size, len(Lexicon.CLUSTER_COUNTS)), -1, np.int16)
    vectors = np.zeros((size, DIMENSIONS), np.int8)
    uses = _count((batch.entry for batch in text), size)
    common = np.argsort(-uses, kind="stable")[: min(np.count_nonzero(uses >= _FEWEST_USES), _MOST_VECTORS)]
    if len(common) > Lexicon.CLUSTER_COUNTS[-1] * 2:
        learnt = _vectors(text, common, size)
        vectors[common] = np.round(learnt / Lexicon.VECTOR_UNIT)
        for level, count in enumerate(Lexicon.CLUSTER_COUNTS):
            means = KMeans(min(count, len(np.unique(vectors[common], axis=0))), n_init=1, max_iter=30, random_state=0)
            clusters[common, level] = means.fit_predict(
                vectors[common].astype(np.float32), sample_weight=np.log(uses[common])
            )
    kept = (uses >= _FEWEST_USES) | (listed >= 0)
    kept[-1] = True
    capitals = _capitals(text, size)
    return Lexicon(keys[kept[:-1]], capitals[kept], clusters[kept], vectors[kept], listed[kept], listings)


def _count(entries: Iterable[np.ndarray], size: int) -> np.ndarray:
    return sum((np.bincount(own, minlength=size) for own in entries), np.zeros(size, np.int64))


def _capitals(text: Sequence[_Batch], size: int) -> np.ndarray:
    uses = _count((batch.entry[batch.telling | ~batch.capital] for batch in text), size)
    shares = _count((batch.entry[batch.telling & batch.capital] for batch in text), size) / np.maximum(uses, 1)
    return np.where(uses >= _FEWEST_USES, 1 + np.searchsorted(_CAPITAL_SHARES, shares), 0).astype(np.int8)


def _vectors(text: Sequence[_Batch], common: np.ndarray, size: int) -> np.ndarray:
    """Unit vectors of the `common` entries, from how often the commonest words stand at each place around them."""
    rank = np.full(size, -1, np.int32)
    rank[common] = np.arange(len(common))
    edge = _CONTEXT_WORDS + 2

    def company(offset: int, batch: _Batch) -> sparse.csr_array:
        ranks, sentence = rank[batch.entry], owners_of(batch.sentences)
        context = np.where((known := ranks >= 0) & (ranks < _CONTEXT_WORDS), ranks, _CONTEXT_WORDS + batch.capital)
        beside = np.where(np.roll(sentence, -offset) == sentence, np.roll(context, -offset), edge)
        pairs, counts = runs(np.sort((ranks * (edge + 1) + beside)[known].astype(np.int32)))
        return sparse.csr_array((counts.astype(np.float64), np.divmod(pairs, edge + 1)), (len(common), edge + 1))

    blocks = [
        normalize(reduce(operator.add, in_parallel(partial(company, offset), text)).sqrt()) * weight
        for offset, weight in ((-2, 0.4), (-1, 1.0), (1, 0.7), (2, 0.3))
    ]
    matrix = sparse.hstack(blocks, "csr")
    left, strengths, _ = randomized_svd(matrix, DIMENSIONS, random_state=0)
    return normalize(left * np.sqrt(strengths))
