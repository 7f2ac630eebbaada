"""Learning a lexicon from unlabelled text: which words take capitals, and which keep the same company."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from transforms.tagging.lexicon import Lexicon
from transforms.tagging.names import Name
from transforms.text.characters import Characters
from transforms.text.folding import fold
from transforms.text.tokens import Tokens

DIMENSIONS = 32
_FEWEST_USES = 2
_MOST_VECTORS = 60_000
_CONTEXT_WORDS = 1000
_CAPITAL_SHARES = (0.02, 0.25, 0.6, 0.95)  # The bounds between Lexicon.CAPITALS.


def learn_lexicon(text: Tokens, names: Sequence[Name]) -> Lexicon:
    types_of: dict[str, set[str]] = defaultdict(set)
    for words, name_type in names:
        for word in words:
            types_of[fold(word)].add(name_type)
    hashes = Characters.of([*map(fold, text.words), *types_of]).hashes()
    keys, entries = np.unique(hashes, return_inverse=True)
    entry, size = entries[text.word], len(keys) + 1
    listings, codes = np.unique(np.array(["/".join(sorted(types)) for types in types_of.values()], str), False, True)
    listed = np.full(size, -1, np.int32)
    listed[entries[len(text.words) :]] = codes
    clusters = np.full((size, len(Lexicon.CLUSTER_COUNTS)), -1, np.int16)
    vectors = np.zeros((size, DIMENSIONS), np.int8)
    uses = np.bincount(entry, minlength=size)
    common = np.argsort(-uses, kind="stable")[: min(np.count_nonzero(uses >= _FEWEST_USES), _MOST_VECTORS)]
    if len(common) > Lexicon.CLUSTER_COUNTS[-1] * 2:
        learnt = _vectors(text, entry, common, size)
        vectors[common] = np.round(learnt / Lexicon.VECTOR_UNIT)
        for level, count in enumerate(Lexicon.CLUSTER_COUNTS):
            means = KMeans(min(count, len(np.unique(vectors[common], axis=0))), n_init=1, max_iter=30, random_state=0)
            clusters[common, level] = means.fit_predict(
                vectors[common].astype(np.float32), sample_weight=np.log(uses[common])
            )
    kept = (uses >= _FEWEST_USES) | (listed >= 0)
    kept[-1] = True
    capitals = _capitals(text, entry, size)
    return Lexicon(keys[kept[:-1]], capitals[kept], clusters[kept], vectors[kept], listed[kept], listings)


def _capitals(text: Tokens, entry: np.ndarray, size: int) -> np.ndarray:
    """A capital says little after punctuation or in a heading, so those places are not counted."""
    capital = np.array([word != word.lower() for word in text.words], np.bool_)[text.word]
    telling = np.roll(np.array([word[0].isalnum() or word == "," for word in text.words], np.bool_)[text.word], 1)
    telling[text.sentences[:-1]] = False
    telling &= ~np.array([word.isupper() for word in text.words], np.bool_)[text.word]
    uses = np.bincount(entry[telling | ~capital], minlength=size)
    shares = np.bincount(entry[telling & capital], minlength=size) / np.maximum(uses, 1)
    return np.where(uses >= _FEWEST_USES, 1 + np.searchsorted(_CAPITAL_SHARES, shares), 0).astype(np.int8)


def _vectors(text: Tokens, entry: np.ndarray, common: np.ndarray, size: int) -> np.ndarray:
    """Unit vectors of the `common` entries, from how often the commonest words stand at each place around them."""
    rank = np.full(size, -1)
    rank[common] = np.arange(len(common))
    ranks = rank[entry]
    capital = np.array([word != word.lower() for word in text.words], np.bool_)[text.word]
    edge = _CONTEXT_WORDS + 2
    context = np.where((ranks >= 0) & (ranks < _CONTEXT_WORDS), ranks, _CONTEXT_WORDS + capital)
    known = ranks >= 0
    blocks = []
    for offset, weight in ((-2, 0.4), (-1, 1.0), (1, 0.7), (2, 0.3)):
        beside = np.where(np.roll(text.sentence, -offset) == text.sentence, np.roll(context, -offset), edge)
        counts = sparse.csr_array((np.ones(known.sum()), (ranks[known], beside[known])), (len(common), edge + 1))
        blocks.append(normalize(counts.sqrt()) * weight)
    matrix = sparse.hstack(blocks, "csr")
    left, strengths, _ = randomized_svd(matrix, DIMENSIONS, random_state=0)
    return normalize(left * np.sqrt(strengths))
