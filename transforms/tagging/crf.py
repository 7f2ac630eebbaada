"""Decoding a linear-chain CRF from its weights."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from transforms.arrays import buckets_of
from transforms.tagging import crf_kernels as kernels
from transforms.tagging.features import NAME, REACH, is_of_one_word, parse
from transforms.tagging.lanes import LANES
from transforms.tagging.lexicon import Lexicon
from transforms.tagging.names import NameList
from transforms.tagging.properties import Properties
from transforms.text.characters import MIX, hashes_of
from transforms.text.tokens import Tokens
from transforms.text.word_cache import WordCache

WEIGHT = np.dtype([("hash", np.uint64), ("tag", np.int32), ("weight", np.float32)])
_CACHE_BYTES = 80_000_000
_CHUNK = 2048  # Tokens scored at a time, so that their scores stay in the processor's cache.


def feature_hashes(template: int, values: Sequence[np.ndarray]) -> np.ndarray:
    """From the template's number and the hashes of its values. Stored models depend on it."""
    hashes = np.full(len(values[0]), template, np.uint64)
    for value in values:
        hashes = (hashes ^ value) * MIX
    return hashes


@dataclass(frozen=True)
class CrfWeights:
    tags: np.ndarray
    templates: np.ndarray
    transitions: np.ndarray  # From the row's tag to the column's.
    states: np.ndarray  # WEIGHT records, sorted by hash.


class _WeightTable:
    """A row of weights for each feature, and a last one of zeros for the features that training never saw."""

    def __init__(self, states: np.ndarray, width: int) -> None:
        hashes = np.append(states["hash"], np.uint64(2**64 - 1))
        first = np.append(True, hashes[1:] != hashes[:-1])
        self._keys = hashes[first]
        self.rows = np.zeros((len(self._keys), width), np.float32)
        self.rows[np.cumsum(first[:-1]) - 1, states["tag"]] = states["weight"]
        self._buckets, self._shift = buckets_of(self._keys)

    def find(self, hashes: np.ndarray) -> np.ndarray:
        return kernels.find(self._keys, self._buckets, self._shift, hashes.ravel()).reshape(hashes.shape)


class Crf:
    def __init__(self, weights: CrfWeights, lexicon: Lexicon, names: NameList) -> None:
        self.tags: list[str] = weights.tags.tolist()
        self._lexicon, self._names, self._name_hashes = lexicon, names, hashes_of(names.labels)
        padding = -len(self.tags) % LANES
        self._transitions = np.pad(weights.transitions, ((0, 0), (0, padding)))
        self._weights = _WeightTable(weights.states, len(self.tags) + padding)
        templates = list(enumerate(map(parse, weights.templates.tolist())))
        self._of_one_word = [(number, parts) for number, parts in templates if is_of_one_word(parts)]
        joins = {number: parts for number, parts in templates if not is_of_one_word(parts)}
        self._joined = sorted({name for parts in joins.values() for name, _ in parts} - {NAME})
        column_of = {name: column for column, name in enumerate([*self._joined, NAME])}
        parts = [
            (at, column_of[name], REACH + offset) for at, join in enumerate(joins.values()) for name, offset in join
        ]
        self._joins = np.array(list(joins), np.uint64), np.array(parts, np.int64).reshape(-1, 3)
        # A word's row holds its scores for each place in the window, then its hashes, each as wide as two scores.
        self._hashes_start = (kernels.WINDOW * len(self.tags) + padding + 1) // 2
        self._row_width = 2 * (self._hashes_start + len(self._joined) + 2)
        self._rows = WordCache(self._rows_of, min(200_000, _CACHE_BYTES // (4 * self._row_width)))

    def tag(self, tokens: Tokens) -> np.ndarray:
        codes = np.empty(len(tokens), np.int32)
        for span, sentences, scores in self._scores(tokens):
            kernels.viterbi(scores, sentences, self._transitions, codes[span])
        return codes

    def confidence(self, tokens: Tokens) -> np.ndarray:
        """The marginal probability of each token's likeliest tag."""
        tags, result = len(self.tags), np.empty(len(tokens))
        onward, back = np.zeros((2, *self._transitions.shape), np.float32)
        onward[:, :tags] = np.exp(self._transitions[:, :tags])
        back[:, :tags] = onward[:, :tags].T
        for span, sentences, scores in self._scores(tokens):
            kernels.below_best(scores, tags)
            odds = np.exp(np.minimum(scores, 0))
            before, after = kernels.beliefs(odds, sentences, onward, 1), kernels.beliefs(odds, sentences, back, -1)
            result[span] = kernels.best_shares(before * odds * after, tags)
        return result

    def _scores(self, tokens: Tokens) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
        """Runs of whole sentences: their tokens, their offsets within the run, and each token's score for each tag."""
        rows = self._rows(tokens.words.plus(""))
        hashes = np.ascontiguousarray(rows.view(np.uint64)[:, self._hashes_start :].T)
        listed = self._names.match(tokens, hashes[-2:, :-1].T)
        word = np.require(tokens.word, np.int32, ["C", "W"])
        for first, last in tokens.runs(_CHUNK):
            offsets = tokens.sentences[first : last + 1]
            words = kernels.pad(word, offsets, len(tokens.words))
            names = self._name_hashes.take(kernels.pad(listed, offsets, 0))
            places = self._weights.find(kernels.join(words, hashes[:-2], names, *self._joins))
            sentences = offsets - offsets[0]
            scores = kernels.score(sentences, words, rows, len(self.tags), places, self._weights.rows)
            yield slice(offsets[0], offsets[-1]), sentences, scores

    def _rows_of(self, words: list[str]) -> np.ndarray:
        properties = Properties(words, self._lexicon)
        rows = np.zeros((len(words), self._row_width), np.float32)
        for number, parts in self._of_one_word:
            if len(parts) == 1:
                values = properties[parts[0][0]]
                hashes, owners, amounts = [values.text.hashes()], values.owner, values.amount
            else:
                hashes = [properties[name].hash_of_each(len(words)) for name, _ in parts]
                owners, amounts = np.arange(len(words)), np.ones(len(words), np.float32)
            places, column = self._weights.find(feature_hashes(number, hashes)), (REACH + parts[0][1]) * len(self.tags)
            kernels.add_weights(self._weights.rows, places, owners, amounts, rows, column)
        joined = [properties[name].hash_of_each(len(words)) for name in self._joined]
        rows.view(np.uint64)[:, self._hashes_start :] = np.column_stack([*joined, self._names.word_table(words)])
        return rows
