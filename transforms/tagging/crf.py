"""Decoding a linear-chain CRF from its weights."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from transforms.kernels import kernel
from transforms.tagging.features import NAME, REACH, is_of_one_word, parse
from transforms.tagging.lexicon import Lexicon
from transforms.tagging.names import NameList
from transforms.tagging.properties import Properties
from transforms.text.characters import Characters, offsets_of
from transforms.text.tokens import Tokens
from transforms.text.word_cache import WordCache

WEIGHT = np.dtype([("hash", np.uint64), ("tag", np.int32), ("weight", np.float32)])
_MIX = np.uint64(0x9E3779B97F4A7C15)
_WINDOW = 2 * REACH + 1
_CHUNK = 4096  # Tokens scored at a time, so that their scores stay in the processor's cache.


def feature_hashes(template: int, values: Sequence[np.ndarray]) -> np.ndarray:
    """From the template's number and the hashes of its values. Stored models depend on it."""
    hashes = np.full(len(values[0]), template, np.uint64)
    for value in values:
        hashes = (hashes ^ value) * _MIX
    return hashes


@dataclass(frozen=True)
class CrfWeights:
    tags: np.ndarray
    templates: np.ndarray
    transitions: np.ndarray  # From the row's tag to the column's.
    states: np.ndarray  # WEIGHT records, sorted by hash.


class Crf:
    def __init__(self, weights: CrfWeights, lexicon: Lexicon, names: NameList) -> None:
        self.tags: list[str] = weights.tags.tolist()
        self._lexicon, self._names, self._transitions = lexicon, names, weights.transitions
        self._states = weights.states
        bits = len(self._states).bit_length() + 1
        self._shift = np.uint64(64 - bits)
        buckets = (self._states["hash"] >> self._shift).astype(np.int64)
        self._buckets = offsets_of(np.bincount(buckets, minlength=1 << bits)).astype(np.uint32)
        templates = list(enumerate(map(parse, weights.templates.tolist())))
        self._of_one_word = [(number, parts) for number, parts in templates if is_of_one_word(parts)]
        joins = [(number, parts) for number, parts in templates if not is_of_one_word(parts)]
        self._joined = sorted({name for _, parts in joins for name, _ in parts} - {NAME})
        columns = [*self._joined, NAME]
        self._join_numbers = np.array([number for number, _ in joins], np.uint64)
        self._join_offsets = offsets_of([len(parts) for _, parts in joins])
        join_parts = [(columns.index(name), REACH + offset) for _, parts in joins for name, offset in parts]
        self._join_parts = np.array(join_parts, np.int64).reshape(-1, 2)
        self._name_hashes = Characters.of(names.labels).hashes()
        self._row = np.dtype(
            [
                ("scores", np.float32, (_WINDOW * len(self.tags),)),
                ("values", np.uint64, (len(self._joined),)),
                ("name", np.uint64, (2,)),
            ],
            align=True,
        )
        self._rows = WordCache(self._rows_of, capacity=min(200_000, 100_000_000 // self._row.itemsize))

    def tag(self, tokens: Tokens) -> np.ndarray:
        codes = np.empty(len(tokens), np.int32)
        for sentences, scores in self._scores(tokens):
            _viterbi(scores, sentences - sentences[0], self._transitions, codes[sentences[0] : sentences[-1]])
        return codes

    def confidence(self, tokens: Tokens) -> np.ndarray:
        """The marginal probability of each token's likeliest tag."""
        steps = np.exp(self._transitions.astype(np.float64))
        result = np.empty(len(tokens))
        for sentences, scores in self._scores(tokens):
            odds = np.exp(scores.astype(np.float64) - scores.max(axis=1, keepdims=True))
            marginals = _marginals(odds, sentences - sentences[0], steps)
            result[sentences[0] : sentences[-1]] = marginals.max(axis=1) / marginals.sum(axis=1)
        return result

    def _scores(self, tokens: Tokens) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Runs of whole sentences, with each token's score for each tag."""
        rows = self._rows([*tokens.words, ""]).view(self._row)[:, 0]
        word_scores, values = np.ascontiguousarray(rows["scores"]), np.ascontiguousarray(rows["values"])
        listed = self._names.match(tokens, np.ascontiguousarray(rows["name"]))
        cuts = np.unique(np.searchsorted(tokens.sentences, [*range(0, len(tokens), _CHUNK), len(tokens)]))
        for first, last in pairwise(cuts.tolist()):
            sentences = tokens.sentences[first : last + 1]
            scores = np.zeros((sentences[-1] - sentences[0], len(self.tags)), np.float32)
            _add_word_scores(tokens.word, sentences, word_scores, scores)
            joins = self._join_numbers, self._join_offsets, self._join_parts
            hashes, owners = _join(tokens.word, sentences, values, listed, self._name_hashes, *joins)
            self._add_weights(hashes, owners, np.ones(len(owners), np.float32), scores)
            yield sentences, scores

    def _rows_of(self, words: list[str]) -> np.ndarray:
        """What each word adds to the scores of the tokens around it, and its values for the other templates."""
        properties = Properties(words, self._lexicon)
        scores = np.zeros((len(words) * _WINDOW, len(self.tags)), np.float32)
        for number, parts in self._of_one_word:
            if len(parts) == 1:
                values = properties[parts[0][0]]
                hashes, owners, amounts = [values.text.hashes()], values.owner, values.amount
            else:
                hashes = [properties[name].hash_of_each(len(words)) for name, _ in parts]
                owners, amounts = np.arange(len(words)), np.ones(len(words), np.float32)
            self._add_weights(feature_hashes(number, hashes), owners * _WINDOW + REACH - parts[0][1], amounts, scores)
        rows = np.zeros(len(words), self._row)
        rows["scores"], rows["name"] = scores.reshape(len(words), -1), self._names.word_table(words)
        for column, name in enumerate(self._joined):
            rows["values"][:, column] = properties[name].hash_of_each(len(words))
        return rows.view(np.uint8).reshape(len(words), -1)  # NumPy copies plain rows much faster than records.

    def _add_weights(self, hashes: np.ndarray, owners: np.ndarray, amounts: np.ndarray, scores: np.ndarray) -> None:
        _add_weights(self._states, self._buckets, self._shift, hashes, owners, amounts, scores)


@kernel
def _add_weights(
    states: np.ndarray,
    buckets: np.ndarray,
    shift: np.uint64,
    hashes: np.ndarray,
    owners: np.ndarray,
    amounts: np.ndarray,
    scores: np.ndarray,
) -> None:
    for i in range(len(hashes)):
        bucket = hashes[i] >> shift
        for place in range(buckets[bucket], buckets[bucket + np.uint64(1)]):
            state = states[place]
            if state["hash"] == hashes[i]:
                scores[owners[i], state["tag"]] += state["weight"] * amounts[i]


@kernel
def _add_word_scores(word: np.ndarray, sentences: np.ndarray, word_scores: np.ndarray, scores: np.ndarray) -> None:
    tags = scores.shape[1]
    for sentence in range(len(sentences) - 1):
        start, end = sentences[sentence], sentences[sentence + 1]
        for token in range(start, end):
            for shift in range(_WINDOW):
                source = token + REACH - shift
                row = word[source] if start <= source < end else len(word_scores) - 1
                for tag in range(tags):
                    scores[token - sentences[0], tag] += word_scores[row, shift * tags + tag]


@kernel
def _join(
    word: np.ndarray,
    sentences: np.ndarray,
    values: np.ndarray,
    listed: np.ndarray,
    name_hashes: np.ndarray,
    numbers: np.ndarray,
    offsets: np.ndarray,
    parts: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """`feature_hashes` of the templates that span several words, and the token that each belongs to."""
    hashes = np.empty((sentences[-1] - sentences[0]) * len(numbers), np.uint64)
    owners = np.empty(len(hashes), np.int64)
    count = 0
    for sentence in range(len(sentences) - 1):
        start, end = sentences[sentence], sentences[sentence + 1]
        for token in range(start, end):
            for join in range(len(numbers)):
                value = numbers[join]
                for part in range(offsets[join], offsets[join + 1]):
                    column, source = parts[part, 0], token + parts[part, 1] - REACH
                    inside = start <= source < end
                    if column == values.shape[1]:
                        value ^= name_hashes[listed[source] if inside else 0]
                    else:
                        value ^= values[word[source] if inside else len(values) - 1, column]
                    value *= _MIX
                hashes[count], owners[count] = value, token - sentences[0]
                count += 1
    return hashes, owners


@kernel
def _viterbi(scores: np.ndarray, sentences: np.ndarray, transitions: np.ndarray, codes: np.ndarray) -> None:
    tags = scores.shape[1]
    best = np.empty(tags, np.float32)
    for sentence in range(len(sentences) - 1):
        start, end = sentences[sentence], sentences[sentence + 1]
        for token in range(start + 1, end):
            top = scores[token - 1].max()
            best[:] = -np.inf
            for previous in range(tags):
                for tag in range(tags):
                    best[tag] = max(best[tag], scores[token - 1, previous] - top + transitions[previous, tag])
            for tag in range(tags):
                scores[token, tag] += best[tag]
        for token in range(end - 1, start - 1, -1):
            top = np.float32(-np.inf)
            for tag in range(tags):
                score = scores[token, tag] + (transitions[tag, codes[token + 1]] if token + 1 < end else np.float32(0))
                if score > top:
                    top, codes[token] = score, tag


@kernel
def _marginals(odds: np.ndarray, sentences: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """The forward-backward algorithm. Each token's row is right up to a factor."""
    tags = odds.shape[1]
    forward, backward = np.ones(odds.shape), np.ones(odds.shape)
    for sentence in range(len(sentences) - 1):
        start, end = sentences[sentence], sentences[sentence + 1]
        for step in range(1, end - start):
            ahead, behind = start + step, end - 1 - step
            ahead_total = behind_total = 0.0
            for tag in range(tags):
                into = out_of = 0.0
                for other in range(tags):
                    into += forward[ahead - 1, other] * odds[ahead - 1, other] * steps[other, tag]
                    out_of += steps[tag, other] * odds[behind + 1, other] * backward[behind + 1, other]
                forward[ahead, tag], backward[behind, tag] = into, out_of
                ahead_total, behind_total = ahead_total + into, behind_total + out_of
            for tag in range(tags):
                forward[ahead, tag] /= ahead_total
                backward[behind, tag] /= behind_total
    return forward * odds * backward
