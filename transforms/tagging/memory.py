"""A memory-based tagger: an IGTree for the words seen in training, and nearest neighbours for the rest.

A case is a row of hashes. Its first two columns are the tags just given to the two tokens on the left.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from transforms.arrays import find_sorted
from transforms.kernels import kernel
from transforms.tagging.lexicon import Lexicon
from transforms.tagging.names import NameList
from transforms.tagging.properties import Properties
from transforms.text.characters import MIX, hashes_of
from transforms.text.tokens import Tokens
from transforms.text.word_cache import WordCache

_SPELLING = (
    *("prefix1", "prefix2", "prefix3", "suffix1", "suffix2", "suffix3"),
    *("initial", "capitals_inside", "has_hyphen", "has_apostrophe", "has_digit"),
)
_UNKNOWN_WORD = 1  # Stands for an unknown word's tags, as 0 does for what lies outside the sentence.
# Neighbours vote with a weight that falls by e for each 1/_DECAY of the whole distance, down to e ** -_REACH.
_DECAY, _REACH = 25.0, 5.0
_WHOLE = 1 << 14  # Distances are whole numbers up to this, so that their loops vectorise.
_VOTES = np.exp(-_DECAY / _WHOLE * np.arange(int(_WHOLE * _REACH / _DECAY)))


class Decoder(Protocol):
    tags: list[str]

    def tag(self, tokens: Tokens) -> np.ndarray:
        """Each token's code in `tags`."""

    def confidence(self, tokens: Tokens) -> np.ndarray:
        """How sure the tagger is of each token, from 0 to 1."""


@dataclass(frozen=True)
class Vocabulary:
    words: np.ndarray  # Sorted hashes.
    ambitags: np.ndarray  # A number for each word's set of possible tags.
    frequent: np.ndarray  # The word's hash, if it is common enough to be a feature itself, or else 0.


@dataclass(frozen=True)
class Memory:
    tags: np.ndarray
    tree_weights: np.ndarray  # The gain ratio of each column of a known word's case. The tree asks the highest first.
    tree_nodes: np.ndarray  # Sorted hashes of the paths from the root.
    tree_tags: np.ndarray
    tree_shares: np.ndarray
    cases: np.ndarray  # Those of rare words, which stand in for unknown ones. A row for each column.
    case_tags: np.ndarray
    case_weights: np.ndarray  # Each column's gain ratio.


def tree_order(weights: np.ndarray) -> np.ndarray:
    return np.argsort(-weights, kind="stable")


def column_names(reads_pos: bool) -> tuple[list[str], list[str]]:
    """Of the cases of known and of unknown words."""
    shared = ["tag[-1]", "tag[-2]", "ambitag[1]", "name[0]", *(["pos[-1]", "pos[0]", "pos[1]"] if reads_pos else [])]
    spelling = [f"{name}[0]" for name in _SPELLING]
    return [*shared, "ambitag[0]", "word[0]"], [*shared, *spelling, "word[-1]", "initial[1]"]


class Cases:
    """Turns tokens into cases, with the two tags on the left still to be filled in."""

    def __init__(self, vocabulary: Vocabulary, names: NameList, pos: Decoder | None) -> None:
        self._vocabulary, self._names, self._pos = vocabulary, names, pos
        self._rows = WordCache(self._rows_of)

    def __call__(self, tokens: Tokens) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Whether each token is known, its case as a known word, and its case as an unknown one."""
        rows = self._rows(tokens.words)
        ambitag, frequent, *spelling = rows[:, 2:].T[:, tokens.word]
        initial = spelling[_SPELLING.index("initial")]

        def beside(values: np.ndarray, offset: int) -> np.ndarray:
            shifted = np.roll(values, -offset)
            shifted[tokens.sentences[:-1] if offset < 0 else tokens.sentences[1:] - 1] = 0
            return shifted

        blank = np.zeros(len(tokens), np.uint64)
        shared = [blank, blank, beside(ambitag, 1), self._names.match(tokens, rows[:, :2]).astype(np.uint64)]
        if self._pos:
            pos = self._pos.tag(tokens).astype(np.uint64) + np.uint64(1)
            shared += [beside(pos, -1), pos, beside(pos, 1)]
        known = np.stack([*shared, ambitag, frequent], axis=1)
        unknown = np.stack([*shared, *spelling, beside(frequent, -1), beside(initial, 1)], axis=1)
        return ambitag != _UNKNOWN_WORD, known, unknown.astype(np.uint32)

    def _rows_of(self, words: list[str]) -> np.ndarray:
        places = find_sorted(self._vocabulary.words, hashes_of(words))
        ambitag = np.where(places < 0, _UNKNOWN_WORD, self._vocabulary.ambitags[places] + _UNKNOWN_WORD + 1)
        frequent = np.where(places < 0, np.uint64(0), self._vocabulary.frequent[places])
        properties = Properties(words, Lexicon.empty())
        spelling = [properties[name].hash_of_each(len(words)) for name in _SPELLING]
        return np.column_stack([self._names.word_table(words), ambitag.astype(np.uint64), frequent, *spelling])


class MemoryTagger:
    def __init__(self, memory: Memory, cases: Cases) -> None:
        self.tags: list[str] = memory.tags.tolist()
        self._memory, self._cases = memory, cases

    def tag(self, tokens: Tokens) -> np.ndarray:
        return self._classify(tokens)[0]

    def confidence(self, tokens: Tokens) -> np.ndarray:
        """The winning tag's share of the vote."""
        return self._classify(tokens)[1]

    def _classify(self, tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
        memory = self._memory
        tree = tree_order(memory.tree_weights), memory.tree_nodes, memory.tree_tags, memory.tree_shares
        weights = np.round(_WHOLE * memory.case_weights / (memory.case_weights.sum() or 1)).astype(np.int32)
        neighbours = np.ascontiguousarray(memory.cases), memory.case_tags, weights, _VOTES
        return _classify(tokens.sentences, *self._cases(tokens), tree, neighbours, len(self.tags))


@kernel
def _classify(
    sentences: np.ndarray,
    is_known: np.ndarray,
    known: np.ndarray,
    unknown: np.ndarray,
    tree: tuple[np.ndarray, ...],
    neighbours: tuple[np.ndarray, ...],
    tags: int,
) -> tuple[np.ndarray, np.ndarray]:
    order, nodes, node_tags, node_shares = tree
    cases, case_tags, weights, vote_at = neighbours
    codes, shares = np.zeros(len(known), np.int32), np.zeros(len(known))
    distances, votes = np.empty(len(case_tags), np.int32), np.empty(tags)
    for sentence in range(len(sentences) - 1):
        for token in range(sentences[sentence], sentences[sentence + 1]):
            for back in range(min(2, token - sentences[sentence])):
                known[token, back] = unknown[token, back] = codes[token - 1 - back] + 1
            if is_known[token]:
                path = np.uint64(1)
                for column in order:
                    path = (path ^ known[token, column]) * MIX
                    node = np.searchsorted(nodes, path)
                    if node == len(nodes) or nodes[node] != path:
                        break
                    codes[token], shares[token] = node_tags[node], node_shares[node]
                continue
            distances[:] = 0
            for column in range(len(weights)):
                value, weight, stored = unknown[token, column], weights[column], cases[column]
                for case in range(len(distances)):
                    distances[case] += weight if stored[case] != value else np.int32(0)
            nearest = distances[0]
            for case in range(len(distances)):
                nearest = min(nearest, distances[case])
            votes[:] = 0
            for case in range(len(distances)):
                if distances[case] - nearest < len(vote_at):
                    votes[case_tags[case]] += vote_at[distances[case] - nearest]
            codes[token] = votes.argmax()
            shares[token] = votes[codes[token]] / votes.sum()
    return codes, shares
