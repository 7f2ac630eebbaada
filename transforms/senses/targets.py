"""Finding the uses of a model's words in a batch of tokens."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from transforms.text.folding import fold
from transforms.text.tokens import Tokens
from transforms.text.word_cache import WordCache


def parts_of(text: str) -> tuple[str, ...]:
    """The folded words of a term or a hyphenated token."""
    return tuple(fold(text).replace("-", " ").split())


class Found(NamedTuple):
    """For each use: its first token, its length in tokens, its word, and its place in a hyphenated token."""

    first: np.ndarray
    length: np.ndarray
    word: np.ndarray
    place: np.ndarray

    def select(self, rows: np.ndarray) -> "Found":
        return Found(*(column[rows] for column in self))


class Targets:
    """`spellings` maps each folded spelling, of one word or several, to the number of the word that it spells."""

    def __init__(self, spellings: Mapping[str, int]) -> None:
        self._number_of = {parts_of(spelling): number for spelling, number in spellings.items()}
        self._longest = max(map(len, self._number_of), default=1)
        self._piece_of = {piece: n for n, piece in enumerate(sorted({p for ps in self._number_of for p in ps}))}
        self._phrases = sorted((parts for parts in self._number_of if len(parts) > 1), key=len)
        self._describe = WordCache(self._describe_words, capacity=500_000)

    def find(self, tokens: Tokens) -> Found:
        """The longest spelling wins, and then the first."""
        words, places, pieces = self._describe(tokens.words).T
        first = np.flatnonzero((np.maximum(words, pieces) >= 0).take(tokens.word))
        forms = tokens.word[first]
        word, piece, length = words[forms], pieces[forms], np.ones(len(first), np.int64)
        limit = tokens.sentences[np.searchsorted(tokens.sentences, first, "right")] if self._phrases else first
        for parts in self._phrases:
            found = np.flatnonzero((piece == self._piece_of[parts[0]]) & (first + len(parts) <= limit))
            for step, part in enumerate(parts[1:], 1):
                found = found[pieces[tokens.word[first[found] + step]] == self._piece_of[part]]
            word[found], length[found] = self._number_of[parts], len(parts)
        keep = word >= 0
        for use in np.flatnonzero(length > 1).tolist():  # Each word of a phrase is a piece, so they follow in `first`.
            if keep[use]:
                keep[use + 1 : use + length[use]] = False
        return Found(first, length, word, places[forms]).select(keep)

    def _describe_words(self, words: list[str]) -> np.ndarray:
        rows = np.full((len(words), 3), (-1, 0, -1), np.int32)
        for row, key in enumerate(map(fold, words)):
            if key in self._piece_of:
                rows[row] = self._number_of.get((key,), -1), 0, self._piece_of[key]
            elif "-" in key:
                rows[row, :2] = self._inside(tuple(key.split("-")))
        return rows

    def _inside(self, parts: tuple[str, ...]) -> tuple[int, int]:
        for place in range(len(parts)):
            for length in range(self._longest, 0, -1):
                if (number := self._number_of.get(parts[place : place + length])) is not None:
                    return number, place
        return -1, 0
